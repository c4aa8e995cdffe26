"""The token by which a spreadsheet or a script reads a project's table. Only its digest is stored."""

import secrets

from django.utils import timezone

from webextract.projects.keys import secret_digest
from webextract.projects.models import Project


def issue_token(project: Project) -> str:
    """Takes the place of any earlier one."""
    token = secrets.token_urlsafe(32)
    project.feed_digest, project.feed_created_at = secret_digest(token), timezone.now()
    project.save(update_fields=["feed_digest", "feed_created_at"])
    return token


def revoke_token(project: Project) -> None:
    project.feed_digest, project.feed_created_at = "", None
    project.save(update_fields=["feed_digest", "feed_created_at"])


def project_with_token(token: str) -> Project | None:
    return Project.objects.filter(feed_digest=secret_digest(token)).first()

"""Who owns a project, and who else may view or edit it. An account of None is the embedded mode's user."""

from enum import IntEnum

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from extraction.types import InputError
from webextract.projects.fields import storable
from webextract.projects.models import Membership, Project, QuotaError, Snapshot


class Role(IntEnum):
    NONE = 0
    VIEW = 1
    EDIT = 2
    OWNER = 3


def role_of(account: User | None, project_id: int) -> Role:
    if account is None or account.is_superuser:
        return Role.OWNER
    if Project.objects.filter(pk=project_id, owner=account).exists():
        return Role.OWNER
    shared = Project.objects.filter(pk=project_id, memberships__user=account)
    may_edit = shared.values_list("memberships__may_edit", flat=True).first()
    return Role.NONE if may_edit is None else Role.EDIT if may_edit else Role.VIEW


def projects_of(account: User | None) -> QuerySet[Project]:
    if account is None:
        return Project.objects.all()
    return Project.objects.filter(
        Q(owner=account) | Q(pk__in=Membership.objects.filter(user=account).values("project"))
    )


def give(project: Project, owner: User | None) -> None:
    """For a new project, in the transaction that made it. Raises QuotaError."""
    if owner is None:
        return
    # Locked, so that two requests cannot both take the last place.
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)
    if Project.objects.filter(owner=owner).count() >= settings.MAX_PROJECTS:
        raise QuotaError(
            f"You have {settings.MAX_PROJECTS:,} projects, which is the limit. Delete one first."
        )
    project.owner = owner
    project.save(update_fields=["owner"])
    Snapshot.check_room(owner.pk)


def share(project: Project, username: str, *, may_edit: bool) -> None:
    user = User.objects.filter(username__iexact=storable(username.strip()), is_active=True).first()
    if user is None:
        raise InputError(f"There is no user named “{username[:80]}”.")
    if user == project.owner:
        raise InputError(f"{user.username} owns the project.")
    Membership.objects.update_or_create(project=project, user=user, defaults={"may_edit": may_edit})


def unshare(project: Project, username: str) -> bool:
    return bool(project.memberships.filter(user__username__iexact=storable(username)).delete()[0])

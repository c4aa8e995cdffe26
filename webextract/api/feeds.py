"""The secret address of a project's current table."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest
from ninja import Router, Status

from webextract.api.common import Out
from webextract.projects.refresh.feeds import revoke_token
from webextract.web.views.overview import locked_project
from webextract.web.views.refresh import new_feed_address

router = Router(tags=["Exports"])


class FeedOut(Out):
    url: str
    """Gives the current table as CSV. It cannot be asked for again."""


@router.post("/{int:project_id}/feed", response={201: FeedOut})
@transaction.atomic
def create_feed(request: HttpRequest, project_id: int) -> Any:
    """Any earlier address stops working."""
    return Status(201, {"url": new_feed_address(request, locked_project(project_id))})


@router.delete("/{int:project_id}/feed", response={204: None})
@transaction.atomic
def revoke_feed(request: HttpRequest, project_id: int) -> Any:
    revoke_token(locked_project(project_id))
    return Status(204, None)

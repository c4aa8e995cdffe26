"""Who a project is shared with."""

from typing import Any, Literal

from django.db import transaction
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from webextract.api.common import Body, Out, Page
from webextract.projects.access import share, unshare
from webextract.projects.models import Project
from webextract.web.views.overview import locked_project

router = Router(tags=["Sharing"])


class Grant(Body):
    role: Literal["view", "edit"]


class MemberOut(Out):
    username: str
    role: Literal["view", "edit"]


@router.get("/{int:project_id}/members", response=Page[MemberOut])
def list_members(request: HttpRequest, project_id: int) -> Any:
    memberships = get_object_or_404(Project, pk=project_id).memberships.select_related("user")
    items = [{"username": each.user.username, "role": each.role} for each in memberships]
    return {"count": len(items), "items": items}


@router.put("/{int:project_id}/members/{username}", response={204: None})
@transaction.atomic
def set_member(request: HttpRequest, project_id: int, username: str, grant: Grant) -> Any:
    share(locked_project(project_id), username, may_edit=grant.role == "edit")
    return Status(204, None)


@router.delete("/{int:project_id}/members/{username}", response={204: None})
@transaction.atomic
def remove_member(request: HttpRequest, project_id: int, username: str) -> Any:
    if not unshare(locked_project(project_id), username):
        raise Http404
    return Status(204, None)

"""Sharing a project."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from extraction.errors import InputError
from webextract.projects.access import share, unshare
from webextract.projects.models import Project
from webextract.web.views.accounts import with_accounts
from webextract.web.views.overview import locked_project


@with_accounts
@require_http_methods(["GET", "HEAD", "POST"])
def share_project(request: HttpRequest, project_id: int) -> HttpResponse:
    context: dict[str, object] = {"project": get_object_or_404(Project, pk=project_id)}
    if request.method == "POST":
        username, role = request.POST.get("username", ""), request.POST.get("role")
        try:
            with transaction.atomic():
                project = locked_project(project_id)
                if role == "none":
                    unshare(project, username)
                else:
                    share(project, username, may_edit=role == "edit")
            return redirect("share", project_id)
        except InputError as error:
            context |= {"error": error, "username": username, "role": role}
    return render(request, "accounts/share.html", context)

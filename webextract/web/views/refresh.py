"""Keeping a table fresh, and the address at which other programs read it."""

import hashlib

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.db import transaction
from django.db.models import Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.utils.http import http_date, quote_etag
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from extraction.formats import FILE_FORMATS
from webextract.jobs.refreshing import set_schedule
from webextract.jobs.scheduling import start_run
from webextract.projects import linked_pages
from webextract.projects.models import Project, Run, Source
from webextract.projects.refresh.feeds import issue_token, project_with_token, revoke_token
from webextract.projects.refresh.freshness import stale_sources
from webextract.projects.runs import last_table
from webextract.projects.transfer.exports import raw_csv, table_file
from webextract.web.views.exports import is_on
from webextract.web.views.overview import Overview, locked_project

LISTED_REFRESHES = 8


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def refresh(request: HttpRequest, project_id: int) -> HttpResponse:
    if request.method != "POST":
        return _page(request, project_id)
    with transaction.atomic():
        project = locked_project(project_id)
        match request.POST.get("act"), request.POST.get("schedule"):
            case "now", _:
                start_run(project, refetch=True, cause=Run.Cause.REFRESH)
            case "schedule", str(schedule) if schedule in Project.Schedule.values:
                set_schedule(project, Project.Schedule(schedule))
            case _:
                raise BadRequest
    return redirect("refresh", project_id)


@never_cache
@require_POST
@transaction.atomic
def change_feed(request: HttpRequest, project_id: int) -> HttpResponse:
    """A new address can be shown only this once."""
    project = locked_project(project_id)
    if request.POST.get("act") == "issue":
        return _page(request, project_id, new_feed_address(request, project))
    revoke_token(project)
    return redirect("refresh", project_id)


def _page(request: HttpRequest, project_id: int, address: str = "") -> HttpResponse:
    overview = Overview.of(project_id)
    fetched = overview.project.sources.filter(kind=Source.Kind.URL).exclude(snapshot__url="")
    context = {
        "overview": overview,
        "address": address,
        "schedules": Project.Schedule.choices,
        "refreshes": overview.project.runs.filter(cause__in=Run.REFRESH_CAUSES)[:LISTED_REFRESHES],
        "web_count": fetched.count() + linked_pages.current(overview.project).count(),
    }
    return render(request, "refresh/refresh.html", context)


def new_feed_address(request: HttpRequest, project: Project) -> str:
    return request.build_absolute_uri(reverse("feed", args=[issue_token(project)]))


@login_not_required
@require_safe
def feed(request: HttpRequest, token: str) -> HttpResponse:
    """The token alone admits the caller."""
    project = project_with_token(token)
    if project is None:
        raise Http404
    if table := last_table(project):
        response = _table(request, table)
    else:
        response = HttpResponse("The project has no table yet.\n", content_type="text/plain", status=409)
    response["Cache-Control"] = "private, no-cache"
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex"
    return response


def _table(request: HttpRequest, table: Run) -> HttpResponse:
    is_typed = is_on(request, "typed")
    if is_on(request, "raw"):
        body = raw_csv(table, is_typed=is_typed)
    else:
        body = table_file(table, "csv", is_typed=is_typed).body
    # Of the values, so that a new table with the same ones is not sent again.
    etag = quote_etag(hashlib.blake2b(body, digest_size=16).hexdigest())
    whole = HttpResponse(body, content_type=FILE_FORMATS["csv"].media_type, headers={"ETag": etag})
    response = get_conditional_response(request, etag=etag, response=whole) or whole
    response["WebExtract-Stale"] = "true" if stale_sources(table) else "false"
    if oldest := table.sources.filter(used_count__gt=0).aggregate(oldest=Min("checked_at"))["oldest"]:
        response["WebExtract-Checked"] = http_date(oldest.timestamp())
    return response

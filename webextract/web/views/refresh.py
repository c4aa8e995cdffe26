"""Keeping a table fresh, the address at which other programs read it, and its webhook."""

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

from extraction.errors import InputError
from extraction.formats import FILE_FORMATS
from webextract.jobs.scheduling import is_posting, start_ping, start_run
from webextract.projects import linked_pages
from webextract.projects.access import Role
from webextract.projects.models import Project, Run, Source
from webextract.projects.refresh.feeds import issue_token, project_with_token, revoke_token
from webextract.projects.refresh.freshness import stale_sources
from webextract.projects.refresh.renewed import Cells, example_renewals
from webextract.projects.refresh.schedule import set_schedule
from webextract.projects.refresh.webhooks import remove_webhook, set_webhook, webhook_of
from webextract.projects.runs import failed_run, last_table
from webextract.projects.transfer.exports import raw_csv, table_file
from webextract.web.gate import role_in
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
    """The feed and the webhook, which only the owner may change. A new secret is shown only this once."""
    project, url = locked_project(project_id), request.POST.get("url", "")
    try:
        match request.POST.get("act"):
            case "issue":
                return _page(request, project_id, address=new_feed_address(request, project))
            case "revoke":
                revoke_token(project)
            case "set-webhook":
                return _page(request, project_id, secret=set_webhook(project, url).secret)
            case "test-webhook":
                start_ping(project)
            case "remove-webhook":
                remove_webhook(project)
            case _:
                raise BadRequest
    except InputError as error:
        return _page(request, project_id, webhook_error=str(error), webhook_url=url)
    return redirect("refresh", project_id)


def _page(request: HttpRequest, project_id: int, **shown_once: str) -> HttpResponse:
    overview = Overview.of(project_id)
    fetched = overview.project.sources.filter(kind=Source.Kind.URL).exclude(snapshot__url="")
    context = {
        "overview": overview,
        "webhook": webhook_of(project_id) if role_in(request) == Role.OWNER else None,
        "is_posting": is_posting(project_id),
        "failed_run": failed_run(overview.project),
        "renewals": _renewals(overview.project),
        "schedules": Project.Schedule.choices,
        "refreshes": overview.project.runs.filter(cause__in=Run.REFRESH_CAUSES)[:LISTED_REFRESHES],
        "web_count": fetched.count() + linked_pages.current(overview.project).count(),
    }
    return render(request, "refresh/refresh.html", context | shown_once)


def _renewals(project: Project) -> list[dict[str, object]]:
    """The examples that the site has left behind, with what is learned from in their place."""
    names = {str(column.pk): column.name for column in project.columns.all()}

    def label(cells: Cells | None) -> str:
        return " · ".join(filter(None, map((cells or {}).get, names)))

    return [
        {
            "typed": label(each.typed),
            "stand_in": label(each.now) if each.is_stand_in else "",
            "changes": [
                {"column": name, "was": each.typed[id_], "now": each.now[id_]}
                for id_, name in names.items()
                if each.now and not each.is_stand_in and each.now[id_] != each.typed[id_]
            ],
        }
        for each in example_renewals(project, project.renewals)
        if each.now != each.typed
    ]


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
    if (failed := failed_run(project)) and failed.finished_at:
        response["WebExtract-Stale"] = "true"
        response["WebExtract-Failed"] = http_date(failed.finished_at.timestamp())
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
    is_stale = stale_sources(table) or linked_pages.stale_notes(table)
    response["WebExtract-Stale"] = "true" if is_stale else "false"
    if oldest := table.sources.filter(used_count__gt=0).aggregate(oldest=Min("checked_at"))["oldest"]:
        response["WebExtract-Checked"] = http_date(oldest.timestamp())
    return response

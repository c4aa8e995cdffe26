"""How each source fared, its records and its stored page, and the ways on when it failed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from pydantic import ValidationError

from extraction.errors import InputError, SourceError
from extraction.fetch import browser_problem, snapshot_from_paste
from extraction.limits import MAX_PAGES, MAX_SOURCES
from webextract.jobs.scheduling import start_run
from webextract.projects.editing import count_revision, draft_of, fetch_again, replace_page, save_project
from webextract.projects.evidence import pieces_of, unseen_fields
from webextract.projects.models import Correction, Project, Record, Run, RunSource, Snapshot, Source
from webextract.projects.paging import FetchOptions
from webextract.projects.summaries import overlap_of
from webextract.web.forms import read_addresses
from webextract.web.views.overview import Overview, locked_project

RECORDS_PER_PAGE = 100
LISTED_EXAMPLES = 12


@require_safe
def source_list(request: HttpRequest, project_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    snapshot_ids = [source.snapshot_id or 0 for source in overview.sources]
    snapshots = Snapshot.objects.only("taken_at", "url", "is_rendered").in_bulk(snapshot_ids)
    rejections = list(
        Record.objects.filter(source__run=overview.report)
        .exclude(rejection="")
        .values("source_id", "rejection")
        .annotate(count=Count("pk"))
        .order_by("-count", "rejection")
    )
    examples = [" · ".join(filter(None, row)) for row in overview.report.examples[:LISTED_EXAMPLES]]
    choices = overview.project.corrections.exclude(region="")
    unlearned = [each for each in choices if each.pk not in overview.report.correction_ids]
    matchable = overview.matchable_sources
    with_left_out = [source for source, alert in overview.alerts if alert["kind"] == "left out"]
    cards = [
        {
            "source": source,
            "snapshot": snapshots.get(source.snapshot_id or 0),
            "answer": overview.answers.get(source.name),
            "wants_example": source.snapshot_id and (source.needs_example or source in with_left_out),
            "is_matchable": source in matchable,
            "rejections": [each for each in rejections if each["source_id"] == source.pk],
            "examples": [(text, position in source.examples_found) for position, text in enumerate(examples)],
            "regions": (regions := _regions(source, unlearned)),
            "left_out": sum(not region["included"] for region in regions),
        }
        for source in overview.sources
    ]
    context: dict[str, object] = {"overview": overview, "cards": cards, "browser_problem": browser_problem()}
    if overview.table and len((overlap := overlap_of(overview.table)).sources) > 1:
        context["overlap"] = overlap
    return render(request, "sources/list.html", context)


def _regions(source: RunSource, unlearned: Sequence[Correction]) -> list[dict[str, Any]]:
    """A box that the user has just ticked stays so while the run learns it."""
    chosen = {
        each.region: each.kind == Correction.Kind.INCLUDE for each in unlearned if each.source == source.name
    }
    return [
        region | {"included": chosen.get(region["name"], region["included"])} for region in source.regions
    ]


@require_safe
def source_records(request: HttpRequest, project_id: int, source_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    asked = get_object_or_404(RunSource, pk=source_id, run__project=project_id)
    # The address outlasts its run, so that the page can follow a correction into the next.
    source = next((each for each in overview.sources if each.name == asked.name), asked)
    shows_rejected = request.GET.get("show") == "rejected"
    records = source.records.exclude(rejection="") if shows_rejected else source.records.filter(rejection="")
    page = Paginator(records, RECORDS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "overview": overview,
        "source": source,
        "shows_rejected": shows_rejected,
        "page": page,
        "records": [
            (record, list(pieces_of(record, source.run)), unseen_fields(record, source.run))
            for record in page
        ],
    }
    return render(request, "sources/records.html", context)


@require_POST
@transaction.atomic
def renew_source(request: HttpRequest, project_id: int, source_id: int) -> HttpResponse:
    """Fetches the source again with the options given, or takes a page pasted in its place."""
    project = locked_project(project_id)
    source = project.sources.filter(pk=source_id).first()
    if source is None:
        return JsonResponse({"error": "This source has been removed. Load the page again."})
    if text := request.POST.get("paste", "").strip():
        try:
            replace_page(source, snapshot_from_paste(source.name, text))
        except (SourceError, InputError) as error:
            return JsonResponse({"error": str(error)})
    elif "paste" in request.POST or source.kind != Source.Kind.URL:
        return JsonResponse({"error": "Paste the page’s text or HTML first."})
    else:
        # Of a checkbox and the hidden field before it, the last counts.
        given = {name: request.POST[name] for name in FetchOptions.model_fields if name in request.POST}
        try:
            fetch_again(source, FetchOptions.model_validate(given))
        except ValidationError:
            return JsonResponse({"error": f"Give a number of pages from 1 to {MAX_PAGES}."})
    start_run(project, cause=Run.Cause.SOURCE)
    return JsonResponse({})


@require_http_methods(["GET", "HEAD", "POST"])
def add_addresses(request: HttpRequest, project_id: int) -> HttpResponse:
    if request.method != "POST":
        return render(request, "sources/add.html", {"project": get_object_or_404(Project, pk=project_id)})
    try:
        with transaction.atomic():
            draft = draft_of(project := locked_project(project_id))
            new = [url for url in read_addresses(request.POST.get("urls", "")) if url not in draft.urls]
            if not new:
                raise InputError("Give an address that the project doesn’t have yet.")
            if (total := project.sources.count() + len(new)) > MAX_SOURCES:
                raise InputError(f"There would be {total:,} sources; the limit is {MAX_SOURCES}.")
            start_run(save_project(replace(draft, urls=[*draft.urls, *new]), project))
    except InputError as error:
        return JsonResponse({"error": str(error)})
    return JsonResponse({})


@require_POST
@transaction.atomic
def start_matching(request: HttpRequest, project_id: int) -> HttpResponse:
    return _turn_on(project_id, "match_columns", Run.Cause.MATCH)


@require_POST
@transaction.atomic
def read_details(request: HttpRequest, project_id: int) -> HttpResponse:
    return _turn_on(project_id, "details", Run.Cause.DETAILS)


def _turn_on(project_id: int, option: str, cause: Run.Cause) -> HttpResponse:
    project = locked_project(project_id)
    Project.objects.filter(pk=project.pk).update(**{option: True})
    count_revision(project)
    start_run(project, cause=cause)
    return JsonResponse({})

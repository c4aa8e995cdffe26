"""Starting, watching and cancelling runs."""

from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from ninja.errors import HttpError

from extraction.types import ValueType
from webextract.api.common import Out, Page, Paging
from webextract.jobs import scheduling
from webextract.projects.models import Project, Run, RunSource
from webextract.web.views.overview import locked_project

router = Router(tags=["Runs"])


class FailureOut(Out):
    source: str
    """The address."""
    cause: str


class RunOut(Out):
    id: int
    state: Run.State
    is_active: bool
    """Poll until this is false."""
    stage: str
    cause: Run.Cause
    created_at: datetime
    finished_at: datetime | None
    row_count: int
    notes: list[str]
    """Messages for the user; for a failed run, why."""
    failures: list[FailureOut]
    """What it fetched in vain. An `unchanged` refresh found nothing new only if this is empty."""


class RegionOut(Out):
    name: str
    kind: Literal["section", "list"]
    size: int
    included: bool


class PagesOut(Out):
    max_pages: int
    always_render: bool
    page_count: int
    ending: RunSource.Ending | Literal[""]
    """Why no more pages were read."""
    page_error: str
    checked_at: datetime | None
    """When the site last gave these pages."""
    stale_cause: str
    """Why the newest fetch could not be used. If there is one, the pages are the last good copy."""


class SheetOut(Out):
    url: str


class FormatOut(Out):
    format: str
    """Empty where none is needed, or the values don't settle which."""
    is_chosen: bool
    choices: list[str]
    """The formats that can read some of the values."""
    ambiguous: int
    """How many values stay text until a format is chosen."""
    sample: str
    """One of those."""
    undated: int
    """How many values such as “3 days ago” stay text, since the page was not fetched."""


class MatchedColumnOut(Out):
    confidence: float
    """That this is the column or, if all its values are empty, that the source lacks it."""
    values: list[str]
    """One for each of the `records`."""
    alternatives: list[list[str]]
    """Other such values, the likeliest first."""


class MatchingOut(Out):
    confidence: float
    """That the source lists the wanted things at all."""
    by: Literal["matching", "language model"]
    records: list[str]
    """The text of a few."""
    columns: dict[str, MatchedColumnOut]
    """By name."""


class FailedPageOut(Out):
    name: str
    error: str


class DetailsOfferOut(Out):
    columns: list[str]
    """Those whose examples' values were found behind the records' links."""
    pages: int
    seconds: int
    """About how long fetching them takes."""


class RunSourceOut(PagesOut):
    position: int
    name: str
    state: RunSource.State
    error: str
    used_count: int
    rejected_count: int
    examples_found: list[int]
    needs_example: bool
    origin: RunSource.Origin
    """A matched source holds no example and shares no row, so its columns are a guess."""
    matching: MatchingOut | None
    """That guess, while the run's table is kept."""
    misfit: str
    """Why the project's saved model may no longer fit it."""
    regions: list[RegionOut]
    formats: dict[str, FormatOut]
    """By name, for the columns of numbers, money and dates."""
    activity: str
    """How far its fetch is, or why that waits."""
    sheets: list[SheetOut]
    """Its pages, if it has several."""
    next_url: str
    """A next page that was not followed."""
    is_cut_short: bool
    """Its list goes on: on `next_url`, behind a button, or further down. Raise its `max_pages` for more."""
    layout: Literal["", "items", "linked", "data", "list and data"]
    """Where its records are, if they are not simply those that it shows."""
    failed_pages: list[FailedPageOut]
    """Its item pages or linked pages that gave nothing."""


class RuleReportOut(Out):
    text: str
    line: int
    penalty: float | None
    """As given or learned; null for a hard rule."""
    changed: int
    """How many records were read otherwise because of it."""
    violations: list[int]
    """The ids of the records that still break it."""


class SuggestionOut(Out):
    text: str
    obeyed: float
    """The share of the records that obey it."""


class TrainingOut(Out):
    clusters: int
    cliques_per_record: float
    converged: bool


class ChangeOut(Out):
    kind: Literal["added", "changed", "removed"]
    row: str
    """Its values."""
    column: str | None = None
    was: str | None = None
    now: str | None = None


class ChangesOut(Out):
    added: int
    removed: int
    cells: int
    items: list[ChangeOut]
    """The first 200."""


class RunDetail(RunOut):
    changes: ChangesOut | None
    """Since the table before."""
    columns: list[str]
    examples: list[list[str]]
    """As it learned from them. A refresh renews those that the site has left behind; the project's stay."""
    address_columns: dict[str, Literal["link", "image"]]
    """By name, the columns that hold addresses."""
    types: dict[str, ValueType]
    """By column name, once the run has made its table."""
    key: list[str]
    sources: list[RunSourceOut]
    rules: str
    method: str
    cliques: str
    strength: float | None
    match_columns: bool
    details: bool
    details_offer: DetailsOfferOut | None
    """What setting the project's `details` would add."""
    activity: str
    """A line on how far the run is, while it is under way."""
    rule_reports: list[RuleReportOut]
    suggestions: list[SuggestionOut]
    training: TrainingOut | None


@router.get("/{int:project_id}/runs", response=Page[RunOut])
def list_runs(request: HttpRequest, project_id: int, paging: Query[Paging]) -> Any:
    """Newest first."""
    return paging.of(get_object_or_404(Project, pk=project_id).runs.all())


@router.post("/{int:project_id}/runs", response={202: RunOut})
@transaction.atomic
def start_run(request: HttpRequest, project_id: int, refetch: bool = False) -> Any:
    """Takes the place of a run that is under way. With `refetch` it is a refresh."""
    cause = Run.Cause.REFRESH if refetch else Run.Cause.AGAIN
    return run_out(scheduling.start_run(locked_project(project_id), refetch=refetch, cause=cause))


@router.get("/{int:project_id}/runs/{int:run_id}", response=RunDetail)
def get_run(request: HttpRequest, project_id: int, run_id: int) -> Any:
    run = get_object_or_404(get_object_or_404(Project, pk=project_id).runs, pk=run_id)
    extras = {
        "columns": run.column_names,
        "address_columns": run.by_name(run.address_columns),
        "types": run.by_name(run.types),
        "sources": [
            vars(each)
            | {
                "page_count": each.pages_read,
                "formats": run.by_name(each.formats),
                "matching": matching_out(run, each),
            }
            for each in run.sources.all()
        ],
    }
    return vars(run) | extras | {"is_active": run.is_active, "changes": run.changes or None}


@router.post("/{int:project_id}/runs/{int:run_id}/cancel", response=RunOut)
@transaction.atomic
def cancel_run(request: HttpRequest, project_id: int, run_id: int) -> Any:
    project = locked_project(project_id)
    if not get_object_or_404(project.runs, pk=run_id).is_active:
        raise HttpError(409, "The run has ended already.")
    scheduling.cancel_run(project)
    return project.runs.get(pk=run_id)


def matching_out(run: Run, source: RunSource) -> Any:
    return source.matching and source.matching | {"columns": run.by_name(source.matching["columns"])}


def run_out(run: Run) -> Any:
    """The answer to a change: the run that it started."""
    run.refresh_from_db()
    return Status(202, run)

"""Projects: list, create, change, duplicate and delete."""

from datetime import datetime
from typing import Annotated, Any

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import ConfigDict, Field, StringConstraints

from extraction.errors import InputError
from extraction.limits import MAX_SOURCES
from extraction.options import check_matching
from extraction.types import ValueType
from extraction.values.order import search_form
from webextract.api.common import Body, Out, Page, Paging
from webextract.api.examples import Rows, checked_examples, set_key
from webextract.api.runs import RunOut, run_out
from webextract.api.sources import NewSource, add_sources
from webextract.jobs.scheduling import start_duplicate, start_first_run, start_run, take_list
from webextract.projects.access import projects_of
from webextract.projects.advanced import Advanced, advanced_of
from webextract.projects.applying import applies_model
from webextract.projects.editing import Draft, draft_of, save_project
from webextract.projects.fields import storable
from webextract.projects.models import MAX_NAME_LENGTH, Project, Run
from webextract.projects.refresh.schedule import set_schedule
from webextract.projects.rules import set_rules
from webextract.web.gate import account_of
from webextract.web.views.overview import locked_project

router = Router(tags=["Projects"])


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)]


class Options(Body, Advanced):
    rules: str = ""
    """One on each line, in the rule language."""
    schedule: Project.Schedule = Project.Schedule.NEVER
    """How often it is refreshed."""


class ProjectChange(Options):
    """What is left out stays as it is."""

    model_config = ConfigDict(json_schema_extra={"example": {"rules": "Year is a year"}})

    name: Name = ""


class NewProject(Options):
    model_config = ConfigDict(
        json_schema_extra={
            "example": {
                "name": "Novels",
                "columns": ["Title", "Year"],
                "examples": [["Emma", "1815"], ["Kim", "1901"]],
                "sources": [
                    {"name": "Mine", "text": "Emma (1815)\nKim (1901)\nDracula (1897)\nBeloved (1987)"}
                ],
            }
        }
    )

    name: Name
    columns: list[str] = Field(default_factory=list)
    """With none, they are those of the first source's main list."""
    examples: Rows = Field(default_factory=list)
    """With none, the columns are found by their names."""
    key: list[str] = Field(default_factory=list)
    """The columns that identify a row. By default they are worked out from the pages."""
    types: dict[str, ValueType] = Field(default_factory=dict)
    """By column name. The others' are worked out."""
    sources: list[NewSource] = Field(default_factory=list, max_length=MAX_SOURCES)


class ProposalOut(Out):
    source: str
    """Its name."""
    number: int
    """Which of its lists. The main one is 1."""
    count: int
    """How many lists it offers."""


class ListIn(Body):
    number: int
    """From 1 to the `count` of the project's `proposal`."""


class ProjectOut(Out):
    id: int
    name: str
    owner: str | None = Field(validation_alias="owner_name")
    """Null where there are no accounts."""
    created_at: datetime
    run: int | None
    """The id of the newest run."""
    state: Run.State | None
    """Of that run."""
    row_count: int | None
    """Of the newest table."""
    rules: str
    method: str
    cliques: str
    strength: float | None
    match_columns: bool
    details: bool
    proposal: ProposalOut | None
    """The list that its columns were taken from, if they were."""
    schedule: Project.Schedule
    next_refresh_at: datetime | None
    feed_created_at: datetime | None
    """Null while it has no feed."""


@router.get("", response=Page[ProjectOut])
def list_projects(request: HttpRequest, paging: Query[Paging], q: str = "") -> Any:
    """Newest first. `q` is a part of the name, whatever its case and accents."""
    mine = projects_of(account_of(request))
    if wanted := search_form(storable(q)[:MAX_NAME_LENGTH]):
        names = mine.values_list("pk", "name")
        mine = mine.filter(pk__in=[pk for pk, name in names if wanted in search_form(name)])
    return paging.of(_projects().filter(pk__in=mine))


@router.post("", response={201: ProjectOut})
@transaction.atomic
def create_project(request: HttpRequest, new: NewProject) -> Any:
    examples = None
    if new.columns or new.examples or new.types:
        examples = checked_examples(new.columns, new.examples).with_types(new.types)
        check_matching(examples, new.method, is_on=new.match_columns)
    project = save_project(Draft(new.name, examples, advanced=Advanced(**advanced_of(new))))
    set_rules(project, new.rules)
    set_schedule(project, new.schedule)
    set_key(project, new.key)
    add_sources(project, [source.load() for source in new.sources])
    return started(request, project)


@router.get("/{int:project_id}", response=ProjectOut)
def get_project(request: HttpRequest, project_id: int) -> Any:
    return get_object_or_404(_projects(), pk=project_id)


@router.patch("/{int:project_id}", response=ProjectOut)
@transaction.atomic
def change_project(request: HttpRequest, project_id: int, new: ProjectChange) -> Any:
    """A change to anything but the name or the schedule starts a run."""
    project, given = locked_project(project_id), new.model_fields_set
    if not given:
        raise InputError(f"Give at least one of {', '.join(ProjectChange.model_fields)}.")
    if "rules" in given:
        set_rules(project, new.rules)
    if "schedule" in given:
        set_schedule(project, new.schedule)
    if changes := new.model_dump(include=given - {"rules", "schedule"}):
        Project.objects.filter(pk=project.pk).update(**changes, revision=F("revision") + 1)
    if given & {"method", "match_columns"}:
        project.refresh_from_db()
        if (draft := draft_of(project)).columns and not applies_model(project):
            check_matching(draft.examples_or_names(), project.method, is_on=project.match_columns)
    if given - {"name", "schedule"}:
        start_run(project, cause=Run.Cause.RULES if given == {"rules"} else Run.Cause.SAVE)
    return _projects().get(pk=project_id)


@router.put("/{int:project_id}/list", response={202: RunOut})
@transaction.atomic
def change_list(request: HttpRequest, project_id: int, new: ListIn) -> Any:
    """Takes another list of the page that gave the columns. It replaces the columns and the examples."""
    return run_out(take_list(locked_project(project_id), new.number))


@router.delete("/{int:project_id}", response={204: None})
@transaction.atomic
def delete_project(request: HttpRequest, project_id: int) -> Any:
    locked_project(project_id).delete()
    return Status(204, None)


@router.post("/{int:project_id}/duplicate", response={201: ProjectOut})
@transaction.atomic
def duplicate_project(request: HttpRequest, project_id: int) -> Any:
    """Copies the examples, the sources with their snapshots, the corrections, rules and settings."""
    copy = start_duplicate(locked_project(project_id), account_of(request))
    return Status(201, _projects().get(pk=copy.pk))


def started(request: HttpRequest, project: Project) -> Any:
    """Starts a new project's first run, and answers with the project."""
    start_first_run(project, account_of(request))
    return Status(201, _projects().get(pk=project.pk))


def _projects() -> QuerySet[Project]:
    runs = Run.objects.filter(project=OuterRef("pk"))
    return Project.objects.order_by("-pk").annotate(
        owner_name=F("owner__username"),
        run=Subquery(runs.values("pk")[:1]),
        state=Subquery(runs.values("state")[:1]),
        row_count=Subquery(runs.filter(state=Run.State.DONE).values("row_count")[:1]),
    )

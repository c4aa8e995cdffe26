"""Projects: list, create, rename, duplicate and delete."""

from datetime import datetime
from typing import Annotated, Any

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import ConfigDict, Field, StringConstraints

from extraction.types import MAX_SOURCES
from webextract.api.common import Answer, Body, Page, Paging
from webextract.api.examples import Rows, checked_examples, set_key
from webextract.api.sources import NewSource, add_sources
from webextract.jobs.scheduling import start_run
from webextract.projects.copying import MAX_NAME_LENGTH, duplicate
from webextract.projects.editing import Draft, save_project
from webextract.projects.fields import storable
from webextract.projects.models import Project, Run
from webextract.web.views.overview import locked_project

router = Router(tags=["Projects"])


class Name(Body):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)]


class NewProject(Name):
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

    columns: list[str]
    examples: Rows
    key: list[str] = Field(default_factory=list)
    """The columns that identify a row. By default they are worked out from the pages."""
    sources: list[NewSource] = Field(default_factory=list, max_length=MAX_SOURCES)


class ProjectOut(Answer):
    id: int
    name: str
    created_at: datetime
    run: int | None
    """The id of the newest run."""
    state: Run.State | None
    """Of that run."""
    row_count: int | None
    """Of the newest table."""


@router.get("", response=Page[ProjectOut])
def list_projects(request: HttpRequest, paging: Query[Paging], q: str = "") -> Any:
    """Newest first. `q` is a part of the name."""
    return paging.of(_projects().filter(name__icontains=storable(q)[:MAX_NAME_LENGTH]))


@router.post("", response={201: ProjectOut})
@transaction.atomic
def create_project(request: HttpRequest, new: NewProject) -> Any:
    project = save_project(Draft(new.name, checked_examples(new.columns, new.examples)))
    set_key(project, new.key)
    add_sources(project, [source.load() for source in new.sources])
    return started(project)


@router.get("/{int:project_id}", response=ProjectOut)
def get_project(request: HttpRequest, project_id: int) -> Any:
    return get_object_or_404(_projects(), pk=project_id)


@router.patch("/{int:project_id}", response=ProjectOut)
@transaction.atomic
def rename_project(request: HttpRequest, project_id: int, new: Name) -> Any:
    Project.objects.filter(pk=locked_project(project_id).pk).update(name=new.name, revision=F("revision") + 1)
    return _projects().get(pk=project_id)


@router.delete("/{int:project_id}", response={204: None})
@transaction.atomic
def delete_project(request: HttpRequest, project_id: int) -> Any:
    locked_project(project_id).delete()
    return Status(204, None)


@router.post("/{int:project_id}/duplicate", response={201: ProjectOut})
@transaction.atomic
def duplicate_project(request: HttpRequest, project_id: int) -> Any:
    """Copies the examples, the sources with their snapshots, and the corrections."""
    return started(duplicate(locked_project(project_id)))


def started(project: Project) -> Any:
    """Starts a new project's first run, and answers with the project."""
    start_run(project)
    return Status(201, _projects().get(pk=project.pk))


def _projects() -> QuerySet[Project]:
    runs = Run.objects.filter(project=OuterRef("pk"))
    return Project.objects.order_by("-pk").annotate(
        run=Subquery(runs.values("pk")[:1]),
        state=Subquery(runs.values("state")[:1]),
        row_count=Subquery(runs.filter(state=Run.State.DONE).values("row_count")[:1]),
    )

"""What the API's features share."""

from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Schema
from ninja.errors import HttpError
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from webextract.projects.models import Project, Run
from webextract.projects.runs import last_table

MAX_PAGE_SIZE = 1_000

Item = TypeVar("Item")
Number = Annotated[int, Field(ge=0, lt=2**53)]
NullIfEmpty = BeforeValidator(lambda text: text or None)


class Body(BaseModel):
    """A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Out(BaseModel):
    """What the API sends."""

    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Page(Out, Generic[Item]):
    # Pydantic would search every loaded module for the source of each Page[…], which slows every start.
    model_config = ConfigDict(use_attribute_docstrings=False)

    count: int = Field(description="Of all pages.")
    items: list[Item]


class Paging(Schema):
    limit: int = Field(100, ge=1, le=MAX_PAGE_SIZE)
    offset: Number = 0

    def of(self, queryset: QuerySet[Any]) -> dict[str, Any]:
        return {"count": queryset.count(), "items": list(queryset[self.offset : self.offset + self.limit])}


def table_of(project_id: int, run_id: int | None) -> Run:
    """That run, or else the newest one that made a table. An unchanged refresh stands for the one before."""
    project = get_object_or_404(Project, pk=project_id)
    run = last_table(project) if run_id is None else get_object_or_404(project.runs, pk=run_id)
    if run and run.state == Run.State.UNCHANGED:
        run = project.runs.filter(pk__lt=run.pk, state=Run.State.DONE).first()
    if run is None or run.state != Run.State.DONE:
        raise HttpError(409, "There is no table. The run says whether it is under way, or why it failed.")
    if run.is_dropped:
        raise HttpError(410, "This run's table is no longer kept.")
    return run

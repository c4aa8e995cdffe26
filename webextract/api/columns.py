"""A column's summary, and changing its type, renaming, splitting or removing it."""

from typing import Any

from django.db import transaction
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router

from extraction.types import ValueType
from webextract.api.common import Body, Number, Out, table_of
from webextract.api.runs import RunOut, run_out
from webextract.jobs.scheduling import start_run
from webextract.projects.column_summary import summarize_column
from webextract.projects.editing import choose_type
from webextract.projects.models import Run
from webextract.projects.reshaping import Split, remove_column, rename_column, split_column
from webextract.web.views.overview import locked_project

router = Router(tags=["Columns"])


class TypeIn(Body):
    type: ValueType | None
    """With null it is worked out from the examples and the values."""


class NameIn(Body):
    name: str


class SplitIn(Body):
    separator: str
    at_last: bool = False
    """Whether to split where it last stands in a value, not where it first does."""
    names: tuple[str, str] = ("", "")
    """Of the two parts. An empty one is made from the column's."""


class FrequencyOut(Out):
    value: str
    count: int


class UnparsedOut(FrequencyOut):
    row: int
    """The first that has it."""


class BinOut(Out):
    low: str
    high: str
    """With `low`, the least and the greatest value in it, as written. Both are empty in an empty bin."""
    count: int


class SummaryOut(Out):
    type: ValueType
    filled: int
    """How many rows have a value."""
    units: list[str]
    histogram: list[BinOut]
    """Empty for text, links and a column of few different values."""
    commonest: list[FrequencyOut]
    unparsed_count: int
    unparsed: list[UnparsedOut]
    """The commonest of the texts that are not of the column's type."""


@router.get("/{int:project_id}/columns/{int:column_id}", response=SummaryOut)
def get_column(request: HttpRequest, project_id: int, column_id: int, run: Number | None = None) -> Any:
    table = table_of(project_id, run)
    if not table.column(column_id):
        raise Http404
    return summarize_column(table, column_id)


@router.put("/{int:project_id}/columns/{int:column_id}/type", response={202: RunOut})
@transaction.atomic
def set_type(request: HttpRequest, project_id: int, column_id: int, new: TypeIn) -> Any:
    project = locked_project(project_id)
    choose_type(get_object_or_404(project.columns, pk=column_id), new.type or "")
    return run_out(start_run(project, cause=Run.Cause.TYPE))


@router.patch("/{int:project_id}/columns/{int:column_id}", response={202: RunOut})
@transaction.atomic
def rename(request: HttpRequest, project_id: int, column_id: int, new: NameIn) -> Any:
    project = locked_project(project_id)
    rename_column(project, get_object_or_404(project.columns, pk=column_id), new.name)
    return run_out(start_run(project, cause=Run.Cause.COLUMNS))


@router.delete("/{int:project_id}/columns/{int:column_id}", response={202: RunOut})
@transaction.atomic
def remove(request: HttpRequest, project_id: int, column_id: int) -> Any:
    project = locked_project(project_id)
    remove_column(project, get_object_or_404(project.columns, pk=column_id))
    return run_out(start_run(project, cause=Run.Cause.COLUMNS))


@router.post("/{int:project_id}/columns/{int:column_id}/split", response={202: RunOut})
@transaction.atomic
def split(request: HttpRequest, project_id: int, column_id: int, new: SplitIn) -> Any:
    """Two new columns take its place. The examples are split, and the run learns from them."""
    project = locked_project(project_id)
    column = get_object_or_404(project.columns, pk=column_id)
    split_column(project, column, Split(new.separator, new.at_last), new.names)
    return run_out(start_run(project, cause=Run.Cause.COLUMNS))

"""A project's columns and example rows."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router
from ninja.errors import HttpError
from pydantic import Field

from extraction.errors import InputError
from extraction.options import check_matching
from extraction.types import Examples, ValueType
from webextract.api.common import Body, NullIfEmpty, Number, Out
from webextract.api.runs import RunOut, run_out
from webextract.jobs.scheduling import start_run
from webextract.projects.derived_columns import (
    add_link_column,
    add_section_column,
    remove_link_column,
    remove_section_column,
)
from webextract.projects.editing import choose_type, draft_of, example_rows, save_project
from webextract.projects.models import Project, Run
from webextract.web.views.overview import locked_project

router = Router(tags=["Examples"])

Rows = list[list[str]]


class ColumnIn(Body):
    name: str
    id: Number | None = None
    """The stored column that this one continues, so that its corrections follow a new name."""
    link_of: Number | None = None
    """Ignored, so that what GET gives can be sent back."""
    is_section: bool = False
    """Likewise."""
    chosen_type: ValueType | None = None
    """If it is left out, the column keeps what was chosen."""


class ColumnOut(Out):
    id: int
    name: str
    link_of: int | None = Field(validation_alias="link_of_id")
    """The id of the text column whose links it holds."""
    is_section: bool
    """Whether it holds the heading above each record."""
    chosen_type: Annotated[ValueType | None, NullIfEmpty]
    """Null where the type is worked out. A run has the `types` that it used."""


class ExamplesIn(Body):
    columns: list[ColumnIn]
    rows: Rows
    """One text for each column; an empty one leaves the cell out."""
    key: list[str] = Field(default_factory=list)
    revision: Number | None = None
    """As it was read. If the project has been saved since, the answer is 409."""


class ExamplesOut(Out):
    columns: list[ColumnOut]
    rows: Rows
    key: list[str]
    revision: int


@router.get("/{int:project_id}/examples", response=ExamplesOut)
def get_examples(request: HttpRequest, project_id: int) -> Any:
    project = get_object_or_404(Project, pk=project_id)
    columns = list(project.columns.all())
    return {
        "columns": columns,
        "rows": example_rows(project, columns),
        "key": [column.name for column in columns if column.is_key],
        "revision": project.revision,
    }


@router.put("/{int:project_id}/examples", response={202: RunOut})
@transaction.atomic
def replace_examples(request: HttpRequest, project_id: int, new: ExamplesIn) -> Any:
    """Takes what GET gives."""
    project = locked_project(project_id)
    if new.revision not in (None, project.revision):
        raise HttpError(409, "The project was saved after you read it. Read its examples again.")
    examples = checked_examples([column.name for column in new.columns], new.rows)
    check_matching(examples, project.method, is_on=project.match_columns)
    save_project(draft_of(project, examples=examples, column_ids=[each.id for each in new.columns]), project)
    set_key(project, new.key)
    for column in project.columns.all():
        if "chosen_type" in (given := new.columns[column.position]).model_fields_set:
            choose_type(column, given.chosen_type or "")
    return run_out(start_run(project))


@router.put("/{int:project_id}/columns/{int:column_id}/link", response={202: RunOut})
@transaction.atomic
def add_link(request: HttpRequest, project_id: int, column_id: int) -> Any:
    """Adds a column with the address that this text column's value links to."""
    project = locked_project(project_id)
    add_link_column(project, get_object_or_404(project.columns, pk=column_id))
    return run_out(start_run(project, cause=Run.Cause.LINK))


@router.delete("/{int:project_id}/columns/{int:column_id}/link", response={202: RunOut})
@transaction.atomic
def remove_link(request: HttpRequest, project_id: int, column_id: int) -> Any:
    """Removes the column of this text column's links."""
    project = locked_project(project_id)
    text_column = get_object_or_404(project.columns, pk=column_id)
    remove_link_column(project, get_object_or_404(project.columns, link_of=text_column))
    return run_out(start_run(project, cause=Run.Cause.LINK))


@router.put("/{int:project_id}/section-column", response={202: RunOut})
@transaction.atomic
def add_section(request: HttpRequest, project_id: int) -> Any:
    """Adds a column with the heading above each record."""
    project = locked_project(project_id)
    add_section_column(project)
    return run_out(start_run(project, cause=Run.Cause.LINK))


@router.delete("/{int:project_id}/section-column", response={202: RunOut})
@transaction.atomic
def remove_section(request: HttpRequest, project_id: int) -> Any:
    project = locked_project(project_id)
    remove_section_column(project)
    return run_out(start_run(project, cause=Run.Cause.LINK))


def checked_examples(columns: Sequence[str], rows: Rows) -> Examples:
    return Examples(tuple(map(str.strip, columns)), tuple(tuple(map(str.strip, row)) for row in rows))


def set_key(project: Project, names: Sequence[str]) -> None:
    ids = dict(project.columns.values_list("name", "pk"))
    for name in names:
        if name not in ids:
            raise InputError(f"The key names “{name}”, which is not a column.")
    project.columns.update(is_key=False)
    project.columns.filter(pk__in={ids[name] for name in names}).update(is_key=True)

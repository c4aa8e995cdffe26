"""Columns that hold the link of a text column. Callers hold the project's lock."""

from dataclasses import replace
from itertools import chain, count

from extraction.types import InputError
from webextract.projects.editing import draft_of, save_project
from webextract.projects.models import Column, Project
from webextract.projects.runs import last_table


def add_link_column(project: Project, column: Column) -> None:
    """Right after the text column. Raises InputError."""
    table, draft = last_table(project), draft_of(project)
    if column.link_of_id or (table and str(column.pk) in table.address_columns):
        raise InputError(f"“{column.name}” holds addresses already.")
    if project.columns.filter(link_of=column).exists():
        raise InputError(f"The table has the links of “{column.name}” already.")
    if draft.examples is None:
        raise InputError("Give an example first.")
    taken = {name.casefold() for name in draft.columns}
    names = chain([f"{column.name} link"], (f"{column.name} link {number}" for number in count(2)))
    name = next(name for name in names if name.casefold() not in taken)
    place = draft.column_ids.index(column.pk) + 1
    examples = replace(
        draft.examples,
        columns=(*draft.columns[:place], name, *draft.columns[place:]),
        rows=tuple((*row[:place], "", *row[place:]) for row in draft.examples.rows),
        link_columns=((name, column.name),),
    )
    ids = [*draft.column_ids[:place], None, *draft.column_ids[place:]]
    save_project(replace(draft, examples=examples, column_ids=ids), project)


def remove_link_column(project: Project, column: Column) -> None:
    if not column.link_of_id:
        raise InputError(f"“{column.name}” is not the link of another column. Remove it in the examples.")
    draft = draft_of(project)
    assert draft.examples
    place = draft.column_ids.index(column.pk)
    examples = replace(
        draft.examples,
        columns=(*draft.columns[:place], *draft.columns[place + 1 :]),
        rows=tuple(row[:place] + row[place + 1 :] for row in draft.examples.rows),
    )
    ids = [each for each in draft.column_ids if each != column.pk]
    save_project(replace(draft, examples=examples, column_ids=ids), project)

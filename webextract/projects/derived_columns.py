"""Columns that need no examples: a text column's links, and the sections. Callers hold the lock."""

from dataclasses import replace
from itertools import chain, count

from extraction.types import InputError
from webextract.projects.editing import Draft, draft_of, save_project
from webextract.projects.models import Column, Project
from webextract.projects.runs import last_table


def add_link_column(project: Project, column: Column) -> None:
    """Right after the text column. Raises InputError."""
    table, draft = last_table(project), draft_of(project)
    if column.link_of_id or (table and str(column.pk) in table.address_columns):
        raise InputError(f"“{column.name}” holds addresses already.")
    if column.is_section:
        raise InputError(f"“{column.name}” holds the sections, which have no links.")
    if project.columns.filter(link_of=column).exists():
        raise InputError(f"The table has the links of “{column.name}” already.")
    if draft.examples is None:
        raise InputError("Give an example first.")
    name = _free_name(f"{column.name} link", draft)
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
    _remove(project, column)


def add_section_column(project: Project) -> None:
    """As the last column. Raises InputError."""
    draft = draft_of(project)
    if project.columns.filter(is_section=True).exists():
        raise InputError("The table has a column of the sections already.")
    if draft.examples is None:
        raise InputError("Give an example first.")
    examples = draft.examples.with_section(_free_name("Section", draft))
    save_project(replace(draft, examples=examples, column_ids=[*draft.column_ids, None]), project)


def remove_section_column(project: Project) -> None:
    if not (column := project.columns.filter(is_section=True).first()):
        raise InputError("The table has no column of the sections.")
    _remove(project, column)


def _free_name(name: str, draft: Draft) -> str:
    taken = {each.casefold() for each in draft.columns}
    names = chain([name], (f"{name} {number}" for number in count(2)))
    return next(each for each in names if each.casefold() not in taken)


def _remove(project: Project, column: Column) -> None:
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

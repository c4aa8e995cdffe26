"""Columns that need no examples: a text column's links, and the sections. Callers hold the lock."""

from dataclasses import replace

from extraction.errors import InputError
from webextract.projects.editing import draft_of, save_project
from webextract.projects.models import Column, Project
from webextract.projects.reshaping import free_name, remove_column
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
    examples = draft.examples_or_names()
    name = free_name(f"{column.name} link", draft)
    place = draft.column_ids.index(column.pk) + 1
    examples = replace(
        examples,
        columns=(*draft.columns[:place], name, *draft.columns[place:]),
        rows=tuple((*row[:place], "", *row[place:]) for row in examples.rows),
        link_columns=((name, column.name),),
    )
    ids = [*draft.column_ids[:place], None, *draft.column_ids[place:]]
    save_project(replace(draft, examples=examples, column_ids=ids), project)


def remove_link_column(project: Project, column: Column) -> None:
    if not column.link_of_id:
        raise InputError(f"“{column.name}” is not the link of another column.")
    remove_column(project, column)


def add_section_column(project: Project) -> None:
    """As the last column. Raises InputError."""
    draft = draft_of(project)
    if project.columns.filter(is_section=True).exists():
        raise InputError("The table has a column of the sections already.")
    examples = draft.examples_or_names().with_section(free_name("Section", draft))
    save_project(replace(draft, examples=examples, column_ids=[*draft.column_ids, None]), project)


def remove_section_column(project: Project) -> None:
    if not (column := project.columns.filter(is_section=True).first()):
        raise InputError("The table has no column of the sections.")
    remove_column(project, column)

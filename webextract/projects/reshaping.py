"""Renames, splits and removes a column, examples and all. Callers hold the lock. Each raises InputError."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from django.db.models import QuerySet

from extraction.errors import InputError
from extraction.limits import MAX_CELL_LENGTH, MAX_COLUMN_NAME_LENGTH
from extraction.types import Examples
from webextract.projects.editing import Draft, draft_of, save_project
from webextract.projects.fields import storable
from webextract.projects.models import Cell, Column, Correction, Project, Run
from webextract.projects.runs import last_table

SEPARATORS = (",", ";", ":", "|", "·", "•", " / ", " - ", "–", "—", "(", " ")
_SPLIT_EXAMPLES = 3
"""As many as a user is asked to type."""
_SAMPLE = 200
"""Enough values to tell which separators a column has."""
_CLOSING = {"(": ")", "[": "]"}


@dataclass(frozen=True)
class Split:
    separator: str
    at_last: bool = False

    def of(self, value: str) -> tuple[str, str]:
        """A value without the separator stays whole, in the first part."""
        if self.separator not in value:
            return value, ""
        first, _, rest = (value.rpartition if self.at_last else value.partition)(self.separator)
        return first.strip(), rest.strip().removesuffix(_CLOSING.get(self.separator.strip(), "")).strip()


def likely_splits(table: Run, column_id: int) -> list[tuple[Split, tuple[str, str]]]:
    """The separators that half of the column's values have, each with what it makes of one."""
    values = [cell.value for cell in _cells(table, column_id)[:_SAMPLE]]
    parted = {split: [v for v in map(split.of, values) if all(v)] for split in map(Split, SEPARATORS)}
    return [(split, own[0]) for split, own in parted.items() if own and 2 * len(own) >= len(values)]


def rename_column(project: Project, column: Column, name: str) -> None:
    draft = draft_of(project)
    examples, place = draft.examples_or_names(), draft.column_ids.index(column.pk)
    names = (*examples.columns[:place], " ".join(name.split()), *examples.columns[place + 1 :])
    save_project(replace(draft, examples=replace(examples, columns=names)), project)


def remove_column(project: Project, column: Column) -> None:
    """The column of its links goes with it."""
    draft = draft_of(project)
    gone = {column.pk, *project.columns.filter(link_of=column).values_list("pk", flat=True)}
    if not project.columns.filter(link_of=None, is_section=False).exclude(pk__in=gone).exists():
        raise InputError("A table needs at least one column of text.")
    examples = draft.examples_or_names()
    kept = [place for place, pk in enumerate(draft.column_ids) if pk not in gone]
    names, *rows = (tuple(row[place] for place in kept) for row in (examples.columns, *examples.rows))
    if examples.has_values and not any(map(any, rows)) and not project.is_matching:
        raise InputError(f"The examples have values only in “{column.name}”. Give some for another first.")
    ids = [draft.column_ids[place] for place in kept]
    save_project(replace(draft, examples=Examples(names, tuple(filter(any, rows))), column_ids=ids), project)


def split_column(project: Project, column: Column, split: Split, names: Sequence[str] = ("", "")) -> None:
    """Splits the examples' values, from which the next run learns to split the rest.

    Both parts are new columns, since what the user said of a whole value is true of neither.
    """
    table, draft = last_table(project), draft_of(project)
    if column.link_of_id or column.is_section or (table and str(column.pk) in table.address_columns):
        raise InputError(f"“{column.name}” holds addresses or sections, which cannot be split.")
    if not split.separator:
        raise InputError("Give the text at which to split, such as a comma.")
    examples, place = draft.examples_or_names(), draft.column_ids.index(column.pk)
    rows = list(examples.rows)
    wanted = _SPLIT_EXAMPLES - sum(all(split.of(row[place])) for row in rows)
    if table and wanted > 0:
        rows += _more_examples(project, table, column, split, {row[place] for row in rows})[:wanted]
    if not any(all(split.of(row[place])) for row in rows):
        raise InputError(f"No value of “{column.name}” has text on both sides of “{split.separator[:40]}”.")
    first, second = (" ".join(name.split()) for name in names)
    pair = (first or column.name, second or free_name(column.name, draft))
    examples = Examples(
        (*examples.columns[:place], *pair, *examples.columns[place + 1 :]),
        tuple((*row[:place], *split.of(row[place]), *row[place + 1 :]) for row in rows),
    )
    parts = [project.columns.create(position=place, name=name).pk for name in pair]
    project.columns.filter(link_of=column).update(link_of=parts[0])
    _split_answers(project, column, split, parts)
    ids = [*draft.column_ids[:place], *parts, *draft.column_ids[place + 1 :]]
    keys = [*draft.key_column_ids, *(parts if column.is_key else ())]
    save_project(replace(draft, examples=examples, column_ids=ids, key_column_ids=keys), project)


def free_name(name: str, draft: Draft) -> str:
    taken = {each.casefold() for each in draft.columns}
    numbered = (f"{name[: MAX_COLUMN_NAME_LENGTH - len(f' {n}')]} {n}" for n in count(2))
    return next(each for each in chain([name], numbered) if each.casefold() not in taken)


def _cells(table: Run, column_id: int) -> QuerySet[Cell]:
    return (
        Cell.objects.filter(row__run=table, column_id=column_id).exclude(value="").order_by("row__position")
    )


def _more_examples(
    project: Project, table: Run, column: Column, split: Split, known: set[str]
) -> list[tuple[str, ...]]:
    """The table's surest rows whose value can be split. Values that the user typed are on no page."""
    cells = _cells(table, column.pk).filter(value__contains=storable(split.separator), row__is_edited=False)
    surest = cells.order_by("-row__confidence", "row")[:_SAMPLE]
    found = [cell for cell in surest if cell.value not in known and all(split.of(cell.value))]
    columns, rows = list(project.columns.all()), []
    for cell in found[:_SPLIT_EXAMPLES]:
        values = dict(cell.row.cells.values_list("column_id", "value"))
        rows.append(
            tuple(
                "" if c.link_of_id or c.is_section else values.get(c.pk, "")[:MAX_CELL_LENGTH]
                for c in columns
            )
        )
    return rows


def _split_answers(project: Project, column: Column, split: Split, parts: Sequence[int]) -> None:
    """The rows by which a source is read, or a rejected thing is known, would otherwise lack both parts."""
    for answer in project.corrections.filter(kind__in=(Correction.Kind.TEACH, Correction.Kind.REJECT)):
        for row in answer.rows:
            row.update(zip(map(str, parts), split.of(row.pop(str(column.pk), "")), strict=True))
        answer.save(update_fields=["rows"])

"""Finds the rows of a table that are the same thing as a row which is not in it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extraction.agreement.key import Listed
from extraction.agreement.rows import group_by_evidence, group_by_key
from extraction.resolve.merge import value_of
from extraction.resolve.typed_columns import with_typed_edits
from extraction.types import Cell, Extraction, Row


class AbsentRow(NamedTuple):
    values: Mapping[str, str]
    source: int | None
    """The position of a source that lists it, whose other records are other things."""


def look_up(
    table: Extraction, absent: Sequence[AbsentRow], columns: Sequence[str], *, is_key_chosen: bool
) -> list[set[int]]:
    """For each absent row, the positions of the rows that merging would join it to.

    `columns` are those that are compared, the table's key among them.
    """
    held = [
        (number, s, table.sources[s].records[r])
        for number, row in enumerate(table.rows)
        for s, r in row.records
    ]
    values = [
        tuple(value_of(record.cells.get(c), is_address=c in table.address_columns) for c in columns)
        for _, _, record in held
    ]
    texts = [
        Row({c: Cell(each.values.get(c, ""), 1, 1, 0, (), origin="edited") for c in columns}, ())
        for each in absent
    ]
    values += [
        tuple(value_of(row.cells[c], is_address=c in table.address_columns) for c in columns)
        for row in with_typed_edits(texts, table.types, table.sources)
    ]
    nowhere = len(table.sources)
    listed = Listed(
        values, [*(s for _, s, _ in held), *(nowhere if e.source is None else e.source for e in absent)]
    )
    key = list(map(columns.index, table.key))
    if is_key_chosen:
        groups = group_by_key(listed, key, ())
    else:
        groups, _ = group_by_evidence(listed, key, (), [""] * len(values), ())
    group_of = {record: group for group in groups for record in group}
    return [
        {held[record][0] for record in group_of[own] if record < len(held)}
        for own in range(len(held), len(values))
    ]

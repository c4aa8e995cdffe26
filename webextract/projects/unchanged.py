"""The rows and records that a new table has in common with the last. The database copies those itself."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q

from extraction import types
from webextract.projects.bulk import copy
from webextract.projects.models import Cell, Record, Row, Run, RunSource

RecordPlace = tuple[int, int]
"""The engine's name for a record: the positions of its source, and of it in that source."""

_MOST_REPLACED = 10_000
"""Their ids go into one query, and SQLite takes 32,766 values."""
_OWN_FIELDS = attrgetter(*{own.name for own in fields(types.Cell)} - {"mentions", "alternatives"})


class StoredTable(NamedTuple):
    """A table as the engine gave it, from the same pages as the one that is to be stored."""

    run_id: int
    extraction: types.Extraction


class StoredRecord(NamedTuple):
    pk: int
    digest: str


@dataclass(frozen=True)
class Unchanged:
    rows: dict[int, int] = field(default_factory=dict)
    """By position in the new table, the stored row's id."""
    records: dict[RecordPlace, StoredRecord] = field(default_factory=dict)
    """By place in the new table."""
    replaced: Collection[int] | None = None
    """The ids of the other stored rows. None for all."""

    def copy_rows(self, run: Run) -> None:
        copy(Row, "id", ("run_id", "position"), ((pk, run.pk, at) for at, pk in self.rows.items()))

    def copy_cells(self, row_ids: Sequence[int]) -> None:
        copy(Cell, "row_id", ("row_id",), ((pk, row_ids[at]) for at, pk in self.rows.items()))

    def copy_records(self, sources: Sequence[RunSource], row_of: Mapping[RecordPlace, int]) -> None:
        source_ids = [source.pk for source in sources]
        moves = ((own.pk, source_ids[at[0]], at[1], row_of.get(at)) for at, own in self.records.items())
        copy(Record, "id", ("source_id", "position", "row_id"), moves)


def records_of(table: types.Extraction) -> Iterator[tuple[RecordPlace, types.Record | types.RejectedRecord]]:
    """A source's rejected ones are numbered after the others."""
    for source, result in enumerate(table.sources):
        own: list[types.Record | types.RejectedRecord] = [*result.records, *result.rejected]
        yield from (((source, position), record) for position, record in enumerate(own))


def find_unchanged(
    before: Run | None, old: StoredTable | None, run: Run, new: types.Extraction, corrected: Collection[str]
) -> Unchanged:
    """`corrected` has the digests of the records that corrections name. Their rows bear marks of that."""
    if not (before and old and old.run_id == before.pk and _layout(before) == _layout(run)):
        return Unchanged()
    stored = Record.objects.filter(source__run=before).order_by()
    by_place = {
        (source, position): StoredRecord(pk, digest)
        for source, position, pk, digest in stored.values_list("source__position", "position", "pk", "digest")
    }
    moved = _equal_records(old.extraction, new)
    records = {place: by_place[was] for place, was in moved.items()}
    moved = {place: was for place, was in moved.items() if records[place].digest not in corrected}

    row_ids = list(before.rows.values_list("pk", flat=True))
    is_marked = ~Q(change="") | Q(is_edited=True) | Q(is_confirmed=True)
    marked = set(before.rows.filter(is_marked).values_list("position", flat=True))
    old_rows = old.extraction.rows
    positions = {row.records: position for position, row in enumerate(old_rows) if position not in marked}
    rows = {}
    for position, row in enumerate(new.rows):
        was = positions.get(tuple(moved.get(place, (-1, -1)) for place in row.records))
        if was is not None and (row is old_rows[was] or _content(row) == _content(old_rows[was])):
            rows[position] = row_ids[was]
    replaced = set(row_ids).difference(rows.values())
    return Unchanged(rows, records, replaced) if len(replaced) <= _MOST_REPLACED else Unchanged({}, records)


def _layout(run: Run) -> tuple[object, ...]:
    return run.format, run.columns, run.types


def _equal_records(old: types.Extraction, new: types.Extraction) -> dict[RecordPlace, RecordPlace]:
    """By place in the new table, that in the old one."""
    was, equal, others = dict(records_of(old)), {}, []
    for place, record in records_of(new):
        if was.get(place) is record:
            equal[place] = place
            del was[place]
        else:
            others.append((place, record))
    places = {(place[0], record.ref): place for place, record in was.items()}
    for place, record in others:
        if (known := places.get((place[0], record.ref))) and was[known] == record:
            equal[place] = known
    return equal


def _content(row: types.Row) -> tuple[object, ...]:
    """Without its records' positions, which shift when an earlier record is rejected."""

    def places(mentions: Sequence[types.Mention]) -> list[tuple[int, types.Span]]:
        return [(row.records.index((own.source, own.record)), own.span) for own in mentions]

    return row.blanks, {
        name: (
            _OWN_FIELDS(cell),
            places(cell.mentions),
            [(rival.value, rival.support, places(rival.mentions)) for rival in cell.alternatives],
        )
        for name, cell in row.cells.items()
    }

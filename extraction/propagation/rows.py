"""Entries that were read as several rows, where a further row may be one too many."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from extraction.propagation.baseline import Said
from extraction.resolve.records import RecordReader


class Kind(NamedTuple):
    """Further rows whose own values are set off alike."""

    rows: list[tuple[int, int]]
    """Record and row. None is its record's first."""
    columns: set[int]
    """Those in which they differ from the first."""

    def answers(self, said: Said) -> set[bool]:
        """Whether each that the user has judged is wanted. A value that all rows share says nothing."""
        own = (said[row] for row in self.rows if row in said)
        return {not each.is_rejected for each in own if each.is_rejected or self.columns & each.places.keys()}


def further_rows(reader: RecordReader, source: int) -> list[Kind]:
    kinds: dict[Hashable, Kind] = {}
    for record, rows in reader.rows(source).items():
        entry = reader.problem.entries[record]
        for number, row in enumerate(rows[1:], 1):
            own = set(row) - set(rows[0])
            marks = frozenset(
                (v.column, entry.gaps[v.first].text.strip(" ")[-1:], entry.inlines[v.first]) for v in own
            )
            kinds.setdefault(marks, Kind([], {value.column for value in own})).rows.append((record, number))
    return list(kinds.values())


def unwanted_rows(reader: RecordReader, said: Said) -> Iterator[tuple[int, int]]:
    """The further rows that are set off as a rejected one is, and as no accepted one is."""
    for source in {
        int(reader.problem.sources[n]) for (n, row), own in said.items() if row and own.is_rejected
    }:
        for kind in further_rows(reader, source):
            if kind.answers(said) == {False}:
                yield from (row for row in kind.rows if row not in said)

"""Corrections, pinned to the records and tokens that they speak of."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import regex

from extraction.corrections import (
    ChooseFormat,
    ChooseRegion,
    Confirm,
    Correction,
    Join,
    Reject,
    Reread,
    Separate,
    Teach,
)
from extraction.labels.label import Label, Origin
from extraction.labels.placing import place
from extraction.records.entries import Entry
from extraction.records.find import Match, find_in_entry
from extraction.records.listing import Listing
from extraction.records.record_set import RecordSet
from extraction.types import RecordRef, Span

_WEIGHT = 1.5
"""Against an example's 1: the user corrects the records that the examples didn't explain."""
_FIRM = 25.0
"""Log-odds that rule out any other reading."""


class Selection(NamedTuple):
    match: Match
    span: Span


@dataclass
class RecordCorrection:
    """What the user has said of one row of one record."""

    places: dict[int, Match | None] = field(default_factory=dict)
    """By column: its tokens, or None if it is empty. Columns that weren't spoken of are absent."""
    spans: dict[int, Span | None] = field(default_factory=dict)
    """The exact characters, of the columns that were reread."""
    is_rejected: bool = False


ByRow = dict[tuple[int, int], RecordCorrection]
"""By record, numbered through all listings, and row within it."""


@dataclass
class PinnedCorrections:
    by_row: ByRow = field(default_factory=dict)
    teaching: ByRow = field(default_factory=dict)
    """The same without the corrections that are kept to their own record."""
    found: list[Correction] = field(default_factory=list)
    """The corrections, with refs to the records as they now read."""
    lost: list[int] = field(default_factory=list)


def within(by_row: ByRow, start: int, size: int) -> ByRow:
    """For so many records from one on, numbered from there."""
    return {(n - start, row): own for (n, row), own in by_row.items() if 0 <= n - start < size}


@dataclass(frozen=True)
class FromCorrections(Origin):
    by_row: Mapping[tuple[int, int], RecordCorrection]

    def labels(self, records: RecordSet) -> list[Label]:
        columns = range(len(records.examples.columns))
        return [
            Label(
                record,
                tuple(said.places.get(column) for column in columns),
                tuple(said.places.get(column) is not None for column in columns),
                "correction",
                _WEIGHT,
                tuple(_FIRM * (column in said.places) for column in columns),
                ((_FIRM, _FIRM),) * len(columns),
            )
            for (record, row), said in sorted(self.by_row.items())
            if not row and said.places and not said.is_rejected
        ]


def pin_corrections(
    corrections: Sequence[Correction],
    columns: Sequence[str],
    listings: Sequence[Listing],
    address_columns: Collection[str] = (),
) -> PinnedCorrections:
    pinned = PinnedCorrections()
    entries = [entry for listing in listings for entry in listing.entries]

    def locate(ref: RecordRef) -> tuple[int, RecordRef]:
        offset = 0
        for listing in listings:
            if (position := listing.find(ref)) is not None:
                return offset + position, replace(listing.refs[position], row=ref.row)
            offset += len(listing.entries)
        raise LookupError

    for number, correction in enumerate(corrections):
        try:
            if not isinstance(correction, ChooseRegion | ChooseFormat | Teach):
                record, ref = locate(correction.record)
                correction = replace(correction, record=ref)
                teaches = not isinstance(correction, Reread | Confirm | Reject) or correction.teaches
                holders = [pinned.by_row, pinned.teaching] if teaches else [pinned.by_row]
                for by_row in holders if ref.row else ():
                    by_row.setdefault((record, ref.row), RecordCorrection())
                if isinstance(correction, Join | Separate):
                    correction = replace(correction, other=locate(correction.other)[1])
                elif isinstance(correction, Confirm | Reject) or (
                    isinstance(correction, Reread) and correction.column not in address_columns
                ):
                    for by_row in holders:
                        said = by_row.get((record, ref.row), RecordCorrection())
                        _note(said, correction, entries[record], {name: n for n, name in enumerate(columns)})
                        by_row[record, ref.row] = said
        except LookupError:
            pinned.lost.append(number)
        pinned.found.append(correction)
    return pinned


def _note(
    said: RecordCorrection, correction: Reread | Confirm | Reject, entry: Entry, columns: dict[str, int]
) -> None:
    if isinstance(correction, Reread):
        column, value = columns[correction.column], correction.value.strip()
        match, span = _select(entry, value, correction.occurrence) if value else (None, None)
        for other, taken in list(said.places.items()):
            if match and taken and taken.first < match.last and match.first < taken.last:
                del said.places[other]
                said.spans.pop(other, None)
        said.places[column], said.spans[column] = match, span
    elif isinstance(correction, Confirm):
        values = {columns[name]: value for name, value in correction.values if name in columns}
        options = [[m for m in find_in_entry(entry, v) if m.is_whole] if v else [] for v in values.values()]
        for (column, value), match in zip(values.items(), place(entry, options), strict=True):
            if column not in said.spans and (match or not value):
                said.places[column] = match
    said.is_rejected = isinstance(correction, Reject)


def _select(entry: Entry, value: str, occurrence: int) -> Selection:
    """Raises LookupError where the record doesn't have the text."""
    page = entry.page
    pattern = regex.compile(r"\s+".join(map(regex.escape, value.split())))
    found = []
    for span in entry.spans:
        found += [Span(*m.span()) for m in pattern.finditer(page.text, span.start, span.end)]
    if not found:  # it may run over two cells
        found = [
            Span(*m.span()) for m in pattern.finditer(page.text, entry.spans[0].start, entry.spans[-1].end)
        ]
    span = found[min(max(occurrence, 0), len(found) - 1)]
    order = sorted(range(len(entry)), key=lambda i: entry.tokens[i])
    tokens = [page.tokens[entry.tokens[i]] for i in order]
    low = bisect_right(tokens, span.start, key=lambda token: token.end)
    held = order[low : bisect_left(tokens, span.end, key=lambda token: token.start)]
    # A cell that spans two columns has its tokens twice.
    first = held[0]
    return Selection(Match(first, first + len({entry.tokens[i] for i in held}), 1.0), span)

"""Where a run's records stand on one of its stored pages."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from extraction.types import Span
from webextract.projects.models import Record, RunSource
from webextract.projects.stored_page import StoredPage

_BATCH = 500


class Stretch(NamedTuple):
    """So many characters that the page has at `start`, and `Record.text` at `offset`."""

    start: int
    length: int
    offset: int


@dataclass(frozen=True)
class PlacedRecord:
    record: Record
    stretches: list[Stretch]

    @property
    def own_span(self) -> Span:
        """Without what it borrows, such as a heading, which comes first."""
        last = max(self.stretches)
        return Span(last.start, last.start + last.length)

    def span_of(self, reading: Mapping[str, Any]) -> Span | None:
        """None for a value that is not in this page's text."""
        first, last = self.record.place_of(reading)
        ends = [
            [
                start + at - offset
                for start, length, offset in self.stretches
                if offset <= at < offset + length
            ]
            for at in (first, last - 1)
        ]
        is_shown = first < last and all(ends) and not reading.get("place")
        return Span(ends[0][0], ends[1][0] + 1) if is_shown else None


def place_records(source: RunSource, stored: StoredPage) -> list[PlacedRecord]:
    """In the page's order. Their `cells` are loaded only where needed; `with_cells` loads the rest."""
    text, is_own = stored.page.text, stored.number is not None
    names = {stored.name, *((source.name, stored.snapshot.url) if is_own else ())}
    records = source.records.only(
        "source", "excerpts", "digest", "rejection", *["cells"] * bool(source.layout)
    )
    is_listed = is_own and source.layout != "items" and stored.is_data == is_read_from_data(source, stored)
    shift = source.sheets[stored.number]["start"] if source.sheets and stored.number else 0
    placed, passed = [], 0
    for record in records.filter(page=stored.number or 0) if is_listed else records:
        stretches = []
        if is_listed:
            start, own = max(record.excerpts)
            # Linked pages came before the list when it was read, or a newer engine has read it anew.
            if not text.startswith(own, max(start - shift, 0)):
                found = text.find(own, passed)
                shift = start - found if (found := found if found >= 0 else text.find(own)) >= 0 else shift
            stretches = list(_shifted(record, text, shift))
            passed = max(start - shift, 0) + len(own)
        if source.layout and not stretches:
            stretches = list(dict.fromkeys(_copied(record, text, names, is_data=stored.is_data)))
        placed += [PlacedRecord(record, stretches)] * bool(stretches)
    return sorted(placed, key=lambda each: each.own_span.start)


def with_cells(placed: list[PlacedRecord]) -> list[PlacedRecord]:
    for first in range(0, len(placed), _BATCH):
        records = [each.record for each in placed[first : first + _BATCH]]
        cells = dict(Record.objects.filter(pk__in=[r.pk for r in records]).values_list("pk", "cells"))
        for record in records:
            record.cells = cells.get(record.pk, {})
    return placed


def is_read_from_data(source: RunSource, stored: StoredPage) -> bool:
    """Whether its records are those of the data in the page's scripts."""
    return source.layout == "data" and (stored.is_data or any(stored.page.data))


def _shifted(record: Record, text: str, shift: int) -> Iterator[Stretch]:
    offset = 0
    for start, own in record.excerpts:
        if start >= shift and text.startswith(own, start - shift):
            yield Stretch(start - shift, len(own), offset)
        offset += len(own) + 1


def _copied(record: Record, text: str, names: set[str], *, is_data: bool) -> Iterator[Stretch]:
    """Each line that a value was read in, or else the value alone."""
    lines = "\n".join(own for _, own in record.excerpts)
    for reading in record.cells.values():
        at = reading.get("location")
        if at and at["page"] in names and at["is_data"] == is_data:
            first, last = record.place_of(reading)
            opening, closing = lines.rfind("\n", 0, first) + 1, f"{lines}\n".index("\n", last)
            for start, end in ((opening, closing), (first, last)):
                if start < end and text.startswith(lines[start:end], place := at["start"] - first + start):
                    yield Stretch(place, end - start, start)
                    break

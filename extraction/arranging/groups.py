"""Item pages that are sources of their own are read as one source, and reported each as itself."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from extraction.arranging.mentions import with_mentions
from extraction.corrections import ChooseFormat, ChooseRegion, Correction, Join, Separate, Teach
from extraction.loading.joining import page_of
from extraction.pages import Page
from extraction.types import (
    Extraction,
    FailedSource,
    Mention,
    Record,
    RecordRef,
    RejectedRecord,
    SourceResult,
)

Entry = TypeVar("Entry", Record, RejectedRecord)
Places = dict[tuple[int, int], tuple[int, int]]


class Groups:
    def __init__(self, given: Sequence[Page | FailedSource]) -> None:
        self._given = given
        self._names = {page.name: page.group for page in given if isinstance(page, Page) and page.group}
        self.pages: list[Page | FailedSource] = []
        """With each group once."""
        self._members: list[list[int]] = []
        positions: dict[str | int, int] = {}
        for number, page in enumerate(given):
            group = page.group if isinstance(page, Page) else ""
            if positions.setdefault(group or number, len(self.pages)) == len(self.pages):
                self.pages.append(replace(page, name=group) if group else page)
                self._members.append([])
            self._members[positions[group or number]].append(number)

    def gathered(self, corrections: Sequence[Correction]) -> list[Correction]:
        def renamed(ref: RecordRef) -> RecordRef:
            return replace(ref, source=self._names.get(ref.source, ref.source))

        def gather(said: Correction) -> Correction:
            if isinstance(said, ChooseRegion | ChooseFormat | Teach):
                return replace(said, source=self._names.get(said.source, said.source))
            if isinstance(said, Join | Separate):
                said = replace(said, other=renamed(said.other))
            return replace(said, record=renamed(said.record))

        return list(map(gather, corrections))

    def scattered(self, table: Extraction) -> Extraction:
        """`table` is of `pages`. The result has the sources as they were given."""
        if not self._names:
            return table
        sources: dict[int, SourceResult] = {}
        used: Places = {}
        rejected: Places = {}
        for position, result in enumerate(table.sources):
            sources |= self._split(position, result, used, rejected)

        def moved(mention: Mention) -> Mention:
            source, record = used[mention.source, mention.record]
            return replace(mention, source=source, record=record)

        rows = tuple(
            replace(with_mentions(row, moved), records=tuple(used[place] for place in row.records))
            for row in table.rows
        )
        asked = ((q, (rejected if q.is_rejected else used)[q.source, q.record]) for q in table.questions)
        alerted = (
            (a, (self._members[a.source][0], None) if a.rejected is None else rejected[a.source, a.rejected])
            for a in table.alerts
        )
        return replace(
            table,
            rows=rows,
            sources=tuple(sources[number] for number in range(len(self._given))),
            questions=tuple(replace(own, source=source, record=record) for own, (source, record) in asked),
            alerts=tuple(replace(own, source=source, rejected=record) for own, (source, record) in alerted),
            rules=tuple(replace(r, violations=tuple(used[at] for at in r.violations)) for r in table.rules),
        )

    def _split(
        self, position: int, result: SourceResult, used: Places, rejected: Places
    ) -> dict[int, SourceResult]:
        """Notes in `used` and `rejected` where each record goes."""
        page, members = self.pages[position], self._members[position]
        is_group = isinstance(page, Page) and bool(page.group)
        numbers = {self._given[number].name: number for number in reversed(members)}

        def deal(entries: Sequence[Entry], places: Places) -> dict[int, list[Entry]]:
            dealt: dict[int, list[Entry]] = {number: [] for number in members}
            for at, entry in enumerate(entries):
                name = result.sheets[page_of(entry, result.sheets)].url if is_group else page.name
                places[position, at] = numbers[name], len(dealt[numbers[name]])
                dealt[numbers[name]].append(replace(entry, ref=replace(entry.ref, source=name)))
            return dealt

        records, left_out = deal(result.records, used), deal(result.rejected, rejected)
        if not is_group:
            return {members[0]: result}
        # What is asked or said of them all is so once.
        others = replace(result, examples_found=(), needs_example=False, matching=None)
        return {
            number: replace(
                result if number == members[0] else others,
                name=self._given[number].name,
                records=tuple(records[number]),
                rejected=tuple(left_out[number]),
                sheets=(),
                regions=(),
            )
            for number in members
        }

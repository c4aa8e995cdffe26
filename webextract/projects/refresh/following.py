"""Follows a source's records from the last table to a refetched page."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from extraction.arranging.record_links import address_of
from extraction.pages import Page
from extraction.types import Extraction, FailedSource, SourceResult, Span
from webextract.projects import linked_pages
from webextract.projects.keys import digest_of
from webextract.projects.models import Run, RunSource
from webextract.projects.refresh.changes import keys_of
from webextract.projects.refresh.pairing import Values, pair_by_values, words_of_key

Pages = Sequence[Page | FailedSource]


@dataclass(frozen=True, eq=False)
class ReadRecord:
    """A record, whether stored or just extracted."""

    digest: str
    text: str
    spans: Sequence[Span]
    values: Values
    places: Mapping[int, Span]
    confidence: float

    def still_says(self, old: "ReadRecord", column_id: int) -> bool:
        """A value of a linked page or an attribute may change while the record's text does not."""
        value = old.values.get(column_id, "")
        return self.digest == old.digest and (value in old.text or value == self.values.get(column_id))

    def is_worded_as(self, other: "ReadRecord") -> bool:
        """But for its numbers."""
        return re.sub(r"\d+", "0", self.text) == re.sub(r"\d+", "0", other.text)


@dataclass(frozen=True)
class SourceHistory:
    """One source in the last table, and in a run."""

    old: RunSource
    source: RunSource
    result: SourceResult
    page: Page
    old_pages: Callable[[], Pages]
    """Called only when needed, since they must be loaded."""

    @property
    def has_changed(self) -> bool:
        if self.source.checked_at and self.source.snapshot_ids != self.old.snapshot_ids:
            return True
        return bool(self.old.layout) and linked_pages.have_changed(self.source.run, self.old.run)

    @property
    def old_page(self) -> Page | FailedSource:
        return self.old_pages()[self.old.position]

    @cached_property
    def before(self) -> list[ReadRecord]:
        stored = self.old.records.filter(rejection="").values_list("digest", "ref", "excerpts", "cells")
        return [
            ReadRecord(
                digest,
                ref["text"],
                [Span(start, start + len(text)) for start, text in excerpts],
                {int(id_): cell["value"] for id_, cell in cells.items()},
                {int(id_): Span(cell["start"], cell["end"]) for id_, cell in cells.items()},
                sum(cell["confidence"] for cell in cells.values()),
            )
            for digest, ref, excerpts, cells in stored
        ]

    @cached_property
    def now(self) -> list[ReadRecord]:
        ids = {column["name"]: column["id"] for column in self.source.run.columns}
        return [
            ReadRecord(
                digest_of(vars(record.ref)),
                record.ref.text,
                record.spans,
                {ids[name]: cell.value for name, cell in record.cells.items()},
                {ids[name]: cell.span for name, cell in record.cells.items()},
                sum(cell.confidence for cell in record.cells.values()),
            )
            for record in self.result.records
        ]

    @cached_property
    def successors(self) -> dict[ReadRecord, ReadRecord]:
        """What each record of the table has become, unless it has gone."""
        return self._by_text | self.renamed

    @cached_property
    def renamed(self) -> dict[ReadRecord, ReadRecord]:
        """The successors that only their links tell."""
        paired = self._by_text
        if len(paired) in (len(self.before), len(self.now)) or not isinstance(
            old_page := self.old_page, Page
        ):
            return {}
        key = keys_of(self.old.run)[0]
        olds, news = _own_links(old_page, self.before, key), _own_links(self.page, self.now, key)
        is_kept = Counter(bool(olds[was] & news[now]) for was, now in paired.items() if olds[was])
        if is_kept[False] > is_kept[True]:  # the links count places in the list, or carry a session
            return {}
        taken = set(paired.values())
        owners = {link: record for record, links in news.items() if record not in taken for link in links}
        found = {
            was: {owners[link] for link in links if link in owners}
            for was, links in olds.items()
            if was not in paired
        }
        claims = Counter(now for own in found.values() for now in own)
        return {was: now for was, own in found.items() for now in own if len(own) == claims[now] == 1}

    @cached_property
    def _by_text(self) -> dict[ReadRecord, ReadRecord]:
        by_digest = {record.digest: record for record in self.now}
        paired = {was: by_digest.pop(was.digest) for was in self.before if was.digest in by_digest}
        come = list(by_digest.values())
        partners = pair_by_values(
            {at: record.values for at, record in enumerate(come)},
            {at: record.values for at, record in enumerate(self.before) if record not in paired},
            keys_of(self.old.run),
        )
        return paired | {self.before[was]: come[now] for now, was in partners.items()}


def histories_of(
    table: Run, old_pages: Callable[[], Pages], run: Run, pages: Pages, extraction: Extraction
) -> list[SourceHistory]:
    """Of the sources that gave the table records, and can still be read."""
    before = {source.source_id: source for source in table.sources.filter(used_count__gt=0)}
    return [
        SourceHistory(before[source.source_id], source, result, page, old_pages)
        for source, page, result in zip(run.sources.all(), pages, extraction.sources, strict=True)
        if source.source_id in before and isinstance(page, Page)
    ]


def renamed_digests(histories: Sequence[SourceHistory]) -> dict[int, dict[str, str]]:
    """`RunSource.renamed`, by the source's id."""
    return {
        each.source.pk: {now.digest: was.digest for was, now in each.renamed.items()}
        for each in histories
        if each.has_changed
    }


def _own_links(page: Page, records: Sequence[ReadRecord], key: Sequence[int]) -> dict[ReadRecord, set[str]]:
    """The link on a record's name or else those on no value, if no other record has them.

    A link on another value leads to that value's page, such as a maker's.
    """
    if page.is_items:
        return {record: {page.sheet_at(record.spans[0].start).url} - {""} for record in records}
    spans = sorted(((span, r) for r in records for span in r.spans), key=lambda pair: pair[0].start)
    starts, ends = [span.start for span, _ in spans], [span.end for span, _ in spans]
    on_name, on_nothing = ({record: set[str]() for record in records} for _ in range(2))
    for link in page.links:
        element = around = page.elements[link.element]
        # A picture's link has no words, so the element around it tells whose it is.
        while around.start == around.end and around.parent > 0:
            around = page.elements[around.parent]
        held = {
            record for _, record in spans[bisect_right(ends, around.start) : bisect_left(starts, around.end)]
        }
        if len(held) == 1 and not link.is_image and (address := address_of(page, link, around)):
            (record,) = held
            covered = {
                id_ for id_, at in record.places.items() if at.start < element.end and element.start < at.end
            }
            if covered.intersection((words_of_key(key, record.values) or key)[:1]):
                on_name[record].add(address)
            elif not covered or element is not around:
                on_nothing[record].add(address)
    links = {record: on_name[record] or on_nothing[record] for record in records}
    counts = Counter(address for own in links.values() for address in own)
    return {record: {address for address in own if counts[address] == 1} for record, own in links.items()}

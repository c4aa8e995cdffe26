"""The records chosen on one source."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

from rapidfuzz import fuzz, process

from extraction.pages import Page
from extraction.pages.model import Parts
from extraction.records.choose import Chosen
from extraction.records.delimiter_stats import DelimiterStats
from extraction.records.entries import Entry, lay_out
from extraction.records.regions import section_names
from extraction.records.screening import screen
from extraction.records.slots import Alignment, Template
from extraction.types import RecordRef

TYPICAL = 0.6
_SAME_TEXT = 88
_CLEAR_LEAD = 5
"""Like `_SAME_TEXT`, in per cent of the characters. Neighbours that differ in a number alone lie closer."""


@dataclass(frozen=True, eq=False)
class Listing:
    page: Page
    choices: Sequence[Chosen]
    saved_stats: DelimiterStats | None = None
    saved_template: Template | None = None
    laid_out: Mapping[Parts, Entry] = field(default_factory=dict, repr=False)

    @cached_property
    def entries(self) -> list[Entry]:
        return [self.laid_out.get(own.parts) or lay_out(self.page, own.parts) for own in self.choices]

    @cached_property
    def delimiter_stats(self) -> DelimiterStats:
        """Read from the typical records, so that stray ones don't blur them."""
        typical = list(compress(self.entries, (choice.likeness >= TYPICAL for choice in self.choices)))
        return self.saved_stats or DelimiterStats.of(typical or self.entries)

    @cached_property
    def alignment(self) -> Alignment:
        return Alignment(self.page, self.choices, self.saved_template)

    @cached_property
    def screened(self) -> list[str | None]:
        return list(screen(self.page, self.choices))

    @cached_property
    def sections(self) -> list[str]:
        return section_names(self.page, self.entries)

    def markup_of(self, record: int) -> tuple[Hashable, ...]:
        """Its slots, elements and section: what a kind of unwanted record may be known by."""
        entry, slots = self.entries[record], self.alignment.summary[1][record]
        return *slots, *entry.blocks, *entry.inlines, (self.sections[record],)

    @cached_property
    def refs(self) -> list[RecordRef]:
        seen: Counter[str] = Counter()
        refs = []
        for entry in self.entries:
            text = self._name_of(entry)
            refs.append(RecordRef(self.page.name, text, seen[text]))
            seen[text] += 1
        return refs

    def _name_of(self, entry: Entry) -> str:
        """Fields of other pages come and go with the columns, so they are no part of it."""
        page = self.page
        if page.is_items:
            return page.sheet_at(entry.spans[0].start).url
        return (
            " ".join(page.quote(s) for s in entry.spans if not page.is_copied(s))
            if page.copies
            else entry.text
        )

    @cached_property
    def _positions(self) -> dict[RecordRef, int]:
        return {ref: position for position, ref in enumerate(self.refs)}

    def find(self, ref: RecordRef) -> int | None:
        """The record with this text or, if its rank or a count in it has changed, the one clearly nearest."""
        position = self._positions.get(replace(ref, row=0))
        if position is not None or ref.source != self.page.name or self.page.is_items:
            return position
        nearest = process.extract(ref.text, [own.text for own in self.refs], scorer=fuzz.ratio, limit=2)
        text, ratio, position = nearest[0]
        is_clear = ratio >= _SAME_TEXT and all(ratio - rival >= _CLEAR_LEAD for _, rival, _ in nearest[1:])
        # A record with another word is more likely a neighbour of one that has gone.
        old, new = ("".join(filter(str.isalpha, own)) for own in (ref.text, text))
        return position if is_clear and not ref.occurrence and fuzz.ratio(old, new) >= 95 else None

"""How alike two records of one page look, whatever they say."""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import sqrt

from extraction.pages.entries import Entry
from extraction.pages.gaps import GapKind

ALIKE = 0.8

Traits = frozenset[Hashable]


def traits_of(entry: Entry) -> Traits:
    own = [i for i, borrowed in enumerate(entry.borrowed) if not borrowed]
    gaps = [entry.gaps[i] for i in own[1:]]
    size = len(own).bit_length()
    return frozenset(
        {
            ("opens", entry.shapes[own[0]][0] == "9", entry.gaps[own[0]].text.rpartition("\n")[2]),
            ("first markup", entry.inlines[own[0]]),
            ("closes", entry.shapes[-1][0] == "9", entry.gaps[-1].text),
            ("size", size),
            ("size", size + 1),
            ("lines", sum(gap.kind >= GapKind.LINE for gap in gaps).bit_length()),
            *(("gap", gap.text.strip(" "), gap.markup) for gap in gaps if gap.kind > GapKind.WORD_CHANGE),
            *(("markup", entry.blocks[i], entry.inlines[i]) for i in own),
            *(("place", entry.blocks[i], entry.roles[i]) for i in own),
            *(("lead", entry.words[i]) for i in own[:-1] if _is_label(entry, i)),
        }
    )


def _is_label(entry: Entry, token: int) -> bool:
    opens_line = entry.gaps[token].kind >= GapKind.LINE and entry.shapes[token][0] != "9"
    return opens_line and any(
        ":" in gap.text or "：" in gap.text for gap in entry.gaps[token + 1 : token + 4]
    )


class Look:
    """What a set of records has in common."""

    def __init__(self, records: Iterable[Traits]) -> None:
        records = list(records)
        self.counts = Counter(trait for traits in records for trait in traits)
        self.norm = sqrt(sum(count**2 for count in self.counts.values())) or 1.0
        self.usual = sum(map(self._cosine, records)) / len(records) if records else 1.0

    def _cosine(self, traits: Traits) -> float:
        return sum(self.counts[trait] for trait in traits) / (self.norm * sqrt(len(traits)))

    def likeness(self, traits: Traits) -> float:
        """About 1 for a record as like the set as its own members are, and 0 for nothing in common."""
        return self._cosine(traits) / self.usual

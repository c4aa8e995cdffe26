"""How alike two records of one page look, whatever they say."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from math import sqrt

from extraction.records.entries import Entry
from extraction.records.gaps import GapKind

ALIKE = 0.8
# An enum's members are slow to look up.
_LINE, _WORD_CHANGE = GapKind.LINE, GapKind.WORD_CHANGE

Traits = frozenset[Hashable]


def traits_of(entry: Entry) -> Traits:
    own = range(len(entry)) if len(entry.parts) == 1 else [i for i, b in enumerate(entry.borrowed) if not b]
    gaps = [entry.gaps[i] for i in own[1:]]
    line_starts = [i for i in own if entry.gaps[i].kind >= _LINE]
    settings = set(map(list(zip(entry.blocks, entry.inlines, entry.roles, strict=True)).__getitem__, own))
    size = len(own).bit_length()
    return frozenset(
        (
            ("opens", entry.shapes[own[0]][0] == "9", entry.gaps[own[0]].text.rpartition("\n")[2]),
            ("first markup", entry.inlines[own[0]]),
            ("closes", entry.shapes[-1][0] == "9", entry.gaps[-1].text),
            ("size", size),
            ("size", size + 1),
            ("lines", (len(line_starts) - 1).bit_length()),
            *[("gap", text.strip(" "), markup) for text, markup, kind in set(gaps) if kind > _WORD_CHANGE],
            *[("markup", block, inline) for block, inline, _ in settings],
            *[("place", block, role) for block, _, role in settings],
            *[("lead", entry.words[i]) for i in line_starts if i != own[-1] and _is_label(entry, i)],
        )
    )


def _is_label(entry: Entry, token: int) -> bool:
    texts = "".join([gap.text for gap in entry.gaps[token + 1 : token + 4]])
    return entry.shapes[token][0] != "9" and (":" in texts or "：" in texts)


@dataclass(frozen=True)
class Look:
    """What a set of records has in common."""

    counts: Mapping[Hashable, int]
    usual: float
    """How like the set its own members are."""

    @classmethod
    def of(cls, records: Iterable[Traits]) -> "Look":
        records = list(records)
        plain = cls(Counter(trait for traits in records for trait in traits), 1.0)
        return cls(plain.counts, sum(map(plain.likeness, records)) / len(records)) if records else plain

    @cached_property
    def _norm(self) -> float:
        return sqrt(sum(count**2 for count in self.counts.values())) or 1.0

    def likeness(self, traits: Traits) -> float:
        """About 1 for a record as like the set as its own members are, and 0 for nothing in common."""
        shared = sum(map(self.counts.get, traits, repeat(0)))
        return shared / (self._norm * sqrt(len(traits))) / self.usual

"""What a source repeats from record to record, and what that says about where its values end."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.records.entries import Entry
from extraction.records.gaps import Gap, GapKind

# Added to a delimiter's strength: if every record has it, always, and for a colon.
_REGULAR = 3.0
_ANY = -1.5
_COLON = -1.0
_WEAK_FACTOR = 2.0
_LONGEST_CAPTION = 6


@dataclass(frozen=True)
class DelimiterStats:
    commonness: dict[str, int]
    """From 1 to 3, for the words that are not rare."""
    fixtures: frozenset[str]
    """The words that most records have once."""
    delimiters: list[str]
    regularity: dict[str, float]
    """By aspect of a gap: highest for what every record has, and the same number of times."""
    captions: frozenset[tuple[str, ...]]

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "DelimiterStats":
        holders = Counter(word for entry in entries for word in dict.fromkeys(entry.words))
        uses = Counter(word for entry in entries for word in entry.words)
        levels = {word: _commonness(count, len(entries)) for word, count in holders.items() if count >= 3}
        inner = [[g for g in entry.gaps[1:-1] if GapKind.SPACE < g.kind < GapKind.LINE] for entry in entries]
        marks = Counter(mark for gaps in inner for mark in dict.fromkeys(map(mark_of, gaps)))
        repeats: dict[str, Counter[int]] = defaultdict(Counter)
        for gaps in inner:
            for aspect, count in Counter(aspect for gap in gaps for aspect in _aspects(gap)).items():
                repeats[aspect][count] += 1
        openings = Counter(caption for entry in entries for caption in set(_openings(entry).values()))
        return cls(
            {word: level for word, level in levels.items() if level},
            frozenset(w for w, level in levels.items() if level == 3 and uses[w] < 1.3 * holders[w]),
            [mark for mark, count in marks.most_common(3) if count >= len(entries) / 4],
            {
                aspect: (max(counts.values()) + counts.total() + 2) / (2 * len(entries) + 4)
                for aspect, counts in sorted(repeats.items())
            },
            frozenset(caption for caption, count in openings.items() if count >= max(3, len(entries) / 5)),
        )

    def caption_ends(self, entry: Entry) -> dict[int, int]:
        """The colons that end a caption such as "Directed by:", each with the caption's length."""
        return {end: len(words) for end, words in _openings(entry).items() if words in self.captions}

    def strength(self, gap: Gap) -> float:
        """The prior log-odds that a value ends there."""
        if gap.kind < GapKind.SOFT_LINE:
            return gap.strength * _WEAK_FACTOR
        if gap.kind >= GapKind.LINE:
            return gap.strength
        regularity = max((self.regularity.get(aspect, 0) for aspect in _aspects(gap)), default=0)
        return gap.strength + (_ANY + _REGULAR * regularity**2) + _COLON * (gap.kind == GapKind.COLON)


def _commonness(count: int, records: int) -> int:
    """From 0 for a rare word to 3 for one that most records have."""
    return sum(count >= max(3, share * records) for share in (0.1, 0.3, 0.7))


def opens_with_colon(gap: Gap) -> bool:
    return gap.text.lstrip()[:1] in (":", "：")


def _openings(entry: Entry) -> dict[int, tuple[str, ...]]:
    """The few words between a delimiter and each colon."""
    found, start = {}, 0
    for i, gap in enumerate(entry.gaps[1:-1], 1):
        if gap.kind >= GapKind.SOFT_LINE:
            if opens_with_colon(gap) and i - start <= _LONGEST_CAPTION:
                found[i] = tuple(entry.words[start:i])
            start = i
    return found


@lru_cache(maxsize=10_000)
def _aspects(gap: Gap) -> frozenset[str]:
    """The gap as a whole, its markup alone, and its delimiter without what ends the value before it."""
    return frozenset(
        filter(None, (mark_of(gap), gap.markup, gap.text.lstrip(")]!?.+#*†").strip(" ") + gap.markup))
    )


def mark_of(gap: Gap) -> str:
    return (gap.text.strip(" ") or gap.text) + gap.markup

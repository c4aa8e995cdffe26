"""What a source repeats from record to record, and what that says about where its values end."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from extraction.pages.entries import Entry
from extraction.pages.gaps import Gap, GapKind

# Added to a delimiter's strength: if every record has it, always, for a colon, inside a link or a quote.
_REGULAR = 3.0
_ANY = -1.5
_COLON = -1.0
_ENCLOSED = -1.5
_WEAK_FACTOR = 2.0
_BESIDE_FIXTURE = -2.0
_AFTER_CAPTION = 2.0
_LONGEST_CAPTION = 6


class Habits:
    def __init__(self, entries: Sequence[Entry]) -> None:
        holders = Counter(word for entry in entries for word in dict.fromkeys(entry.words))
        uses = Counter(word for entry in entries for word in entry.words)
        self.commonness = Counter({word: _commonness(count, len(entries)) for word, count in holders.items()})
        self.fixtures = {
            w for w, level in self.commonness.items() if level == 3 and uses[w] < 1.3 * holders[w]
        }
        inner = [[g for g in entry.gaps[1:-1] if GapKind.SPACE < g.kind < GapKind.LINE] for entry in entries]
        marks = Counter(mark for gaps in inner for mark in dict.fromkeys(map(mark_of, gaps)))
        self.delimiters = [mark for mark, count in marks.most_common(3) if count >= len(entries) / 4]
        repeats: dict[str, Counter[int]] = defaultdict(Counter)
        for gaps in inner:
            for aspect, count in Counter(aspect for gap in gaps for aspect in _aspects(gap)).items():
                repeats[aspect][count] += 1
        # Highest for what every record has, and the same number of times.
        self.regularity = {
            aspect: (max(counts.values()) + counts.total() + 2) / (2 * len(entries) + 4)
            for aspect, counts in repeats.items()
        }
        openings = Counter(caption for entry in entries for caption in set(_openings(entry).values()))
        self.captions = {caption for caption, count in openings.items() if count >= max(3, len(entries) / 5)}

    def caption_ends(self, entry: Entry) -> dict[int, int]:
        """The colons that end a caption such as "Directed by:", each with the caption's length."""
        return {end: len(words) for end, words in _openings(entry).items() if words in self.captions}

    def strengths(self, entry: Entry) -> list[float]:
        """The prior log-odds that a value ends at the gap before each token."""
        found = [0.0]
        for i in range(1, len(entry)):
            gap = entry.gaps[i]
            strength = gap.strength
            if GapKind.SOFT_LINE <= gap.kind < GapKind.LINE:
                strength += (
                    _ANY + _REGULAR * max((self.regularity.get(a, 0) for a in _aspects(gap)), default=0) ** 2
                )
                strength += _COLON * (gap.kind == GapKind.COLON)
                strength += _ENCLOSED * (entry.in_markup[i] or entry.in_brackets[i])
            elif gap.kind < GapKind.SOFT_LINE:
                strength *= _WEAK_FACTOR
            if gap.kind >= GapKind.SPACE and not self.fixtures.isdisjoint(entry.words[i - 1 : i + 1]):
                strength = max(strength, _BESIDE_FIXTURE)
            found.append(strength)
        for end in self.caption_ends(entry):
            found[end] = max(found[end], _AFTER_CAPTION)
        return found


def _commonness(count: int, records: int) -> int:
    """From 0 for a rare word to 3 for one that most records have."""
    return sum(count >= max(3, share * records) for share in (0.1, 0.3, 0.7))


def _openings(entry: Entry) -> dict[int, tuple[str, ...]]:
    """The few words between a delimiter and each colon."""
    found, start = {}, 0
    for i, gap in enumerate(entry.gaps[1:-1], 1):
        if gap.kind >= GapKind.SOFT_LINE:
            if gap.text.lstrip()[:1] in (":", "：") and i - start <= _LONGEST_CAPTION:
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

"""The columns that the phrases of some lines stand in."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from extraction.pages.pdf.model import Phrase, TextLine

ALIGNED = 1.5
"""In points, how far apart edges may be that are meant to be in line."""
_PARTED_PER_CROSSING = 3
"""A gutter that phrases cross, as headers and long values do, must part this many lines for each."""


class Column(NamedTuple):
    left: float
    right: float

    def overlap(self, phrase: Phrase) -> float:
        """Less than 0 by their distance, if they are apart."""
        return min(self.right, phrase.right) - max(self.left, phrase.left)


def find_columns(lines: Sequence[Sequence[Phrase]]) -> list[Column]:
    """Cut at the gutter that fewest phrases cross, and then cut each side without those phrases."""
    lines = [line for line in lines if line]
    if not lines:
        return []
    lefts = sorted(phrase.left for line in lines for phrase in line)
    rights = sorted(phrase.right for line in lines for phrase in line)
    gap_starts = sorted(a.right for line in lines for a, b in pairwise(line) if a.right < b.left)
    gap_ends = sorted(b.left for line in lines for a, b in pairwise(line) if a.right < b.left)
    cuts = []
    for x in {left - 0.01 for left in lefts if left - 0.01 > rights[0]}:
        crossing = bisect_left(lefts, x) - bisect_right(rights, x)
        parted = bisect_left(gap_starts, x) - bisect_right(gap_ends, x)
        if parted >= _PARTED_PER_CROSSING * crossing:
            cuts.append((crossing, -parted, x))
    if not cuts:
        return [Column(lefts[0], rights[-1])]
    clear = [cut for cut in cuts if not cut[0]]
    *_, x = sorted(clear, key=lambda cut: cut[2])[len(clear) // 2] if clear else min(cuts)
    before = find_columns([[phrase for phrase in line if phrase.right <= x] for line in lines])
    return before + find_columns([[phrase for phrase in line if phrase.left >= x] for line in lines])


def columns_under(phrase: Phrase, columns: Sequence[Column]) -> list[int]:
    """The columns that the phrase overlaps, or else the nearest."""
    under = [n for n, (left, right) in enumerate(columns) if left < phrase.right and phrase.left < right]
    return under or [max(range(len(columns)), key=lambda number: columns[number].overlap(phrase))]


def place(line: TextLine, columns: Sequence[Column]) -> dict[int, TextLine]:
    """The line's text by column. A phrase that runs on is cut only where a word lines up with a column."""
    placed: dict[int, list[Phrase]] = {}
    for whole in line.phrases:
        for phrase in _cut(whole, columns) if len(line.phrases) > 1 else [whole]:
            placed.setdefault(columns_under(phrase, columns)[0], []).append(phrase)
    return {column: TextLine(phrases) for column, phrases in placed.items()}


def _cut(phrase: Phrase, columns: Sequence[Column]) -> list[Phrase]:
    under = columns_under(phrase, columns)
    if len(under) == 1:
        return [phrase]
    pieces = [[phrase.words[0]]]
    gutters = [(columns[number].right, columns[number + 1].left) for number in under[:-1]]
    for before, word in pairwise(phrase.words):
        if any(
            abs(word.left - end) <= ALIGNED or (abs(before.right - start) <= ALIGNED and word.right > end)
            for start, end in gutters
        ):
            pieces.append([])
        pieces[-1].append(word)
    return [Phrase(words) for words in pieces]

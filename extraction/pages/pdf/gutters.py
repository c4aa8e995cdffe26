"""Cuts a page at the gutters between columns of text, which must not be taken for those of a table."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise
from math import isclose
from typing import NamedTuple

from extraction.pages.pdf.lines import lines_of
from extraction.pages.pdf.model import Phrase, Ruling, TextLine, Word, usual_style

_LEAST_LINES = 6
"""Of a column. A cell of a table seldom has as many."""
_MAX_ROW_LINES = 25
"""More lines than this are not a table's row or two."""
_LEAST_WIDTH = 8
"""In ems, of a column with its gutter."""
_LEAST_GUTTER = 0.7
"""In ems."""
_HANGING = 3
"""In ems, how far a column's first lines may be indented."""
_MAX_COLUMNS = 5
_UNEVEN = 0.12
"""How far the widths of columns may be from equal, as a share."""
_UNLIKE = 0.25
"""As a share, how much the columns of one text may differ in the length of their lines."""
_PAIRED = 0.9
"""The share of a table's lines, at least, that have text on both sides of a gutter."""


class Region(NamedTuple):
    words: list[Word]
    shift: float
    """How far it is to the right of the first column."""
    right: float
    """How far its lines may reach."""


class Gutters:
    """Of one page."""

    def __init__(self, walls: list[Ruling], before: "Gutters | None") -> None:
        self.walls = walls
        self.found: set[int] = set()
        self.earlier = before.found if before else set()

    def regions(self, words: list[Word], left: float, right: float) -> Iterator[Region]:
        """In the order of reading."""
        lines = lines_of(words, self.walls)
        if not (found := self._find(lines, left, right)):
            yield from [Region(words, 0.0, right)] if words else []
            return
        x, start, end = found
        self.found.add(round(x))
        parts = (lines[:start], lines[start:end], lines[end:])
        above, beside, below = ([word for line in part for word in line.words] for part in parts)
        yield from self.regions(above, left, right)
        pitch = x - min(word.left for word in beside)
        for is_right, own in _turns(beside, x):
            if is_right:
                yield from (
                    region._replace(shift=region.shift + pitch) for region in self.regions(own, x, right)
                )
            else:
                yield from self.regions(own, left, x - own[0].style.size)
        yield from self.regions(below, left, right)

    def _find(self, lines: list[TextLine], left: float, right: float) -> tuple[float, int, int] | None:
        """Where a second column starts, and the lines that it stands beside."""
        if not lines:
            return None
        size = usual_style(word for line in lines for word in line.words).size
        starts = sorted(phrase.left for line in lines for phrase in line.phrases)
        found = []
        for x in (b for a, b in pairwise(starts) if b - a > 1 and b - left >= _LEAST_WIDTH * size):
            counts = ((right - left + size) / (x - left - indent * size) for indent in (0, _HANGING))
            is_even = any(2 <= round(n) <= _MAX_COLUMNS and abs(n / round(n) - 1) <= _UNEVEN for n in counts)
            # The columns of a last page may be only a few lines deep.
            is_known = any(abs(x - earlier) < _HANGING * size for earlier in self.earlier)
            if not is_even and not is_known:
                continue
            end = 0
            for is_clear, own in groupby(lines, partial(_is_clear, x=x, size=size)):
                beside = list(own)
                end += len(beside)
                is_clear = is_clear and not _is_amid_table(lines, end - len(beside), end)
                if is_clear and (
                    (is_known and _goes_over_once(beside, x)) or (is_even and _are_columns(beside, x))
                ):
                    found.append((x, end - len(beside), end))
        return max(found, key=lambda gutter: gutter[2] - gutter[1], default=None)


def _is_amid_table(lines: list[TextLine], start: int, end: int) -> bool:
    """A tall row or two can look like columns, but has more rows right beside it."""
    around = (lines[max(start - _LEAST_LINES, 0) : start], lines[end : end + _LEAST_LINES])
    return end - start < _MAX_ROW_LINES and any(
        sum(len(line.phrases) > 2 for line in own) > 1 for own in around
    )


def _goes_over_once(lines: list[TextLine], x: float) -> bool:
    turns = _turns([word for line in lines for word in line.words], x)
    return [is_right for is_right, _ in turns] == [False, True] and turns[1][1][0].baseline <= turns[0][1][
        -1
    ].baseline


def _turns(words: list[Word], x: float) -> list[tuple[bool, list[Word]]]:
    """The words as they were drawn, cut wherever the drawing changes sides."""
    drawn = sorted(words, key=lambda word: word.order)
    return [(is_right, list(own)) for is_right, own in groupby(drawn, lambda word: word.right > x)]


def _is_clear(line: TextLine, x: float, size: float) -> bool:
    return not any(word.left < x - 1 and word.right > x - _LEAST_GUTTER * size for word in line.words)


def _are_columns(lines: list[TextLine], x: float) -> bool:
    """A table is drawn row by row, or else its sides pair off line by line and differ in kind."""
    first = [own for line in lines if (own := [phrase for phrase in line.phrases if phrase.right <= x])]
    if len(first) < _LEAST_LINES:
        return False
    pitch = x - min(own[0].left for own in first)
    second, *later = (_within(lines, x + n * pitch - 1, x + (n + 1) * pitch - 1) for n in range(_MAX_COLUMNS))
    if not second or min(own[0].left for own in second) > x + 1:
        return False
    turns = _turns([word for line in lines for word in line.words], x)
    if len(first) < _LEAST_LINES * max(sum(not is_right for is_right, _ in turns[:-1]), len(turns) - 2):
        return False
    if second[0][0].words[0].baseline >= first[-1][0].words[0].baseline:
        return False
    paired = sum(line.left < x - 1 and line.right > x for line in lines)
    middle = first[len(first) // 2][0].words[0].baseline
    # The last column may be too short to compare.
    long = [own for own in (second, *later) if own and own[-1][0].words[0].baseline > middle]
    return paired < _PAIRED * min(len(first), len(second)) or all(_are_alike(first, own) for own in long)


def _within(lines: list[TextLine], left: float, right: float) -> list[list[Phrase]]:
    return [
        own for line in lines if (own := [phrase for phrase in line.phrases if left < phrase.centre < right])
    ]


def _are_alike(first: list[list[Phrase]], second: list[list[Phrase]]) -> bool:
    """In the phrases and the letters of a line, and in the digits of its first and its last phrase."""
    measures = zip(_measures(first), _measures(second), strict=True)
    return all(isclose(a, b, rel_tol=_UNLIKE, abs_tol=_UNLIKE) for a, b in measures)


def _measures(lines: list[list[Phrase]]) -> list[float]:
    ends = ("".join(line[end].text for line in lines) for end in (0, -1))
    letters = sum(len(phrase.text) for line in lines for phrase in line)
    return [
        sum(map(len, lines)) / len(lines),
        letters / len(lines),
        *(sum(map(str.isdigit, t)) / len(t) for t in ends),
    ]

"""A page's text in the order of reading, through its columns if it has any."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import isclose
from statistics import median

from extraction.pages.pdf.lines import lines_of
from extraction.pages.pdf.model import Frame, Phrase, Ruling, Rulings, Table, TextLine, Word, usual_style

_LEAST_LINES = 6
"""Of a column. A cell of a table seldom has as many."""
_LEAST_WIDTH = 8
"""In ems, of a column with its gutter."""
_LEAST_GUTTER = 0.7
"""In ems."""
_MAX_COLUMNS = 5
_UNEVEN = 0.12
"""How far the widths of columns may be from equal, as a share."""
_UNLIKE = 0.25
"""As a share, how much the columns of one text may differ in the length of their lines."""
_PAIRED = 0.9
"""The share of a table's lines, at least, that have text on both sides of a gutter."""
_AT_MARGIN = 0.15
"""The share of lines that must end near the longest for that to be the margin."""
_NEAR_MARGIN, _LONG_WORD = 2, 5
"""In ems."""
_RULE_SHARE = 0.8
"""How much of two lines' width a rule between them covers. An underline covers less."""


def read_in_order(
    words: list[Word], tables: list[Table], rulings: Rulings, page_width: float
) -> Iterator[TextLine | Table]:
    """The lines and ruled tables. Words in later columns are moved sideways, to stand under the first."""
    stand_ins = {_stand_in(table): table for table in tables}
    everything = [*words, *stand_ins]
    if not everything:
        return
    margin = min(word.left for word in everything)
    right = max(page_width - margin, *(word.right for word in everything))
    floors = sorted([*rulings.level, *rulings.shade_edges])
    for number, (own, shift, limit) in enumerate(_regions(everything, margin, right, rulings)):
        text = [word for word in own if word not in stand_ins]
        for word in text if shift else ():
            word.left, word.right = word.left - shift, word.right - shift
        lines = lines_of(text, [wall._replace(at=wall.at - shift) for wall in rulings.upright])
        frame = Frame(own[0].page, number, _right_margin(lines, limit - shift))
        for line in lines:
            line.frame = frame
        for above, line in pairwise(lines):
            line.has_rule_above = _is_ruled_between(above, line, floors, shift)
        placed: list[tuple[float, TextLine | Table]] = [(line.baseline, line) for line in lines]
        placed += [(word.baseline, stand_ins[word]) for word in own if word in stand_ins]
        yield from (item for _, item in sorted(placed, key=lambda pair: pair[0]))


def _stand_in(table: Table) -> Word:
    first = min(table.words, key=lambda word: word.order)
    top = min(word.baseline for word in table.words)
    return Word(
        "#", table.edges[0], table.edges[-1], top, first.style, first.order, first.page, first.shown_at
    )


def _right_margin(lines: list[TextLine], limit: float) -> float:
    """Where lines are seen to wrap. In a list of short lines, the longest does not show the margin."""
    if not lines:
        return limit
    wrapped = sorted(
        above.right
        for above, line in pairwise(lines)
        if line.text[0].islower()
        and len(above.phrases) == len(line.phrases) == 1
        and above.style == line.style
    )
    size, longest = median(line.style.size for line in lines), max(line.right for line in lines)
    if sum(longest - line.right < _NEAR_MARGIN * size for line in lines) >= max(3, _AT_MARGIN * len(lines)):
        return longest
    if len(wrapped) > 1 and wrapped[-1] - wrapped[len(wrapped) // 2 - 1] < _LONG_WORD * size:
        return wrapped[-1]
    return max(limit, longest)


def _is_ruled_between(above: TextLine, line: TextLine, floors: list[Ruling], shift: float) -> bool:
    left, right = min(above.left, line.left) + shift, max(above.right, line.right) + shift
    first = bisect_right(floors, above.baseline, key=lambda floor: floor.at)
    last = bisect_left(floors, line.words[0].middle, key=lambda floor: floor.at)
    return any(
        min(end, right) - max(start, left) >= _RULE_SHARE * (right - left)
        for _, start, end in floors[first:last]
    )


def _regions(
    words: list[Word], left: float, right: float, rulings: Rulings
) -> Iterator[tuple[list[Word], float, float]]:
    """Each region's words, how far it is to the right of `left`, and how far its lines may reach."""
    lines = lines_of(words, rulings.upright)
    found = _find_gutter(lines, left, right)
    if found is None:
        yield from [(words, 0.0, right)] if words else []
        return
    x, start, end = found
    before, inside, after = (
        [w for line in own for w in line.words] for own in (lines[:start], lines[start:end], lines[end:])
    )
    yield from _regions(before, left, right, rulings)
    first_left = min(word.left for word in inside)
    for is_right, own in _turns(inside, x):
        if is_right:
            yield from (
                (w, shift + x - first_left, limit) for w, shift, limit in _regions(own, x, right, rulings)
            )
        else:
            yield from _regions(own, left, x - own[0].style.size, rulings)
    yield from _regions(after, left, right, rulings)


def _turns(words: list[Word], x: float) -> list[tuple[bool, list[Word]]]:
    """The words as they were drawn, cut wherever the drawing changes sides."""
    drawn = sorted(words, key=lambda word: word.order)
    return [(is_right, list(own)) for is_right, own in groupby(drawn, lambda word: word.right > x)]


def _find_gutter(lines: list[TextLine], left: float, right: float) -> tuple[float, int, int] | None:
    """Where a second column starts, and the lines that it stands beside."""
    if len(lines) < _LEAST_LINES:
        return None
    size = usual_style(word for line in lines for word in line.words).size
    starts = sorted(phrase.left for line in lines for phrase in line.phrases)
    for x in (b for a, b in pairwise(starts) if b - a > 1):
        count = (right - left + size) / (x - left) if x - left >= _LEAST_WIDTH * size else 0
        if not 2 <= round(count) <= _MAX_COLUMNS or abs(count / round(count) - 1) > _UNEVEN:
            continue
        start = 0
        for is_clear, own in groupby(lines, lambda line: _is_clear(line, x, size)):  # noqa: B023
            beside = list(own)
            if is_clear and _are_columns(beside, x):
                return x, start, start + len(beside)
            start += len(beside)
    return None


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

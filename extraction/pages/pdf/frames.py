"""A page's text in the order of reading, through its columns if it has any."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from extraction.pages.pdf.gutters import Gutters
from extraction.pages.pdf.lines import lines_of
from extraction.pages.pdf.model import Frame, Ruling, Rulings, Table, TextLine, Word

_FILLED = 0.7
"""The share of the room that lines fill at least, if they end at a margin."""
_AT_MARGIN = 0.15
"""The share of lines that must end near the longest for that to be the margin."""
_NEAR_MARGIN, _LONG_WORD = 2, 5
"""In ems."""
_RULE_SHARE = 0.8
"""How much of two lines' width a rule between them covers. An underline covers less."""


def read_in_order(
    words: list[Word], tables: list[Table], rulings: Rulings, gutters: Gutters, page_width: float
) -> Iterator[TextLine | Table]:
    """The lines and ruled tables. Words in later columns are moved sideways, to stand under the first."""
    stand_ins = {_stand_in(table): table for table in tables}
    everything = [*words, *stand_ins]
    if not everything:
        return
    margin = min(word.left for word in everything)
    right = max(page_width - margin, *(word.right for word in everything))
    floors = sorted([*rulings.level, *rulings.shade_edges])
    for number, (own, shift, limit) in enumerate(gutters.regions(everything, margin, right)):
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
        if line.words[0].text.isalpha()
        and line.text[0].islower()
        and len(above.phrases) == len(line.phrases) == 1
        and above.style == line.style
    )
    size, longest = median(line.style.size for line in lines), max(line.right for line in lines)
    left = min(line.left for line in lines)
    wrapped = [end for end in wrapped if 2 * (end - left) > _FILLED * (limit - left)]
    if len(wrapped) < 2 and longest - left < _FILLED * (limit - left):
        return limit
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

"""Running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from extraction.pages.pdf.model import Style, TextLine, Word

_MAX_LINES = 6
_SET_OFF = 0.8
"""In ems, the least gap between a margin's lines and the text."""
_MARGIN = 0.2
"""The share of a page's height, at its top and at its bottom, in which they stand."""
_LEAST_SHARE = 0.4
"""Of the pages. Left and right pages may differ, and the first often has none."""
_PAGE_NUMBER = re.compile(
    r"(?:page|p\.|seite|p[aá]gina)?\W*(?:\d{1,3}(?: ?(?:/|of) ?\d+)?)\W*", re.IGNORECASE
)
_TITLE_SIZE = 1.6
"""Times the size of the text. A number that large is a title's, even if it keeps step with the pages."""
_DIGITS = re.compile(r"\d{1,6}")


class _Margin(NamedTuple):
    lines: list[TextLine]
    """From the page's edge inward, with one line of the text."""
    edge: float
    depth: float


def running_words(pages: Sequence[tuple[list[TextLine], float]], body: Style) -> set[Word]:
    """The words to leave out, given each page's lines and height.

    A header stays where it first stands if it may be the document's title or a table's header.
    """
    tops = [_Margin(lines[: _MAX_LINES + 1], 0, height * _MARGIN) for lines, height in pages]
    bottoms = [_Margin(lines[: -_MAX_LINES - 2 : -1], height, height * _MARGIN) for lines, height in pages]
    left_out: set[Word] = set()
    for margins in (tops, bottoms):
        counts = Counter(
            key for m in margins for key in {k for line in m.lines for k in _keys(line, m, body)}
        )
        repeated = {key for key, count in counts.items() if count >= max(2, _LEAST_SHARE * len(pages))}
        seen: set[str] = set()
        for number, margin in enumerate(margins):
            for line in _running_lines(margin, repeated, body):
                may_name = len(line.phrases) > 2 or not (number or body.is_larger_than(line.style))
                is_first = (
                    margins is tops and line.text not in seen and _keys(line, margin, body)[0] in repeated
                )
                if not (may_name and is_first):
                    left_out.update(line.words)
                seen.add(line.text)
    return left_out


def _keys(line: TextLine, margin: _Margin, body: Style) -> list[Hashable]:
    """What a line shares with its repeats: its text, or a number that keeps step with the pages."""
    height, text, page = round(abs(line.baseline - margin.edge) / 4), line.text, line.words[0].page
    numbers = list(_DIGITS.finditer(text))
    keys: list[Hashable] = [(height, text)]
    if line.style.size < _TITLE_SIZE * body.size:
        keys += [(height, text[: n.start()], text[n.end() :], int(n[0]) - page) for n in numbers]
        # Beside a page number at the outer end, a chapter's name may change.
        ends = (line.phrases[0].text, line.phrases[-1].text) if line is margin.lines[0] else ()
        keys += [(height, int(end) - page) for end in ends if _DIGITS.fullmatch(end)]
    return keys


def _running_lines(margin: _Margin, repeated: set[Hashable], body: Style) -> list[TextLine]:
    count = 0
    for number, line in enumerate(margin.lines[:_MAX_LINES]):
        is_number = (
            not number and _PAGE_NUMBER.fullmatch(line.text) and line.style.size < _TITLE_SIZE * body.size
        )
        is_repeated = not repeated.isdisjoint(_keys(line, margin, body))
        if abs(line.baseline - margin.edge) > margin.depth or not (is_number or is_repeated):
            break
        inner = margin.lines[number + 1 : number + 2]
        gap = max(line.gap_below(inner[0]), inner[0].gap_below(line)) if inner else float("inf")
        if gap >= _SET_OFF * (1 if is_repeated else 2):
            count = number + 1
    return margin.lines[:count]

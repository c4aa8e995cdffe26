"""Whether a line goes on from the one above it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from extraction.pages.pdf.model import Cell, Passage, TextLine

_SPACE_AND_SLACK = 0.6
"""In ems: a space, and as much again because the room is only estimated."""
_BROKEN = 0.2
"""If more than this share of a column's lines end early, its author broke the lines."""
ADDRESS = re.compile(r"://|www\.|\w@\w")
_NUMBER = re.compile(r"\W{0,3}\d[\d\W]*")


def is_unspaced(letter: str) -> bool:
    """Whether its script is written without spaces, so that a line may end anywhere."""
    return unicodedata.east_asian_width(letter) in "WF" and not "\uac00" <= letter <= "\ud7af"


def is_number(text: str) -> bool:
    """Amounts, and dates and times in digits, which are not wrapped."""
    return bool(_NUMBER.fullmatch(text))


def may_break(line: TextLine) -> bool:
    """Whether text like this has places at which to wrap. A column of codes or single words has none."""
    last = line.words[-1].text[-1]
    return len(line.words) > 1 or last in "-‐/," or is_unspaced(last)


def would_not_fit(line: TextLine, free: float) -> bool:
    """Whether the line's first word is too long for the `free` points at the end of the line above."""
    word = line.words[0]
    width = word.style.size if is_unspaced(word.text[0]) else word.right - word.left
    return width + _SPACE_AND_SLACK * word.style.size > free


def passages_in_column(cells: Sequence[Cell]) -> Iterator[tuple[Cell, list[Passage]]]:
    room = max((line.right - line.left for cell in cells for line in cell.lines), default=0)
    pairs = [pair for cell in cells for pair in pairwise(cell.lines) if pair[0].style == pair[1].style]
    # In a column of addresses, the longest lines only seem to be full.
    is_broken = sum(not is_wrapped(*pair, room) for pair in pairs) > _BROKEN * len(pairs)
    for cell in cells:
        passages = [[line.words] for line in cell.lines[:1]]
        for above, line in pairwise(cell.lines):
            first = line.words[0].text.rstrip(",.")
            runs_on = above.text[-1] in "-‐" or (first.isalpha() and first.islower())
            if is_wrapped(above, line, room) and (runs_on or not is_broken):
                passages[-1].append(line.words)
            else:
                passages.append([line.words])
        yield cell, passages


def is_wrapped(above: TextLine, line: TextLine, room: float) -> bool:
    if above.style != line.style and above.words[-1].style != line.words[0].style:
        return False
    if len(line.words) == 1 and ADDRESS.search(line.text):  # too long to tell by, and mostly on its own line
        return False
    if is_number(above.text) and is_number(line.text) and above.text[-1].isdigit():
        return False
    return would_not_fit(line, room - (above.right - above.left))

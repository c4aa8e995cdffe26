"""Whether a line goes on from the one above it."""

import re
import unicodedata

from extraction.pages.pdf.model import Passage, TextLine

_SPACE_AND_SLACK = 0.6
"""In ems: a space, and as much again because the room is only estimated."""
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


def passages_in_cell(lines: list[TextLine], room: float) -> list[Passage]:
    passages: list[Passage] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if above and is_wrapped(above, line, room):
            passages[-1].append(line.words)
        else:
            passages.append([line.words])
    return passages


def is_wrapped(above: TextLine, line: TextLine, room: float) -> bool:
    if above.style != line.style and above.words[-1].style != line.words[0].style:
        return False
    if is_number(above.text) and is_number(line.text) and above.text[-1].isdigit():
        return False
    return would_not_fit(line, room - (above.right - above.left))

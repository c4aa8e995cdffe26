"""Running text: lines to headings, paragraphs and list items."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import punctuation
from typing import TypeVar

from extraction.pages.pdf.model import Heading, Paragraph, Style, TextLine, Word
from extraction.pages.pdf.wrapping import would_not_fit

_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·*–—➢►✓\-\ue000-\uf8ff]")
_NUMBERING = re.compile(r"[(\[]?(\d{1,4}|[a-z])[.)\]]")
_INDENT = 0.5
"""In ems, the least shift of a line's start that is meant."""
_MAX_HANG = 5
"""In ems, the deepest hanging indent. Half an inch is common."""
_LOOSER = 0.2
"""In ems, how much wider than the gap between wrapped lines the gap between paragraphs is at least."""
_MAX_LEADING = 1.3
"""In ems, the widest gap between wrapped lines, which is that of double spacing."""
_TYPICAL = 0.8
"""The share of a list's entries that must start or end alike for that to mark an entry."""
_MAX_HEADING_WORDS = 25
_NAME_WORDS = 4
"""A line of so few words may be a name, with its description below it."""


Kind = TypeVar("Kind")


def is_marker(text: str) -> bool:
    return bool(_BULLET.fullmatch(text) or _NUMBERING.fullmatch(text))


def _is_full(above: TextLine, line: TextLine) -> bool:
    is_alike = not (above.style.is_larger_than(line.style) or line.style.is_larger_than(above.style))
    is_hyphenated = above.text[-1] in "-‐" and above.text[-2:-1].isalpha() and line.text[0].islower()
    return is_alike and (is_hyphenated or would_not_fit(line, above.frame.right - above.right))


def _shift(above: TextLine, line: TextLine) -> int:
    """1 if the line starts further in than the one above, and -1 if further out."""
    shift = (line.left - above.left) / line.style.size
    return (shift > _INDENT) - (shift < -_INDENT)


def _kind(letter: str) -> str:
    return "9" if letter.isdigit() else "A" if letter.isupper() else "a" if letter.isalpha() else letter


def _opening(line: TextLine) -> tuple[str, bool, bool]:
    word = line.words[0]
    return _kind(word.text[0]), word.style.is_bold, word.style.is_italic


def _closing(line: TextLine) -> str:
    """The kind of its last word, and the marks after that."""
    word = line.words[-1].text
    core = word.rstrip(punctuation)
    return _kind(core[-1:]).lower() + word[len(core) :]


def _typical(kinds: Sequence[Kind]) -> Kind | None:
    common = Counter(kinds).most_common(1)
    return common[0][0] if len(kinds) > 2 and common[0][1] >= _TYPICAL * len(kinds) else None


class _Habits:
    """How a stretch of text sets its entries apart, as far as its clear cases show."""

    def __init__(self, lines: Sequence[TextLine], items: set[TextLine], body: Style) -> None:
        pairs = [p for p in pairwise(lines) if not any(line.stands_out_from(body) for line in p)]
        level = [(above, line) for above, line in pairs if above.frame == line.frame]
        gaps = sorted(line.gap_below(above) for above, line in level)
        self.leading = min(gaps[len(gaps) // 10] + _LOOSER, _MAX_LEADING) if gaps else _LOOSER * 2
        ended = [(above, line) for above, line in level if not _is_full(above, line)]
        # Entries that are spaced apart show their ends. Only those that are not need their text to.
        self.is_spaced = sum(gap > self.leading for gap in gaps) > len(ended) / 2
        self.opening = _typical([_opening(line) for _, line in ended])
        self.closing = _typical([_closing(above) for above, _ in ended])
        # Where even the lines after full ones start with a capital or a digit, no entry takes two lines.
        after_full = [_opening(line) for above, line in level if _is_full(above, line)]
        self.never_wraps = len(after_full) > len(ended) and _typical([kind for kind, *_ in after_full]) in (
            "A",
            "9",
        )
        inward = [(above, line) for above, line in level if _shift(above, line) > 0 and above not in items]
        hanging = [line for above, line in inward if _is_full(above, line) and self.is_close(above, line)]
        hangs = 2 * len(hanging) > sum(self.is_close(*pair) for pair in inward)
        self.hanging_lefts = {round(line.left) for line in hanging} if hangs else set()
        firsts = [line for a, line in pairwise(lines) if a.frame == line.frame and not self.is_close(a, line)]
        self.first_style = _typical([line.words[0].style for line in firsts])

    def is_close(self, above: TextLine, line: TextLine) -> bool:
        return above.frame != line.frame or (
            line.gap_below(above) <= self.leading and not line.has_rule_above
        )

    def _runs_on(self, above: TextLine, line: TextLine) -> bool:
        """Whether a sentence goes on in lower case, as no entry starts. The margin may be misjudged."""
        last, first = above.words[-1], line.words[0]
        is_open = len(above.words) > _NAME_WORDS and last.text.islower() and last.text.isalpha()
        goes_on = (
            first.text.rstrip(punctuation).isalpha() and first.text.islower() and first.style == last.style
        )
        return is_open and goes_on and self.opening is not None and self.opening[0] != "a"

    def wraps(self, above: TextLine, line: TextLine, *, is_first: bool) -> bool:
        """`is_first` says that the line above opens a passage."""
        shift = _shift(above, line)
        if round(line.left) in self.hanging_lefts:
            return shift > 0 or _is_full(above, line)
        if not (_is_full(above, line) or self._runs_on(above, line)) or (
            shift and not is_first and above.frame == line.frame
        ):
            return False
        if any(0 < left - line.left < _MAX_HANG * line.style.size for left in self.hanging_lefts):
            return line.text[0].islower() and above.text[-1].isalpha()
        if self.is_spaced and above.frame == line.frame:
            return True
        if self.never_wraps:
            return line.text[0].islower()
        return _opening(line) != self.opening or _closing(above) != self.closing


def _item_starts(lines: Sequence[TextLine]) -> set[TextLine]:
    """The lines that open with a bullet, or with a number that counts on from another or leads to one."""
    numbers = {
        line: int(found[1]) if found[1].isdigit() else -ord(found[1])
        for line in lines
        if len(line.words) > 1 and (found := _NUMBERING.fullmatch(line.words[0].text))
    }
    starts = set()
    order = list(numbers)
    for position, line in enumerate(order):
        for later in order[position + 1 : position + 9]:
            if (
                abs(numbers[later]) == abs(numbers[line]) + 1
                and abs(later.left - line.left) < line.style.size
            ):
                starts |= {line, later}
                break
    bullets = [line for line in lines if len(line.words) > 1 and _BULLET.fullmatch(line.words[0].text)]
    counts = Counter((line.words[0].text, round(line.left)) for line in bullets)
    return starts | {line for line in bullets if counts[line.words[0].text, round(line.left)] > 1}


def read_paragraphs(lines: Sequence[TextLine], body: Style) -> Iterator[Heading | Paragraph]:
    items = _item_starts(lines)
    habits = _Habits(lines, items, body)
    passages: list[list[TextLine]] = [[lines[0]]]
    for above, line in pairwise(lines):
        is_title_end = above.stands_out_from(body) != line.stands_out_from(body) and (
            above.words[-1].style != line.words[0].style
        )
        may_wrap = line not in items and habits.is_close(above, line) and not is_title_end
        if may_wrap and habits.wraps(above, line, is_first=len(passages[-1]) == 1):
            passages[-1].append(line)
        else:
            passages.append([line])
    paragraph: Paragraph | None = None
    for before, passage in zip([None, *passages], passages, strict=False):
        first, words = passage[0], [line.words for line in passage]
        if sum(map(len, words)) <= _MAX_HEADING_WORDS and all(line.stands_out_from(body) for line in passage):
            yield from [paragraph] if paragraph else []
            yield Heading(words, first.style)
            paragraph = None
        elif paragraph and before and first not in items and _goes_on(before[-1], first, habits):
            paragraph.passages.append(words)
        else:
            yield from [paragraph] if paragraph else []
            paragraph = Paragraph([_without_bullet(words) if first in items else words], first in items)
    yield from [paragraph] if paragraph else []


def _goes_on(above: TextLine, line: TextLine, habits: _Habits) -> bool:
    """Whether a line that is not wrapped is still part of the paragraph, as the lines of an address are."""
    if above.frame != line.frame:
        return habits.first_style not in (None, line.words[0].style) or not habits.is_spaced
    return habits.is_close(above, line)


def _without_bullet(words: list[list[Word]]) -> list[list[Word]]:
    return [words[0][1:], *words[1:]] if _BULLET.fullmatch(words[0][0].text) else words

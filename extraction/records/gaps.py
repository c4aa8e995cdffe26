"""What stands between two tokens, and how likely a value is to end there."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from extraction.pages.model import Break


class GapKind(IntEnum):
    """Weakest first."""

    GLUED = auto()
    """Inside a word, or between ideographs."""
    JOINED = auto()
    """A hyphen, a decimal point, or digits against letters."""
    SPACE = auto()
    LINK = auto()
    """Punctuation that ties a number to a word, as in tcp/22."""
    INITIAL = auto()
    WORD_CHANGE = auto()
    """A space where a number, a symbol or another script begins or ends."""
    SOFT_LINE = auto()
    COLON = auto()
    COMMA = auto()
    STOP = auto()
    BRACKET = auto()
    MARKUP = auto()
    SEPARATOR = auto()
    LINE = auto()
    BLOCK = auto()
    EDGE = auto()


# The prior log-odds that a value ends at such a gap, before any example is seen.
STRENGTH = {
    GapKind.GLUED: -5.0,
    GapKind.JOINED: -4.0,
    GapKind.SPACE: -3.0,
    GapKind.LINK: -2.0,
    GapKind.INITIAL: -2.25,
    GapKind.WORD_CHANGE: -1.5,
    GapKind.SOFT_LINE: -0.5,
    GapKind.COLON: 0.0,
    GapKind.COMMA: 0.0,
    GapKind.STOP: 0.0,
    GapKind.BRACKET: 0.5,
    GapKind.MARKUP: 1.0,
    GapKind.SEPARATOR: 1.0,
    GapKind.LINE: 1.5,
    GapKind.BLOCK: 3.0,
    GapKind.EDGE: 3.0,
}


class Gap(NamedTuple):
    text: str
    """The punctuation and spaces, with a newline where a line ends."""
    markup: str
    """The inline tags that close and open here."""
    kind: GapKind

    @property
    def strength(self) -> float:
        return STRENGTH[self.kind]

    @property
    def is_inside_phrase(self) -> bool:
        """Whether it has no punctuation or markup, or only what binds a word together."""
        return self.kind <= GapKind.JOINED or (self.kind <= GapKind.WORD_CHANGE and not self.text.strip())


CLOSERS = dict(zip("([{“„«‹《〈「『【（［", ")]}”“»›》〉」』】）］", strict=True))

_SEPARATOR = re.compile(r"[\t|｜—―·•→:：] | [|·•→:：]|[\t|｜]|\s[-–—―~=/]+\s|--|—|\s[-–]|[-–]\s|[;；]")
_BRACKET = re.compile(r"""[][(){}<>"“”„«»‹›《》〈〉「」『』【】（）［］]|\s['‘]|['’][\s,.]""")
_SPACED_SYMBOL = re.compile(r"\s[^\w\s&+]|[^\w\s&+]\s")


@lru_cache(maxsize=50_000)
def describe_gap(text: str, markup: str, line_break: Break, left: str, right: str) -> Gap:
    """`left` and `right` are the shapes of the tokens on either side."""
    return Gap(text, markup, _kind(text, markup, line_break, left, right))


def _kind(text: str, markup: str, line_break: Break, left: str, right: str) -> GapKind:
    if line_break >= Break.BLANK:
        return GapKind.BLOCK
    if line_break == Break.LINE:
        return GapKind.LINE
    closing, _, opening = markup.partition("|")
    if markup and not (text.strip() in (",", "*,", "&") and closing and opening):
        return GapKind.GLUED if not text and left == "A" and right == "aa" else GapKind.MARKUP
    if text.strip() in (":", "：") and text != " : ":
        return GapKind.JOINED if text == ":" and left[0] == right[0] == "9" else GapKind.COLON
    if _SEPARATOR.search(text):
        return GapKind.SEPARATOR
    if _BRACKET.search(text):
        return GapKind.BRACKET
    if re.search(r",\s|[，、]", text) or (text == "," and not left[0] == right[0] == "9"):
        return GapKind.COMMA
    if re.search(r"[.!?]\s|[。！？]", text):
        return GapKind.INITIAL if left == "A" else GapKind.STOP
    if line_break == Break.SOFT:
        return GapKind.SOFT_LINE
    changes = (left[0] == "9") != (right[0] == "9") or (left == "字") != (right == "字")
    if " " in text:
        if text.strip() in ("&", "+"):
            return GapKind.SPACE
        between_unspaced = left == "字" == right
        is_marked = changes or between_unspaced or _SPACED_SYMBOL.search(text)
        return GapKind.WORD_CHANGE if is_marked else GapKind.SPACE
    if text:
        return GapKind.LINK if changes else GapKind.JOINED
    return GapKind.JOINED if changes else GapKind.GLUED

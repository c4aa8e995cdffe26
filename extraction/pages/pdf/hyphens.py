"""How the end of a wrapped line meets the start of the next."""

import re
from collections.abc import Iterable
from itertools import pairwise

from extraction.pages.pdf.model import Passage
from extraction.pages.pdf.wrapping import ADDRESS, is_unspaced

_HYPHENS = "-‐\xad"
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"(?<![^\W\d_])(?=([^\W\d_]+)[-‐]([^\W\d_]+))")
_HEAD = re.compile(r"(?<![^\W\d_])([^\W\d_]{2,})[-‐]$")


class Hyphenation:
    """A hyphen at a line's end is dropped if the document spells the word without one, or usually does."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        passages = list(passages)
        text = " ".join({word.text.casefold() for own in passages for line in own for word in line})
        self.words = set(_WORD.findall(text))
        self.compounds = set(_COMPOUND.findall(text))
        ends = ((above[-1].text, line[0].text) for own in passages for above, line in pairwise(own))
        halves = [found for end in ends if (found := _halves(*end))]
        self.is_usual = sum("".join(own) in self.words for own in halves) > sum(
            own in self.compounds for own in halves
        )

    def join(self, last: str, first: str) -> str:
        """The last word of a line as it is written before the first of the next, with any space."""
        if len(last) > 1 and last[-1] in _HYPHENS:
            halves = _halves(last, first)
            is_break = (
                halves and halves not in self.compounds and ("".join(halves) in self.words or self.is_usual)
            )
            return last[:-1] if is_break and not ADDRESS.search(last) else last
        runs_on = (is_unspaced(last[-1]) and is_unspaced(first[0])) or (len(last) > 1 and last[-1] in "/–")
        return last if runs_on else f"{last} "


def _halves(last: str, first: str) -> tuple[str, str] | None:
    head, tail = _HEAD.search(last), _WORD.match(first)
    if head and tail and (tail[0].islower() or (head[1] + tail[0]).isupper()):
        return head[1].casefold(), tail[0].casefold()
    return None

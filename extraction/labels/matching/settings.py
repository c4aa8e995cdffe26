"""How one value stands on its page: its markup, and what is left beside it."""

from collections import Counter
from functools import cache
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from extraction.pages.model import HEADINGS, Break, Element, Page
from extraction.records.gaps import GapKind, describe_gap
from extraction.values.numbers import parse_number
from extraction.values.parse import Context
from extraction.values.scan import scan
from extraction.values.words import shape_of, words_of

_TAGS = {
    "linked": {"a"},
    "in a heading": HEADINGS | {"dt", "th"},
    "bold": {"b", "strong"},
    "italic": {"i", "em", "cite"},
    "small": {"small", "sup"},
    "in a control": {"button", "label"},
    "in a list item": {"li"},
    "in a time element": {"time"},
}
_SIDE = ("cut", "line", "markup", "tokens", "free words", "number", "capital", "comma", "stop", "dash")
SETTING = (
    *(f"{name} {side}" for side in ("before", "after") for name in _SIDE),
    *_TAGS, "struck", "cut within", "lines within", "markup within", "is an element", "splits an element",
    "splits a word", "follows a colon", "bracketed", "quoted", "is repeated unseen", "template words",
    "dearer beside", "cheaper beside",
)  # fmt: skip
"""The tokens and words on a side are those that run on from the value, up to any markup."""

_MAX_DEPTH = 5
_REACH = 60
_AMOUNT_REACH = 40
"""In characters."""
_LIKE_AMOUNTS = 8
"""No discount is greater than this factor."""
_MAX_LINKS = 2_000
_TEMPLATE_COUNT = 5
"""A word that a page has so often may be its template's."""


class _Gap(NamedTuple):
    cut: float
    """How strongly it parts, from 0 to 1."""
    is_line: bool
    is_markup: bool
    text: str


class Settings:
    """Works out the figures that SETTING names, for stretches of one page."""

    def __init__(self, page: Page) -> None:
        self.page, self._counts = page, Counter(page.words)
        self._edges = {(element.first, element.last) for element in page.elements}
        unseen = [value for e in page.elements for name, value in e.attributes if name in ("alt", "title")]
        unseen += [link.written[0][-200:] for link in page.links[:_MAX_LINKS] if link.written]
        self._unseen = {pair for text in unseen for pair in pairwise(words_of(text))}
        self._gap, self._side, self._marks = (
            cache(self._gap_before),
            cache(self._beside),
            cache(self._marks_of),
        )

    def of(self, first: int, last: int) -> tuple[float, ...]:
        page, before, after = self.page, self._gap(first), self._gap(last)
        words = page.words[first : min(last, first + _REACH)]
        inner = [self._gap(token) for token in range(first + 1, first + len(words))]
        ends = [page.elements[page.tokens.elements[token]] for token in (first, last - 1)]
        marks = [self._marks(page.tokens.elements[token]) for token in (first, (first + last) // 2, last - 1)]
        return (
            *self._side(first, -1),
            *self._side(last, 1),
            *[(a + b + c) / 3 for a, b, c in zip(*marks, strict=True)],
            (ends[0].is_struck + ends[1].is_struck) / 2,
            max((gap.cut for gap in inner), default=0),
            min(sum(gap.is_line for gap in inner), 3),
            any(gap.is_markup for gap in inner),
            (first, last) in self._edges,
            ends[0] is not ends[1] and any(e.first < first or e.last > last for e in ends if not e.is_block),
            min(before.cut, after.cut) <= GapKind.JOINED / GapKind.EDGE,
            ":" in before.text,
            "(" in before.text and ")" in after.text,
            not {*before.text}.isdisjoint('"“«‘') and not {*after.text}.isdisjoint('"”»’'),
            len(self._unseen.intersection(pairwise(words))) / len(words),
            sum(self._counts[word] >= _TEMPLATE_COUNT for word in words) / len(words),
            *self._amounts_beside(first, last),
        )

    def _amounts_beside(self, first: int, last: int) -> tuple[bool, bool]:
        """For an amount of money: whether the one next to it is higher, and whether it is lower."""
        page, (start, end) = self.page, (self.page.tokens.starts[first], self.page.tokens.ends[last - 1])
        if end - start > _AMOUNT_REACH or not any(map(str.isdecimal, page.text[start:end])):
            return False, False
        left = max(start - _AMOUNT_REACH, 0)
        text, amounts = page.text[left : end + _AMOUNT_REACH], {}
        for kind, a, b in scan(text, Context(page.language).languages):
            if kind == "money" and (typed := next(iter(parse_number(text[a:b]).values()), None)):
                amounts[max(left + a - end, start - left - b), a] = float(typed.form)
        (distance, own), *others = sorted(amounts.items()) or [((0, 0), 0)]
        other = next((amount for _, amount in others if amount != own), own) if distance[0] < 0 else own
        return own < other < _LIKE_AMOUNTS * own, other < own < _LIKE_AMOUNTS * other

    def _beside(self, edge: int, step: int) -> tuple[float, ...]:
        """The figures that _SIDE names, to the left of a gap for a step of -1 and to its right for 1."""
        page, gap, at, rest = self.page, self._gap(edge), edge, list[int]()
        while not self._gap(at).is_line and not self._gap(at).is_markup and len(rest) < _REACH:
            rest.append(at - (step < 0))
            at += step
        words = [page.words[token] for token in rest]
        is_phrase = gap.cut < GapKind.COLON / GapKind.EDGE
        return (
            gap.cut,
            gap.is_line,
            gap.is_markup,
            log1p(len(rest)) / 2,
            log1p(sum(not w.isdecimal() and self._counts[w] < _TEMPLATE_COUNT for w in words)) / 2,
            bool(words) and words[0].isdecimal(),
            bool(words) and is_phrase and page.text[page.tokens.starts[rest[0]]].isupper(),
            *(bool(words) and any(mark in gap.text for mark in marks) for marks in (",;，", ".。", "-–—|·/")),
        )

    def _gap_before(self, token: int) -> _Gap:
        page, tokens = self.page, self.page.tokens
        if token in (0, len(tokens)):
            return _Gap(1.0, True, True, "")
        left, right = tokens[token - 1], tokens[token]
        text, is_markup = page.text[left.end : right.start], left.element != right.element
        kind = describe_gap(
            text,
            "|" * is_markup,
            page.lines[right.line].before if left.line != right.line else Break.NONE,
            *(shape_of(page.text[each.start : each.end]) for each in (left, right)),
        ).kind
        return _Gap(kind / GapKind.EDGE, kind >= GapKind.LINE, is_markup, text)

    def _marks_of(self, index: int) -> list[bool]:
        tags = {element.tag for element in ancestors(self.page, index)}
        return [not tags.isdisjoint(own) for own in _TAGS.values()]


def ancestors(page: Page, index: int) -> list[Element]:
    """The element, and the nearest ones around it."""
    found: list[Element] = []
    while index > 0 and len(found) < _MAX_DEPTH:
        found.append(page.elements[index])
        index = found[-1].parent
    return found

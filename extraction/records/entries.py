"""A candidate record laid out token by token, ready to be matched and labelled."""

from array import array
from collections.abc import MutableSequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, starmap
from sys import intern
from weakref import WeakKeyDictionary

from extraction.pages.model import Break, Page, Parts, own_bounds
from extraction.records.gaps import CLOSERS, Gap, GapKind, describe_gap
from extraction.types import Span
from extraction.values.words import shape_of

_MAX_INLINE_DEPTH = 4
_BATCH = 32
_NO_BREAK = Break.NONE


@dataclass(frozen=True, eq=False)
class Entry:
    """Lists hold one item per token, except `gaps`: gap `i` precedes token `i`, and one more ends it."""

    page: Page
    parts: Parts
    tokens: MutableSequence[int]
    """Positions in `page.tokens`."""
    words: list[str]
    shapes: list[str]
    gaps: list[Gap]
    blocks: list[str]
    """The nearest block element's tag and class."""
    inlines: list[str]
    """The inline elements inside that block."""
    roles: list[str]

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def letters(self) -> str:
        return "".join(self.words)

    @cached_property
    def letter_offsets(self) -> list[int]:
        return list(accumulate(map(len, self.words), initial=0))

    @cached_property
    def bounds(self) -> tuple[int, int]:
        return own_bounds(self.parts)

    @cached_property
    def borrowed(self) -> list[bool]:
        return [part.borrowed for part in self.parts for _ in range(part.first, part.last)]

    @cached_property
    def brackets(self) -> list[str]:
        """The brackets and quotes that are open at each token. None stays open past its line."""
        opened, found = "", []
        for gap in self.gaps[:-1]:
            if gap.kind >= GapKind.LINE:
                opened = ""
            for mark in gap.text.rpartition("\n")[2] if gap.kind > GapKind.SPACE else "":
                if opened and mark == CLOSERS.get(opened[-1], '"'):
                    opened = opened[:-1]
                elif mark in CLOSERS or mark == '"':
                    opened += mark
            found.append(opened)
        return found

    @property
    def in_brackets(self) -> list[bool]:
        """For each gap, whether a bracket or quote encloses it."""
        sides = zip(self.brackets, self.brackets[1:], self.gaps[1:], strict=False)
        return [
            False,
            *(bool(a and b) and CLOSERS.get(a[0], '"') not in gap.text for a, b, gap in sides),
            False,
        ]

    @property
    def in_markup(self) -> list[bool]:
        """For each gap, whether it lies inside a link or an emphasis."""
        inner = zip(self.inlines[1:], self.gaps[1:], strict=False)
        return [
            False,
            *(bool(inline) and not gap.markup and gap.kind < GapKind.BLOCK for inline, gap in inner),
            False,
        ]

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        return tuple(starmap(Span, dict.fromkeys(map(self.page.offsets_of, self.parts))))

    @cached_property
    def text(self) -> str:
        return " ".join(map(self.page.quote, self.spans))

    def quote(self, first: int, last: int) -> str:
        """The text from one token to another."""
        tokens = self.page.tokens
        return self.page.quote(Span(tokens.starts[self.tokens[first]], tokens.ends[self.tokens[last - 1]]))


def lay_out(page: Page, parts: Parts) -> Entry:
    entry = Entry(page, parts, array("i"), [], [], [], [], [], [])
    trailing, laid = "", _LAID.get(page) or _LAID.setdefault(page, _Laid(page))
    for part in parts:
        first, last, (start, end) = part.first, part.last, page.offsets_of(part)
        laid.fill(page, first, last)
        leading = page.text[start : page.tokens.starts[first]]
        entry.gaps.append(_edge(f"{trailing}\n{leading}", GapKind.BLOCK if entry.tokens else GapKind.EDGE))
        entry.gaps.extend(laid.gaps[first + 1 : last])
        entry.tokens.extend(range(first, last))
        entry.words.extend(page.words[first:last])
        entry.shapes.extend(laid.shapes[first:last])
        entry.blocks.extend(laid.blocks[first:last])
        entry.inlines.extend(laid.inlines[first:last])
        entry.roles.extend([part.role] * (last - first))
        trailing = page.text[page.tokens.ends[last - 1] : end]
    entry.gaps.append(_edge(f"{trailing}\n", GapKind.EDGE))
    return entry


@lru_cache(maxsize=10_000)
def _edge(text: str, kind: GapKind) -> Gap:
    return Gap(text, "", kind)


class _Laid:
    """What entries need of each token of a page. Many candidates share a token, so it is worked out once."""

    def __init__(self, page: Page) -> None:
        size = len(page.tokens)
        self.shapes, self.blocks, self.inlines = [""] * size, [""] * size, [""] * size
        self.gaps = [_edge("", GapKind.EDGE)] * size
        self._is_filled = bytearray(size // _BATCH + 1)

    def fill(self, page: Page, first: int, last: int) -> None:
        for batch in range(first // _BATCH, (last - 1) // _BATCH + 1):
            if not self._is_filled[batch]:
                self._fill(page, batch * _BATCH, min((batch + 1) * _BATCH, len(page.tokens)))
                self._is_filled[batch] = True

    def _fill(self, page: Page, first: int, last: int) -> None:
        text = page.text
        start, passed, own_element, own_line = page.tokens[max(first - 1, 0)]
        shape = shape_of(text[start:passed])
        block, inline, opened = _markup(page, own_element)
        fields = (numbers[first:last] for numbers in vars(page.tokens).values())
        for index, (start, end, element, line) in enumerate(zip(*fields, strict=True), first):
            change, line_break, before, shape = "", _NO_BREAK, shape, shape_of(text[start:end])
            if element != own_element:
                closed, own_element = opened, element
                block, inline, opened = _markup(page, element)
                change = _markup_change(page, closed, opened)
            if line != own_line:
                line_break, own_line = page.lines[line].before, line
            self.gaps[index] = describe_gap(text[passed:start], change, line_break, before, shape)
            self.shapes[index], self.blocks[index], self.inlines[index], passed = shape, block, inline, end


_LAID: WeakKeyDictionary[Page, _Laid] = WeakKeyDictionary()


def _markup(page: Page, index: int) -> tuple[str, str, tuple[int, ...]]:
    """The block around an element, and the inline elements between the two, by name and by position."""
    inline: list[int] = []
    while not page.elements[index].is_block and len(inline) < _MAX_INLINE_DEPTH:
        inline.append(index)
        index = page.elements[index].parent
    block = page.elements[index]
    if page.is_wrapper(block) and not block.style:
        block = page.elements[block.parent]
    names = [f"{page.elements[i].tag}.{page.elements[i].style}" for i in reversed(inline)]
    return intern(f"{block.tag}.{block.style}"), intern(" ".join(names)), tuple(inline)


def _markup_change(page: Page, before: tuple[int, ...], after: tuple[int, ...]) -> str:
    if before == after:
        return ""
    closed = " ".join(page.elements[index].tag for index in before if index not in after)
    opened = " ".join(page.elements[index].tag for index in after if index not in before)
    return f"{closed}|{opened}"

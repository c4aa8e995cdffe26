"""A candidate record laid out token by token, ready to be matched and labelled."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from extraction.pages.gaps import CLOSERS, Gap, GapKind, describe_gap
from extraction.pages.model import Break, Page, Parts, own_bounds
from extraction.types import Span
from extraction.words import shape_of

_MAX_INLINE_DEPTH = 4


@dataclass(frozen=True, eq=False)
class Entry:
    """Lists hold one item per token, except `gaps`: gap `i` precedes token `i`, and one more ends it."""

    page: Page
    parts: Parts
    tokens: list[int]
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

    @cached_property
    def in_brackets(self) -> list[bool]:
        """For each gap, whether a bracket or quote encloses it."""
        sides = zip(self.brackets, self.brackets[1:], self.gaps[1:], strict=False)
        return [
            False,
            *(bool(a and b) and CLOSERS.get(a[0], '"') not in gap.text for a, b, gap in sides),
            False,
        ]

    @cached_property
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
        return tuple(dict.fromkeys(map(self.page.span_of, self.parts)))

    @property
    def text(self) -> str:
        return " ".join(map(self.page.quote, self.spans))

    def quote(self, first: int, last: int) -> str:
        """The text from one token to another."""
        head, tail = self.page.tokens[self.tokens[first]], self.page.tokens[self.tokens[last - 1]]
        return self.page.quote(Span(head.start, tail.end))


def lay_out(page: Page, parts: Parts) -> Entry:
    entry = Entry(page, parts, [], [], [], [], [], [], [])
    markups: dict[int, tuple[str, str, tuple[int, ...]]] = {}
    trailing = ""
    for part in parts:
        span = page.span_of(part)
        previous_inline: tuple[int, ...] = ()
        for index in range(part.first, part.last):
            token = page.tokens[index]
            if token.element not in markups:
                markups[token.element] = _markup(page, token.element)
            block, inline, inline_elements = markups[token.element]
            shape = shape_of(page.text[token.start : token.end])
            if index == part.first:
                leading = page.text[span.start : token.start]
                kind = GapKind.BLOCK if entry.tokens else GapKind.EDGE
                gap = Gap(f"{trailing}\n{leading}", "", kind)
            else:
                before = page.tokens[index - 1]
                gap = describe_gap(
                    page.text[before.end : token.start],
                    _markup_change(page, previous_inline, inline_elements),
                    page.lines[token.line].before if token.line != before.line else Break.NONE,
                    entry.shapes[-1],
                    shape,
                )
            previous_inline = inline_elements
            entry.tokens.append(index)
            entry.shapes.append(shape)
            entry.gaps.append(gap)
            entry.blocks.append(block)
            entry.inlines.append(inline)
        entry.words.extend(page.words[part.first : part.last])
        entry.roles.extend([part.role] * (part.last - part.first))
        trailing = page.text[page.tokens[part.last - 1].end : span.end]
    entry.gaps.append(Gap(f"{trailing}\n", "", GapKind.EDGE))
    return entry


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
    return f"{block.tag}.{block.style}", " ".join(names), tuple(inline)


def _markup_change(page: Page, before: tuple[int, ...], after: tuple[int, ...]) -> str:
    if before == after:
        return ""
    closed = " ".join(page.elements[index].tag for index in before if index not in after)
    opened = " ".join(page.elements[index].tag for index in after if index not in before)
    return f"{closed}|{opened}"

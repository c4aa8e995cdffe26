"""A page as the engine sees it: flat text, with the markup and the tokens that lie over it."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple
from urllib.parse import unquote, urljoin

import ada_url
import numpy as np
from numpy.typing import NDArray

from extraction.pages.layout import Layout
from extraction.types import FailedSource, Sheet, Span
from extraction.values.words import fold

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# The tags of elements that no HTML has: those of JSON and XML, and those around text from another page.
ARRAY, OBJECT, FIELD = "#array", "#object", "#field"
KEYED = "key "
"""The role of a part that is a field starts so. Its key settles its slot."""
_WRAPPERS = frozenset({"p", "tbody", "font", "center"})


class Break(IntEnum):
    """What parts a line from the one before it, weakest first."""

    NONE = 0
    SOFT = 1
    """A newline in the HTML source. Browsers show a space, but authors often mean a line."""
    LINE = 2
    BLANK = 3
    BLOCK = 4


class Element(NamedTuple):
    """An element and the tokens `first:last` inside it. The root's parent is -1."""

    tag: str
    style: str
    """Its first class name."""
    parent: int
    is_block: bool
    in_navigation: bool
    first: int
    last: int
    rowspan: int = 1
    colspan: int = 1
    start: int = 0
    end: int = 0
    """Its visible characters are `start:end`. Without any, that is the empty stretch where it stands."""
    classes: str = ""
    is_struck: bool = False
    attributes: tuple[tuple[str, str], ...] = ()
    """Names and values of what it says outside the visible text, such as `title` or a field's `value`."""
    name: str = ""
    """Its `id`. For a field, its key or its caption."""


class Line(NamedTuple):
    """A run of text between breaks, holding the tokens `first:last` and the characters `start:end`."""

    block: int
    before: Break
    indent: int
    first: int
    last: int
    start: int
    end: int


class Token(NamedTuple):
    start: int
    end: int
    element: int
    line: int


@dataclass
class Tokens:
    """By field, since as objects they would take ten times the memory, and a run may hold millions."""

    starts: Sequence[int]
    ends: Sequence[int]
    elements: Sequence[int]
    lines: Sequence[int]

    @classmethod
    def of(cls, tokens: Iterable[Sequence[int]]) -> "Tokens":
        numbers = array("i", chain.from_iterable(tokens))
        return cls(*(numbers[field::4] for field in range(4)))

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[Token]:
        return map(Token, self.starts, self.ends, self.elements, self.lines)

    def __getitem__(self, index: int) -> Token:
        return Token(self.starts[index], self.ends[index], self.elements[index], self.lines[index])


class Link(NamedTuple):
    """An element's link or image."""

    element: int
    is_image: bool
    follows_text: bool
    """Whether text stands before it on its line."""
    base: str
    written: tuple[str, ...]
    """As the markup has them. An image may have several, of which the first is the real one."""

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(resolve(self.base, address) for address in self.written)


def resolve(base: str, address: str) -> str:
    """The absolute address, as a browser has it. One that is malformed or has no base stays as written."""
    written = address.strip().replace(" ", "%20")
    try:
        readable = urljoin(base, written)
    except ValueError:
        return address
    try:
        exact = ada_url.join_url(base or written, written)
    except ValueError:
        return readable
    # "Café" reads better than "Caf%C3%A9", and leads to the same page.
    return readable if unquote(exact) in (unquote(readable), f"{unquote(readable)}/") else exact


class Box(NamedTuple):
    """Where the characters `start:end` are printed in a PDF, in points from the page's top left corner."""

    start: int
    end: int
    page: int
    """From 1."""
    left: float
    top: float
    right: float
    bottom: float


class Part(NamedTuple):
    """The tokens `first:last` as a piece of a record."""

    first: int
    last: int
    role: str = ""
    """The table column that it fills, the kind of heading that it comes from, or its key."""
    borrowed: bool = False
    """True for what stands outside the record: a heading, a spanning cell, or a field of a linked page."""

    @property
    def is_keyed(self) -> bool:
        return self.role.startswith(KEYED)


Parts = tuple[Part, ...]


@dataclass(frozen=True)
class CandidateList:
    """One way to cut a stretch of the page into records, which stand in order and don't overlap."""

    family: str
    """How it was cut. Lists of a family may be one list that lies in several containers."""
    records: tuple[Parts, ...]
    borrowed_fields: tuple[tuple[int, int, int], ...] = ()
    """Of the fields that its records take from elsewhere: the first and last token, and the record."""

    @cached_property
    def bounds(self) -> NDArray[np.int64]:
        """Each record's first and last token, borrowed parts aside: shape (records, 2)."""
        return np.array([own_bounds(parts) for parts in self.records], dtype=np.int64)


def own_bounds(parts: Parts) -> tuple[int, int]:
    if len(parts) == 1:
        return parts[0].first, parts[0].last
    own = [part for part in parts if not part.borrowed]
    return own[0].first, own[-1].last


class Copy(NamedTuple):
    """The characters `start:end` were copied from another page, or from this one's data."""

    start: int
    end: int
    sheet: str
    """That page's address or file name."""
    offset: int
    """Where they start in its text, or in the text of its data."""
    is_data: bool = False
    page_number: int = 0
    """In a PDF."""
    is_doubtful: bool = False
    """Whether another place on that page may be the right one."""
    column: str = ""
    """As a locator's."""
    is_unnamed: bool = False
    """Whether no caption or markup names its field, so that a page may have it unnoticed."""

    def origin_of(self, span: Span) -> Span:
        return Span(*(offset - self.start + self.offset for offset in (span.start, min(span.end, self.end))))


@dataclass(frozen=True, eq=False)
class Page:
    name: str
    text: str
    """The visible text. White space is one space, a newline, or a tab for a wide gap in plain text."""
    elements: tuple[Element, ...]
    lines: tuple[Line, ...]
    tokens: Tokens
    lists: tuple[CandidateList, ...] = ()
    links: tuple[Link, ...] = ()
    """In the order of their elements."""
    sheets: tuple[Sheet, ...] = ()
    """The web pages that make this one, in order."""
    next_url: str = ""
    """Where the list goes on after the last sheet."""
    may_be_shell: bool = False
    """Whether scripts seem to build its main content."""
    note: str = ""
    """What the user should know of how it was loaded, such as a next page that failed."""
    language: str = ""
    """As it declares it."""
    fetched_at: datetime | None = None
    page_count: int = 1
    """How many pages it counts as against the cap. A press of a button, or ten more scrolls, is one."""
    goes_on: bool = False
    """Whether a button or more scrolling would bring more of the list."""
    boxes: tuple[Box, ...] = ()
    """Of a PDF, in the order of the text."""
    can_render: bool = False
    """Whether it has scripts that were not run."""
    data: tuple[str, ...] = ()
    """By sheet, the data in its scripts as JSON, or ""."""
    members: tuple[str, ...] = ()
    """Of a folder, a ZIP file or a file of addresses: the names of its pages."""
    copies: tuple[Copy, ...] = ()
    """In the order of the text. Like `layout`, they are made for one run and never stored."""
    layout: Layout | None = None
    failed_pages: tuple[FailedSource, ...] = ()
    group: str = ""
    """Pages that are one record each, but sources of their own, all become one page. This is its name."""

    @cached_property
    def words(self) -> list[str]:
        """Each token with case and accents folded away."""
        return [fold(self.text[a:b]) for a, b in zip(self.tokens.starts, self.tokens.ends, strict=True)]

    @cached_property
    def letters(self) -> str:
        """All words run together, so that a search ignores spacing and punctuation."""
        return "".join(self.words)

    @cached_property
    def letter_offsets(self) -> Sequence[int]:
        """Where each word starts in `letters`, and where the last one ends."""
        return array("i", accumulate(map(len, self.words), initial=0))

    @cached_property
    def paths(self) -> list[str]:
        """A name for each element's chain of tags, equal for elements that stand alike."""
        return self._name_paths(with_style=False)

    @cached_property
    def styled_paths(self) -> list[str]:
        has_styles = any(element.style for element in self.elements)
        return self._name_paths(with_style=True) if has_styles else self.paths

    @cached_property
    def line_tags(self) -> list[str]:
        """Of each line's block."""
        return [self.elements[line.block].tag for line in self.lines]

    @cached_property
    def has_struck_text(self) -> bool:
        return any(element.is_struck for element in self.elements)

    @cached_property
    def bearers(self) -> dict[tuple[str, str], list[Element]]:
        """By tag and attribute, the elements that have it."""
        found: dict[tuple[str, str], list[Element]] = {}
        for element in self.elements:
            for name, _ in element.attributes:
                found.setdefault((element.tag, name), []).append(element)
        return found

    def _name_paths(self, *, with_style: bool) -> list[str]:
        # Numbered, not spelled out: a path's text would grow with the depth of nesting.
        known: dict[tuple[str, str, str], str] = {}
        names: list[str] = []
        for element in self.elements:
            tag, above = element.tag, names[element.parent] if names else ""
            if tag in _WRAPPERS and self.is_wrapper(element):
                names.append(above)
            else:
                step = (above, tag, element.style if with_style else "")
                names.append(known.get(step) or known.setdefault(step, f"{tag}{len(known)}"))
        return names

    def is_wrapper(self, element: Element) -> bool:
        """Whether the element may come or go between two records of one list."""
        if element.tag == "p":
            return self.elements[element.parent].tag in ("li", "td", "dd")
        return element.tag in _WRAPPERS

    def block_tag(self, line: Line) -> str:
        block = self.elements[line.block]
        return self.elements[block.parent].tag if self.is_wrapper(block) else block.tag

    def span_of(self, part: Part) -> Span:
        return Span(*self.offsets_of(part))

    def offsets_of(self, part: Part) -> tuple[int, int]:
        """Of the part's characters, with the punctuation at the ends of its lines."""
        first, last, tokens = part[0], part[1], self.tokens
        opening, closing = self.lines[tokens.lines[first]], self.lines[tokens.lines[last - 1]]
        return (
            opening.start if opening.first == first else tokens.starts[first],
            closing.end if closing.last == last else tokens.ends[last - 1],
        )

    def copy_at(self, offset: int) -> Copy | None:
        at = bisect_right(self.copies, offset, key=lambda copy: copy.start) - 1
        return self.copies[at] if at >= 0 and offset <= self.copies[at].end else None

    @property
    def is_items(self) -> bool:
        """Whether each sheet is one record."""
        return self.layout is not None and self.layout.kind == "items"

    def is_copied(self, span: Span) -> bool:
        """Whether it is a field of an item page, a linked page or the data behind a shown record."""
        return self.layout is not None and self.layout.kind != "data" and bool(self.copy_at(span.start))

    def sheet_at(self, offset: int) -> Sheet:
        return self.sheets[max(bisect_right(self.sheets, offset, key=lambda sheet: sheet.start) - 1, 0)]

    def boxes_in(self, span: Span) -> Sequence[Box]:
        first = bisect_right(self.boxes, span.start, key=lambda box: box.end)
        return self.boxes[first : bisect_left(self.boxes, span.end, key=lambda box: box.start)]

    def token_at(self, offset: int) -> int:
        """The first that ends after it."""
        return min(bisect_right(self.tokens.ends, offset), len(self.tokens) - 1)

    def field_of(self, token: int) -> int:
        """The field that holds the token, or else the root."""
        index = self.tokens.elements[token]
        while index and self.elements[index].tag != FIELD:
            index = self.elements[index].parent
        return index

    def quote(self, span: Span) -> str:
        return " ".join(self.text[span.start : span.end].split())

"""Copies blocks of other pages into one page, each as a field of an object."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from extraction.arranging.stretches import Block
from extraction.pages.model import (
    FIELD,
    KEYED,
    OBJECT,
    Break,
    Copy,
    Element,
    Line,
    Link,
    Page,
    Part,
    Token,
    Tokens,
)
from extraction.types import Sheet


class Field(NamedTuple):
    page: Page
    block: Block
    key: str
    """Equal for the fields of one slot."""
    name: str
    is_data: bool = False
    is_doubtful: bool = False
    column: str = ""
    is_unnamed: bool = False


class Copier:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._elements = [Element("", "", -1, True, False, 0, 0)]
        self._lines: list[Line] = []
        self._tokens: list[Token] = []
        self._links: list[Link] = []
        self._copies: list[Copy] = []
        self.sheets: list[Sheet] = []
        """One for each object."""

    @property
    def size(self) -> int:
        return len(self._tokens)

    def add(self, sheet: str, fields: Sequence[Field], address: str = "") -> tuple[Part, ...]:
        """An object, which links to `address`. Returns a part for each field that has words."""
        owner, first, start = len(self._elements), self.size, self._length
        self.sheets.append(Sheet(sheet, start))
        self._elements.append(Element(OBJECT, "", 0, True, False, first, first, start=start))
        self._links += [Link(owner, False, False, "", (address,))] * bool(address)
        parts = [self._copy(field, owner, sheet) for field in fields]
        end = max(self._length - 1, start)
        self._elements[owner] = self._elements[owner]._replace(last=self.size, end=end)
        return tuple(part for part in parts if part.first < part.last)

    def finish(self, name: str) -> Page:
        text = "".join(self._pieces)
        root = self._elements[0]._replace(last=self.size, end=len(text))
        return Page(
            name,
            text,
            (root, *self._elements[1:]),
            tuple(self._lines),
            Tokens.of(self._tokens),
            links=tuple(self._links),
            copies=tuple(self._copies),
        )

    def _copy(self, field: Field, owner: int, sheet: str) -> Part:
        page, (top, first, last, start, end, *_) = field.page, field.block
        shift, moved, holder = self._length - start, self.size - first, len(self._elements)
        style = "field-" + "-".join(field.key.split())
        own = Element(
            FIELD, style, owner, True, False, first + moved, last + moved, classes=style, name=field.name
        )
        self._elements.append(own._replace(start=start + shift, end=end + shift))
        places = self._copy_elements(page, field.block, holder, shift, moved)
        lines = range(page.tokens.lines[first], page.tokens.lines[last - 1] + 1) if first < last else range(0)
        renumbered = len(self._lines) - lines.start
        for number in lines:
            line = page.lines[number]
            self._lines.append(
                Line(
                    places.get(line.block, holder),
                    Break.BLOCK if number == lines.start else line.before,
                    line.indent,
                    max(line.first, first) + moved,
                    min(line.last, last) + moved,
                    max(line.start, start) + shift,
                    min(line.end, end) + shift,
                )
            )
        self._tokens += [
            Token(t.start + shift, t.end + shift, places.get(t.element, places[top]), t.line + renumbered)
            for t in map(page.tokens.__getitem__, range(first, last))
        ]
        links = page.links[bisect_left(page.links, top, key=lambda link: link.element) :]
        self._links += [
            link._replace(element=places[link.element]) for link in links if link.element in places
        ]
        number = next((box.page for box in page.boxes_in(field.block.span)), 0)
        offset = copied.origin_of(field.block.span).start if (copied := page.copy_at(start)) else start
        facts = field.is_data, number, field.is_doubtful, field.column, field.is_unnamed
        self._copies.append(Copy(start + shift, end + shift, sheet, offset, *facts))
        self._pieces.append(page.text[start:end] + "\n")
        self._length += end - start + 1
        return Part(first + moved, last + moved, KEYED + field.key)

    def _copy_elements(self, page: Page, block: Block, holder: int, shift: int, moved: int) -> dict[int, int]:
        """The new position of each. No copy is a table's row or a section's heading, so blocks are plain."""
        top, places = page.elements[block.element], {block.element: len(self._elements)}
        # The field's own markup may vary from page to page, and is one slot all the same.
        self._elements.append(
            self._elements[holder]._replace(
                tag="div" if top.is_block else top.tag,
                style="",
                parent=holder,
                is_block=top.is_block,
                classes=top.classes * (block.first == block.last),
                is_struck=top.is_struck,
                attributes=top.attributes,
                name="",
            )
        )
        for index in range(block.element + 1, len(page.elements)):
            own = page.elements[index]
            if own.parent < block.element or own.start > block.end:
                break
            if own.parent in places and (block.start < own.end or block.start == own.start):
                places[index] = len(self._elements)
                self._elements.append(
                    own._replace(
                        tag="div" if own.is_block else own.tag,
                        parent=places[own.parent],
                        in_navigation=False,
                        first=min(max(own.first, block.first), block.last) + moved,
                        last=max(min(own.last, block.last), block.first) + moved,
                        start=max(own.start, block.start) + shift,
                        end=min(own.end, block.end) + shift,
                    )
                )
        return places

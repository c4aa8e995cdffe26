"""The stretches of a page that may be a field, and what the page calls each of them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from extraction.pages.model import ARRAY, FIELD, OBJECT, Break, Page
from extraction.records.tables import tables_of
from extraction.types import Span

MAX_BLOCK_TOKENS = 400
LABEL_TOKENS = 8

_LONG_LINE = 40
"""In tokens. On a longer line, each kind of inline element is a block too."""
_COLONS = (":", "：")
_CAPTION = re.compile(r"([^\n:：]{1,50}?)\s*[:：](?!//|\d\d\b)")
_NEXT_CAPTION = re.compile(r"[|·•;]\s*(?=[^\W\d][^\n:：|·•;]{0,30}[:：])")
_SEPARATORS = " |·•;,/–—-"
_LABEL_TAGS = ("th", "dt", "label", "legend")
_LABEL_CLASS = re.compile(r"label|caption|(?<![a-z])(?:key|term|lbl)(?![a-z])", re.IGNORECASE)


class Block(NamedTuple):
    """The tokens `first:last` and the characters `start:end`, which start inside `element`."""

    element: int
    first: int
    last: int
    start: int
    end: int
    traits: frozenset[str] = frozenset()
    """Each is its kind, a space and its value."""
    label: str = ""
    """Its caption as the page writes it, if that stands outside it."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def of_kind(self, *kinds: str) -> set[str]:
        return {trait for trait in self.traits if trait.partition(" ")[0] in kinds}

    def overlaps(self, other: "Block") -> bool:
        return self.start < other.end and other.start < self.end


class Stretches:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.lines: list[Block] = []
        """As a browser shows them, whatever the source's own line ends."""
        for line in page.lines:
            if self.lines and line.before <= Break.SOFT and self.lines[-1].element == line.block:
                self.lines[-1] = self.lines[-1]._replace(last=line.last, end=line.end)
            else:
                self.lines.append(Block(line.block, line.first, line.last, line.start, line.end))
        self._firsts = [line.first for line in self.lines]
        self._inline: dict[int, list[int]] = {}
        """By line, its inline elements that have words."""
        for index, element in enumerate(page.elements):
            if not element.is_block and element.first < element.last:
                self._inline.setdefault(self.line_of(element.first), []).append(index)

    def line_of(self, token: int) -> int:
        return bisect_right(self._firsts, token) - 1

    def text(self, block: Block) -> str:
        return self.page.text[block.start : block.end]

    def __iter__(self) -> Iterator[Block]:
        """Those without tokens are images, bare links, symbols and values in attributes."""
        page, found = self.page, dict[tuple[int, ...], Block]()
        linked = {link.element for link in page.links}
        for index, element in enumerate(page.elements[1:], 1):
            whole, size = self._whole(index), element.last - element.first
            if not size and (index in linked or element.attributes or element.start < element.end):
                yield whole
            elif size and element.is_block and element.tag not in (ARRAY, OBJECT):
                # Of those that hold the same, the innermost; but a list of one may have more on other pages.
                known = found.get(whole[1:3])
                if (
                    not known
                    or page.elements[known.element].tag not in ("ul", "ol")
                    or self.own_caption(known)
                ):
                    found[whole[1:3]] = whole
        for number, line in enumerate(self.lines):
            for block in (line, *(self._captioned_pieces(number) or self._marked_pieces(number))):
                found.setdefault(block[1:3], block)
        yield from (block for block in found.values() if block.last - block.first <= MAX_BLOCK_TOKENS)

    def _whole(self, index: int) -> Block:
        element = self.page.elements[index]
        return Block(index, element.first, element.last, element.start, element.end)

    def _captioned_pieces(self, number: int) -> list[Block]:
        """Of a line with several captions, as in “Brand: Holm | Colour: Red”."""
        page, line = self.page, self.lines[number]
        if sum(map(self.text(line).count, _COLONS)) < 2:
            return []
        marked = (page.elements[index] for index in self._inline.get(number, ()))
        starts = {found.end() for found in _NEXT_CAPTION.finditer(page.text, line.start, line.end)} | {
            own.start
            for own in marked
            if own.last - own.first <= LABEL_TOKENS
            if page.text.endswith(_COLONS, 0, own.end) or page.text.startswith(_COLONS, own.end)
        }
        pieces = []
        for start, end in pairwise(sorted({line.start, *starts, line.end})):
            end = start + len(page.text[start:end].rstrip(_SEPARATORS))
            first, last = (bisect_left(page.tokens.starts, offset) for offset in (start, end))
            pieces += [Block(line.element, first, last, start, end)] * (first < last)
        return pieces if len(pieces) > 1 else []

    def _marked_pieces(self, number: int) -> list[Block]:
        """Of a line whose markup names its parts. Several authors in a row are one part."""
        page, line = self.page, self.lines[number]
        is_long, kinds = line.last - line.first > _LONG_LINE, dict[object, Block]()
        for index in self._inline.get(number, ()):
            own = page.elements[index]
            if is_long or own.classes or own.name or "itemprop" in dict(own.attributes):
                kind = own.parent, own.tag, own.style, own.name, dict(own.attributes).get("itemprop")
                known = kinds.setdefault(kind, self._whole(index))
                kinds[kind] = known._replace(last=own.last, end=own.end)
        if not is_long and (len(kinds) < 2 or self.own_caption(line)):
            return []
        # Elements in a row lie in their parent, which is what a copy starts from.
        return [block._replace(element=self._holder(block)) for block in kinds.values()]

    def _holder(self, block: Block) -> int:
        own = self.page.elements[block.element]
        return block.element if own.last == block.last else own.parent

    def own_caption(self, block: Block) -> str:
        """What it opens with: words before a colon, or an element as other lines open with one too."""
        found = _CAPTION.match(self.page.text, block.start, block.end)
        if found and found.end() < block.end:
            return found[1]
        number = self.line_of(block.first)
        opener = self._opener(number) if self.lines[number].first == block.first else None
        if opener and opener.last < block.last and self._opened[self._setting(self.lines[number])] > 1:
            return self.text(opener)
        return self.text(opener) if opener and opener.last < block.last and self.is_label(opener) else ""

    def _opener(self, number: int) -> Block | None:
        line = self.lines[number]
        inline = map(self._whole, self._inline.get(number, ()))
        opener = next((own for own in inline if own.first == line.first and own.last < line.last), None)
        is_link = opener and self.page.elements[opener.element].tag == "a"
        return opener if opener and not is_link and self._may_name(opener) else None

    @cached_property
    def _opened(self) -> Counter[tuple[str, str]]:
        return Counter(self._setting(line) for n, line in enumerate(self.lines) if self._opener(n))

    @cached_property
    def _pairs(self) -> Counter[tuple[tuple[str, str], ...]]:
        pairs = (pair for pair in pairwise(self.lines) if self._may_name(pair[0]))
        return Counter(tuple(map(self._setting, pair)) for pair in pairs)

    def _setting(self, line: Block) -> tuple[str, str]:
        """Equal for lines that are marked up alike, also in striped rows."""
        page = self.page
        block, inner = page.elements[line.element], page.elements[page.tokens.elements[line.first]]
        return (
            f"{page.paths[line.element]} {block.style}",
            "" if inner.is_block or inner.tag == "a" else inner.tag,
        )

    def _may_name(self, block: Block) -> bool:
        return block.last - block.first <= LABEL_TOKENS and not any(map(str.isdecimal, self.text(block)))

    def is_label(self, block: Block) -> bool:
        element = self.page.elements[block.element]
        if self.page.text.endswith(_COLONS, block.start, block.end):
            return True
        is_whole = (element.first, element.last) == (block.first, block.last)
        return is_whole and (element.tag in _LABEL_TAGS or bool(_LABEL_CLASS.search(element.classes)))

    def label(self, block: Block) -> str:
        """Its key, its column's header, or a line beside it that is set as a caption."""
        element = self.page.elements[block.element]
        return element.name if element.tag == FIELD else self._label_before(block) or self._label_after(block)

    def _label_after(self, block: Block) -> str:
        """As under the figures of a row of boxes."""
        number = self.line_of(block.first)
        if not (0 <= number < len(self.lines) - 1 and self.lines[number][1:3] == block[1:3]):
            return ""
        pair = self.lines[number], self.lines[number + 1]
        return (
            self.text(pair[1]) if self._is_figure(*pair) and self._figures[self._setting(pair[1])] > 1 else ""
        )

    @cached_property
    def _figures(self) -> Counter[tuple[str, str]]:
        return Counter(self._setting(pair[1]) for pair in pairwise(self.lines) if self._is_figure(*pair))

    def _is_figure(self, line: Block, after: Block) -> bool:
        box = self.page.elements[line.element]
        while box.last < after.last:
            box = self.page.elements[box.parent]
        is_pair = (box.first, box.last) == (line.first, after.last) and line.last - line.first <= LABEL_TOKENS
        return is_pair and not self._may_name(line) and self._may_name(after)

    def _label_before(self, block: Block) -> str:
        page = self.page
        number = self.line_of(block.first)
        if block.first == block.last or number < 1 or self.lines[number].first != block.first:
            return ""
        before, line = self.lines[number - 1], self.lines[number]
        around = page.elements[before.element]
        while around.last < block.last:
            around = page.elements[around.parent]
        if header := self._header(block):
            return header
        is_other_row = around.tag in ("table", "tbody", "thead")
        if before.last - before.first > LABEL_TOKENS or block.last < line.last or self.is_label(block):
            return ""
        if self.is_label(before) and (not is_other_row or self.text(before).endswith(_COLONS)):
            return self.text(before).rstrip(":： ")
        settings = self._setting(before), self._setting(line)
        is_pair = (around.first, around.last) == (before.first, block.last)
        is_set_apart = is_pair or (settings[0] != settings[1] and around.first <= before.first)
        is_caption = (
            is_set_apart and not is_other_row and self._may_name(before) and self._pairs[settings] > 1
        )
        return self.text(before) if is_caption and not self.own_caption(before) else ""

    def _header(self, block: Block) -> str:
        """In a table of one row."""
        page, cell = self.page, block.element
        while page.elements[cell].tag != "td" and page.elements[cell].first == block.first and cell:
            cell = page.elements[cell].parent
        table = tables_of(page).get(page.elements[cell].parent) if page.elements[cell].tag == "td" else None
        if not table or len(table.rows) != 2 or page.elements[cell].first != block.first:
            return ""
        grid = table.rows[page.elements[cell].parent]
        header = next((table.header_cells.get(column) for column in grid if grid[column] == cell), None)
        return table.text(header) if header else ""

"""Each record as a tree of its elements and of the lines of text between them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from extraction.pages.model import KEYED, OBJECT, Page, Part, own_bounds
from extraction.records.choose import Chosen
from extraction.records.tables import SIDE_BY_SIDE, TURNED, Grid, place_of, tables_of
from extraction.types import Span

TEXT = "#text"
_MAX_DEPTH = 40
"""Anything deeper is read as plain text, so that recursion stays shallow."""
_MAX_WRAPPERS = 12
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


@dataclass(slots=True, eq=False)
class Node:
    tag: str
    element: int
    """For a line of text, the element that it stands in."""
    start: int
    end: int
    children: list["Node"]
    role: str = ""
    """The table column, the kind of heading or the key that it is, which settles its slot."""
    slot: int = -1

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Trees:
    """Builds the trees on demand, since those of a long list would take much memory."""

    def __init__(self, page: Page, choices: Sequence[Chosen]) -> None:
        self.page, self._choices = page, choices
        self._children: dict[int, list[int]] = {}
        for index, element in enumerate(page.elements):
            self._children.setdefault(element.parent, []).append(index)

    @cached_property
    def _holders(self) -> list[list[int]]:
        return [self._holders_of(*own_bounds(choice.parts)) for choice in self._choices]

    @cached_property
    def _counts(self) -> list[Counter[str]]:
        """Of the holders' paths: all, and those that hold nothing else."""
        return [Counter(self.page.paths[i] for own in self._holders for i in own[:end]) for end in (None, -1)]

    def __getitem__(self, record: int) -> Node:
        page, choice = self.page, self._choices[record]
        place = place_of(page, choice.parts)
        if choice.family == OBJECT:
            span = page.span_of(Part(*own_bounds(choice.parts)))
            root = Node(
                OBJECT, page.elements[page.field_of(choice.parts[-1].first)].parent, span.start, span.end, []
            )
        elif place and choice.family == TURNED:
            root = Node("tr", place[1], 0, 0, self._cells(place[0].columns.get(place[2], {}), 0))
        elif place and choice.family == SIDE_BY_SIDE:
            cells = self._cells(
                next(own for own in place[0].periods_of(place[1]) if place[2] in own.values()), 0
            )
            root = Node("tr", place[1], cells[0].start, cells[-1].end, cells)
        elif place:
            root = self._whole(place[1], 0)
        else:
            root = self._stretch(self._root_of(record), page.span_of(Part(*own_bounds(choice.parts))))
        for part in reversed(choice.parts):
            if part.role.startswith("heading"):
                heading = self._stretch(page.lines[page.tokens.lines[part.first]].block, page.span_of(part))
                heading.role = part.role
                root.children.insert(0, heading)
        root.children[:0] = [
            self._whole(page.field_of(p.first), 1, p.role) for p in choice.parts if p.is_keyed
        ]
        if choice.parts[0].is_keyed and page.is_copied(page.span_of(choice.parts[0])):
            root.children += self._wordless_fields(page.elements[page.field_of(choice.parts[0].first)].parent)
        return root

    def _wordless_fields(self, owner: int) -> list[Node]:
        """Stars, or a value in an attribute. No part stands for them, since parts are made of tokens."""
        fields = ((index, self.page.elements[index]) for index in self._children[owner])
        return [self._whole(index, 1, KEYED + own.style) for index, own in fields if own.first == own.last]

    def _holders_of(self, first: int, last: int) -> list[int]:
        """The elements that hold these tokens and no others, outward, and then the one around them."""
        elements, index = self.page.elements, self.page.tokens.elements[first]
        while elements[index].last < last:
            index = elements[index].parent
        found = [index]
        while index and (elements[index].first, elements[index].last) == (first, last):
            found.append(index := elements[index].parent)
        return found[-_MAX_WRAPPERS:]

    def _root_of(self, record: int) -> int:
        """The element that is the record, or else the one that it is a stretch of."""
        elements, family = self.page.elements, self._choices[record].family
        *exact, around = self._holders[record]
        if family.endswith(" onward"):
            return around
        tag = family.rpartition(" ")[2]
        roots = [index for index in exact if elements[index].tag == tag]
        roots = roots or [index for index in exact if elements[index].is_block]
        # A list of one record has the same tokens as that record, so go by where the others stand.
        # Some have a badge beside them in their wrapper, so next go by what is exactly a record in most.
        paths, counts = self.page.paths, self._counts
        return max(reversed(roots), key=lambda index: [own[paths[index]] for own in counts], default=around)

    def _stretch(self, index: int, span: Span) -> Node:
        element, tokens = self.page.elements[index], self.page.tokens
        # By words, so that a line of symbols at either end stays in the record.
        is_whole = span.start <= tokens.starts[element.first] and tokens.ends[element.last - 1] <= span.end
        return self._whole(index, 0) if is_whole else self._node(index, span.start, span.end, 0)

    def _whole(self, index: int, depth: int, role: str = "") -> Node:
        element = self.page.elements[index]
        if element.tag == "tr" and depth < _MAX_DEPTH:
            cells = self._cells(tables_of(self.page)[index].rows[index], depth)
            return Node("tr", index, element.start, element.end, cells)
        node = self._node(index, element.start, element.end, depth)
        node.role = role
        return node

    def _cells(self, grid: Grid, depth: int) -> list[Node]:
        """A cell across the whole row is no column's but the first's."""
        cells = sorted(grid.items())[: 1 if len(set(grid.values())) == 1 else None]
        return [self._whole(cell, depth + 1, f"column {column}") for column, cell in cells]

    def _node(self, index: int, start: int, end: int, depth: int) -> Node:
        elements, children, passed = self.page.elements, [], start
        if not (inner := self._children.get(index) if depth < _MAX_DEPTH else None):
            return Node(elements[index].tag, index, start, end, self._lines(index, start, end))
        for child in inner[bisect_left(inner, start, key=lambda child: elements[child].end) :]:
            own = elements[child]
            if own.start > end:
                break
            if start <= own.start and own.end <= end:
                node = self._whole(child, depth + 1)
            elif own.start < end and start < own.end:
                node = self._node(child, max(own.start, start), min(own.end, end), depth + 1)
            else:
                continue
            if node.children or own.attributes or own.classes:
                children += [*self._lines(index, passed, node.start), node]
                passed = max(passed, node.end)
        return Node(elements[index].tag, index, start, end, children + self._lines(index, passed, end))

    def _lines(self, element: int, start: int, end: int) -> list[Node]:
        found = _LINE.finditer(self.page.text, start, end) if start < end else ()
        return [Node(TEXT, element, *line.span(), []) for line in found]

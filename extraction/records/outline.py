"""Values stated once above their records: in a heading, a parent bullet or an earlier row."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

from extraction.pages import Page
from extraction.pages.model import HEADINGS, Part, Parts, own_bounds
from extraction.records.cuts import cut_strengths
from extraction.records.entries import Entry, lay_out
from extraction.records.looks import Traits, traits_of

_MAX_HEADING_TOKENS = 30


class Heading(NamedTuple):
    """A kind of line that speaks for the records after it."""

    kind: Hashable
    reach: int
    """How many elements up from its block the container that it governs lies."""


class Outline:
    """A page's lines by kind, coarsely (where they stand) and finely (how they are written)."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.cuts = cut_strengths(page)
        self.entries: dict[Parts, Entry] = {}
        """Those that have been laid out, for the listing that will need them again."""
        self._traits: dict[Parts, Traits] = {}
        self._shared: dict[Traits, Traits] = {}
        """Most records look like many others, and one copy serves them."""

    def traits(self, parts: Parts) -> Traits:
        if parts not in self._traits:
            block = self.page.lines[self.page.tokens.lines[parts[0].first]].block
            cell = self._cell_positions.get(block) if len(parts) == 1 else None
            # Three times over, for the column that a cell is in says more than any one habit.
            place = {("cell", cell, copy) for copy in range(3)} if cell else set()
            entry = self.entries[parts] = lay_out(self.page, parts)
            traits = traits_of(entry) | place if place else traits_of(entry)
            self._traits[parts] = self._shared.setdefault(traits, traits)
        return self._traits[parts]

    def block_path(self, parts: Parts) -> str:
        """Equal for records that start in blocks of the same tags and classes."""
        return self.page.styled_paths[self.page.lines[self.page.tokens.lines[own_bounds(parts)[0]]].block]

    @cached_property
    def _cell_positions(self) -> dict[int, tuple[int, int]]:
        counts: dict[int, int] = defaultdict(int)
        positions = {}
        for index, element in enumerate(self.page.elements):
            if element.tag in ("td", "th"):
                positions[index] = (counts[element.parent], element.colspan)
                counts[element.parent] += 1
        return positions

    @cached_property
    def kinds(self) -> list[tuple[Hashable, Hashable]]:
        page = self.page
        kinds: list[tuple[Hashable, Hashable]] = []
        for line in page.lines:
            token = page.tokens[line.first]
            wrapper = page.elements[token.element]
            place = (page.styled_paths[line.block], self._cell_positions.get(line.block))
            manner = (
                line.indent,
                page.text[line.start : token.start].strip(),
                wrapper.tag if wrapper.last >= line.last and not wrapper.is_block else "",
                line.last - line.first == 1 and page.words[line.first].isnumeric(),
                page.text[line.end - 1] in ":：",
            )
            kinds.append((place, (place, manner)))
        return kinds

    @cached_property
    def lines_of(self) -> dict[Hashable, list[int]]:
        found = defaultdict(list)
        for number, kinds in enumerate(self.kinds):
            for kind in kinds:
                found[kind].append(number)
        return found

    @cached_property
    def _headings(self) -> list[int]:
        page = self.page
        return [n for n, line in enumerate(page.lines) if page.elements[line.block].tag in HEADINGS]

    def heading_for(self, token: int, parts: Parts) -> Heading | None:
        """The kind of heading that would give this record the line that holds `token`, if any would."""
        page = self.page
        number = page.tokens.lines[token]
        first, _ = own_bounds(parts)
        reach, scope = 0, page.elements[page.lines[number].block]
        while scope.last <= first:
            reach, scope = reach + 1, page.elements[scope.parent]
        # A cell beside the record, or one that spans its row, is part of it.
        if scope.tag == "tr" or page.elements[page.lines[number].block].rowspan > 1:
            return None
        for kind in self.kinds[number]:
            if self.line_above(Heading(kind, reach), parts) == number:
                return Heading(kind, reach)
        return None

    def line_above(self, heading: Heading, parts: Parts) -> int | None:
        page = self.page
        first, last = own_bounds(parts)
        lines = self.lines_of[heading.kind]
        place = bisect_right(lines, page.tokens.lines[last - 1]) - 1
        if place < 0:
            return None
        line = page.lines[lines[place]]
        if line.last > first or line.last - line.first > _MAX_HEADING_TOKENS:
            return None
        scope = block = page.elements[line.block]
        for _ in range(heading.reach):
            scope = page.elements[max(scope.parent, 0)]
        after = slice(*(bisect_left(self._headings, n) for n in (lines[place] + 1, page.tokens.lines[first])))
        tags = (page.elements[page.lines[n].block].tag for n in self._headings[after])
        outranked = any(tag < block.tag for tag in tags) if block.tag in HEADINGS else False
        return lines[place] if first < scope.last and not outranked else None

    def fill_down(self, parts: Parts, headings: Sequence[Heading]) -> Parts:
        """The record with its headings before it, or nothing if it is only a heading itself."""
        page = self.page
        first, last = own_bounds(parts)
        number = page.tokens.lines[first]
        if page.lines[number].last >= last and any(
            heading.kind in self.kinds[number] for heading in headings
        ):
            return ()
        above = {self.line_above(heading, parts): rank for rank, heading in enumerate(headings)}
        borrowed = sorted(
            Part(page.lines[line].first, page.lines[line].last, f"heading {rank}", True)
            for line, rank in above.items()
            if line is not None and not any(p.first <= page.lines[line].first < p.last for p in parts)
        )
        copied = sum(part.borrowed and part.is_keyed for part in parts)
        return (*parts[:copied], *borrowed, *parts[copied:])

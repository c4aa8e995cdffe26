"""The blocks of a page that may be a field, and the traits by which each is known on another page."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from extraction.pages.model import ARRAY, FIELD, HEADINGS, OBJECT, Break, Element, Page, Part
from extraction.records.tables import tables_of
from extraction.types import Span
from extraction.values.words import words_of

MAX_BLOCK_TOKENS = 400
CAPTION, PATH, RANK = "caption", "path", "rank"
CUES = ("after", "opens", "closes")
MARKUP = (PATH, "has")

_LONG_LINE = 40
"""In tokens. On a longer line, each inline element is a block too."""
_LABEL_TOKENS = 8
_STEPS = 4
_ANCESTORS = 8
_INNER = 12
_CAPTION = re.compile(r"([^\n:：]{1,50}?)\s*[:：](?!//|\d\d\b)")
_DIGITS = re.compile(r"\d+")
_LABEL_TAGS = ("th", "dt", "label", "legend")
_LABEL_CLASS = re.compile(r"label|caption|(?<![a-z])(?:key|term|lbl)(?![a-z])", re.IGNORECASE)


class Block(NamedTuple):
    """The tokens `first:last` and the characters `start:end`, all inside `element`."""

    element: int
    first: int
    last: int
    start: int
    end: int
    traits: frozenset[str] = frozenset()
    label: str = ""
    """Its caption as the page writes it, if that stands outside it."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def of_kind(self, *kinds: str) -> set[str]:
        return {trait for trait in self.traits if kind_of(trait) in kinds}


def kind_of(trait: str) -> str:
    return trait.partition(" ")[0]


def wording(text: str) -> str:
    """“Directors:” and “Director” are one caption, and so are “12 reviews” and “1 review”."""
    words = (word for word in words_of(text) if not word.isdecimal())
    return " ".join(word.removesuffix("s") if len(word) > 3 else word for word in words if word != "s")


class Blocks:
    """One page's blocks. Those without tokens are its images, bare links and values in attributes."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._steps = [_step(element) for element in page.elements]
        self._runs = _hard_lines(page)
        self._run_firsts = [run.first for run in self._runs]
        self._headings = [e for e in page.elements if e.tag in HEADINGS and e.first < e.last]
        self._paths: dict[int, tuple[str, ...]] = {}

    @cached_property
    def all(self) -> list[Block]:
        """In the page's order."""
        bare = sorted(self._bare(), key=lambda block: (block.first, block.last, block.element))
        peers: dict[str, list[Block]] = defaultdict(list)
        for block in bare:
            peers[self._path(block.element)[-1]].append(block)
        found = []
        for path, own in peers.items():
            for rank, block in enumerate(own):
                label, traits = self._label(block), set(self._markup(block))
                traits |= {f"{RANK} {rank} {path}", f"{RANK} {rank} of {len(own)} {path}"}
                traits |= {f"{CAPTION} {caption}" for caption in (wording(label),) if caption}
                traits.update(self._words(block) if block.first < block.last else ())
                found.append(block._replace(traits=frozenset(traits), label=label))
        return sorted(found, key=lambda block: (block.first, block.last, block.element))

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(trait for block in self.all for trait in block.traits)

    def text(self, block: Block) -> str:
        return self.page.text[block.start : block.end]

    def _bare(self) -> Iterator[Block]:
        page, stretches = self.page, {}
        linked = {link.element for link in page.links}
        for index, element in enumerate(page.elements):
            whole = Block(index, element.first, element.last, element.start, element.end)
            size = element.last - element.first
            if not size and index and (index in linked or element.attributes or element.start < element.end):
                yield whole
            elif 0 < size <= MAX_BLOCK_TOKENS and index and element.tag not in (ARRAY, OBJECT):
                line = self._runs[bisect_left(self._run_firsts, element.first + 1) - 1]
                if element.is_block or (line.last - line.first > max(_LONG_LINE, size)):
                    stretches[whole[1:3]] = whole  # of those that hold the same, the innermost
        for run in self._runs:
            if run.last - run.first <= MAX_BLOCK_TOKENS:
                stretches.setdefault(run[1:3], run)
        yield from stretches.values()

    def _path(self, index: int) -> tuple[str, ...]:
        """The steps up from an element: one, two and so on, and last all of them."""
        if index not in self._paths:
            steps = [self._steps[above] for above in _ancestors(self.page, index, 3 * _ANCESTORS)]
            sizes = (*range(1, _STEPS + 1), len(steps))
            self._paths[index] = tuple(" ".join(steps[:size]) for size in sizes)
        return self._paths[index]

    def _markup(self, block: Block) -> Iterator[str]:
        elements = self.page.elements
        yield from (f"{PATH} {path}" for path in self._path(block.element))
        for index in _ancestors(self.page, block.element, _ANCESTORS):
            yield from (f"in {name}" for name in _names(elements[index]))
        own = elements[block.element]
        if own.tag == FIELD and (owner := elements[own.parent]).name:
            yield f"in {owner.name}"
        inner = {block.element}
        for token in range(block.first, min(block.last, block.first + _INNER)):
            index = self.page.tokens.elements[token]
            if self.page.lines[self.page.tokens.lines[token]].block == block.element:
                inner.update(above for above in _ancestors(self.page, index, _STEPS) if above > block.element)
        yield from (f"has {name}" for index in inner for name in _names(elements[index]))

    def _words(self, block: Block) -> Iterator[str]:
        page, at = self.page, bisect_left(self._run_firsts, block.first + 1) - 1
        run = self._runs[at]
        if run.first < block.first:
            yield f"after {wording(' '.join(page.words[max(block.first - 2, run.first) : block.first]))}"
        elif at and (before := self._short(self._runs[at - 1])):
            yield f"after {before}"
        after = bisect_left(self._run_firsts, block.last)
        if after < len(self._runs) and (following := self._short(self._runs[after])):
            yield f"before {following}"
        if place := bisect_left(self._headings, block.first + 1, key=lambda heading: heading.last):
            heading = self._headings[place - 1]
            yield f"under {wording(page.text[heading.start : heading.end][:80])}"
        # A block of several lines doesn't take the words of the first for its own.
        if block.last > run.last and page.lines[page.tokens.lines[block.first]].block != block.element:
            yield "lines several"
            return
        own = _CAPTION.match(page.text, block.start, block.end)
        if own and own.end() < block.end and 0 < len((caption := wording(own[1])).split()) <= _LABEL_TOKENS:
            yield f"{CAPTION} {caption}"
        words = page.words[block.first : block.last]
        for size in range(1, min(len(words), 4)):
            yield from (f"opens {w}" for w in [wording(" ".join(words[:size]))] if w)
            yield from (f"closes {w}" for w in [wording(" ".join(words[-size:]))] if w)

    def _short(self, run: Block) -> str:
        return wording(self.text(run)) if run.last - run.first <= _LABEL_TOKENS else ""

    def _label(self, block: Block) -> str:
        """Its key, its column's header, or the line before it if that is set as a caption."""
        page, element = self.page, self.page.elements[block.element]
        if element.tag == FIELD:
            return element.name
        at = bisect_left(self._run_firsts, block.first) - 1
        if at < 0 or block.first == block.last or self._runs[at].last != block.first:
            return ""
        cell = next((i for i in _ancestors(page, block.element, 3) if page.elements[i].tag == "td"), 0)
        table = tables_of(page).get(page.elements[cell].parent) if cell else None
        if table and page.elements[cell].first == block.first and len(table.rows) == 2:
            grid = table.rows[page.elements[cell].parent]
            if header := next((table.header_cells.get(c) for c in grid if grid[c] == cell), None):
                return table.text(header)
        run = self._runs[at]
        if run.last - run.first > _LABEL_TOKENS or is_label(page, block):
            return ""
        before = page.elements[run.element]
        is_pair = bool(table and not table.header and len(table.rows[page.elements[cell].parent]) == 2)
        is_row_head = is_pair and page.elements[page.elements[cell].parent].first == run.first
        is_beside = not table or run.first >= page.elements[page.elements[cell].parent].first
        is_own = page.elements[before.parent].last >= block.last or self.text(run).endswith((":", "："))
        is_caption = is_row_head or (is_beside and is_own and is_label(page, run))
        return self.text(run).rstrip(":： ") if is_caption else ""


def is_label(page: Page, block: Block) -> bool:
    element = page.elements[block.element]
    if page.text.endswith((":", "："), block.start, block.end):
        return True
    is_whole = (element.first, element.last) == (block.first, block.last)
    return is_whole and (element.tag in _LABEL_TAGS or bool(_LABEL_CLASS.search(element.classes)))


def _hard_lines(page: Page) -> list[Block]:
    """The lines as a browser shows them, whatever the source's own line ends."""
    runs: list[Block] = []
    for line in page.lines:
        if runs and line.before <= Break.SOFT and runs[-1].element == line.block:
            runs[-1] = runs[-1]._replace(last=line.last, end=line.end)
        else:
            span = page.span_of(Part(line.first, line.last))
            runs.append(Block(line.block, line.first, line.last, span.start, span.end))
    return runs


def _ancestors(page: Page, index: int, count: int) -> Iterator[int]:
    """The element and those above it. The classes of `body` often name the page itself."""
    while count and index > 0 and page.elements[index].tag not in ("body", "html"):
        yield index
        index, count = page.elements[index].parent, count - 1


def _step(element: Element) -> str:
    name = f"#{element.name}" * bool(element.name and element.tag != OBJECT)
    return element.tag + _DIGITS.sub("", f".{element.style}{name}").replace(" ", "-").rstrip(".")


def _names(element: Element) -> Iterator[str]:
    if element.classes:
        yield from (f".{name}" for name in _DIGITS.sub("", element.classes).split()[:_STEPS])
    if element.name:
        yield f"#{_DIGITS.sub('', element.name)}"
    for name, value in element.attributes:
        if name in ("itemprop", "property", "data-testid", "data-test", "data-field"):
            yield f"{name}={value[:40]}"

"""The blocks of a page that may be a field, and the traits by which each is known on another page."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from extraction.arranging.stretches import LABEL_TOKENS, Block, Stretches
from extraction.pages.model import FIELD, HEADINGS, OBJECT, Element, Page
from extraction.values.words import words_of

CAPTION, PATH, RANK = "caption", "path", "rank"
CUES = ("after", "opens", "closes", "form")
MARKUP = (PATH, "has")
SEVERAL_LINES = "lines several"
CONTINUED = "lines continued"
"""A line that is marked up alike, and has no caption, follows it."""

_STEPS = 4
_ANCESTORS = 8
_INNER = 12
_PLACING = re.compile(r"\d+|(?<=[. ])\S*(?:first|last|odd|even|active)(?:row|item)?(?=[# ]|$)")
"""What in a class or an id says where an element stands, and not what it is."""


def kind_of(trait: str) -> str:
    return trait.partition(" ")[0]


def wording(text: str) -> str:
    """“Directors:” and “Director” are one caption, and so are “12 reviews” and “1 review”."""
    words = (word for word in words_of(text) if not word.isdecimal())
    return " ".join(word.removesuffix("s") if len(word) > 3 else word for word in words if word != "s")


class Blocks:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._steps = [_step(element) for element in page.elements]
        self.stretches = Stretches(page)
        self._headings = [e for e in page.elements if e.tag in HEADINGS and e.first < e.last]
        self._paths: dict[int, tuple[str, ...]] = {}

    @cached_property
    def all(self) -> list[Block]:
        """In the page's order."""
        bare = sorted(self.stretches, key=lambda block: (block.first, block.last, block.element))
        peers: dict[str, list[Block]] = defaultdict(list)
        for block in bare:
            peers[self._path(block.element)[-1]].append(block)
        found = []
        for path, own in peers.items():
            for rank, block in enumerate(own):
                label, traits = self.stretches.label(block), set(self._markup(block))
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
        # Utility classes name nothing, so what a block opens with and what it follows must tell it apart.
        place = self._path(block.element)[2]
        opener = self.page.tokens.elements[block.first] if block.first < block.last else block.element
        if opener != block.element and opener in inner:
            yield f"has {self._steps[opener]} in {place}"
        if (line := self.stretches.line_of(block.first) - 1) >= 0:
            yield f"follows {self._steps[self.stretches.lines[line].element]} in {place}"

    def _words(self, block: Block) -> Iterator[str]:
        page, lines, at = self.page, self.stretches.lines, self.stretches.line_of(block.first)
        if lines[at].first < block.first:
            words = page.words[max(block.first - 2, lines[at].first) : block.first]
            yield f"after {wording(' '.join(words))}"
        elif at and (before := self._short(lines[at - 1])):
            yield f"after {before}"
        after = self.stretches.line_of(block.last - 1) + 1
        if after < len(lines) and (following := self._short(lines[after])):
            yield f"before {following}"
        if after < len(lines) and self._continues(block, lines[after]):
            yield CONTINUED
        if place := bisect_left(self._headings, block.first + 1, key=lambda heading: heading.last):
            heading = self._headings[place - 1]
            yield f"under {wording(page.text[heading.start : heading.end][:80])}"
        # A block of several lines doesn't take the words of the first for its own.
        if block.last > lines[at].last and lines[at].element != block.element:
            yield SEVERAL_LINES
            return
        if 0 < len((caption := wording(self.stretches.own_caption(block))).split()) <= LABEL_TOKENS:
            yield f"{CAPTION} {caption}"
        words = page.words[block.first : block.last]
        if len(words) <= LABEL_TOKENS and "9" in (form := _form(self.text(block))):
            yield f"form {form} {self._path(block.element)[1]}"
        for size in range(1, min(len(words), 4)):
            ends = {"opens": wording(" ".join(words[:size])), "closes": wording(" ".join(words[-size:]))}
            yield from (f"{kind} {own}" for kind, own in ends.items() if own)

    def _continues(self, block: Block, line: Block) -> bool:
        own, other = (self.page.elements[each.element] for each in (block, line))
        is_alike = own.parent == other.parent and self._steps[block.element] == self._steps[line.element]
        return is_alike and not (self.stretches.own_caption(line) or self.stretches.is_label(line))

    def _short(self, line: Block) -> str:
        return wording(self.text(line)) if line.last - line.first <= LABEL_TOKENS else ""


def _form(text: str) -> str:
    """Equal for “$1,299.00” and “$5”, and for “May 4, 2020” and “June 14, 1999”."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+(?:[.,]\d+)*", "9", "".join(text.split())))


def _ancestors(page: Page, index: int, count: int) -> Iterator[int]:
    """The element and those above it. The classes of `body` often name the page itself."""
    while count and index > 0 and page.elements[index].tag not in ("body", "html"):
        yield index
        index, count = page.elements[index].parent, count - 1


def _step(element: Element) -> str:
    name = f"#{element.name}" * bool(element.name and element.tag != OBJECT)
    return element.tag + _PLACING.sub("", f".{element.style}{name}").replace(" ", "-").rstrip(".")


def _names(element: Element) -> Iterator[str]:
    if element.classes:
        yield from (f".{name}" for name in _PLACING.sub("", f" {element.classes}").split()[:_STEPS])
    if element.name:
        yield f"#{_PLACING.sub('', element.name)}"
    for name, value in element.attributes:
        if name in ("itemprop", "property", "data-testid", "data-test", "data-field"):
            yield f"{name}={value[:40]}"

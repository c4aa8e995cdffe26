"""A page that is about one thing, and where an example's values stand on it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from extraction.arranging.blocks import Blocks, wording
from extraction.arranging.stretches import Block
from extraction.pages import Page
from extraction.pages.data.documents import data_page
from extraction.pages.data.scripts import may_hold
from extraction.records.find import find_letters, find_on_page, in_attribute
from extraction.resolve.addresses.columns import is_address, may_be_address
from extraction.values.words import words_of

_MAX_PLACES = 12


class Place(NamedTuple):
    """A block that holds a value."""

    block: Block
    is_exact: bool
    """Whether it is written just as the user typed it."""
    words: frozenset[str]
    """The value's own words there, which are no part of the template."""


class ItemPage:
    def __init__(self, name: str, page: Page) -> None:
        self.name, self.page = name, page

    @cached_property
    def shown(self) -> Blocks:
        return Blocks(self.page)

    @cached_property
    def _data(self) -> Blocks | None:
        return Blocks(data) if (data := data_page(self.page)) else None

    def blocks(self, *, in_data: bool) -> Blocks | None:
        return self._data if in_data else self.shown

    def places(self, value: str, *, in_data: bool) -> list[Place]:
        """The smallest block around each occurrence: in the text, or else in an address or an attribute."""
        if not (blocks := self.blocks(in_data=in_data)):
            return []
        page, places = blocks.page, dict[Block, Place]()
        is_link = may_be_address(value) and value not in page.text
        matches = find_on_page(page, value, forgive_typos=True) if words_of(value) and not is_link else []
        # A short value, such as 0, stands in many places, of which those that it fills are the likeliest.
        held = [(match, own) for match in matches[: 20 * _MAX_PLACES] if (own := _around(blocks, *match[:2]))]
        for match, block in sorted(held, key=lambda pair: (pair[1].last - pair[1].first) > 8):
            words = frozenset(wording(" ".join(page.words[match.first : match.last])).split())
            places.setdefault(block, Place(block, value in page.quote(block.span), words))
        unseen = [Place(block, True, frozenset()) for block in _unseen(blocks, value)] if not places else []
        return (list(places.values()) or unseen)[: 4 * _MAX_PLACES]

    def may_have_in_data(self, value: str) -> bool:
        if not may_hold(self.page.data, value) or not self._data:
            return False
        return bool(find_letters(self._data.page, value))

    def holds(self, value: str) -> bool:
        return bool(self.places(value, in_data=False) or self.places(value, in_data=True))


def _around(blocks: Blocks, first: int, last: int) -> Block | None:
    holders = (block for block in blocks.all if block.first <= first and last <= block.last)
    return min(holders, key=lambda block: block.last - block.first, default=None)


def _unseen(blocks: Blocks, value: str) -> Iterator[Block]:
    page, pattern = blocks.page, in_attribute(value)
    if may_be_address(value):
        bearers = [own.element for own in page.links if any(is_address(value, a) for a in own.addresses)]
    elif words_of(value) and any(map(str.isalnum, value)):
        bearers = [n for n, e in enumerate(page.elements) if any(pattern.search(v) for _, v in e.attributes)]
    else:
        bearers = [n for n, e in enumerate(page.elements) if page.text[e.start : e.end] == value]
    bare = {block.element: block for block in blocks.all if block.first == block.last}
    for index in bearers[:_MAX_PLACES]:
        if block := bare.get(index) or _around(blocks, page.elements[index].first, page.elements[index].last):
            yield block

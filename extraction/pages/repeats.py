"""What the pages of one source share: their pagers, and the records of a page that was served before."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from extraction.pages.model import Page
from extraction.pages.paging import identity_of, place_of

_MAX_LABEL_TOKENS = 6
_MAX_PAGER_WORDS = 4
_RECORD_TAGS = ("li", "tr", "td", "dt", "dd", "img")
_NUMBERS = re.compile(r"\d+")


def pager_lines(page: Page, neighbours: frozenset[str] = frozenset()) -> set[int]:
    """The lines that are mostly links to the list's other pages, of which `neighbours` are known."""
    stems = set()
    for url in filter(None, (*neighbours, page.next_url, *(sheet.url for sheet in page.sheets))):
        with suppress(ValueError):
            stems.add(place_of(url).stem)
    linked: dict[int, set[int]] = defaultdict(set)
    for link in page.links:
        element = page.elements[link.element]
        if link.is_image or not 0 < element.last - element.first <= _MAX_LABEL_TOKENS:
            continue
        address = link.addresses[0]
        with suppress(ValueError):
            is_next = page.next_url and identity_of(address) == identity_of(page.next_url)
            # A link to a place on the page is likelier a record's own.
            if is_next or ("#" not in address and place_of(address).stem in stems):
                linked[page.tokens.lines[element.first]].update(range(element.first, element.last))
    return {number for number, tokens in linked.items() if _is_pager(page, number, tokens)}


def _is_pager(page: Page, number: int, linked: set[int]) -> bool:
    line = page.lines[number]
    rest = (page.words[token] for token in range(line.first, line.last) if token not in linked)
    return sum(not word.isdecimal() for word in rest) <= _MAX_PAGER_WORDS


class Content:
    """A page's lines outside its navigation, for telling whether another page has the same records."""

    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def _pager(self) -> set[str]:
        return {self._text(number) for number in pager_lines(self._page)}

    @cached_property
    def _lines(self) -> dict[tuple[str, ...], set[str]]:
        page = self._page
        found: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for number, line in enumerate(page.lines):
            block = page.elements[line.block]
            if not block.in_navigation:
                parent = page.elements[block.parent]
                # The body's class often names the page's number.
                found[block.tag, "" if parent.tag == "body" else parent.style].add(self._text(number))
        # The records of a gallery differ in their images alone.
        for link in page.links if len(page.tokens) < len(page.links) else ():
            if link.is_image:
                found["img",].add(link.written[0])
        return dict(found)

    def _text(self, number: int) -> str:
        line = self._page.lines[number]
        return self._page.text[line.start : line.end]

    def repeats(self, earlier: "Content") -> bool:
        """Whether nothing is new but the pager, and the numbers in a lone line such as "Page 7"."""
        pagers = self._pager | earlier._pager
        for kind, lines in self._lines.items():
            before = earlier._lines.get(kind, set())
            if new := lines - before - pagers:
                gone = before - lines - pagers
                is_lone = len(new) == len(gone) == 1 and kind[0] not in _RECORD_TAGS
                if not is_lone or len({_NUMBERS.sub("", line) for line in new | gone}) > 1:
                    return False
        return True

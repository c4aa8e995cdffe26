"""What a page calls a slot: its header, the template's words beside it, and the names in its markup."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from extraction.labels.matching.settings import ancestors
from extraction.pages.model import Break, Page
from extraction.records.tables import Table, tables_of
from extraction.types import Span

_USUAL = 0.6
_MAX_WORDS = 3
_NAME = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}")
_NAMING_ATTRIBUTES = re.compile(r"itemprop|aria-label|title|data-.*")
_LONGEST_NAME = 40


class Captions(NamedTuple):
    header: str
    """Of its table's column, or the name of its field."""
    before: str
    after: str
    key: str
    """As microdata or a `data-label` gives it."""
    markup: str
    """The words in the class names and attributes of the elements that hold little else, nearest first."""


NO_CAPTIONS = Captions("", "", "", "", "")


class CaptionReader:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._before, self._after, self._markup = cache(self._lead), cache(self._trail), cache(self._names)

    def of(self, spans: Sequence[Sequence[int]], *, is_turned: bool = False) -> Captions:
        """`spans` has the first and last token of the slot's values, of which there is at least one."""
        middle, last = spans[len(spans) // 2], spans[-1]
        (key, names), (_, others) = self._markup(*middle), self._markup(*last)
        return Captions(
            self._header(middle[0], is_turned=is_turned),
            _usual([self._before(first) for first, _ in spans]),
            _usual([self._after(last) for _, last in spans]),
            key,
            " ".join(name for name in names if name in others),
        )

    def _header(self, token: int, *, is_turned: bool) -> str:
        page, cell = self.page, self.page.tokens.elements[token]
        if field := page.field_of(token):
            return page.elements[field].name
        while cell > 0 and page.elements[cell].parent not in tables_of(page):
            cell = page.elements[cell].parent
        if cell <= 0:
            return ""
        table = tables_of(page)[page.elements[cell].parent]
        grid = table.rows[page.elements[cell].parent]
        if is_turned:
            return _text_of(table, grid[min(grid)])
        column = next((column for column, own in grid.items() if own == cell), -1)
        return _text_of(table, table.header_cells[column]) if column in table.header_cells else ""

    def _lead(self, first: int) -> tuple[str, ...]:
        """The last one, two and three words before it on its line, or else the short line above."""
        page = self.page
        if not first:
            return ()
        line = page.lines[page.tokens.lines[first - 1]]
        is_above = line.last == first and page.lines[page.tokens.lines[first]].before >= Break.LINE
        starts = range(first - 1, max(line.first, first - _MAX_WORDS) - 1, -1)
        starts = (
            starts[-1:]
            if is_above and first - line.first <= _MAX_WORDS
            else starts[: 0 if is_above else None]
        )
        return tuple(page.quote(Span(page.tokens.starts[n], page.tokens.ends[first - 1])) for n in starts)

    def _trail(self, last: int) -> tuple[str, ...]:
        page = self.page
        end = min(page.lines[page.tokens.lines[last - 1]].last, last + _MAX_WORDS - 1)
        return tuple(
            page.quote(Span(page.tokens.starts[last], page.tokens.ends[n])) for n in range(last, end)
        )

    def _names(self, first: int, last: int) -> tuple[str, tuple[str, ...]]:
        key, texts = "", []
        for element in ancestors(self.page, self.page.tokens.elements[first]):
            if element.last - element.first > 2 * (last - first) + _MAX_WORDS + 1:
                break
            if 2 * (element.last - first) > last - first:
                attributes = dict(element.attributes)
                key = key or attributes.get("itemprop") or attributes.get("data-label", "")
                texts.append(element.classes)
                for name, value in element.attributes:
                    if _NAMING_ATTRIBUTES.fullmatch(name):
                        texts += [
                            name.removeprefix("data-") * name.startswith("data-"),
                            value[:_LONGEST_NAME],
                        ]
        return key[:_LONGEST_NAME], tuple(dict.fromkeys(map(str.lower, _NAME.findall(" ".join(texts)))))


def _text_of(table: Table, cell: int) -> str:
    return " ".join(table.text(cell).split())


def _usual(texts: Sequence[Sequence[str]]) -> str:
    """The longest that most records have."""
    counts = Counter(text for own in texts for text in own)
    usual = (text for text, count in counts.items() if count >= max(_USUAL * len(texts), 2))
    return max((text for text in usual if any(map(str.isalpha, text))), key=len, default="")

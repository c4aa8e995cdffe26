"""Codes that tell which thing a record is, though each is too short to show that by itself.

"AD" stands on many pages by chance. But where dozens of the codes that other sources list stand in the same
place of a page's records, that is their column.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from statistics import median
from types import MappingProxyType
from weakref import WeakKeyDictionary

from extraction.pages import Page
from extraction.records.find import Match, specificity
from extraction.records.typed_matches import anchors_of
from extraction.values.numbers import are_scattered

_SHORT = 0.75
"""The specificity below which a value doesn't convince by itself."""
_LEAST_KEYS = 4
_LEAST_SHARE = 0.15
"""Of the known codes, or of the page's words in that place if those are fewer."""
_DISTINCT = 0.9
_MOST_REPEATS = 2
_CODE = re.compile(r"\w+(?:[-.+]\w+)*")

Keys = Mapping[tuple[int, str], list[Match]]
"""By column and value, where it stands in the page's tokens."""
NO_KEYS: Keys = MappingProxyType({})


def shared_keys(page: Page, sources: Sequence[Sequence[Sequence[str]]]) -> Keys:
    """`sources` has the rows that were read on each other source."""
    found: dict[tuple[int, str], list[Match]] = {}
    for column in range(max((len(rows[0]) for rows in sources if rows), default=0)):
        codes = _codes([[row[column] for row in rows if row[column]] for rows in sources])
        if len(codes) < _LEAST_KEYS:
            continue
        for words in _words_by_place(page).values():
            shared = [word for word in words if word in codes and len(words[word]) <= _MOST_REPEATS]
            if len(shared) >= max(_LEAST_KEYS, _LEAST_SHARE * min(len(codes), len(words))):
                for word in shared:
                    found[column, word] = sorted(found.get((column, word), []) + words[word])
    return found


def _codes(sources: Iterable[Sequence[str]]) -> set[str]:
    """The values of the sources in which they are short and tell the rows apart. No amount or date does."""
    codes = {
        value
        for values in sources
        if values
        and len(set(values)) >= _DISTINCT * len(values)
        and median(map(specificity, values)) < _SHORT
        for value in values
        if _CODE.fullmatch(value) and (value.isalnum() or not anchors_of(value))
    }
    numbers = {code for code in codes if code.isdecimal()}
    return codes if are_scattered({int(code[:18]) for code in numbers}) else codes - numbers


def _words_by_place(page: Page) -> dict[Hashable, dict[str, list[Match]]]:
    """The words that open or close a line or an element, or follow punctuation."""
    if page not in _PLACES:
        places = _PLACES[page] = defaultdict(lambda: defaultdict(list))
        for line in page.lines:
            for found in _CODE.finditer(page.text, line.start, line.end):
                first, last = page.token_at(found.start()), page.token_at(found.end() - 1) + 1
                mark = page.text[max(found.start() - 2, line.start) : found.start()].strip()[-1:]
                is_amid = mark.isalnum() and page.elements[page.tokens.elements[first]].first != first
                if not is_amid or last == line.last:
                    place = page.paths[line.block], "a" if mark.isalnum() else mark
                    places[place][found[0]].append(Match(first, last, 1.0))
    return _PLACES[page]


_PLACES: WeakKeyDictionary[Page, dict[Hashable, dict[str, list[Match]]]] = WeakKeyDictionary()

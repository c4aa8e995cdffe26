"""Codes that tell which thing a record is, though each is too short to show that by itself.

"AD" stands on many pages by chance. But where several of the codes that other sources list stand in the same
place of a page's records, that is their column.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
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

Codes = dict[int, set[str]]
"""By column."""
Keys = Mapping[tuple[int, str], list[Match]]
"""By column and value, where it stands in the page's tokens."""
NO_KEYS: Keys = MappingProxyType({})


def codes_in(rows: Sequence[Sequence[str]]) -> Codes:
    """Of one source's rows: the short values of the columns that tell them apart. No amount or date does."""
    found = {}
    for column, cells in enumerate(zip(*rows, strict=True)):
        values = list(filter(None, cells))
        if (
            values
            and len(set(values)) >= _DISTINCT * len(values)
            and median(map(specificity, values)) < _SHORT
        ):
            codes = {v for v in values if _CODE.fullmatch(v) and (v.isalnum() or not anchors_of(v))}
            numbers = {code for code in codes if code.isdecimal()}
            found[column] = codes if are_scattered({int(code[:18]) for code in numbers}) else codes - numbers
    return found


def shared_keys(page: Page, others: Sequence[Codes]) -> Keys:
    found: dict[tuple[int, str], list[Match]] = {}
    for column in sorted({column for own in others for column in own}):
        codes = set[str]().union(*(own.get(column, ()) for own in others))
        for words in _words_by_place(page).values() if len(codes) >= _LEAST_KEYS else ():
            shared = [word for word in words if word in codes and len(words[word]) <= _MOST_REPEATS]
            if len(shared) >= max(_LEAST_KEYS, _LEAST_SHARE * min(len(codes), len(words))):
                for word in shared:
                    found[column, word] = sorted(found.get((column, word), []) + words[word])
    return found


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

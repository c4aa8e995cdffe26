"""The examples' numbers, dates and times as the pages write them, which later stages learn from."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from extraction.pages import Page
from extraction.records.find import Match, find_letters, find_typed, in_attribute
from extraction.records.numerals import gap_before, is_cents
from extraction.records.typed_matches import anchors_of
from extraction.types import Examples
from extraction.values.compare import may_be_same
from extraction.values.numbers import decimal_mark_of, parse_number
from extraction.values.units import currency_of

_RECORD_REACH = 100
"""In tokens. The same digits farther from an example's other values are probably another record's."""


class _Spelling(NamedTuple):
    distance: int
    is_respelled: bool
    rank: int
    """The longer of two at one place comes first."""
    text: str
    with_unit: str = ""


class _Place(NamedTuple):
    """Where a page has the text of an example."""

    page: Page
    landmarks: list[Match]
    """The matches of its rarest text; none if it has no text."""
    taken: set[int]
    """The tokens of all its texts."""

    def distance(self, token: int) -> int:
        at = bisect_left(self.landmarks, (token,))
        before = (max(token - match.last, 0) for match in self.landmarks[max(at - 1, 0) : at])
        return min([*before, *(match.first - token for match in self.landmarks[at : at + 1])], default=0)


def respell(examples: Examples, pages: Sequence[Page]) -> Examples:
    """A column stays as it is if the pages have all its values as they were typed."""
    places = [list(_places(row, pages)) if any(map(anchors_of, row)) else [] for row in examples.rows]
    has_unit_column = any(currency_of(value) for row in examples.rows for value in row)
    columns = [
        _column(values, places, has_unit_column=has_unit_column)
        for values in zip(*examples.rows, strict=True)
    ]
    return replace(examples, rows=tuple(zip(*columns, strict=True)))


def _places(row: Sequence[str], pages: Sequence[Page]) -> Iterator[_Place]:
    texts = [value for value in row if value and not anchors_of(value)]
    for page in pages:
        found = [own for value in texts if (own := find_letters(page, value))]
        if found or not texts:
            tokens = {token for own in found for match in own for token in range(match.first, match.last)}
            yield _Place(page, _with_whole_records(page, min(found, key=len, default=[])), tokens)


def _with_whole_records(page: Page, matches: list[Match]) -> list[Match]:
    """The fields that a record borrows from a linked page stand far from it, and are near all the same."""
    firsts, added = [match.first for match in matches], []
    for parts in (parts for own in page.lists if own.borrowed_fields for parts in own.records):
        if any(bisect_left(firsts, part.first) < bisect_left(firsts, part.last) for part in parts):
            added += [Match(part.first, part.last, 1.0) for part in parts]
    return sorted(matches + added)


def _column(values: Sequence[str], places: Sequence[list[_Place]], *, has_unit_column: bool) -> Sequence[str]:
    pairs = [(value, own if anchors_of(value) else []) for value, own in zip(values, places, strict=True)]
    if all(_is_as_typed(value, own) for value, own in pairs if own):
        return values
    mark = decimal_mark_of(values) or "."
    found = [_in_text(value, own, mark) or _in_attributes(value, own) for value, own in pairs]
    # A spreadsheet drops the sign of a currency, unless the user gave that a column of its own.
    has_units = not has_unit_column and all(each.with_unit for each in found if each)
    return [
        (each.with_unit if has_units else each.text) if each else value
        for each, value in zip(found, values, strict=True)
    ]


def _as_typed(page: Page, value: str) -> list[Match]:
    """24 is not how a page writes 24<sup>00</sup>."""
    return [m for m in find_letters(page, value) if not is_cents(page, m.last) or gap_before(page, m.last)]


def _is_as_typed(value: str, places: Sequence[_Place]) -> bool:
    if any(p.distance(match.first) <= _RECORD_REACH for p in places for match in _as_typed(p.page, value)):
        return True
    # Attributes are full of whole numbers. A date may be that of a group, far above its record.
    pattern, is_number = in_attribute(value), bool(parse_number(value))
    return not value.isdecimal() and any(
        pattern.search(text) and (not is_number or distance <= _RECORD_REACH)
        for distance, text in _attributes(places)
    )


def _attributes(places: Sequence[_Place]) -> Iterator[tuple[int, str]]:
    for place in places:
        for element in place.page.elements:
            yield from ((place.distance(element.first), text) for _, text in element.attributes)


def _in_text(value: str, places: Sequence[_Place], mark: str) -> _Spelling | None:
    """The nearest on each page, and of those one that is as it was typed, if there is one."""
    nearest = (min(_spellings(value, place, mark), default=None) for place in places)
    return min(
        filter(None, nearest),
        key=lambda each: (each.distance > _RECORD_REACH, each.is_respelled, each),
        default=None,
    )


def _spellings(value: str, place: _Place, mark: str) -> Iterator[_Spelling]:
    as_typed = {match[:2] for match in _as_typed(place.page, value)}
    for first, last, text, with_unit in find_typed(place.page, value, mark):
        if place.taken.isdisjoint(range(first, last)):
            is_same = (first, last) in as_typed
            yield _Spelling(
                place.distance(first), not is_same, first - last, value if is_same else text, with_unit
            )


def _in_attributes(value: str, places: Sequence[_Place]) -> _Spelling | None:
    found = (
        _Spelling(distance, True, 0, text)
        for distance, text in _attributes(places)
        if (distance <= _RECORD_REACH or not parse_number(value)) and may_be_same(value, text)
    )
    return min(found, default=None)

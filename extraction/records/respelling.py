"""The examples' numbers, dates and times as the pages write them, which later stages learn from."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from extraction.pages import Page
from extraction.records.find import Match, find_letters, find_typed
from extraction.records.numerals import is_cents
from extraction.records.typed_matches import anchors_of
from extraction.types import Examples
from extraction.values.numbers import decimal_mark_of
from extraction.values.units import currency_of

_RECORD_REACH = 100
"""In tokens. The same digits farther from an example's other values are probably another record's."""


class _Spelling(NamedTuple):
    distance: int
    """In tokens, from the rarest of the example's other values."""
    is_respelled: bool
    rank: int
    """The longer of two at one place comes first."""
    text: str
    with_unit: str = ""


def respell(examples: Examples, pages: Sequence[Page]) -> Examples:
    """A column stays as it is if the pages have all its values as they were typed."""
    pages = sorted(pages, key=lambda page: page.text)
    columns = [_column(examples, column, pages) for column in range(len(examples.columns))]
    return replace(examples, rows=tuple(zip(*columns, strict=True)))


def _column(examples: Examples, column: int, pages: Sequence[Page]) -> list[str]:
    values = [row[column] for row in examples.rows]
    if all(
        not anchors_of(value) or _is_as_typed(row, column, pages)
        for value, row in zip(values, examples.rows, strict=True)
    ):
        return values
    mark = decimal_mark_of(values) or "."
    found = [_best(row, column, pages, mark) for row in examples.rows]
    # A spreadsheet drops the sign of a currency, unless the user gave that a column of its own.
    has_unit_column = any(currency_of(value) for row in examples.rows for value in row)
    has_units = not has_unit_column and all(each.with_unit for each in found if each)
    return [
        (each.with_unit if has_units else each.text) if each else value
        for each, value in zip(found, values, strict=True)
    ]


def _landmarks(page: Page, row: Sequence[str], column: int) -> tuple[list[Match], set[int]] | None:
    """Where the rarest of the row's other texts stands, and the tokens of them all. None without any."""
    others = [v for at, v in enumerate(row) if v and at != column and not anchors_of(v)]
    found = [own for value in others if (own := find_letters(page, value))]
    if others and not found:
        return None
    tokens = {token for own in found for match in own for token in range(match.first, match.last)}
    return min(found, key=len, default=[]), tokens


def _distance(landmarks: Sequence[Match], token: int) -> int:
    """Records mostly start with their name, so of two as near, the one after a landmark is nearer."""
    at = bisect_left(landmarks, (token,))
    before = [max(token - match.last, 0) for match in landmarks[max(at - 1, 0) : at]]
    return min([*before, *(match.first - token for match in landmarks[at : at + 1])], default=0)


def _as_typed(page: Page, value: str) -> list[Match]:
    return [
        match
        for match in find_letters(page, value)
        if not is_cents(page, match.last) or not value.isdecimal()
    ]


def _is_as_typed(row: Sequence[str], column: int, pages: Sequence[Page]) -> bool:
    value = row[column]
    holders = [(page, own[0]) for page in pages if (own := _landmarks(page, row, column))]
    return not holders or any(
        _in_attribute(page, value)
        or any(_distance(landmarks, m.first) <= _RECORD_REACH for m in _as_typed(page, value))
        for page, landmarks in holders
    )


def _in_attribute(page: Page, value: str) -> bool:
    return not value.isdecimal() and any(
        text.startswith(value) for e in page.elements for _, text in e.attributes
    )


def _best(row: Sequence[str], column: int, pages: Sequence[Page], mark: str) -> _Spelling | None:
    """The nearest on each page, and of those one that is as it was typed, if there is one."""
    nearest = (
        min(_spellings(page, row, column, mark), default=None) for page in pages if anchors_of(row[column])
    )
    return min(
        filter(None, nearest),
        key=lambda each: (each.distance > _RECORD_REACH, each.is_respelled, each),
        default=None,
    )


def _spellings(page: Page, row: Sequence[str], column: int, mark: str) -> Iterator[_Spelling]:
    if not (found := _landmarks(page, row, column)):
        return
    value, (landmarks, taken) = row[column], found
    as_typed = {match[:2] for match in _as_typed(page, value)}
    for first, last, text, with_unit in find_typed(page, value, mark):
        if taken.isdisjoint(range(first, last)):
            is_same = (first, last) in as_typed
            yield _Spelling(
                _distance(landmarks, first), not is_same, first - last, value if is_same else text, with_unit
            )

"""The records of a page that are like those which the user has marked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from extraction.pages import Page
from extraction.records.choose import choose_records
from extraction.records.entries import Entry
from extraction.records.find import Match, specificity
from extraction.records.listing import Listing
from extraction.records.outline import Outline
from extraction.records.row_guide import lists_holding
from extraction.records.row_matches import RowMatch, Values, match_rows
from extraction.types import Span

Marks = Mapping[int, Span]
"""One example: by column, where the page has its value."""


def listing_like(outline: Outline, marked: Sequence[Marks], typed: Sequence[Values], width: int) -> Listing:
    """`typed` are further examples, known by their text alone. There are `width` columns."""
    own = (_row_match(outline.page, row, marks, width) for row, marks in enumerate(marked))
    others = (replace(each, row=each.row + len(marked)) for each in match_rows(outline, typed))
    row_matches = [each for each in (*own, *others) if each.anchors]
    return Listing(outline.page, choose_records(outline, partial(lists_holding, outline, row_matches)))


def tokens_of(page: Page, span: Span) -> Match | None:
    """None where the stretch has no word."""
    if not page.tokens:
        return None
    first, last = page.token_at(span.start), page.token_at(span.end - 1)
    last += page.tokens.starts[last] < span.end
    return Match(first, last, 1.0) if first < last and span.start < page.tokens.ends[first] else None


def place_in(entry: Entry, span: Span) -> Match | None:
    """The record's tokens in the stretch, unless it lacks some."""
    match = tokens_of(entry.page, span)
    if not match or match.first not in entry.tokens or match.last - 1 not in entry.tokens:
        return None
    first = entry.tokens.index(match.first)
    return Match(first, min(first + match.last - match.first, len(entry)), 1.0)


def holder_of(listing: Listing, marks: Marks) -> int | None:
    """The record with most of the marks. A heading's records all have it, so one's own text counts first."""
    page = listing.page
    firsts = [match.first for span in marks.values() if (match := tokens_of(page, span))]
    held = [
        sum(1 + (not part.borrowed) for part in choice.parts for at in firsts if part.first <= at < part.last)
        for choice in listing.choices
    ]
    return held.index(max(held)) if any(held) else None


def _row_match(page: Page, row: int, marks: Marks, width: int) -> RowMatch:
    found = [tokens_of(page, marks[column]) if column in marks else None for column in range(width)]
    values = tuple(page.quote(marks[column]) if match else "" for column, match in enumerate(found))
    weights = tuple(specificity(value) if value else 0.0 for value in values)
    # A heading stands before its records, so the last marks are the surest to be the record's own.
    anchors = tuple(sorted(filter(None, found), reverse=True)[:2])
    return RowMatch(
        row,
        True,
        values,
        tuple([match] if match else [] for match in found),
        weights,
        anchors,
        (0,) * len(found),
    )

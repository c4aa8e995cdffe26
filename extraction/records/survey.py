"""Find the wanted records of every page, those with no example too.

The examples pick the lists of some pages. A quick model reads those, and its rows pick the lists of the rest.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import islice

import numpy as np

from extraction.arrays import spread_evenly
from extraction.limits import MAX_RECORDS, check_records
from extraction.records.choose import Chosen, choose_records
from extraction.records.listing import Listing
from extraction.records.outline import Outline
from extraction.records.row_guide import lists_holding
from extraction.records.row_matches import Values, match_rows
from extraction.records.shared_keys import Codes, codes_in, shared_keys
from extraction.types import Examples

_ROUNDS = 3
_MAX_KNOWN_ROWS = 1500

QuickReader = Callable[[Examples, list[Listing], bool], list[list[Values]]]
"""Gives the rows of each listing, or nothing. It is told whether some were chosen by others' rows."""


def survey(examples: Examples, outlines: Sequence[Outline], read: QuickReader) -> dict[int, Listing]:
    """The listing of each page that has one, by the page's position."""
    pages = [outline.page for outline in outlines]

    @cache
    def listing_of(number: int, records: tuple[Chosen, ...]) -> Listing:
        laid_out = outlines[number].entries
        return Listing(
            pages[number],
            records,
            laid_out={own.parts: laid_out[own.parts] for own in records if own.parts in laid_out},
        )

    def choose(number: int, learned: Sequence[tuple[int, Values]], codes: dict[int, Codes]) -> Listing | None:
        rows = islice((row for source, row in learned if source != number), _MAX_KNOWN_ROWS)
        keys = shared_keys(pages[number], [own for source, own in codes.items() if source != number])
        row_matches = match_rows(outlines[number], examples.rows, list(dict.fromkeys(rows)), keys)
        records = choose_records(outlines[number], partial(lists_holding, outlines[number], row_matches))
        return listing_of(number, tuple(records)) if records else None

    _check_size(examples, outlines)
    listings = {number: listing for number in range(len(pages)) if (listing := choose(number, (), {}))}
    pending = list(range(len(pages))) if len(pages) > 1 else []
    for round_number in range(_ROUNDS):
        rows = read(examples, list(listings.values()), round_number > 0) if pending and listings else []
        if not rows:
            break
        learned = spread_evenly([(n, row) for n, own in zip(listings, rows, strict=True) for row in own])
        codes = dict(zip(listings, map(codes_in, rows), strict=True))
        found = {number: listing for number in pending if (listing := choose(number, learned, codes))}
        is_stuck = found.keys() <= listings.keys()
        listings = dict(sorted((listings | found).items()))
        pending = [] if is_stuck else [number for number in pending if number not in listings]
    return listings


def _check_size(examples: Examples, outlines: Sequence[Outline]) -> None:
    """Refuses too many records before any is laid out, where the examples' lists alone have too many."""
    if sum(max((len(own.records) for own in o.page.lists), default=0) for o in outlines) > MAX_RECORDS:
        count = 0
        for outline in outlines:
            taken = np.zeros(len(outline.page.tokens) + 1, bool)
            for pick in islice(lists_holding(outline, match_rows(outline, examples.rows), taken), 1):
                check_records(count := count + len(pick.candidate.records))

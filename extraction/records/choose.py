"""The one chooser of a page's wanted records. A guide tells it which of the candidate lists are wanted."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import median
from typing import NamedTuple

import numpy as np

from extraction.arrays import Mask, spread_evenly
from extraction.pages import Page
from extraction.pages.model import CandidateList, Parts, own_bounds
from extraction.records.looks import ALIKE, Look
from extraction.records.outline import Heading, Outline
from extraction.records.tables import Table, place_of
from extraction.values.compare import Likeness, likeness

_SAMPLE = 24
_KIN = 0.7


class Chosen(NamedTuple):
    parts: Parts
    style: int
    """Which of the page's chosen lists it is from; the best is 0."""
    likeness: float
    """To the records of that list that hold known rows."""
    family: str = ""
    headings: tuple[Heading, ...] = ()
    """With `family`, how that list was cut."""


class Pick(NamedTuple):
    candidate: CandidateList
    style: int
    look: Look
    """Of the records that are known to be wanted."""
    headings: tuple[Heading, ...]
    headers: frozenset[tuple[int, str]]
    """The table columns that hold wanted values, each with a name that its header may have."""


Guide = Callable[[Mask], Iterator[Pick]]
"""Yields the wanted lists, best first. The mask shows it the tokens of the records chosen so far."""


def choose_records(outline: Outline, guide: Guide) -> list[Chosen]:
    """The first style is taken whole. Of another, only the records that look like its known ones are."""
    taken = np.zeros(len(outline.page.tokens) + 1, dtype=bool)
    chosen: list[Chosen] = []
    for pick in guide(taken):
        candidate, style, look, headings, headers = pick
        is_first = not chosen or chosen[0].style == style
        wanted = [p for p in candidate.records if is_first or look.likeness(outline.traits(p)) >= ALIKE]
        goes_on = any(record.style == style for record in chosen)
        wanted = under_headers(outline.page, wanted, headers) or ([] if goes_on else wanted)
        chosen += [
            Chosen(filled, style, look.likeness(outline.traits(parts)), candidate.family, headings)
            for parts in claim(wanted, taken) + _kin(outline, pick, taken)
            if (filled := outline.fill_down(parts, headings) if headings else parts)
        ]
    return sorted(chosen, key=lambda record: own_bounds(record.parts))


def under_headers(page: Page, records: Sequence[Parts], headers: frozenset[tuple[int, str]]) -> list[Parts]:
    """Without the rows of the tables that look alike, but name a wanted column otherwise."""

    @cache
    def is_other(table: Table) -> bool:
        named = {column for column, _ in headers if table.header.get(column)}
        return bool(
            named
            - {c for c, name in headers if c in named and likeness(name, table.header[c]) >= Likeness.TYPO}
        )

    return [p for p in records if not (headers and (place := place_of(page, p)) and is_other(place[0]))]


def claim(records: Sequence[Parts], taken: Mask) -> list[Parts]:
    """Take the records that overlap none chosen so far."""
    free = []
    for parts in records:
        stretch = taken[slice(*own_bounds(parts))]
        if not stretch.any():
            stretch[:] = True
            free.append(parts)
    return free


def _kin(outline: Outline, pick: Pick, taken: Mask) -> list[Parts]:
    """Records cut the same way elsewhere on the page, such as one level deeper, that look the same."""
    page, family, look = outline.page, pick.candidate.family, pick.look
    # The known records may all be full ones, so go by the whole list as well.
    looks = (look, Look.of(map(outline.traits, spread_evenly(pick.candidate.records)[:_SAMPLE])))
    kin = []
    for candidate in page.lists if not family.endswith((" lines", "split line")) else ():
        if candidate.family == family:
            free = [
                parts
                for parts, (first, last) in zip(candidate.records, candidate.bounds.tolist(), strict=True)
                if not taken[first:last].any()
                and not page.elements[page.tokens.elements[first]].in_navigation
            ]
            free = under_headers(page, free, pick.headers)
            sample = spread_evenly(free)[:_SAMPLE]
            if free and any(
                median(own.likeness(outline.traits(parts)) for parts in sample) >= least
                for own, least in zip(looks, (_KIN, ALIKE), strict=True)
            ):
                kin += claim(free, taken)
    return kin

"""The list that a page shows, and the fields that its records take from elsewhere."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from extraction.arranging.copying import Copier
from extraction.loading.joining import concatenate
from extraction.pages import Page
from extraction.pages.layout import Layout
from extraction.pages.model import CandidateList, Parts, own_bounds
from extraction.records.choose import Chosen, choose_records, claim
from extraction.records.entries import lay_out
from extraction.records.find import as_shown, find_in_entry, find_on_page, specificity
from extraction.records.outline import Outline
from extraction.records.routes import Routes
from extraction.records.row_guide import lists_holding
from extraction.records.row_matches import match_rows
from extraction.resolve.addresses.columns import is_address, may_be_address
from extraction.values.words import words_of

_MAX_HOLDERS = 20

Rows = Sequence[Sequence[str]]


class Holder(NamedTuple):
    """The record that an example is, and the columns of the example's values by where they stand."""

    row: Sequence[str]
    record: int
    on_page: list[int]
    in_record: list[int]
    lacking: list[int]


class ShownList(NamedTuple):
    records: list[Chosen]
    holders: list[Holder]

    @property
    def lacking(self) -> list[int]:
        """The columns that most of the examples' records lack."""
        return [
            column
            for column in range(len(self.holders[0].row))
            if 2 * sum(column in own.lacking for own in self.holders)
            > sum(bool(own.row[column].strip()) for own in self.holders)
        ]


def shows(page: Page, value: str) -> bool:
    """In its text, in an attribute or as an address."""
    if value in page.text or (words_of(value) and find_on_page(page, value, forgive_typos=True)):
        return True
    return _is_unseen_on(page, value)


def _is_unseen_on(page: Page, value: str) -> bool:
    if may_be_address(value) and any(is_address(value, a) for link in page.links for a in link.addresses):
        return True
    return as_shown(page, (value, "?a"))[0] != value and bool(words_of(value) or value in page.text)


def shown_list(page: Page, rows: Rows) -> ShownList | None:
    """The list that holds the examples, as far as the page has their values."""
    matches = {v: find_on_page(page, v, forgive_typos=True) for row in rows for v in row if words_of(v)}
    found = [tuple(value * bool(matches.get(value)) for value in row) for row in rows]
    outline = Outline(page)
    row_matches = match_rows(outline, [values for values in found if any(values)])
    records = choose_records(outline, partial(lists_holding, outline, row_matches))
    bounds = np.array([own_bounds(record.parts) for record in records]).reshape(-1, 2)
    holders = []
    for row, values in zip(rows, found, strict=True):
        rarest = min((matches[value] for value in values if value), key=len, default=[])
        near = (
            np.searchsorted(bounds[:, 0], [match.first for match in rarest[:_MAX_HOLDERS]], side="right") - 1
        )
        others = [m.first for own in row_matches if own.values == values for m in own.anchors[:_MAX_HOLDERS]]
        near = np.concatenate((near, np.searchsorted(bounds[:, 0], others, side="right") - 1)).astype(int)
        held = {n: _columns_in(page, records[n].parts, values) for n in sorted(set(near[near >= 0].tolist()))}
        best = max(
            held, key=lambda n: sum(specificity(values[c]) * q for c, q in held[n].items()), default=None
        )
        if best is not None and held[best]:
            stated = (c for c, value in enumerate(row) if value.strip() and c not in held[best])
            lacking = [column for column in stated if not _is_unseen_on(page, row[column].strip())]
            holders.append(
                Holder(row, best, [c for c, v in enumerate(values) if v], list(held[best]), lacking)
            )
    return ShownList(records, holders) if holders else None


def _columns_in(page: Page, parts: Parts, values: Sequence[str]) -> dict[int, float]:
    """Each with the quality of its best match."""
    entry = lay_out(page, parts)
    matches = ((column, find_in_entry(entry, value)) for column, value in enumerate(values) if value)
    return {c: max(m.quality for m in own) for c, own in matches if any(m.is_whole for m in own)}


def describe(page: Page, records: Sequence[Chosen]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """As a layout's `lists`."""
    routes, openings = Routes(Outline(page)), defaultdict(set)
    for record in records:
        openings[record.family].add(routes.opening(record.parts)[1])
    return tuple((family, tuple(sorted(own))) for family, own in openings.items())


def records_like(page: Page, layout: Layout) -> list[Chosen]:
    """On a page of the same template, which holds no example."""
    routes, taken = Routes(Outline(page)), np.zeros(len(page.tokens) + 1, bool)
    found = []
    for style, (family, openings) in enumerate(layout.lists):
        lists = [
            [parts for parts in candidate.records if routes.opening(parts)[1] in openings]
            for candidate in page.lists
            if candidate.family == family
        ]
        # Of lists that open alike, the records are the longest, and their first lines are not.
        best = max(
            lists, key=lambda own: (len(own), sum(p.last - p.first for r in own for p in r)), default=[]
        )
        found += [Chosen(parts, style, 1.0, family) for parts in claim(best, taken)]
    return sorted(found, key=lambda record: own_bounds(record.parts))


def extended(
    page: Page, records: Sequence[Chosen], copier: Copier, taken: Mapping[int, Parts], layout: Layout
) -> Page:
    """The page after the copied fields, with each record borrowing those that `taken` gives it."""
    size, is_chosen = copier.size, np.zeros(len(page.tokens) + 1, bool)

    def moved(parts: Parts) -> Parts:
        own = (part for part in parts if not part.role.startswith("heading"))
        return tuple(part._replace(first=part.first + size, last=part.last + size) for part in own)

    chosen: dict[tuple[int, str], list[Parts]] = defaultdict(list)
    for number, record in enumerate(records):
        is_chosen[slice(*own_bounds(record.parts))] = True
        borrowed = (part._replace(borrowed=True) for part in taken.get(number, ()))
        chosen[record.style, record.family].append((*borrowed, *moved(record.parts)))
    before = np.concatenate(([0], np.cumsum(is_chosen)))
    apart = (own for own in page.lists if not np.diff(before[own.bounds]).any())
    joined = concatenate(page.name, [copier.finish(page.name), page])
    return replace(
        joined,
        lists=(
            *(
                CandidateList(family, tuple(own), _borrowed_fields(own))
                for (_, family), own in chosen.items()
            ),
            *(CandidateList(own.family, tuple(map(moved, own.records))) for own in apart),
        ),
        may_be_shell=page.may_be_shell,
        language=page.language,
        fetched_at=page.fetched_at,
        page_count=page.page_count,
        layout=layout,
    )


def _borrowed_fields(records: Sequence[Parts]) -> tuple[tuple[int, int, int], ...]:
    fields = (
        (n, part) for n, parts in enumerate(records) for part in parts if part.borrowed and part.is_keyed
    )
    return tuple((part.first, part.last, number) for number, part in fields)

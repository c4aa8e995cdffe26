"""A page as matching sees it: its likeliest lists, a sample of each, and their slots' parts."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from extraction.arrays import Floats, Ints, spread_evenly
from extraction.labels.matching.list_shapes import ListShapes
from extraction.labels.matching.profiles import FILLED, SAMPLE, Profiler, Profiles
from extraction.labels.matching.slot_parts import slot_parts
from extraction.network import Network
from extraction.pages.model import CandidateList, Page
from extraction.records.outline import Outline
from extraction.records.tables import TURNED
from extraction.types import Record, Span

LISTS, _ALWAYS_TRIED = 6, 3
_FAR_BEHIND = 4.0
"""In log-odds."""
FIRST_RECORDS = 3
"""A sample always has these, since they are what the user sees first on the page."""


@dataclass(frozen=True, eq=False)
class Source:
    page: Page
    lists: list[CandidateList]
    """The likeliest first."""
    shapes: dict[str, Floats]
    """By feature and list. "shape" is the log-odds that it is the page's main list."""
    samples: list[list[int]]
    list_of: Ints
    """By part, like `spans` and `profiles`."""
    spans: Ints
    """Shape (parts, SAMPLE, 2)."""
    profiles: Profiles


def analyse(outline: Outline, network: Network, *, are_distinct: bool = False) -> Source | None:
    """None for a page without a list. `network` ranks the lists by their shape."""
    shapes, profiler = ListShapes(outline), Profiler(outline.page)
    if not shapes.lists:
        return None
    odds = network.log_odds(shapes.features)
    kept: list[int] = []
    samples, spans, profiles = [], [], []
    for number in shapes.ranked(odds, LISTS, are_distinct=are_distinct):
        candidate = shapes.lists[number]
        if len(kept) >= _ALWAYS_TRIED and odds[number] < odds.max() - _FAR_BEHIND and not are_distinct:
            continue
        sample = _sample(len(candidate.records))
        parts = slot_parts(outline, candidate, [candidate.records[record] for record in sample])
        if len(parts):
            kept.append(number)
            samples.append(sample)
            spans.append(np.pad(parts, ((0, 0), (0, SAMPLE - len(sample)), (0, 0))))
            profiles.append(
                profiler.profiles(parts, candidate.bounds[sample], is_turned=candidate.family == TURNED)
            )
    if not kept:
        return None
    return Source(
        outline.page,
        [shapes.lists[number] for number in kept],
        {name: own[kept] for name, own in (shapes.features | {"shape": odds}).items()},
        samples,
        np.repeat(np.arange(len(kept)), list(map(len, spans))),
        np.concatenate(spans),
        Profiles.join(profiles),
    )


def _sample(size: int) -> list[int]:
    return sorted([*dict.fromkeys([*range(min(FIRST_RECORDS, size)), *spread_evenly(range(size))])][:SAMPLE])


def read_columns(page: Page, records: Sequence[Record], columns: Sequence[str]) -> tuple[Profiles, Ints]:
    """The profiles of a source that was read, and the column of each."""

    def tokens(span: Span) -> tuple[int, int]:
        first, last = (bisect_left(page.tokens.starts, at) for at in (span.start, span.end))
        return (first, last) if first < last else (0, 0)

    profiler, found, numbers = Profiler(page), [], []
    for number, column in enumerate(columns):
        filled = [record for record in records if column in record.cells]
        if not (sample := spread_evenly(filled)[:SAMPLE]):
            continue
        readings = [record.cells[column] for record in sample]
        spans = np.array([[tokens(reading.span) for reading in readings]])
        if spans[..., 1].all() and not any(reading.place for reading in readings):
            own = (
                record.spans[-1:]
                if len(record.spans) == 2 and record.spans[0].end + 2 < record.spans[1].start
                else record.spans
                for record in sample
            )
            profile = profiler.profiles(
                spans, np.array([tokens(Span(s[0].start, max(e.end for e in s))) for s in own])
            )
            profile.setting[0, FILLED] = len(filled) / len(records)
        else:
            profile = Profiles.of_values([[reading.value for reading in readings]])
        found.append(profile)
        numbers.append(number)
    return Profiles.join([Profiles.of_values([]), *found]), np.array(numbers, np.int64)

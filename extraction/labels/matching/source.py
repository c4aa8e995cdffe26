"""A page as matching sees it: its likeliest lists, a sample of each, and their slots' parts."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from extraction.arrays import Floats, Ints, spread_evenly
from extraction.labels.matching.captions import Captions
from extraction.labels.matching.list_shapes import ListShapes
from extraction.labels.matching.profiles import FILLED, SAMPLE, Profiler, Profiles
from extraction.labels.matching.slot_parts import slot_parts
from extraction.labels.matching.topics import Topic
from extraction.network import Network
from extraction.pages.model import CandidateList, Page
from extraction.records.entries import lay_out
from extraction.records.outline import Outline
from extraction.records.tables import TURNED
from extraction.types import Record, Span

LISTS, _ALWAYS_TRIED = 6, 3
_FAR_BEHIND = 4.0
"""In log-odds."""
_LEAST_REPEATS = 5
"""Fewer records may have the same value by chance."""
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
    topics: list[Topic]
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
    samples, topics, spans, profiles = [], [], [], []
    for number in shapes.ranked(odds, LISTS, are_distinct=are_distinct):
        candidate = shapes.lists[number]
        if len(kept) >= _ALWAYS_TRIED and odds[number] < odds.max() - _FAR_BEHIND and not are_distinct:
            continue
        sample = _sample(len(candidate.records))
        records = [candidate.records[record] for record in sample]
        if not len(parts := slot_parts(outline, candidate, records)):
            continue
        own = profiler.profiles(parts, candidate.bounds[sample], is_turned=candidate.family == TURNED)
        if values := [part for part in range(len(own)) if not _is_template(own, part)]:
            kept.append(number)
            samples.append(sample)
            topics.append(Topic.of(outline.page, [lay_out(outline.page, each).text for each in records]))
            spans.append(np.pad(parts[values], ((0, 0), (0, SAMPLE - len(sample)), (0, 0))))
            profiles.append(own.only(values))
    if not kept:
        return None
    return Source(
        outline.page,
        [shapes.lists[number] for number in kept],
        {name: own[kept] for name, own in (shapes.features | {"shape": odds}).items()},
        samples,
        topics,
        np.repeat(np.arange(len(kept)), list(map(len, spans))),
        np.concatenate(spans),
        Profiles.join(profiles),
    )


def count_overlaps(spans: Ints, part: int) -> Ints:
    """For each part of `spans`, the number of records in which it overlaps this one."""
    firsts, lasts = spans.transpose(2, 0, 1)
    return np.asarray(((firsts < lasts[part]) & (firsts[part] < lasts)).sum(axis=1))


def _is_template(profiles: Profiles, part: int) -> bool:
    """The same words in every record are a caption or a button, unless they have a caption themselves."""
    values = [value for value in profiles.values[part] if value]
    if len(values) < _LEAST_REPEATS or len(set(values)) > 1 or profiles.type_of(part) != "words":
        return False
    captions = Captions(*profiles.captions[part])
    is_cell = captions.header and profiles.trait(part, "line before") + profiles.trait(part, "line after") > 1
    return not (is_cell or captions.key or (captions.before and profiles.trait(part, "follows a colon")))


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
            bounds = np.array([tokens(_own_span(record)) for record in sample])
            profile = profiler.profiles(spans, bounds)
            profile.setting[0, FILLED] = len(filled) / len(records)
        else:
            profile = Profiles.of_values([[reading.value for reading in readings]])
        found.append(profile)
        numbers.append(number)
    return Profiles.join([Profiles.of_values([]), *found]), np.array(numbers, np.int64)


def _own_span(record: Record) -> Span:
    """Without a heading that it borrows from further up."""
    first, *others = record.spans
    if len(others) == 1 and first.end + 2 < others[0].start:
        return others[0]
    return Span(first.start, max(span.end for span in record.spans))

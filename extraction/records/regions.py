"""What a user can include or exclude on a page: its sections, and the lists that were not chosen."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from statistics import fmean

import numpy as np

from extraction.arrays import spread_evenly
from extraction.pages import Page
from extraction.pages.model import HEADINGS, CandidateList, Part, own_bounds
from extraction.records.choose import Chosen
from extraction.records.cuts import cohesion
from extraction.records.entries import Entry, lay_out
from extraction.records.looks import Look
from extraction.records.outline import Outline

_CONTENDERS = 15
_SAMPLE = 8
_LEAST_RECORDS = 3
_NAME_LENGTH = 80
_BEFORE_ANY_HEADING = "Top of the page"


def other_lists(outline: Outline, chosen: Sequence[Chosen], count: int = 5) -> dict[str, list[Chosen]]:
    """The likeliest lists outside the chosen records, by shape alone, each named by its first entry."""
    page = outline.page
    taken = np.zeros(len(page.tokens) + 1, bool)
    for record in chosen:
        taken[slice(*own_bounds(record.parts))] = True
    worths = {n: worth_of(outline, c) for n, c in enumerate(page.lists) if len(c.records) >= _LEAST_RECORDS}
    found: list[list[Chosen]] = []
    regularity = cache(lambda n: _regularity(outline, page.lists[n]))
    while len(found) < count:
        free = (n for n in worths if taken[page.lists[n].bounds[:, 0]].mean() < 0.1)
        contenders = sorted(free, key=lambda n: -worths[n])[:_CONTENDERS]
        if not contenders:
            break
        best = max(contenders, key=lambda n: worths[n] * regularity(n) ** 3)
        del worths[best]
        records = [parts for parts in page.lists[best].records if not taken[slice(*own_bounds(parts))].any()]
        for parts in records:
            taken[slice(*own_bounds(parts))] = True
        if len(records) >= _LEAST_RECORDS:
            found.append([Chosen(parts, 0, 1.0, page.lists[best].family) for parts in records])
    names = _unique(lay_out(page, records[0].parts).text for records in found)
    return dict(zip(names, found, strict=True))


def worth_of(outline: Outline, candidate: CandidateList) -> float:
    """Many records of some words each, cut where the markup is, outside the navigation."""
    page, bounds = outline.page, candidate.bounds
    length = float(np.median(np.diff(bounds)))
    is_navigation = page.elements[page.tokens.elements[bounds[0, 0]]].in_navigation
    is_natural = " " not in candidate.family or " in " in candidate.family
    form = (1.5 + float(cohesion(outline.cuts, bounds).mean())) * (1 if is_natural else 0.7)
    return float(len(bounds) ** 0.6 * min(length, 30) ** 0.8 * form * (0.1 if is_navigation else 1))


def _regularity(outline: Outline, candidate: CandidateList) -> float:
    sample = [
        outline.traits(candidate.records[r]) for r in spread_evenly(range(len(candidate.records)))[:_SAMPLE]
    ]
    return Look.of(sample).usual * fmean(min(len(traits), 9) / 9 for traits in sample)


def section_starts(entries: Sequence[Entry]) -> list[Part]:
    """The page's headings, other than those that open a record."""
    page, firsts = entries[0].page, {entry.bounds[0] for entry in entries}
    headings = (e for e in page.elements if e.tag in HEADINGS and e.first < e.last and e.first not in firsts)
    return [Part(heading.first, heading.last) for heading in headings]


def section_names(page: Page, entries: Sequence[Entry]) -> list[str]:
    """The heading above each record."""
    starts = section_starts(entries)
    names = _unique([_BEFORE_ANY_HEADING, *(page.quote(page.span_of(part)) for part in starts)])
    firsts = [part.first for part in starts]
    return [names[bisect_right(firsts, entry.bounds[0])] for entry in entries]


def _unique(texts: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for text in texts:
        name = text if len(text) <= _NAME_LENGTH else f"{text[: _NAME_LENGTH - 1]}…"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names

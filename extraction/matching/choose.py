"""Choose a page's wanted lists: those whose records hold known rows whole, one row to a record."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log
from statistics import mean, median

import numpy as np

from extraction.arrays import Ints
from extraction.matching.context import Heading, Outline
from extraction.matching.likeness import Look, traits_of
from extraction.matching.sightings import Sighting, is_convincing
from extraction.pages import Page
from extraction.pages.entries import Entry, lay_out
from extraction.pages.model import CandidateList, Parts, own_bounds

_MAX_LISTS = 4
_MAX_CONTENDERS = 40
_LOOSENESS_COST = 0.12
_LEAST_LIKENESS = 0.8


@dataclass(frozen=True)
class Hit:
    """A known row in one record of a list."""

    sighting: Sighting
    record: int
    columns: tuple[int, ...]
    tightness: float

    @property
    def weight(self) -> float:
        return sum(self.sighting.weights[column] for column in self.columns)


@dataclass(frozen=True)
class Fit:
    candidate: CandidateList
    hits: list[Hit]
    headings: tuple[Heading, ...]
    columns: frozenset[int]
    """Those that most hits hold, in the record or in a heading."""
    score: float


def choose_records(page: Page, sightings: Sequence[Sighting], example_count: int) -> list[Parts]:
    """The records of the best list, and of further lists where the page changes its style."""
    outline = Outline(page)
    taken = np.zeros(len(page.tokens) + 1, dtype=bool)
    chosen: list[Parts] = []
    for _ in range(_MAX_LISTS):
        fit = _best_fit(outline, sightings, taken)
        if fit is None or not _is_wanted(fit, example_count, is_first=not chosen):
            break
        fit = _widen(page, fit)
        records = _free(fit.candidate.records, taken)
        chosen += outline.fill_down(records + _kin(page, fit, taken), fit.headings)
        seen = {hit.sighting.row for hit in fit.hits}
        sightings = [
            replace(sighting, anchors=tuple(a for a in sighting.anchors if not taken[a.first]))
            for sighting in sightings
            if sighting.row not in seen
        ]
    return sorted(chosen, key=own_bounds)


def _is_wanted(fit: Fit, example_count: int, *, is_first: bool) -> bool:
    examples = [hit for hit in fit.hits if hit.sighting.row < example_count]
    if is_first:
        return bool(examples) or len(fit.hits) >= 2
    return any(len(hit.columns) > 1 and hit.tightness > 0.2 for hit in examples) or (
        len(fit.hits) >= 3 and median(hit.tightness for hit in fit.hits) > 0.25
    )


def _free(records: Sequence[Parts], taken: np.ndarray) -> list[Parts]:
    """Claim the records that overlap none chosen so far."""
    free = []
    for parts in records:
        stretch = taken[slice(*own_bounds(parts))]
        if not stretch.any():
            stretch[:] = True
            free.append(parts)
    return free


def _holders(candidate: CandidateList, firsts: Ints, lasts: Ints) -> Ints:
    """The record that holds each stretch of tokens, or -1."""
    bounds = candidate.bounds
    records = np.searchsorted(bounds[:, 0], firsts, side="right") - 1
    return np.where((records >= 0) & (lasts <= bounds[records, 1]), records, -1)


def _best_fit(outline: Outline, sightings: Sequence[Sighting], taken: np.ndarray) -> Fit | None:
    anchors = [(number, a.first, a.last) for number, s in enumerate(sightings) for a in s.anchors]
    if not anchors:
        return None
    owners, firsts, lasts = np.array(anchors).T
    taken_before = np.concatenate(([0], np.cumsum(taken)))
    contenders = []
    for candidate in outline.page.lists:
        records = _holders(candidate, firsts, lasts)
        bounds = candidate.bounds[records]
        held = (records >= 0) & (taken_before[bounds[:, 0]] == taken_before[bounds[:, 1]])
        pairs = sorted(set(zip(owners[held].tolist(), records[held].tolist(), strict=True)))
        if pairs:
            contenders.append((min(map(len, map(set, zip(*pairs, strict=True)))), candidate, pairs))
    contenders.sort(key=lambda contender: -contender[0])
    if len(sightings) > 10:
        contenders = [c for c in contenders[:_MAX_CONTENDERS] if 3 * c[0] >= contenders[0][0]]
    fits = [
        _fit(outline, candidate, [(sightings[s], r) for s, r in pairs]) for _, candidate, pairs in contenders
    ]
    return max((fit for fit in fits if fit.hits), key=lambda fit: fit.score, default=None)


def _fit(outline: Outline, candidate: CandidateList, pairs: list[tuple[Sighting, int]]) -> Fit:
    hits = _one_to_one([_hit(sighting, record, candidate.records[record]) for sighting, record in pairs])
    headings, borrowed = _headings(outline, candidate, hits)
    trust = _trust_in_headings(outline, candidate, headings, hits) if headings else 0.0
    score, kept = 0.0, []
    held: Counter[int] = Counter()
    for hit in hits:
        above = borrowed[hit.record]
        weight_above = sum(hit.sighting.weights[column] for column in above)
        if is_convincing(hit.weight + weight_above, len(hit.columns) + len(above), hit.sighting.values):
            kept.append(hit)
            held.update((*hit.columns, *above))
            token = outline.page.tokens[candidate.bounds[hit.record, 0]]
            place = 0.3 if outline.page.elements[token.element].in_navigation else 1.0
            score += place * (hit.weight + trust * weight_above) ** 1.5 * hit.tightness**_LOOSENESS_COST
    score *= 1 + 0.02 * log(len(candidate.records))
    columns = frozenset(column for column, count in held.items() if 2 * count >= len(kept))
    return Fit(candidate, kept, headings, columns, score)


def _hit(sighting: Sighting, record: int, parts: Parts) -> Hit:
    stretches = [own_bounds(parts), *((p.first, p.last) for p in parts if p.borrowed)]
    columns, covered = [], 0
    for column, matches in enumerate(sighting.matches):
        for first, last in stretches if matches else ():
            if match := sighting.inside(column, first, last):
                columns.append(column)
                covered += match.last - match.first
                break
    return Hit(sighting, record, tuple(columns), min(covered / sum(b - a for a, b in stretches), 1.0))


def _one_to_one(hits: list[Hit]) -> list[Hit]:
    rows, records, kept = set(), set(), []
    for hit in sorted(hits, key=lambda hit: (-hit.weight, -hit.tightness)):
        if hit.sighting.row not in rows and hit.record not in records:
            kept.append(hit)
            records.add(hit.record)
        rows.add(hit.sighting.row)
    return kept


def _headings(
    outline: Outline, candidate: CandidateList, hits: list[Hit]
) -> tuple[tuple[Heading, ...], dict[int, list[int]]]:
    """The kinds of line above the records that give what the records lack, and each record's gain."""
    lacking: Counter[int] = Counter()
    givers: dict[tuple[object, int], list[tuple[Heading, int]]] = defaultdict(list)
    for hit in hits:
        first = int(candidate.bounds[hit.record, 0])
        for column, value in enumerate(hit.sighting.values):
            if value and column not in hit.columns:
                lacking[column] += 1
                match = hit.sighting.before(column, first)
                heading = outline.heading_for(match.first, candidate.records[hit.record]) if match else None
                if heading:
                    givers[heading.kind, column].append((heading, hit.record))
    headings: dict[object, Heading] = {}
    gained: dict[int, list[int]] = defaultdict(list)
    for (kind, column), given in givers.items():
        if len(given) >= max(0.4 * lacking[column], 0.2 * len(hits)):
            headings[kind] = max((heading for heading, _ in given), key=lambda heading: heading.reach)
            for _, record in given:
                gained[record].append(column)
    return tuple(headings.values()), gained


def _trust_in_headings(
    outline: Outline, candidate: CandidateList, headings: tuple[Heading, ...], hits: list[Hit]
) -> float:
    """A line is a heading if like records follow it. If unlike lines do, they are one record with it."""
    records = candidate.records
    wanted = {hit.record for hit in hits[:10]}
    trust = 1.05
    for heading in headings:
        peers = {
            peer
            for record in wanted
            for peer in range(max(record - 3, 0), min(record + 4, len(records)))
            if peer not in wanted
            and outline.line_above(heading, records[peer]) == outline.line_above(heading, records[record])
        }
        if not peers:
            above = [outline.line_above(heading, parts) for parts in records[:200]]
            peers = {r for r in range(1, len(above)) if above[r] is not None and above[r] == above[r - 1]}
        if not peers:
            trust = min(trust, 0.85)
            continue
        look = Look(traits_of(lay_out(outline.page, records[record])) for record in wanted)
        alike = mean(look.likeness(traits_of(lay_out(outline.page, records[p]))) for p in sorted(peers)[:20])
        trust = min(trust, 1.05 if alike >= _LEAST_LIKENESS else 0.6)
    return trust


def _widen(page: Page, fit: Fit) -> Fit:
    """Where a column is still missing it may be worded otherwise, so take the whole of each entry."""
    if len(fit.columns) == len(fit.hits[0].sighting.values):
        return fit
    bounds = fit.candidate.bounds
    hit_bounds = bounds[[hit.record for hit in fit.hits]]
    own_size = float(np.median(hit_bounds[:, 1] - hit_bounds[:, 0]))
    best, best_size = fit, own_size
    for candidate in page.lists:
        holders = _holders(candidate, hit_bounds[:, 0], hit_bounds[:, 1])
        if (holders < 0).mean() > 0.1 or candidate.family in ("closed lines", "counted lines"):
            continue
        everyone = _holders(candidate, bounds[:, 0], bounds[:, 1])
        wide = candidate.bounds[holders[holders >= 0]]
        size = float(np.median(wide[:, 1] - wide[:, 0]))
        is_one_each = len(set(everyone[everyone >= 0].tolist())) >= 0.9 * len(bounds)
        if is_one_each and best_size < size <= own_size + 80:
            hits = [replace(h, record=r) for h, r in zip(fit.hits, holders.tolist(), strict=True) if r >= 0]
            best, best_size = replace(fit, candidate=candidate, hits=hits), size
    return best


def _kin(page: Page, fit: Fit, taken: np.ndarray) -> list[Parts]:
    """Records cut the same way elsewhere on the page, such as one level deeper, that look the same."""
    sample = [fit.candidate.records[hit.record] for hit in fit.hits[:30]]
    look = Look(traits_of(lay_out(page, parts)) for parts in sample)
    kin = []
    relatives = [c for c in page.lists if c.family == fit.candidate.family and c is not fit.candidate]
    for candidate in relatives if not fit.candidate.family.endswith((" lines", "split line")) else ():
        free = [parts for parts in candidate.records if not taken[slice(*own_bounds(parts))].any()]
        entries = [lay_out(page, parts) for parts in free[:: len(free) // 20 + 1]]
        if entries and not _in_navigation(entries[0]):
            if median(look.likeness(traits_of(entry)) for entry in entries) >= _LEAST_LIKENESS:
                kin += _free(free, taken)
    return kin


def _in_navigation(entry: Entry) -> bool:
    page = entry.page
    return page.elements[page.tokens[entry.bounds[0]].element].in_navigation

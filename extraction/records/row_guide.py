"""Which lists hold the known rows: the examples, and the rows read on other sources."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log
from statistics import fmean, median

import numpy as np

from extraction.arrays import Floats, Ints, Mask, spread_evenly
from extraction.pages import Page
from extraction.pages.model import Break, CandidateList
from extraction.records.choose import Pick
from extraction.records.cuts import cohesion
from extraction.records.fits import Fit, fit_list
from extraction.records.outline import Outline
from extraction.records.row_matches import RowMatch
from extraction.records.tables import TURNED, headers_over

_MAX_LISTS = 4
_MAX_CONTENDERS = 60
_FINALISTS = 10
_SAMPLE = 24
_SIZE = 0.05
_PURITY = 0.15
_TORN = 0.2
"""What it costs to cut at a line break where blank lines part the known records."""
_OUT_OF_STEP = 0.05
"""What it costs if the last record is only a piece of one, as when each takes the next one's first line."""
# One more value may be chance. Two lists whose sizes differ by so little differ only at their ends.
_CLEAR_LEAD, _SAME_SIZE = 2, 0.03
_LEAST_NAMED = 3
"""Any paragraph may mention two known names."""
_LEFT_OUT = 0.05
"""The share of the hits that a wider list may lack, since a few are mentions outside the list."""


def lists_holding(outline: Outline, row_matches: Sequence[RowMatch], taken: Mask) -> Iterator[Pick]:
    """The best list, and further ones where the page changes its style."""
    first = None
    for style in range(_MAX_LISTS):
        fit = _best_fit(outline, row_matches, taken)
        if fit is None or not _is_wanted(fit, first):
            break
        fit = _widen(outline, fit)
        first = first or fit
        yield Pick(fit.candidate, style, fit.look(outline), fit.headings, _headers(outline.page, fit))
        seen = {hit.row_match.row for hit in fit.hits}
        row_matches = [
            each
            for each in row_matches
            if each.row not in seen and not any(taken[m.first] for m in each.anchors)
        ]


def _headers(page: Page, fit: Fit) -> frozenset[tuple[int, str]]:
    """Of the cells in which the hits' values stand. A row with a single known value may be a look-alike."""
    most = max(len(hit.columns) for hit in fit.hits)
    return frozenset(
        header
        for hit in fit.hits
        if len(hit.columns) >= min(most, 2) and fit.candidate.family != TURNED
        for header in headers_over(
            page,
            fit.candidate.records[hit.record],
            [m.first for c in hit.columns for m in hit.row_match.matches[c]],
        )
    )


def _is_wanted(fit: Fit, first: Fit | None) -> bool:
    if not first:
        return len(fit.hits) >= 2 or fit.hits[0].row_match.is_example
    whole = [hit for hit in fit.hits if len(hit.columns) >= min(2, len(hit.row_match.values))]
    tight = [hit for hit in whole if hit.tightness > 0.2]
    # Where the page words all else for itself, names are all that its further lists can show too.
    named = [hit for hit in fit.hits if hit.spare] if len(first.columns) == 1 else []
    return len(tight) >= 2 or any(hit.row_match.is_example for hit in tight) or len(named) >= _LEAST_NAMED


def _holders(candidate: CandidateList, firsts: Ints, lasts: Ints) -> Ints:
    """The record that holds each stretch of tokens, or -1."""
    bounds, owners = candidate.bounds, np.arange(len(candidate.records))
    if candidate.family == TURNED:
        cells = np.array(
            sorted((*part[:2], n) for n, parts in enumerate(candidate.records) for part in parts)
        )
        bounds, owners = cells[:, :2], cells[:, 2]
    elif candidate.borrowed_fields:
        cells = np.array(sorted([*candidate.borrowed_fields, *zip(*bounds.T, owners, strict=True)]))
        bounds, owners = cells[:, :2], cells[:, 2]
    places = np.searchsorted(bounds[:, 0], firsts, side="right") - 1
    return np.where((places >= 0) & (lasts <= bounds[places, 1]), owners[places], -1)


def _best_fit(outline: Outline, row_matches: Sequence[RowMatch], taken: Mask) -> Fit | None:
    anchors = [(number, a.first, a.last) for number, s in enumerate(row_matches) for a in s.anchors]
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
    if len(row_matches) > 10:
        contenders = [c for c in contenders[:_MAX_CONTENDERS] if 3 * c[0] >= contenders[0][0]]
    fits = [fit_list(outline, c, [(row_matches[s], r) for s, r in pairs]) for _, c, pairs in contenders]
    # Rows from other sources may lack a column, and must not outvote the examples that show it.
    most = max((fit.example_weight for fit in fits), default=0.0) + 2
    fits = [replace(fit, score=fit.score * (fit.example_weight + 2) / most) for fit in fits if fit.hits]
    fits.sort(key=lambda fit: -fit.score)
    finalists = [_weigh_rest(outline, fit) for fit in fits[:_FINALISTS] if fit.score >= 0.75 * fits[0].score]
    return _in_step(max(finalists, key=lambda fit: fit.score), finalists) if finalists else None


def _in_step(best: Fit, others: Sequence[Fit]) -> Fit:
    """Where lists differ only in where their records start, clearly more values outweigh the markup."""

    def size(fit: Fit) -> Floats:
        return np.array([len(fit.candidate.records), np.diff(fit.candidate.bounds).sum()], float)

    def cells(fit: Fit) -> int:
        return sum(len(hit.columns) for hit in fit.hits) - _CLEAR_LEAD * (fit is not best)

    return max((best, *(fit for fit in others if np.allclose(size(fit), size(best), _SAME_SIZE))), key=cells)


def _weigh_rest(outline: Outline, fit: Fit) -> Fit:
    """A list is the better the more of its other records look like the hits, and the fewer don't."""
    look, records = fit.look(outline), fit.candidate.records
    likenesses = [look.likeness(outline.traits(parts)) for parts in spread_evenly(records)[:_SAMPLE]]
    purity = fmean(min(max((likeness - 0.6) / 0.3, 0.0), 1.0) for likeness in likenesses)
    is_parted = outline.cuts[fit.candidate.bounds].min(axis=1) >= Break.BLANK
    torn = 1 - is_parted.mean() if is_parted[[hit.record for hit in fit.hits]].mean() > 0.5 else 0
    gain = _SIZE * log(1 + purity * len(records)) + _PURITY * min(purity / 0.6, 1) - _TORN * torn
    if fit.candidate.family.endswith(" onward"):
        first, last = (np.take(outline.page.tokens.lines, own) for own in (fit.candidate.bounds - (0, 1)).T)
        gain -= _OUT_OF_STEP * (last[-1] - first[-1] < np.quantile(last - first, 0.25))
    return replace(fit, score=fit.score * (1 + gain))


def _widen(outline: Outline, fit: Fit) -> Fit:
    """Where a column is still missing it may be worded otherwise, so take the whole of each entry."""
    if all(hit.row_match.is_whole for hit in fit.hits) and median(hit.room for hit in fit.hits) == 1:
        return fit
    look = fit.look(outline)
    sample = spread_evenly(range(len(fit.candidate.records)))[: 3 * _SAMPLE]
    alike = [r for r in sample if look.likeness(outline.traits(fit.candidate.records[r])) >= 0.9]
    bounds = fit.candidate.bounds[sorted({*alike, *(hit.record for hit in fit.hits)})]
    hit_bounds = fit.candidate.bounds[[hit.record for hit in fit.hits]]
    own_size = float(np.median(hit_bounds[:, 1] - hit_bounds[:, 0]))
    best, best_worth = fit, 0.0
    for candidate in outline.page.lists:
        holders = _holders(candidate, *hit_bounds.T)
        if (holders < 0).mean() > _LEFT_OUT or candidate.family in ("closed lines", "counted lines"):
            continue
        everyone = _holders(candidate, *bounds.T)
        wide = candidate.bounds[holders[holders >= 0]]
        size = float(np.median(wide[:, 1] - wide[:, 0]))
        coherent = float(cohesion(outline.cuts, wide).mean())
        is_one_each = len(set(everyone[everyone >= 0].tolist())) >= 0.8 * len(bounds)
        opens_alike = (wide[:, 0] == hit_bounds[holders >= 0, 0]).mean() > 0.8
        worth = (coherent > 0.7) + size / 1000
        if (
            is_one_each
            and own_size < size <= own_size + 80
            and (coherent > 0.7 or opens_alike)
            and worth > best_worth
        ):
            hits = [h._replace(record=r) for h, r in zip(fit.hits, holders.tolist(), strict=True) if r >= 0]
            best, best_worth = replace(fit, candidate=candidate, hits=hits), worth
    return best

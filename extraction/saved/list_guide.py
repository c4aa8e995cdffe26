"""A source's lists described without its page, and found again on another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf, log
from statistics import median
from typing import NamedTuple

from extraction.arrays import Mask, frozen, spread_evenly
from extraction.pages import Page
from extraction.pages.model import CandidateList, Parts, own_bounds
from extraction.records.choose import Chosen, Pick
from extraction.records.looks import ALIKE, Look
from extraction.records.outline import Heading, Outline
from extraction.records.routes import STEPS, Routes
from extraction.records.tables import TURNED, headers_over
from extraction.saved.model import ListStyle

_INNER_STEPS = 2
_LOOK_SAMPLE = 200
_SAMPLE = 5
_CONTENDERS = 6
_LEAST_LIKENESS = 0.55
_MAX_CONTAINERS = 8


def describe_lists(
    outline: Outline, choices: Sequence[Chosen], values: Sequence[list[int] | None]
) -> list[ListStyle]:
    """`values` has the first token of each value, by record, or None for one that was rejected."""
    routes = Routes(outline)
    groups: dict[tuple[int, str], list[Chosen]] = defaultdict(list)
    headers: dict[tuple[int, str], set[tuple[int, str]]] = defaultdict(set)
    for choice, tokens in zip(choices, values, strict=True):
        groups[choice.style, choice.family] += [choice] * (tokens is not None)
        headers[choice.style, choice.family].update(headers_over(outline.page, choice.parts, tokens or ()))
    styles = []
    for group, records in sorted(groups.items()):
        if not records:
            continue
        own = [tuple(p for p in record.parts if not p.role.startswith("heading")) for record in records]
        traits = list(map(outline.traits, spread_evenly(own)[:_LOOK_SAMPLE]))
        look = Look.of(traits)
        openings, styled = zip(*map(routes.opening, own), strict=True)
        styles.append(
            ListStyle(
                records[0].family,
                sorted(set(openings)),
                sorted(set(styled)),
                median(last - first for first, last in map(own_bounds, own)),
                sorted(look.counts.items(), key=repr),
                round(look.usual, 4),
                round(min(_LEAST_LIKENESS, 0.9 * min(map(look.likeness, traits))), 4),
                [(routes.portable(heading.kind), heading.reach) for heading in records[0].headings],
                tuple(sorted(headers[group])) if records[0].family != TURNED else (),
            )
        )
    return styles


class _Contender(NamedTuple):
    promise: float
    has_classes: bool
    candidate: CandidateList
    sample: list[Parts]


class StyleFit(NamedTuple):
    """The candidate list that is most like a style."""

    likeness: float
    """Of a sample of its records, to those that were taught."""
    has_classes: bool
    """Whether it has the classes that they had."""
    candidate: CandidateList


class SavedListGuide:
    """Looks for saved lists on one page."""

    def __init__(self, page: Page) -> None:
        self.outline = Outline(page)
        self.routes = Routes(self.outline)
        self._samples: list[tuple[CandidateList, list[Parts], float, tuple[str, ...], tuple[str, ...]]] = []
        for candidate in page.lists:
            size = len(candidate.records)
            sample = [candidate.records[(2 * n + 1) * size // (2 * _SAMPLE)] for n in range(_SAMPLE)]
            length = median(last - first for first, last in map(own_bounds, sample))
            openings, styled = zip(*map(self.routes.opening, sample), strict=True)
            self._samples.append((candidate, sample, length, openings, styled))

    def fit(self, styles: Sequence[ListStyle]) -> StyleFit | None:
        """For the first of a site's styles that the page has."""
        return next((fit for style in styles if (fit := self._best(style, self._contenders(style)))), None)

    def lists_like(self, styles: Sequence[ListStyle], taken: Mask) -> Iterator[Pick]:
        """Each style's best list, and the lists that go on with it in other containers."""
        for number, style in enumerate(styles):
            headings, contenders = tuple(_headings(self.routes, style)), self._contenders(style)
            for _ in range(_MAX_CONTAINERS):
                if is_further := taken.any():
                    contenders = [c for c in contenders if c.has_classes and not _is_taken(c.sample, taken)]
                fit = self._best(style, contenders)
                if not fit or (is_further and fit.likeness < ALIKE):
                    break
                yield Pick(fit.candidate, number, style.look, headings, frozenset(style.headers))
                family = fit.candidate.family
                contenders = [
                    c for c in contenders if c.candidate.family == family and c.candidate is not fit.candidate
                ]

    def _contenders(self, style: ListStyle) -> list[_Contender]:
        """The lists that stand where the style's did, by what can be told without reading them."""
        # A new frame around the page changes only a route's outer steps.
        return self._standing_like(style, STEPS) or self._standing_like(style, _INNER_STEPS)

    def _standing_like(self, style: ListStyle, steps: int) -> list[_Contender]:
        openings = {tuple(route.split()[:steps]) for route in style.openings}
        styled, contenders = set(style.styled_openings), []
        for candidate, sample, length, own_openings, own_styled in self._samples:
            if share := sum(tuple(route.split()[:steps]) in openings for route in own_openings) / _SAMPLE:
                classes = sum(map(styled.__contains__, own_styled)) / _SAMPLE
                promise = (
                    log(share * (0.6 + 0.4 * classes) * (1 if candidate.family == style.family else 0.75))
                    + 0.12 * log(len(candidate.records))
                    - 0.4 * abs(log(length / style.length))
                )
                contenders.append(_Contender(promise, classes >= 0.5, candidate, sample))
        return sorted(contenders, key=lambda contender: -contender.promise)

    def _best(self, style: ListStyle, contenders: Sequence[_Contender]) -> StyleFit | None:
        best, best_score = None, -inf
        for promise, has_classes, candidate, sample in contenders[:_CONTENDERS]:
            if promise > best_score:
                likeness = median(style.look.likeness(self.outline.traits(parts)) for parts in sample)
                score = promise + 2 * log(min(likeness + 0.01, 1))
                if likeness >= _LEAST_LIKENESS and score > best_score:
                    best, best_score = StyleFit(likeness, has_classes, candidate), score
        return best


def _is_taken(sample: Sequence[Parts], taken: Mask) -> bool:
    return all(taken[own_bounds(parts)[0]] for parts in sample)


def _headings(routes: Routes, style: ListStyle) -> Iterator[Heading]:
    for wanted, reach in style.headings:
        lines_of = routes.outline.lines_of
        kinds = [kind for kind in lines_of if routes.portable(kind) == frozen(wanted)]
        if kinds:
            yield Heading(max(kinds, key=lambda kind: len(lines_of[kind])), reach)

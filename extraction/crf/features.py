"""The records of all sources as arrays of feature numbers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Floats, Ints, Mask, offsets_of, ranges
from extraction.crf.chain import Layout, Scores
from extraction.crf.series import Series
from extraction.crf.templates import (
    GAP_TEMPLATES,
    TOKEN_TEMPLATES,
    Template,
    Text,
    gap_values,
    token_values,
)
from extraction.records.delimiter_stats import DelimiterStats, opens_with_colon
from extraction.records.gaps import STRENGTH, GapKind
from extraction.records.listing import Listing

FORBIDDEN = -25.0
"""A score that rules a choice out, yet leaves every record some labeling."""
_RUN_ON_COST = 1.5
# Log-odds that a value ends: less inside a link or a quote, and at least these beside a word that every
# record has, and after a caption.
_ENCLOSED = -1.5
_BESIDE_FIXTURE = -2.0
_AFTER_CAPTION = 2.0

Numbers = NDArray[np.int32]


@dataclass(frozen=True)
class Features:
    """One feature per template for each token or gap. A feature belongs to one source."""

    numbers: Numbers
    """Shape (tokens or gaps, templates)."""
    shared: Ints
    """For each feature, its counterpart among the features that all sources share."""
    own_scale: Floats
    shared_scale: Floats
    """By shared feature."""


@dataclass(frozen=True)
class Chains:
    layout: Layout
    tokens: Features
    gaps: Features
    """A record has one gap more than it has tokens, so record r's token t follows gap t + r."""
    prior: Scores
    """Fixed scores, which the learned ones add to."""

    def select(self, records: Ints) -> "Chains":
        starts, ends = self.layout.offsets[records], self.layout.offsets[records + 1]
        tokens, gaps = ranges(starts, ends), ranges(starts + records, ends + records + 1)
        token, start, end, change = self.prior
        return Chains(
            Layout(offsets_of(ends - starts), self.layout.sources[records]),
            replace(self.tokens, numbers=self.tokens.numbers[tokens]),
            replace(self.gaps, numbers=self.gaps.numbers[gaps]),
            Scores(token[tokens], start[tokens], end[tokens], change),
        )


@dataclass(frozen=True)
class Coded:
    """One source's values: each template's distinct values, and each row's positions among them."""

    values: list[list[Hashable]]
    codes: NDArray[np.unsignedinteger]


class GapTable(NamedTuple):
    """Facts about every gap of some records, those at their ends included."""

    kinds: Ints
    strengths: Floats
    depths: Ints
    """How many brackets and quotes are open after the gap."""
    in_brackets: Mask
    in_markup: Mask
    has_semicolon: Mask
    before_caption: Mask
    """Whether the token after the gap is part of a caption."""


@dataclass(frozen=True)
class SourceFeatures:
    lengths: list[int]
    tokens: Coded
    gaps: Coded
    strengths: Floats
    """Of the gap before each token; 0 at a record's start."""
    gap_table: GapTable


_DESCRIBED: WeakKeyDictionary[Listing, SourceFeatures] = WeakKeyDictionary()


def features_of(listing: Listing) -> SourceFeatures:
    """Worked out once, since a listing takes part in several problems."""
    return _DESCRIBED.get(listing) or _DESCRIBED.setdefault(listing, _describe(listing))


def _describe(listing: Listing) -> SourceFeatures:
    entries, stats = listing.entries, listing.delimiter_stats
    text = Text(entries, stats)
    in_brackets = np.fromiter(chain.from_iterable(entry.in_brackets for entry in entries), bool)
    in_markup = np.fromiter(chain.from_iterable(entry.in_markup for entry in entries), bool)
    offsets = offsets_of([len(entry) + 1 for entry in entries])
    ends_caption, before_caption = np.zeros((2, len(text.kinds)), bool)
    has_colon = np.logical_or.reduceat(text.gaps.array(opens_with_colon), offsets[:-1])
    for record in np.flatnonzero(has_colon).tolist() if stats.captions else ():
        for end, length in stats.caption_ends(entries[record]).items():
            ends_caption[offsets[record] + end] = True
            before_caption[offsets[record] + end - length : offsets[record] + end] = True
    beside_fixture = np.zeros(len(text.kinds), bool)
    fixtures = text.gap_before[text.words.array(stats.fixtures.__contains__)]
    beside_fixture[fixtures] = beside_fixture[fixtures + 1] = True
    strengths = _strengths(stats, text.gaps, in_brackets | in_markup, beside_fixture, ends_caption)

    is_edge = text.kinds == GapKind.EDGE
    positions = np.fromiter(chain.from_iterable(entry.tokens for entry in entries), np.int64)
    is_joint = np.diff(positions, prepend=0) != 1
    depths = np.zeros(len(text.kinds), np.int64)
    depths[text.gap_before] = text.brackets.array(len)
    return SourceFeatures(
        [len(entry) for entry in entries],
        _code(token_values(text)),
        _code(gap_values(text)),
        np.where(is_edge[text.gap_before], 0, np.where(is_joint, -FORBIDDEN, strengths[text.gap_before])),
        GapTable(
            text.kinds,
            np.where(is_edge, STRENGTH[GapKind.EDGE], strengths),
            depths,
            in_brackets,
            in_markup,
            text.gaps.array(lambda gap: ";" in gap.text or "；" in gap.text),
            before_caption,
        ),
    )


def _strengths(
    stats: DelimiterStats, gaps: Series, is_enclosed: Mask, beside_fixture: Mask, ends_caption: Mask
) -> Floats:
    """The prior log-odds that a value ends at each gap."""
    kinds = gaps.array(lambda gap: gap.kind)
    is_delimiter = (kinds >= GapKind.SOFT_LINE) & (kinds < GapKind.LINE)
    found: Floats = gaps.array(stats.strength) + _ENCLOSED * (is_delimiter & is_enclosed)
    found = np.where(beside_fixture & (kinds >= GapKind.SPACE), np.maximum(found, _BESIDE_FIXTURE), found)
    found[ends_caption] = np.maximum(found[ends_caption], _AFTER_CAPTION)
    return found


def _code(templates: Iterable[Series]) -> Coded:
    columns = [series.compact() for series in templates]
    kind = np.min_scalar_type(max(len(series.values) for series in columns))
    return Coded([series.values for series in columns], np.array([s.codes for s in columns], kind).T)


def build_chains(sources: Sequence[SourceFeatures], columns: int) -> Chains:
    lengths = [length for source in sources for length in source.lengths]
    owners = np.repeat(np.arange(len(sources)), [len(source.lengths) for source in sources])
    return Chains(
        Layout(offsets_of(lengths), owners),
        _join([source.tokens for source in sources], TOKEN_TEMPLATES),
        _join([source.gaps for source in sources], GAP_TEMPLATES),
        _boundary_prior(np.concatenate([source.strengths for source in sources]), len(sources), columns + 1),
    )


def _join(sources: Sequence[Coded], templates: Sequence[Template]) -> Features:
    shared_numbers: dict[tuple[int, Hashable], int] = defaultdict(count().__next__)
    shared: list[int] = []
    own_scale: list[float] = []
    blocks = []
    for source in sources:
        firsts = len(shared) + offsets_of([len(values) for values in source.values])[:-1]
        blocks.append(source.codes.astype(np.int32) + firsts.astype(np.int32))
        for number, values in enumerate(source.values):
            shared += [shared_numbers[number, value] for value in values]
            own_scale += [templates[number].own] * len(values)
    return Features(
        np.ascontiguousarray(np.concatenate(blocks)),
        np.array(shared, dtype=np.int64),
        np.array(own_scale),
        np.array([templates[number].shared for number, _ in shared_numbers]),
    )


def _boundary_prior(strengths: Floats, sources: int, labels: int) -> Scores:
    """A change of label costs at a weak gap, and a field that runs on costs at a strong one."""
    token, start = np.zeros((len(strengths), labels)), np.zeros((len(strengths), labels))
    start += np.minimum(strengths, 0)[:, None]
    run_on = _RUN_ON_COST * np.maximum(strengths, 0)[:, None]
    token[:, 1:] -= run_on
    start[:, 1:] += run_on
    return Scores(token, start, np.zeros_like(token), np.zeros((sources, labels, labels)))

"""The records of all sources as arrays of feature numbers."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count, pairwise
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, Mask, offsets_of, ranges
from extraction.crf.chain import Layout, Scores
from extraction.crf.habits import Habits
from extraction.crf.templates import (
    GAP_TEMPLATES,
    TOKEN_TEMPLATES,
    Columns,
    Template,
    gap_values,
    token_values,
)
from extraction.pages.entries import Entry
from extraction.pages.gaps import STRENGTH, GapKind

FORBIDDEN = -25.0
"""A score that rules a choice out, yet leaves every record some labeling."""
_RUN_ON_COST = 1.5


@dataclass(frozen=True)
class Features:
    """One feature per template for each token or gap. A feature belongs to one source."""

    numbers: Ints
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
class _Coded:
    """One source's values: each template's distinct values, and each row's positions among them."""

    values: list[list[Hashable]]
    codes: Ints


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
    tokens: _Coded
    gaps: _Coded
    strengths: Floats
    """Of the gap before each token; 0 at a record's start."""
    gap_table: GapTable


def describe_source(entries: Sequence[Entry], is_typical: Sequence[bool]) -> SourceFeatures:
    """The source's habits are read from its typical records, so that stray ones don't blur them."""
    habits = Habits(list(compress(entries, is_typical)) or entries)
    strengths: list[float] = []
    rows: list[tuple[object, ...]] = []
    for entry in entries:
        own = habits.strengths(entry)
        joints = [False, *(a + 1 != b for a, b in pairwise(entry.tokens))]
        strengths += [-FORBIDDEN if is_joint else s for is_joint, s in zip(joints, own, strict=True)]
        edge = STRENGTH[GapKind.EDGE]
        kinds = [gap.kind for gap in entry.gaps]
        depths = [*map(len, entry.brackets), 0]
        semicolons = [";" in gap.text or "；" in gap.text for gap in entry.gaps]
        captions = [False] * len(kinds)
        for end, length in habits.caption_ends(entry).items():
            captions[end - length : end] = [True] * length
        columns = (
            kinds,
            [edge, *own[1:], edge],
            depths,
            entry.in_brackets,
            entry.in_markup,
            semicolons,
            captions,
        )
        rows += zip(*columns, strict=True)
    return SourceFeatures(
        [len(entry) for entry in entries],
        _code(entries, habits, token_values, len(TOKEN_TEMPLATES)),
        _code(entries, habits, gap_values, len(GAP_TEMPLATES)),
        np.array(strengths),
        GapTable(*map(np.array, zip(*rows, strict=True))),
    )


def _code(
    entries: Sequence[Entry], habits: Habits, describe: Callable[[Entry, Habits], Columns], width: int
) -> _Coded:
    known: list[dict[Hashable, int]] = [defaultdict(count().__next__) for _ in range(width)]
    codes: list[list[int]] = [[] for _ in range(width)]
    for entry in entries:
        for numbers, column, values in zip(known, codes, describe(entry, habits), strict=True):
            column.extend(map(numbers.__getitem__, values))
    return _Coded([list(numbers) for numbers in known], np.array(codes, dtype=np.int64).T)


def build_chains(sources: Sequence[SourceFeatures], columns: int) -> Chains:
    lengths = [length for source in sources for length in source.lengths]
    owners = np.repeat(np.arange(len(sources)), [len(source.lengths) for source in sources])
    return Chains(
        Layout(offsets_of(lengths), owners),
        _join([source.tokens for source in sources], TOKEN_TEMPLATES),
        _join([source.gaps for source in sources], GAP_TEMPLATES),
        _boundary_prior(np.concatenate([source.strengths for source in sources]), len(sources), columns + 1),
    )


def _join(sources: Sequence[_Coded], templates: Sequence[Template]) -> Features:
    shared_numbers: dict[tuple[int, Hashable], int] = defaultdict(count().__next__)
    shared: list[int] = []
    own_scale: list[float] = []
    blocks = []
    for source in sources:
        blocks.append(source.codes + len(shared) + offsets_of([len(values) for values in source.values])[:-1])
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

"""Weights, and the linear map from them to scores.

A feature's weight is its source's own plus, where sources share, that of its shared counterpart. Each is
stored in units of its prior's standard deviation, so that the regulariser is half the squared norm.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.compiled import kernel
from extraction.crf.chain import Layout, Scores
from extraction.crf.features import Chains, Features, Numbers
from extraction.crf.lanes import (
    LANES,
    add,
    add_part,
    aligned_zeros,
    load,
    load_part,
    padded,
    spread,
    store,
    store_part,
    total,
    with_padding,
)

_OWN_CHANGE_SCALE = 1.0
_SHARED_CHANGE_SCALE = 0.3
# What a gap teaches about the edges of one field, it teaches in part about those of all.
_LABEL_TIE = 1.0


class Weights(NamedTuple):
    """Rows hold each source's own features, and then the shared ones."""

    tokens: Floats
    """Shape (features, labels)."""
    gaps: Floats
    """Shape (features, 2 · labels): for a label that ends at the gap, then for one that starts."""
    changes: Floats
    """Shape (sources + 1, labels²)."""


def zero_weights(chains: Chains) -> Weights:
    sources, labels, _ = chains.prior.change.shape
    tokens, gaps = (len(f.own_scale) + len(f.shared_scale) for f in (chains.tokens, chains.gaps))
    return Weights(
        np.zeros((tokens, labels)), np.zeros((gaps, 2 * labels)), np.zeros((sources + 1, labels**2))
    )


class _Links(NamedTuple):
    """By feature in use, shape (features, 2): its own and its shared row of weights, and their scales."""

    rows: Ints
    scales: Floats


class _Block:
    """The rows of one weight matrix that some records use, and how they add up for each feature."""

    def __init__(self, features: Features, share: bool, least_count: int) -> None:
        own_count = len(features.own_scale)
        counts = np.bincount(features.numbers.ravel(), minlength=own_count)
        used = np.flatnonzero(counts)
        self.numbers = (np.cumsum(counts > 0) - 1).astype(np.int32)[features.numbers]
        shared = features.shared[used]
        shared_counts = np.bincount(features.shared, counts)[shared]
        scales = np.concatenate(
            (
                features.own_scale[used] * (counts[used] >= least_count),
                features.shared_scale[shared] * (shared_counts >= least_count) * share,
            )
        )
        kept = np.flatnonzero(scales)
        self.rows, positions = np.unique(
            np.concatenate((used, own_count + shared))[kept], return_inverse=True
        )
        rows = np.zeros(len(scales), np.int64)
        rows[kept] = positions
        self.links = _Links(rows.reshape(2, -1).T.copy(), scales.reshape(2, -1).T.copy())


class Model:
    """Scores for some chains, from a flat vector of only the weights that they use."""

    def __init__(self, chains: Chains, *, share: bool, least_count: int = 1) -> None:
        self.chains = chains
        sources, self.labels, _ = chains.prior.change.shape
        changes = Features(
            np.arange(sources, dtype=np.int32)[:, None],
            np.zeros(sources, np.int64),
            np.full(sources, _OWN_CHANGE_SCALE),
            np.array([_SHARED_CHANGE_SCALE]),
        )
        self.blocks = (
            _Block(chains.tokens, share, least_count),
            _Block(chains.gaps, share, least_count),
            _Block(changes, share, 1),
        )
        labels = self.labels
        self._shapes = [
            (len(block.rows), *shape)
            for block, shape in zip(self.blocks, ((1, labels), (2, labels), (1, labels**2)), strict=True)
        ]
        self._ends = np.cumsum([prod(shape) for shape in self._shapes]).tolist()
        self._ties = (0.0, _LABEL_TIE / labels, 0.0)
        self._tables = [
            aligned_zeros((len(block.links.rows), parts, padded(width)))
            for block, (_, parts, width) in zip(self.blocks, self._shapes, strict=True)
        ]
        self.size: int = self._ends[-1]

    def flatten(self, weights: Weights) -> Floats:
        parts = [matrix[block.rows].ravel() for matrix, block in zip(weights, self.blocks, strict=True)]
        return np.concatenate(parts, dtype=float)

    def restore(self, vector: Floats) -> Weights:
        weights = zero_weights(self.chains)
        for matrix, block, rows in zip(weights, self.blocks, self._split(vector), strict=True):
            matrix[block.rows] = rows.reshape(-1, matrix.shape[1])
        return weights

    def _split(self, vector: Floats) -> list[Floats]:
        bounds = zip((0, *self._ends), self._ends, self._shapes, strict=False)
        return [vector[start:end].reshape(shape) for start, end, shape in bounds]

    def _fill_tables(self, vector: Floats) -> None:
        for block, weights, tie, table in zip(
            self.blocks, self._split(vector), self._ties, self._tables, strict=True
        ):
            if len(weights):
                _expand(block.links, weights, tie, table)
            else:
                table.fill(0)

    def effects(self, vector: Floats) -> Weights:
        """What each feature in use adds to the scores: its own weight and its shared one, scaled and tied."""
        self._fill_tables(vector)
        shaped = zip(self._tables, self._shapes, strict=True)
        return Weights(*(table[:, :, :width].reshape(len(table), -1).copy() for table, (*_, width) in shaped))

    def scores(self, vector: Floats, into: Scores | None = None) -> Scores:
        self._fill_tables(vector)
        tokens, gaps, changes = self._tables
        numbers = (self.blocks[0].numbers, self.blocks[1].numbers)
        return _scores(self.chains, *numbers, tokens[:, 0], gaps, changes[:, 0, : self.labels**2], into)

    def pull_back(self, gradient: Scores, onto: Floats | None = None) -> Floats:
        """Turn a gradient with respect to the scores into one with respect to the vector, added to `onto`."""
        tokens, gaps, changes = self._tables
        for table in self._tables:
            table.fill(0)
        numbers = (self.blocks[0].numbers, self.blocks[1].numbers)
        _scatter(self.chains.layout, *numbers, tokens[:, 0], gaps, gradient)
        changes[:, 0, : self.labels**2] = gradient.change.reshape(len(changes), -1)
        vector = np.zeros(self.size) if onto is None else onto
        for block, weights, tie, table in zip(
            self.blocks, self._split(vector), self._ties, self._tables, strict=True
        ):
            if len(weights):
                _contract(block.links, table, tie, weights)
        return vector


def score_effects(chains: Chains, effects: Weights) -> Scores:
    """`effects` has a row for each of the chains' features."""
    tokens, gaps = with_padding(effects.tokens), with_padding(effects.gaps.reshape(len(effects.gaps), 2, -1))
    return _scores(chains, chains.tokens.numbers, chains.gaps.numbers, tokens, gaps, effects.changes)


def _scores(
    chains: Chains,
    token_features: Numbers,
    gap_features: Numbers,
    tokens: Floats,
    gaps: Floats,
    changes: Floats,
    into: Scores | None = None,
) -> Scores:
    prior = chains.prior
    scores = into or Scores(*map(np.empty_like, prior))
    scores.change[:] = prior.change + changes.reshape(prior.change.shape)
    _gather(chains.layout, token_features, gap_features, tokens, gaps, prior, scores)
    return scores


def score_chains(chains: Chains, weights: Weights) -> Scores:
    model = Model(chains, share=True)
    return model.scores(model.flatten(weights))


@kernel
def _gather(
    layout: Layout,
    token_features: Numbers,
    gap_features: Numbers,
    tokens: Floats,
    gaps: Floats,
    prior: Scores,
    scores: Scores,
) -> None:
    """`tokens` and `gaps` are padded, the latter for ending and for starting apart."""
    labels, width = prior.token.shape[1], tokens.shape[1]
    for record in range(len(layout.sources)):
        first, last = layout.offsets[record], layout.offsets[record + 1]
        for t in range(first, last + 1):
            for j in range(0, labels, LANES):
                at, count = t * labels + j, labels - j
                ends = starts = inside = spread(0.0)
                for k in range(gap_features.shape[1]):
                    row = 2 * width * gap_features[t + record, k] + j
                    ends, starts = ends + load(gaps, row), starts + load(gaps, row + width)
                if t > first:
                    store_part(
                        scores.end, at - labels, count, ends + load_part(prior.end, at - labels, count)
                    )
                if t < last:
                    for k in range(token_features.shape[1]):
                        inside = inside + load(tokens, width * token_features[t, k] + j)
                    store_part(scores.start, at, count, starts + load_part(prior.start, at, count))
                    store_part(scores.token, at, count, inside + load_part(prior.token, at, count))


@kernel
def _scatter(
    layout: Layout,
    token_features: Numbers,
    gap_features: Numbers,
    tokens: Floats,
    gaps: Floats,
    gradient: Scores,
) -> None:
    labels, width = gradient.token.shape[1], tokens.shape[1]
    for record in range(len(layout.sources)):
        first, last = layout.offsets[record], layout.offsets[record + 1]
        for t in range(first, last + 1):
            for j in range(0, labels, LANES):
                at, count = t * labels + j, labels - j
                ends = load_part(gradient.end, at - labels, count * (t > first))
                starts = load_part(gradient.start, at, count * (t < last))
                for k in range(gap_features.shape[1]):
                    row = 2 * width * gap_features[t + record, k] + j
                    add(gaps, row, ends)
                    add(gaps, row + width, starts)
                inside = load_part(gradient.token, at, count * (t < last))
                for k in range(token_features.shape[1] if t < last else 0):
                    add(tokens, width * token_features[t, k] + j, inside)


@kernel
def _expand(links: _Links, weights: Floats, tie: float, effects: Floats) -> None:
    """Each feature's effect. A row of `weights`, shape (rows, parts, labels), is tied within each part."""
    rows, scales = links
    _, parts, labels = weights.shape
    width = effects.shape[2]
    for feature in range(len(rows)):
        for part in range(parts):
            at, sums = (feature * parts + part) * width, spread(0.0)
            own, shared = (
                (rows[feature, 0] * parts + part) * labels,
                (rows[feature, 1] * parts + part) * labels,
            )
            for j in range(0, labels, LANES):
                effect = spread(scales[feature, 0]) * load_part(weights, own + j, labels - j)
                effect = effect + spread(scales[feature, 1]) * load_part(weights, shared + j, labels - j)
                store(effects, at + j, effect)
                sums = sums + effect
            for j in range(0, labels if tie else 0, LANES):
                add(effects, at + j, spread(total(sums) * tie))


@kernel
def _contract(links: _Links, effects: Floats, tie: float, weights: Floats) -> None:
    """The transpose of `_expand`, added to `weights`."""
    rows, scales = links
    _, parts, labels = weights.shape
    width = effects.shape[2]
    for feature in range(len(rows)):
        for part in range(parts):
            at, sums = (feature * parts + part) * width, spread(0.0)
            for j in range(0, labels if tie else 0, LANES):
                sums = sums + load(effects, at + j)
            for j in range(0, labels, LANES):
                effect = load(effects, at + j) + spread(total(sums) * tie)
                for side in range(2):
                    if scales[feature, side]:
                        row = (rows[feature, side] * parts + part) * labels
                        add_part(weights, row + j, labels - j, spread(scales[feature, side]) * effect)

"""Weights, and the linear map from them to scores.

A feature's weight is its source's own plus, where sources share, that of its shared counterpart. Each is
stored in units of its prior's standard deviation, so that the regulariser is half the squared norm.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from extraction.arrays import Floats
from extraction.crf.chain import Layout, Scores
from extraction.crf.compiled import kernel
from extraction.crf.features import Chains, Features

_OWN_CHANGE_SCALE = 1.0
_SHARED_CHANGE_SCALE = 0.3
# What a gap teaches about the edges of one field, it teaches in part about those of all.
_LABEL_TIE = 1.0

Numbers = NDArray[np.int32]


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
        self.sums = sparse.csr_array(
            (scales[kept], (kept % len(used), positions)), (len(used), len(self.rows))
        )
        self.sums_back = self.sums.T.tocsr()


class Model:
    """Scores for some chains, from a flat vector of only the weights that they use."""

    def __init__(self, chains: Chains, *, share: bool, least_count: int = 1) -> None:
        self.chains = chains
        sources, self.labels, _ = chains.prior.change.shape
        changes = Features(
            np.arange(sources)[:, None],
            np.zeros(sources, np.int64),
            np.full(sources, _OWN_CHANGE_SCALE),
            np.array([_SHARED_CHANGE_SCALE]),
        )
        self.blocks = (
            _Block(chains.tokens, share, least_count),
            _Block(chains.gaps, share, least_count),
            _Block(changes, share, 1),
        )
        self.widths = (self.labels, 2 * self.labels, self.labels**2)
        self.size = sum(len(b.rows) * width for b, width in zip(self.blocks, self.widths, strict=True))
        self.tie = np.kron(np.eye(2), np.eye(self.labels) + _LABEL_TIE / self.labels)

    def flatten(self, weights: Weights) -> Floats:
        return np.concatenate([m[block.rows].ravel() for m, block in zip(weights, self.blocks, strict=True)])

    def restore(self, vector: Floats) -> Weights:
        weights = zero_weights(self.chains)
        for matrix, block, rows in zip(weights, self.blocks, self._split(vector), strict=True):
            matrix[block.rows] = rows
        return weights

    def _split(self, vector: Floats) -> list[Floats]:
        ends = np.cumsum([len(b.rows) * width for b, width in zip(self.blocks, self.widths, strict=True)])
        return [part.reshape(-1, w) for part, w in zip(np.split(vector, ends[:-1]), self.widths, strict=True)]

    def effects(self, vector: Floats) -> Weights:
        """What each feature in use adds to the scores: its own weight and its shared one, scaled and tied."""
        tokens, gaps, changes = (b.sums @ m for b, m in zip(self.blocks, self._split(vector), strict=True))
        return Weights(tokens, gaps @ self.tie, changes)

    def scores(self, vector: Floats) -> Scores:
        return _scores(self.chains, self.blocks[0].numbers, self.blocks[1].numbers, self.effects(vector))

    def pull_back(self, gradient: Scores) -> Floats:
        """Turn a gradient with respect to the scores into one with respect to the vector."""
        tokens, gaps = (np.zeros((self.blocks[i].sums.shape[0], self.widths[i])) for i in range(2))
        _scatter(self.chains.layout, self.blocks[0].numbers, self.blocks[1].numbers, tokens, gaps, gradient)
        parts = (tokens, gaps @ self.tie, gradient.change.reshape(-1, self.widths[2]))
        return np.concatenate(
            [(b.sums_back @ part).ravel() for b, part in zip(self.blocks, parts, strict=True)]
        )


def score_effects(chains: Chains, effects: Weights) -> Scores:
    """`effects` has a row for each of the chains' features."""
    return _scores(
        chains, chains.tokens.numbers.astype(np.int32), chains.gaps.numbers.astype(np.int32), effects
    )


def _scores(chains: Chains, token_features: Numbers, gap_features: Numbers, effects: Weights) -> Scores:
    scores = Scores(*(array.copy() for array in chains.prior))
    _gather(chains.layout, token_features, gap_features, effects.tokens, effects.gaps, scores)
    scores.change[:] += effects.changes.reshape(scores.change.shape)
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
    scores: Scores,
) -> None:
    token, start, end, _ = scores
    labels = token.shape[1]
    for record in range(len(layout.sources)):
        for t in range(layout.offsets[record], layout.offsets[record + 1]):
            for y in range(labels):
                inside = starts = ends = 0.0
                for k in range(token_features.shape[1]):
                    inside += tokens[np.uint32(token_features[t, k]), y]
                for k in range(gap_features.shape[1]):
                    starts += gaps[np.uint32(gap_features[t + record, k]), labels + y]
                    ends += gaps[np.uint32(gap_features[t + record + 1, k]), y]
                token[t, y] += inside
                start[t, y] += starts
                end[t, y] += ends


@kernel
def _scatter(
    layout: Layout,
    token_features: Numbers,
    gap_features: Numbers,
    tokens: Floats,
    gaps: Floats,
    gradient: Scores,
) -> None:
    token, start, end, _ = gradient
    labels = token.shape[1]
    for record in range(len(layout.sources)):
        for t in range(layout.offsets[record], layout.offsets[record + 1]):
            for y in range(labels):
                inside, starts, ends = token[t, y], start[t, y], end[t, y]
                for k in range(token_features.shape[1]):
                    tokens[np.uint32(token_features[t, k]), y] += inside
                for k in range(gap_features.shape[1]):
                    gaps[np.uint32(gap_features[t + record, k]), labels + y] += starts
                    gaps[np.uint32(gap_features[t + record + 1, k]), y] += ends

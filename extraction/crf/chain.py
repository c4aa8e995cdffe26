"""Inference on many chains at once.

Label 0 is "no field". A labeling y of a record of source s scores

    Σ_t token[t, y_t]  +  Σ_{t: y_t ≠ y_{t-1}} (end[t-1, y_{t-1}] + change[s, y_{t-1}, y_t] + start[t, y_t])

with a `start` for the first token and an `end` for the last. Because `start` and `end` come from the gap
between two tokens, a transition depends on the punctuation and markup that stand there.
"""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.compiled import kernel
from extraction.crf.lanes import LANES, load, load_part, spread, store, store_part, total, with_padding

_LARGEST_EXPONENT = 100.0


class Layout(NamedTuple):
    """Record r holds the tokens `offsets[r]:offsets[r + 1]`, and comes from `sources[r]`."""

    offsets: Ints
    sources: Ints


class Scores(NamedTuple):
    """Log-potentials, or a gradient with respect to them."""

    token: Floats
    """Shape (tokens, labels), as are `start` and `end`."""
    start: Floats
    end: Floats
    change: Floats
    """Shape (sources, labels, labels)."""

    def zeros(self) -> "Scores":
        return Scores(*(np.zeros_like(array) for array in self))

    def plus(self, other: "Scores") -> "Scores":
        return Scores(*map(np.add, self, other))

    def head(self, tokens: int) -> "Scores":
        return Scores(self.token[:tokens], self.start[:tokens], self.end[:tokens], self.change)


class Posterior(NamedTuple):
    """Each record's distribution over labelings, written as a Markov chain."""

    log_partition: Floats
    marginals: Floats
    """P(y_t), shape (tokens, labels)."""
    steps: Floats
    """P(y_t | y_{t-1}), shape (tokens, labels, labels). Undefined at a record's first token."""


def factors_of(scores: Scores, into: Scores | None = None) -> Scores:
    factors = into or Scores(*map(np.empty_like, scores))
    for array, factor in zip(scores, factors, strict=True):
        np.exp(array.clip(-_LARGEST_EXPONENT, _LARGEST_EXPONENT, out=factor), out=factor)
    return factors


def infer(layout: Layout, scores: Scores) -> Posterior:
    return posterior_of(layout, factors_of(scores))


def posterior_of(layout: Layout, factors: Scores) -> Posterior:
    tokens, labels = factors.token.shape
    posterior = Posterior(
        np.empty(len(layout.sources)), np.empty((tokens, labels)), np.empty((tokens, labels, labels))
    )
    stay = np.eye(labels)
    _backward_forward(
        layout, factors, with_padding(factors.change * (1 - stay)), with_padding(stay), posterior
    )
    return posterior


@kernel
def _backward_forward(
    layout: Layout, factors: Scores, change: Floats, stay: Floats, posterior: Posterior
) -> None:
    token, start, end, _ = factors
    log_partition, marginals, steps = posterior
    labels, width = stay.shape
    beta, ahead, entering, row = np.zeros(width), np.zeros(width), np.zeros(width), np.zeros(width)
    for record in range(len(layout.sources)):
        first, last = layout.offsets[record], layout.offsets[record + 1]
        matrix, log_scale = layout.sources[record] * labels * width, 0.0
        for j in range(0, labels, LANES):
            store(beta, j, load_part(end, (last - 1) * labels + j, labels - j))
        for t in range(last - 1, first - 1, -1):
            sums = spread(0.0)
            for j in range(0, labels, LANES):
                weight = load(beta, j) * load_part(token, t * labels + j, labels - j)
                store(ahead, j, weight)
                store(entering, j, weight * load_part(start, t * labels + j, labels - j))
                sums = sums + (load(entering, j) if t == first else weight)
            log_scale += np.log(total(sums))
            scale = 1 / total(sums)
            if t == first:
                break
            for i in range(labels):
                sums = spread(0.0)
                for j in range(0, labels, LANES):
                    moving = spread(end[t - 1, i]) * load(change, matrix + i * width + j) * load(entering, j)
                    store(row, j, moving + load(stay, i * width + j) * load(ahead, j))
                    sums = sums + load(row, j)
                beta[i] = total(sums) * scale
                for j in range(0, labels, LANES):
                    step = load(row, j) * spread(1 / total(sums))
                    store_part(steps, (t * labels + i) * labels + j, labels - j, step)
        log_partition[record] = log_scale
        for j in range(labels):
            marginals[first, j] = entering[j] * scale
        for t in range(first + 1, last):
            for j in range(0, labels, LANES):
                sums = spread(0.0)
                for i in range(labels):
                    step = load_part(steps, (t * labels + i) * labels + j, labels - j)
                    sums = sums + spread(marginals[t - 1, i]) * step
                store_part(marginals, t * labels + j, labels - j, sums)


@kernel
def add_expectations(layout: Layout, posterior: Posterior, weights: Floats, gradient: Scores) -> None:
    """Add each record's weight times the gradient of its log partition function."""
    _, marginals, steps = posterior
    token, start, end, change = gradient
    labels = marginals.shape[1]
    for record in range(len(weights)):
        first, last, source = layout.offsets[record], layout.offsets[record + 1], layout.sources[record]
        weight = weights[record]
        for j in range(labels):
            token[first, j] += weight * marginals[first, j]
            start[first, j] += weight * marginals[first, j]
            end[last - 1, j] += weight * marginals[last - 1, j]
        for t in range(first + 1, last):
            for i in range(labels):
                before = weight * marginals[t - 1, i]
                stays = before * steps[t, i, i]
                token[t, i] += weight * marginals[t, i]
                start[t, i] += weight * marginals[t, i] - stays
                end[t - 1, i] += before - stays
                for j in range(labels):
                    if i != j:
                        change[source, i, j] += before * steps[t, i, j]

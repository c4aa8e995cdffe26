"""Inference on many chains at once.

Label 0 is "no field". A labeling y of a record of source s scores

    Σ_t token[t, y_t]  +  Σ_{t: y_t ≠ y_{t-1}} (end[t-1, y_{t-1}] + change[s, y_{t-1}, y_t] + start[t, y_t])

with a `start` for the first token and an `end` for the last. Because `start` and `end` come from the gap
between two tokens, a transition depends on the punctuation and markup that stand there.
"""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.crf.compiled import kernel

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


class Posterior(NamedTuple):
    """Each record's distribution over labelings, written as a Markov chain."""

    log_partition: Floats
    marginals: Floats
    """P(y_t), shape (tokens, labels)."""
    steps: Floats
    """P(y_t | y_{t-1}), shape (tokens, labels, labels). Undefined at a record's first token."""


def infer(layout: Layout, scores: Scores) -> Posterior:
    tokens, labels = scores.token.shape
    posterior = Posterior(
        np.empty(len(layout.sources)), np.empty((tokens, labels)), np.empty((tokens, labels, labels))
    )
    factors = (np.exp(np.clip(array, -_LARGEST_EXPONENT, _LARGEST_EXPONENT)) for array in scores)
    _backward_forward(layout, Scores(*factors), posterior)
    return posterior


@kernel
def _backward_forward(layout: Layout, factors: Scores, posterior: Posterior) -> None:
    token, start, end, change = factors
    log_partition, marginals, steps = posterior
    labels = token.shape[1]
    beta = np.empty(labels)
    ahead = np.empty(labels)
    for record in range(len(layout.sources)):
        first, last, source = layout.offsets[record], layout.offsets[record + 1], layout.sources[record]
        log_scale = 0.0
        for i in range(labels):
            beta[i] = end[last - 1, i]
        for t in range(last - 1, first - 1, -1):
            total = 0.0
            for j in range(labels):
                ahead[j] = beta[j] * token[t, j] * (start[t, j] if t == first else 1.0)
                total += ahead[j]
            log_scale += np.log(total)
            for j in range(labels):
                ahead[j] /= total
            if t == first:
                break
            for i in range(labels):
                row = 0.0
                for j in range(labels):
                    edge = 1.0 if i == j else end[t - 1, i] * change[source, i, j] * start[t, j]
                    steps[t, i, j] = edge * ahead[j]
                    row += edge * ahead[j]
                beta[i] = row
                for j in range(labels):
                    steps[t, i, j] /= row
        log_partition[record] = log_scale
        for j in range(labels):
            marginals[first, j] = ahead[j]
        for t in range(first + 1, last):
            for j in range(labels):
                total = 0.0
                for i in range(labels):
                    total += marginals[t - 1, i] * steps[t, i, j]
                marginals[t, j] = total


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

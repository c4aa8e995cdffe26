"""The probability that a clique's members take the same labels, and its exact gradient.

    P(agree) = Σ_y Π_m P_m(the member's stretch takes y)          (equation 10)

Each member's stretch is a Markov chain, so their product is one fused chain. The gradient is the features'
expectation given agreement, less the plain one. Inside a stretch that comes from the fused chain. Outside,
the difference is linear in what enters at the stretch's two ends, so all of a record's cliques are spread
outward together, in one sweep each way.
"""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.crf.chain import Layout, Posterior, Scores
from extraction.crf.compiled import kernel

_TINY = 1e-280


class CliqueArrays(NamedTuple):
    """Clique c has the members `offsets[c]:offsets[c + 1]`, each a record and a first token."""

    offsets: Ints
    records: Ints
    tokens: Ints
    lengths: Ints
    weights: Floats


@kernel
def add_agreement(
    layout: Layout, posterior: Posterior, cliques: CliqueArrays, rewards: Floats, gradient: Scores
) -> float:
    """Return Σ weight · log P(agree), and add its gradient.

    Agreement on label y counts `rewards[y]` times per token; ones give the plain probability.
    """
    marginals = posterior.marginals
    tokens, labels = marginals.shape
    longest = cliques.lengths.max() if len(cliques.lengths) else 0
    fused_marginals = np.empty((longest, labels))
    fused_steps = np.empty((longest, labels, labels))
    rightward = np.zeros((tokens, labels))
    leftward = np.zeros((tokens, labels))
    covered = np.zeros(tokens)
    touched = np.zeros(len(layout.sources), np.bool_)
    total = 0.0
    for clique in range(len(cliques.lengths)):
        begin, stop = cliques.offsets[clique], cliques.offsets[clique + 1]
        length, weight = cliques.lengths[clique], cliques.weights[clique]
        total += weight * _fuse(
            posterior, cliques.tokens[begin:stop], length, rewards, fused_marginals, fused_steps
        )
        for member in range(begin, stop):
            record, first = cliques.records[member], cliques.tokens[member]
            touched[record] = True
            last = first + length - 1
            for j in range(labels):
                leftward[first, j] += weight * (fused_marginals[0, j] / (marginals[first, j] + _TINY) - 1)
                rightward[last, j] += weight * (fused_marginals[length - 1, j] - marginals[last, j])
            for k in range(1, length):
                covered[first + k] += weight
                for i in range(labels):
                    for j in range(labels):
                        flow = weight * fused_marginals[k - 1, i] * fused_steps[k, i, j]
                        _add_edge(gradient, layout.sources[record], first + k, i, j, flow)
            if first == layout.offsets[record]:  # no edge leads here to carry the fused marginal
                for j in range(labels):
                    flow = weight * (fused_marginals[0, j] - marginals[first, j])
                    gradient.token[first, j] += flow
                    gradient.start[first, j] += flow
                    leftward[first, j] = 0.0
    for record in range(len(touched)):
        if touched[record]:
            _spread(layout, posterior, record, leftward, rightward, covered, gradient)
    return total


@kernel
def _fuse(
    posterior: Posterior, firsts: Ints, length: int, rewards: Floats, marginals: Floats, steps: Floats
) -> float:
    """Write the fused chain into `marginals` and `steps`, and return its log partition function."""
    labels = len(rewards)
    beta = np.ones(labels)
    log_total = 0.0
    for k in range(length - 1, 0, -1):
        for i in range(labels):
            for j in range(labels):
                steps[k, i, j] = rewards[j] * beta[j]
        for first in firsts:
            for i in range(labels):
                for j in range(labels):
                    steps[k, i, j] *= posterior.steps[first + k, i, j]
        scale = 0.0
        for i in range(labels):
            row = _TINY
            for j in range(labels):
                row += steps[k, i, j]
            for j in range(labels):
                steps[k, i, j] /= row
            beta[i] = row
            scale += row
        for i in range(labels):
            beta[i] /= scale
        log_total += np.log(scale)
    scale = _TINY
    for j in range(labels):
        marginals[0, j] = rewards[j] * beta[j]
        for first in firsts:
            marginals[0, j] *= posterior.marginals[first, j]
        scale += marginals[0, j]
    for j in range(labels):
        marginals[0, j] /= scale
    for k in range(1, length):
        for j in range(labels):
            marginals[k, j] = 0.0
            for i in range(labels):
                marginals[k, j] += marginals[k - 1, i] * steps[k, i, j]
    return float(log_total + np.log(scale))


@kernel
def _spread(
    layout: Layout,
    posterior: Posterior,
    record: int,
    leftward: Floats,
    rightward: Floats,
    covered: Floats,
    gradient: Scores,
) -> None:
    """Carry ratios of marginals to the left and their differences to the right, edge by edge."""
    _, marginals, steps = posterior
    labels = marginals.shape[1]
    first, last = layout.offsets[record], layout.offsets[record + 1]
    for t in range(last - 1, first, -1):
        for i in range(labels):
            for j in range(labels):
                leftward[t - 1, i] += steps[t, i, j] * leftward[t, j]
    for j in range(labels):
        gradient.token[first, j] += marginals[first, j] * leftward[first, j]
        gradient.start[first, j] += marginals[first, j] * leftward[first, j]
    for t in range(first + 1, last):
        for i in range(labels):
            for j in range(labels):
                carried = steps[t, i, j] * rightward[t - 1, i]
                rightward[t, j] += carried
                flow = carried + marginals[t - 1, i] * steps[t, i, j] * (leftward[t, j] - covered[t])
                _add_edge(gradient, layout.sources[record], t, i, j, flow)
    for j in range(labels):
        gradient.end[last - 1, j] += rightward[last - 1, j]


@kernel
def _add_edge(gradient: Scores, source: int, t: int, before: int, after: int, flow: float) -> None:
    gradient.token[t, after] += flow
    if before != after:
        gradient.end[t - 1, before] += flow
        gradient.start[t, after] += flow
        gradient.change[source, before, after] += flow

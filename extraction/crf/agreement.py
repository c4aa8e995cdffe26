"""The probability that a clique's members take the same labels, and its exact gradient.

    P(agree) = Σ_y Π_m P_m(the member's stretch takes y)          (equation 10)

Each member's stretch is a Markov chain, so their product is one fused chain. The gradient is the features'
expectation given agreement, less the plain one. Inside a stretch that comes from the fused chain. Outside,
the difference is linear in what enters at the stretch's two ends, so all of a record's cliques are spread
outward together, in one sweep each way.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, offsets_of
from extraction.crf.chain import Layout, Posterior, Scores
from extraction.crf.compiled import kernel
from extraction.matching.cliques import Clique

_TINY = 1e-280


class CliqueArrays(NamedTuple):
    """Clique c has the members `offsets[c]:offsets[c + 1]`, each a record and a first token."""

    offsets: Ints
    records: Ints
    tokens: Ints
    lengths: Ints


class Fused(NamedTuple):
    """Each clique's distribution over labelings, as Markov chains laid end to end."""

    marginals: Floats
    steps: Floats


def arrange_cliques(layout: Layout, records: Ints, cliques: Sequence[Clique]) -> CliqueArrays:
    """`records` has the number by which the cliques know each record of the layout."""
    position = {record: place for place, record in enumerate(records.tolist())}
    members = [member for clique in cliques for member in clique.members]
    holders = np.array([position[record] for record, _ in members], dtype=np.int64)
    return CliqueArrays(
        offsets_of([len(clique.members) for clique in cliques]),
        holders,
        layout.offsets[holders] + np.array([token for _, token in members], dtype=np.int64),
        np.array([clique.length for clique in cliques], dtype=np.int64),
    )


class CliqueTerm:
    """Σ log P(agree). With a `no_field_reward` below 1, agreeing on "no field" counts that much per token."""

    def __init__(self, layout: Layout, cliques: CliqueArrays, no_field_reward: float = 1.0) -> None:
        self.layout, self.cliques, self.no_field_reward = layout, cliques, no_field_reward

    def __call__(self, scores: Scores, posterior: Posterior, weight: float, gradient: Scores) -> float:
        total, fused = fuse(posterior, self.cliques, self.no_field_reward)
        add_pull(self.layout, posterior, self.cliques, fused, weight, gradient)
        return weight * total


def fuse(
    posterior: Posterior, cliques: CliqueArrays, no_field_reward: float = 1.0, *, mean: bool = False
) -> tuple[float, Fused]:
    """The normalised product of each clique's members, and the sum of the logs of what they were divided by.

    With `mean`, the product is a geometric mean, and its log counts once per member.
    """
    size, labels = int(cliques.lengths.sum()), posterior.marginals.shape[1]
    fused = Fused(np.empty((size, labels)), np.empty((size, labels, labels)))
    rewards = np.append(no_field_reward, np.ones(labels - 1))
    return _fuse_all(posterior, cliques, rewards, mean, fused), fused


@kernel
def _fuse_all(
    posterior: Posterior, cliques: CliqueArrays, rewards: Floats, mean: bool, fused: Fused
) -> float:
    total, place = 0.0, 0
    for clique in range(len(cliques.lengths)):
        firsts, length = (
            cliques.tokens[cliques.offsets[clique] : cliques.offsets[clique + 1]],
            cliques.lengths[clique],
        )
        root = len(firsts) if mean else 1
        total += root * _fuse(
            posterior, firsts, length, rewards, root, fused.marginals[place:], fused.steps[place:]
        )
        place += length
    return total


@kernel
def expected_log_probability(posterior: Posterior, cliques: CliqueArrays, fused: Fused) -> float:
    """Σ over members of the fused chain's expectation of log P(the member's stretch takes y)."""
    total, place, labels = 0.0, 0, fused.marginals.shape[1]
    for clique in range(len(cliques.lengths)):
        for first in cliques.tokens[cliques.offsets[clique] : cliques.offsets[clique + 1]]:
            for j in range(labels):
                total += fused.marginals[place, j] * np.log(posterior.marginals[first, j] + _TINY)
            for k in range(1, cliques.lengths[clique]):
                for i in range(labels):
                    for j in range(labels):
                        flow = fused.marginals[place + k - 1, i] * fused.steps[place + k, i, j]
                        total += flow * np.log(posterior.steps[first + k, i, j] + _TINY)
        place += cliques.lengths[clique]
    return total


@kernel
def add_pull(
    layout: Layout, posterior: Posterior, cliques: CliqueArrays, fused: Fused, weight: float, gradient: Scores
) -> None:
    """Add the gradient of `expected_log_probability`. At the members' own product it is that of agreement."""
    marginals = posterior.marginals
    tokens, labels = marginals.shape
    rightward = np.zeros((tokens, labels))
    leftward = np.zeros((tokens, labels))
    covered = np.zeros(tokens)
    touched = np.zeros(len(layout.sources), np.bool_)
    place = 0
    for clique in range(len(cliques.lengths)):
        length = cliques.lengths[clique]
        fused_marginals, fused_steps = fused.marginals[place:], fused.steps[place:]
        place += length
        for member in range(cliques.offsets[clique], cliques.offsets[clique + 1]):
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


@kernel
def _fuse(
    posterior: Posterior,
    firsts: Ints,
    length: int,
    rewards: Floats,
    root: int,
    marginals: Floats,
    steps: Floats,
) -> float:
    """Write the fused chain into `marginals` and `steps`, and return its log partition function."""
    labels = len(rewards)
    beta = np.ones(labels)
    log_total = 0.0
    for k in range(length - 1, 0, -1):
        scale = 0.0
        for i in range(labels):
            for j in range(labels):
                product = 1.0
                for first in firsts:
                    product *= posterior.steps[first + k, i, j]
                steps[k, i, j] = rewards[j] * beta[j] * (product if root == 1 else product ** (1 / root))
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
        product = 1.0
        for first in firsts:
            product *= posterior.marginals[first, j]
        marginals[0, j] = rewards[j] * beta[j] * (product if root == 1 else product ** (1 / root))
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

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

from extraction.agreement.cliques import Clique
from extraction.arrays import Floats, Ints, Mask, offsets_of
from extraction.compiled import kernel
from extraction.crf.chain import Layout, Posterior, Scores
from extraction.crf.lanes import (
    LANES,
    add,
    add_part,
    load,
    load_part,
    spread,
    store,
    store_part,
    total,
    with_padding,
)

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


class _Pull(NamedTuple):
    leftward: Floats
    """By token and label: the sum of the fused marginals' ratios to the plain ones, less 1."""
    rightward: Floats
    """Likewise, their differences."""
    covered: Floats
    """By token, the weight of the cliques that hold the step to it."""
    touched: Mask
    """By record."""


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
        value, fused = fuse(posterior, self.cliques, self.no_field_reward)
        add_pull(self.layout, posterior, self.cliques, fused, weight, gradient)
        return weight * value


def fuse(
    posterior: Posterior, cliques: CliqueArrays, no_field_reward: float = 1.0, *, mean: bool = False
) -> tuple[float, Fused]:
    """The normalised product of each clique's members, and the sum of the logs of what they were divided by.

    With `mean`, the product is a geometric mean, and its log counts once per member.
    """
    size, labels = int(cliques.lengths.sum()), posterior.marginals.shape[1]
    fused = Fused(np.empty((size, labels)), np.empty((size, labels, labels)))
    rewards = with_padding(np.append(no_field_reward, np.ones(labels - 1)))
    return _fuse_all(posterior, cliques, rewards, mean, fused), fused


@kernel
def _fuse_all(
    posterior: Posterior, cliques: CliqueArrays, rewards: Floats, mean: bool, fused: Fused
) -> float:
    (_, own_marginals, own_steps), (marginals, steps) = posterior, fused
    labels, width = marginals.shape[1], len(rewards)
    beta, ahead, row = np.zeros(width), np.zeros(width), np.zeros(width)
    value, place = 0.0, 0
    for clique in range(len(cliques.lengths)):
        length, members = cliques.lengths[clique], range(cliques.offsets[clique], cliques.offsets[clique + 1])
        root = len(members) if mean else 1
        for j in range(0, labels, LANES):
            store(ahead, j, load(rewards, j))
        for k in range(length - 1, -1, -1):
            # The first token has one row, of marginals, and every other a row of steps for each label.
            rows, scale = labels if k else 1, 0.0
            own = rows * labels
            for i in range(rows):
                for j in range(0, labels, LANES):
                    product = spread(1.0)
                    for member in members:
                        at = (cliques.tokens[member] + k) * own + i * labels + j
                        product = product * (
                            load_part(own_steps, at, labels - j)
                            if k
                            else load_part(own_marginals, at, labels - j)
                        )
                    store(row, j, product)
                for j in range(labels if mean else 0):
                    row[j] **= 1 / root
                sums = spread(0.0)
                for j in range(0, labels, LANES):
                    sums = sums + load(row, j) * load(ahead, j)
                beta[i] = total(sums) + _TINY
                scale += beta[i]
                for j in range(0, labels, LANES):
                    share = load(row, j) * load(ahead, j) * spread(1 / beta[i])
                    if k:
                        store_part(steps, (place + k) * own + i * labels + j, labels - j, share)
                    else:
                        store_part(marginals, place * own + j, labels - j, share)
            for j in range(labels):
                ahead[j] = rewards[j] * beta[j] / scale
            value += root * np.log(scale)
        for at in range(place + 1, place + length):
            for j in range(0, labels, LANES):
                sums = spread(0.0)
                for i in range(labels):
                    step = load_part(steps, (at * labels + i) * labels + j, labels - j)
                    sums = sums + spread(marginals[at - 1, i]) * step
                store_part(marginals, at * labels + j, labels - j, sums)
        place += length
    return value


@kernel
def expected_log_probability(posterior: Posterior, cliques: CliqueArrays, fused: Fused) -> float:
    """Σ over members of the fused chain's expectation of log P(the member's stretch takes y)."""
    value, place, labels = 0.0, 0, fused.marginals.shape[1]
    for clique in range(len(cliques.lengths)):
        for first in cliques.tokens[cliques.offsets[clique] : cliques.offsets[clique + 1]]:
            for j in range(labels):
                value += fused.marginals[place, j] * np.log(posterior.marginals[first, j] + _TINY)
            for k in range(1, cliques.lengths[clique]):
                for i in range(labels):
                    for j in range(labels):
                        flow = fused.marginals[place + k - 1, i] * fused.steps[place + k, i, j]
                        value += flow * np.log(posterior.steps[first + k, i, j] + _TINY)
        place += cliques.lengths[clique]
    return value


def add_pull(
    layout: Layout, posterior: Posterior, cliques: CliqueArrays, fused: Fused, weight: float, gradient: Scores
) -> None:
    """Add the gradient of `expected_log_probability`. At the members' own product it is that of agreement."""
    tokens, labels = posterior.marginals.shape
    leftward, rightward = np.zeros((2, tokens, labels))
    pull = _Pull(leftward, rightward, np.zeros(tokens), np.zeros(len(layout.sources), np.bool_))
    changes = with_padding(np.zeros_like(gradient.change))
    _pull_inside(layout, posterior, cliques, fused, weight, pull, gradient, changes)
    _spread(layout, posterior, pull, gradient, changes)
    gradient.change[:] += changes[:, :, :labels] * (1 - np.eye(labels))


@kernel
def _pull_inside(
    layout: Layout,
    posterior: Posterior,
    cliques: CliqueArrays,
    fused: Fused,
    weight: float,
    pull: _Pull,
    gradient: Scores,
    changes: Floats,
) -> None:
    """The fused chains' own expectations, and what enters each member's record at the stretch's two ends."""
    marginals, (fused_marginals, fused_steps) = posterior.marginals, fused
    leftward, rightward, covered, touched = pull
    to_token, to_start, to_end, _ = gradient
    labels, width = changes.shape[1:]
    flows, stays = np.zeros((labels, width)), np.zeros(labels)
    place = 0
    for clique in range(len(cliques.lengths)):
        length, members = cliques.lengths[clique], range(cliques.offsets[clique], cliques.offsets[clique + 1])
        for j in range(0, labels * width, LANES):
            store(flows, j, spread(0.0))
        for k in range(1, length):
            at = place + k
            for i in range(labels):
                before = weight * fused_marginals[at - 1, i]
                stays[i] = before * fused_steps[at, i, i]
                for j in range(0, labels, LANES):
                    step = load_part(fused_steps, (at * labels + i) * labels + j, labels - j)
                    add(flows, i * width + j, spread(before) * step)
            for j in range(0, labels, LANES):
                count = labels - j
                here = spread(weight) * load_part(fused_marginals, at * labels + j, count)
                past = spread(weight) * load_part(fused_marginals, (at - 1) * labels + j, count)
                staying = load_part(stays, j, count)
                for member in members:
                    t = cliques.tokens[member] + k
                    covered[t] += weight * (j == 0)
                    add_part(to_token, t * labels + j, count, here)
                    add_part(to_start, t * labels + j, count, here - staying)
                    add_part(to_end, (t - 1) * labels + j, count, past - staying)
        for member in members:
            record, first = cliques.records[member], cliques.tokens[member]
            touched[record], last = True, first + length - 1
            for j in range(0, labels * width, LANES):
                add(changes, layout.sources[record] * labels * width + j, load(flows, j))
            for j in range(labels):
                rightward[last, j] += weight * (fused_marginals[place + length - 1, j] - marginals[last, j])
                leftward[first, j] += weight * (fused_marginals[place, j] / (marginals[first, j] + _TINY) - 1)
        place += length


@kernel
def _spread(layout: Layout, posterior: Posterior, pull: _Pull, gradient: Scores, changes: Floats) -> None:
    """Carry ratios of marginals to the left and their differences to the right, edge by edge."""
    _, marginals, steps = posterior
    leftward, rightward, covered, touched = pull
    token, start, end, _ = gradient
    labels, width = changes.shape[1:]
    leaves = np.zeros(labels)
    for record in range(len(touched)):
        if not touched[record]:
            continue
        first, last = layout.offsets[record], layout.offsets[record + 1]
        matrix = layout.sources[record] * labels * width
        for t in range(last - 1, first, -1):
            for i in range(labels):
                sums = spread(0.0)
                for j in range(0, labels, LANES):
                    step = load_part(steps, (t * labels + i) * labels + j, labels - j)
                    sums = sums + step * load_part(leftward, t * labels + j, labels - j)
                leftward[t - 1, i] += total(sums)
        for j in range(labels):
            token[first, j] += marginals[first, j] * leftward[first, j]
            start[first, j] += marginals[first, j] * leftward[first, j]
        for t in range(first + 1, last):
            for j in range(0, labels, LANES):
                at, count = t * labels + j, labels - j
                ahead, carried, arriving = (
                    load_part(leftward, at, count) - spread(covered[t]),
                    spread(0.0),
                    spread(0.0),
                )
                for i in range(labels):
                    step = load_part(steps, (t * labels + i) * labels + j, count)
                    flow = step * (spread(rightward[t - 1, i]) + spread(marginals[t - 1, i]) * ahead)
                    carried, arriving = carried + step * spread(rightward[t - 1, i]), arriving + flow
                    leaves[i] = total(flow) + (leaves[i] if j else 0.0)
                    add(changes, matrix + i * width + j, flow)
                add_part(rightward, at, count, carried)
                add_part(token, at, count, arriving)
                add_part(start, at, count, arriving)
            for i in range(labels):
                stay = steps[t, i, i] * (
                    rightward[t - 1, i] + marginals[t - 1, i] * (leftward[t, i] - covered[t])
                )
                start[t, i] -= stay
                end[t - 1, i] += leaves[i] - stay
        for j in range(labels):
            end[last - 1, j] += rightward[last - 1, j]

"""Log partition functions and their gradient, with no table of steps.

A step from label i to another label j has the factor end[i] · change[i, j] · start[j], so the sum over i is
one product with the source's constant matrix.
"""

import numpy as np

from extraction.arrays import Floats
from extraction.compiled import kernel
from extraction.crf.chain import Layout, Scores
from extraction.crf.lanes import (
    LANES,
    add,
    add_part,
    aligned_zeros,
    load,
    load_part,
    spread,
    store,
    total,
    with_padding,
)


def add_log_partitions(layout: Layout, factors: Scores, weights: Floats, gradient: Scores) -> float:
    """Σ weight · log Z over the first records, whose gradient is added. `factors` are exp of the scores."""
    labels = factors.token.shape[1]
    change = factors.change * (1 - np.eye(labels))
    onward, backward = with_padding(change), with_padding(change.transpose(0, 2, 1))
    pairs = aligned_zeros(onward.shape)
    longest = int(np.diff(layout.offsets).max(initial=0))
    scratch = aligned_zeros((2, longest + 2, onward.shape[2]))
    value = _sweep(layout, factors, onward, backward, weights, gradient, pairs, scratch)
    gradient.change[:] += change * pairs[:, :, :labels]
    return value


@kernel
def _sweep(
    layout: Layout,
    factors: Scores,
    onward: Floats,
    backward: Floats,
    weights: Floats,
    gradient: Scores,
    pairs: Floats,
    scratch: Floats,
) -> float:
    token, start, end, _ = factors
    to_token, to_start, to_end, _ = gradient
    labels, width = token.shape[1], onward.shape[2]
    # By token: the forward message, and that times the factor for ending there.
    alphas, leaving = scratch[0], scratch[1]
    beta, entering, scales = alphas[-1], leaving[-1], np.empty(len(alphas))
    value = 0.0
    for record in range(len(weights)):
        first, length = layout.offsets[record], layout.offsets[record + 1] - layout.offsets[record]
        matrix = layout.sources[record] * labels * width
        product, log_product, scale = 1.0, 0.0, 1.0
        for k in range(length):
            # Scaled by the sum of the token before, so that the division is off the critical path.
            scales[k], sums = scale, spread(0.0)
            for j in range(0, labels, LANES):
                at, count = (first + k) * labels + j, labels - j
                alpha = load_part(start, at, count)
                if k:
                    arriving = spread(0.0)
                    for i in range(labels):
                        arriving = arriving + spread(leaving[k - 1, i]) * load(onward, matrix + i * width + j)
                    alpha = alpha * arriving + load(alphas, (k - 1) * width + j)
                alpha = alpha * (load_part(token, at, count) * spread(scale))
                store(alphas, k * width + j, alpha)
                store(leaving, k * width + j, alpha * load_part(end, at, count))
                sums = sums + alpha
            product *= scale
            if not 1e-100 < product < 1e100:
                product, log_product = 1.0, log_product + np.log(product)
            scale = 1 / total(sums)
        closing = leaving[length - 1, :labels].sum()
        value += weights[record] * (np.log(closing) - log_product - np.log(product))

        for j in range(0, labels, LANES):
            at, count = (first + length - 1) * labels + j, labels - j
            store(beta, j, load_part(end, at, count) * spread(weights[record] / closing))
            add_part(to_end, at, count, load(beta, j) * load(alphas, (length - 1) * width + j))
        for k in range(length - 1, 0, -1):
            for j in range(0, labels, LANES):
                at, count = (first + k) * labels + j, labels - j
                marginal = load(alphas, k * width + j) * load(beta, j)
                staying = load(beta, j) * (load_part(token, at, count) * spread(scales[k]))
                add_part(to_token, at, count, marginal)
                add_part(to_start, at, count, marginal - staying * load(alphas, (k - 1) * width + j))
                store(beta, j, staying)
                store(entering, j, staying * load_part(start, at, count))
            for j in range(0, labels, LANES):
                at, count = (first + k - 1) * labels + j, labels - j
                ahead, own = spread(0.0), load(entering, j)
                for i in range(labels):
                    ahead = ahead + spread(entering[i]) * load(backward, matrix + i * width + j)
                    add(pairs, matrix + i * width + j, spread(leaving[k - 1, i]) * own)
                add_part(to_end, at, count, ahead * load(leaving, (k - 1) * width + j))
                add(beta, j, ahead * load_part(end, at, count))
        for j in range(0, labels, LANES):
            marginal = load(alphas, j) * load(beta, j)
            add_part(to_token, first * labels + j, labels - j, marginal)
            add_part(to_start, first * labels + j, labels - j, marginal)
    return value

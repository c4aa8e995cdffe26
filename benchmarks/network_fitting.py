"""Fit a small network by Adam."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.samples import Samples
from extraction.network import Network

SEEDS = (0, 1, 2)
_STEPS = 1500
_BATCH = 512
_RATE = 0.01
_DROPOUT = 0.1

Batch = tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]
"""Some items, and the slope of the loss in their log-odds."""
Batches = Callable[[np.random.Generator], Iterator[Batch]]


def fit_network(samples: Samples, width: int, decay: float) -> Network:
    """One that gives each item's probability of being right."""

    def batch_of(items: np.ndarray) -> Batch:
        return items, lambda odds: (expit(odds) - samples.right[items]) / _BATCH

    def batches(random: np.random.Generator) -> Iterator[Batch]:
        shares = samples.weights / samples.weights.sum()
        return map(batch_of, random.choice(len(shares), (_STEPS, _BATCH), p=shares))

    return fit_ensemble(samples.names, samples.features, batches, width, decay, _STEPS)


def fit_monotone(samples: Samples, decay: float) -> Network:
    """A logistic regression in which no feature lowers the probability, for where samples are few."""
    shares, signs = samples.weights / samples.weights.sum(), np.where(samples.right, 1, -1)

    def loss(odds: np.ndarray) -> tuple[float, np.ndarray]:
        return shares @ np.logaddexp(0, -signs * odds), -shares * signs * expit(-signs * odds)

    return _fit_linear(samples, loss, np.full(len(samples.names), decay), 0)


def fit_counts(samples: Samples, decay: float) -> Network:
    """A Poisson regression: `samples.right` holds counts, and the network gives their logarithm."""
    shares = samples.weights / (samples.weights @ samples.right)

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        expected = np.exp(logs.clip(max=10))
        return shares @ (expected - samples.right * logs), shares * (expected - samples.right)

    return _fit_linear(samples, loss, decay * samples.features.std(axis=0).clip(0.3) ** 2, None)


def _fit_linear(
    samples: Samples,
    loss: Callable[[np.ndarray], tuple[float, np.ndarray]],
    decays: np.ndarray,
    least: float | None,
) -> Network:
    mean = samples.features.mean(axis=0)
    features = np.column_stack((samples.features - mean, np.ones(len(samples.right))))

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        (value, slopes), decayed = loss(features @ weights), np.append(decays, 0) * weights
        return value + decayed @ weights / 2, features.T @ slopes + decayed

    bounds = [*[(least, None)] * len(mean), (None, None)]
    weights = minimize(objective, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    weights[-1] -= mean @ weights[:-1]
    # Two rectified units that mirror each other are one linear one.
    return Network(samples.names, np.column_stack((weights, -weights)), np.array([1.0, -1.0, 0.0]))


def fit_ensemble(
    names: list[str], features: np.ndarray, batches: Batches, width: int, decay: float, steps: int
) -> Network:
    """The mean of several small networks' log-odds, which is one wider network."""
    mean, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.2)
    features = np.column_stack(((features - mean) / spread, np.ones(len(features)))).astype(np.float32)
    members = [_descend(features, batches, width, decay, steps, seed) for seed in SEEDS]
    hidden = np.hstack([hidden for hidden, _ in members]).astype(float)
    hidden[:-1] /= spread[:, None]
    hidden[-1] -= mean @ hidden[:-1]
    output = np.concatenate(
        [*(output[:-1] for _, output in members), [sum(output[-1] for _, output in members)]]
    )
    return Network(names, hidden, output.astype(float) / len(SEEDS))


def _descend(
    features: np.ndarray, batches: Batches, width: int, decay: float, steps: int, seed: int
) -> list[np.ndarray]:
    random = np.random.default_rng(seed)
    weights = [
        random.normal(0, 0.1, shape).astype(np.float32) for shape in ((features.shape[1], width), width + 1)
    ]
    hidden, output = weights
    moments = [np.zeros((2, *array.shape), np.float32) for array in weights]
    for step, (items, slope) in enumerate(batches(random), 1):
        # Hiding features at random keeps the network from leaning on any one.
        seen = features[items] * (random.random((len(items), features.shape[1]), np.float32) >= _DROPOUT)
        seen[:, -1] = 1
        units = np.maximum(seen @ hidden, 0)
        errors = slope(units @ output[:-1] + output[-1])
        gradients = (
            seen.T @ (np.outer(errors, output[:-1]) * (units > 0)),
            np.append(errors @ units, errors.sum()),
        )
        for array, gradient, (first, second) in zip(weights, gradients, moments, strict=True):
            gradient += decay * array
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            array -= _RATE * (1 - step / steps) * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
    return weights

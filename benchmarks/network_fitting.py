"""Fit the reranker's network by Adam."""

import numpy as np
from scipy.special import expit

from benchmarks.samples import Samples
from extraction.rerank.network import Network

SEEDS = (0, 1, 2)
_STEPS = 1500
_BATCH = 512
_RATE = 0.01
_DROPOUT = 0.1


def fit_network(samples: Samples, width: int, decay: float) -> Network:
    """The mean of several small networks' log-odds, which is one wider network."""
    mean, spread = samples.features.mean(axis=0), np.maximum(samples.features.std(axis=0), 0.2)
    features = np.column_stack(((samples.features - mean) / spread, np.ones(len(samples.right)))).astype(
        np.float32
    )
    members = [_descend(features, samples, width, decay, seed) for seed in SEEDS]
    hidden = np.hstack([hidden for hidden, _ in members]).astype(float)
    hidden[:-1] /= spread[:, None]
    hidden[-1] -= mean @ hidden[:-1]
    output = np.concatenate(
        [*(output[:-1] for _, output in members), [sum(output[-1] for _, output in members)]]
    )
    return Network(samples.names, hidden, output.astype(float) / len(SEEDS))


def _descend(features: np.ndarray, samples: Samples, width: int, decay: float, seed: int) -> list[np.ndarray]:
    random = np.random.default_rng(seed)
    weights = [
        random.normal(0, 0.1, shape).astype(np.float32) for shape in ((features.shape[1], width), width + 1)
    ]
    hidden, output = weights
    moments = [np.zeros((2, *array.shape), np.float32) for array in weights]
    batches = random.choice(len(features), (_STEPS, _BATCH), p=samples.weights / samples.weights.sum())
    for step, batch in enumerate(batches, 1):
        # Hiding features at random keeps the network from leaning on any one.
        seen = features[batch] * (random.random((_BATCH, features.shape[1]), np.float32) >= _DROPOUT)
        seen[:, -1] = 1
        units = np.maximum(seen @ hidden, 0)
        errors = (expit(units @ output[:-1] + output[-1]) - samples.right[batch]) / _BATCH
        gradients = (
            seen.T @ (np.outer(errors, output[:-1]) * (units > 0)),
            np.append(errors @ units, errors.sum()),
        )
        for array, gradient, (first, second) in zip(weights, gradients, moments, strict=True):
            gradient += decay * array
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            array -= _RATE * (1 - step / _STEPS) * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
    return weights

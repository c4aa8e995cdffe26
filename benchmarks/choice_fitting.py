"""Fit a network that chooses one of a group's items, or none, by Adam."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.network_fitting import Batch, fit_ensemble
from extraction.arrays import Floats
from extraction.network import Network

_BATCH = 48


class Choice(NamedTuple):
    """One group. The loss is minus the logarithm of the gain that the network's probabilities expect."""

    features: np.ndarray
    """Shape (items, features)."""
    gains: Floats
    """Of each item, and last of choosing none."""
    weight: float


def table_of(features: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.column_stack(list(features.values())).astype(np.float32)


def fit_choices(names: list[str], choices: Sequence[Choice], width: int, decay: float, steps: int) -> Network:
    sizes = np.array([len(choice.features) for choice in choices])
    places = np.cumsum(sizes)[:, None] - sizes[:, None] + np.arange(sizes.max())
    is_item = np.arange(sizes.max()) < sizes[:, None]
    gains = np.zeros((len(choices), sizes.max() + 1), np.float32)
    gains[:, :-1][is_item] = np.concatenate([choice.gains[:-1] for choice in choices])
    gains[:, -1] = [choice.gains[-1] for choice in choices]
    weights = np.array([choice.weight for choice in choices])

    def batch_of(groups: np.ndarray) -> Batch:
        held = np.pad(is_item[groups], ((0, 0), (0, 1)))

        def slope(odds: np.ndarray) -> np.ndarray:
            table = np.full(held.shape, -np.inf, np.float32)
            table[held], table[:, -1] = odds, 0
            chances = np.exp(table - table.max(axis=1, keepdims=True))
            earned = chances * gains[groups] + 1e-30
            slopes = chances / chances.sum(axis=1, keepdims=True) - earned / earned.sum(axis=1, keepdims=True)
            return np.asarray(slopes[held] / _BATCH)

        return places[groups][is_item[groups]], slope

    def batches(random: np.random.Generator) -> Iterator[Batch]:
        return map(batch_of, random.choice(len(choices), (steps, _BATCH), p=weights / weights.sum()))

    return fit_ensemble(
        names, np.concatenate([choice.features for choice in choices]), batches, width, decay, steps
    )

"""The last word on each value: a small network that weighs the CRF's opinion against the other features.

The CRFs learn from a handful of labels, and so are surer than they should be. The reranker gives the
probability that a candidate is just right. benchmarks/fit_reranker.py fits its weights.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from extraction.arrays import Floats, Ints, expit
from extraction.rerank.features import CandidateSet

_BATCH = 4096


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units."""

    features: list[str]
    hidden: Floats
    """Shape (features + 1, units); the last row is the bias."""
    output: Floats
    """Shape (units + 1,)."""

    def probabilities(
        self, features: Mapping[str, np.ndarray], shared: Mapping[str, Floats], of: Ints
    ) -> Floats:
        """Candidate n has its own `features`, and those that are `shared` by record `of[n]`."""
        rows = dict(zip(self.features, self.hidden.astype(np.float32), strict=False))
        own, common = (np.array([rows[name] for name in names]) for names in (features, shared))
        bias = (np.column_stack(list(shared.values())) @ common + self.hidden[-1]).astype(np.float32)
        odds, output = np.empty(len(of)), self.output[:-1].astype(np.float32)
        for start in range(0, len(of), _BATCH):
            batch = slice(start, start + _BATCH)
            units = (
                np.array([values[batch] for values in features.values()], np.float32).T @ own
                + bias[of[batch]]
            )
            odds[batch] = np.maximum(units, 0, out=units) @ output
        return expit(odds + self.output[-1])


@cache
def network() -> Network:
    return read_network(files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))


def read_network(text: str) -> Network:
    stored = json.loads(text)
    return Network(
        list(stored["features"]),
        np.array([*stored["features"].values(), stored["bias"]]),
        np.array(stored["output"]),
    )


def judge(case: CandidateSet) -> Floats:
    shared = case.record_features()
    found = (network().probabilities(part.features(), shared, part.records) for part in case.parts())
    return np.concatenate([np.zeros(0), *found])

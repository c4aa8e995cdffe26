"""The reranker: small networks that weigh the CRF's opinion against the slots and the other features.

The CRFs learn from a handful of labels, and so are surer than they should be. One network gives the
probability that a candidate is just right, and one that a blank is. benchmarks/fit_reranker.py fits both.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, expit
from extraction.labels.fields import Fields
from extraction.rerank.blanks import blank_features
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
        """Item n has its own `features`, and those that are `shared` by record `of[n]`."""
        rows = dict(zip(self.features, self.hidden.astype(np.float32), strict=False))
        own, common = (np.array([rows[name] for name in names]) for names in (features, shared))
        bias = (np.column_stack(list(shared.values())) @ common + self.hidden[-1]).astype(np.float32)
        odds, output = np.empty(len(of)), self.output[:-1].astype(np.float32)
        for start in range(0, len(of), _BATCH):
            batch = slice(start, start + _BATCH)
            values = np.array([values[batch] for values in features.values()], np.float32)
            odds[batch] = np.maximum(values.T @ own + bias[of[batch]], 0) @ output
        return expit(odds + self.output[-1])


class Reranker(NamedTuple):
    values: Network
    blanks: Network


@cache
def fitted() -> Reranker:
    return read_weights(files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))


def read_weights(text: str) -> Reranker:
    stored = json.loads(text)
    return Reranker._make(
        Network(
            list(own["features"]), np.array([*own["features"].values(), own["bias"]]), np.array(own["output"])
        )
        for own in (stored[name] for name in Reranker._fields)
    )


def judge_values(case: CandidateSet) -> Floats:
    found = (
        fitted().values.probabilities(p.features(), case.record_features, p.records) for p in case.parts()
    )
    return np.concatenate([np.zeros(0), *found])


def judge_blanks(case: CandidateSet, probabilities: Floats, fields: Fields) -> Floats:
    """Shape (records, columns)."""
    cells, features = blank_features(case, probabilities, fields)
    blanks = np.zeros(fields.filled.shape)
    blanks[cells] = fitted().blanks.probabilities(features, case.record_features, cells[0])
    return blanks

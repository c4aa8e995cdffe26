"""The last word on each value: a small network that weighs the CRF's opinion against the other clues.

The CRFs learn from a handful of labels, and so are surer than they should be. The referee gives the
probability that a candidate is just right. benchmarks/fit_referee.py fits its weights.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.special import expit

from extraction.arrays import Floats
from extraction.training.clues import Case


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units."""

    clues: list[str]
    hidden: Floats
    """Shape (clues + 1, units); the last row is the bias."""
    output: Floats
    """Shape (units + 1,)."""

    def probabilities(self, clues: Floats) -> Floats:
        units = np.maximum(clues @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(expit(units @ self.output[:-1] + self.output[-1]))


@cache
def network() -> Network:
    return read_network(files(__package__).joinpath("referee.json").read_text(encoding="utf-8"))


def read_network(text: str) -> Network:
    stored = json.loads(text)
    return Network(
        list(stored["clues"]),
        np.array([*stored["clues"].values(), stored["bias"]]),
        np.array(stored["output"]),
    )


def judge(case: Case) -> Floats:
    clues = case.clues()
    return network().probabilities(np.column_stack([clues[name] for name in network().clues]).astype(float))

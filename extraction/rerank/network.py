"""The reranker: small networks that weigh the CRF's opinion against the slots and the other features.

The CRFs learn from a handful of labels, and so are surer than they should be. One network gives the
probability that a candidate is just right, and one that a blank is. benchmarks/fit_reranker.py fits both.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.labels.fields import Fields
from extraction.network import Network, read_networks
from extraction.rerank.blanks import blank_features
from extraction.rerank.features import CandidateSet


class Reranker(NamedTuple):
    values: Network
    blanks: Network


@cache
def fitted() -> Reranker:
    return read_weights(files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))


def read_weights(text: str) -> Reranker:
    return Reranker(**read_networks(text))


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

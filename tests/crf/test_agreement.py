from collections import Counter
from math import log, prod

import numpy as np
import pytest

from extraction.arrays import offsets_of
from extraction.crf.agreement import CliqueArrays, add_agreement
from extraction.crf.chain import infer
from tests.support.enumeration import distribution, finite_differences, random_chains

LENGTHS = (5, 4, 5, 1)
# (members as (record, first token), length, weight). They overlap, and touch both ends of records.
CLIQUES = [
    ([(0, 0), (1, 1)], 3, 1.0),
    ([(0, 1), (1, 2), (2, 3)], 2, 0.5),
    ([(0, 4), (2, 2), (3, 0)], 1, 2.0),
    ([(1, 0), (2, 1)], 4, 0.7),
]

pytestmark = [
    pytest.mark.parametrize("seed", range(3)),
    pytest.mark.parametrize("rewards", [np.ones(3), np.array([0.6, 1, 1])], ids=["plain", "fields favoured"]),
]


def agreement(layout, scores, rewards):
    members = np.array([member for members, _, _ in CLIQUES for member in members])
    arrays = CliqueArrays(
        offsets_of([len(members) for members, _, _ in CLIQUES]),
        members[:, 0].copy(),
        layout.offsets[members[:, 0]] + members[:, 1],
        np.array([length for _, length, _ in CLIQUES]),
        np.array([weight for _, _, weight in CLIQUES]),
    )
    gradient = scores.zeros()
    return add_agreement(layout, infer(layout, scores), arrays, rewards, gradient), gradient


def test_the_probability_of_agreement_matches_enumeration(seed, rewards):
    layout, scores = random_chains(seed, LENGTHS)
    expected = 0.0
    for members, length, weight in CLIQUES:
        stretches = [Counter() for _ in members]
        for stretch, (record, first) in zip(stretches, members, strict=True):
            for labeling, probability in distribution(layout, scores, record).items():
                stretch[labeling[first : first + length]] += probability
        expected += weight * log(
            sum(prod(rewards[list(y)]) * prod(s[y] for s in stretches) for y in stretches[0])
        )
    assert agreement(layout, scores, rewards)[0] == pytest.approx(expected)


def test_its_gradient_matches_finite_differences(seed, rewards):
    layout, scores = random_chains(seed, LENGTHS)
    for array, found in zip(scores, agreement(layout, scores, rewards)[1], strict=True):
        expected = finite_differences(lambda: agreement(layout, scores, rewards)[0], array)
        assert found == pytest.approx(expected, abs=1e-6)

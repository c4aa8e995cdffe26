"""The kernels with vector instructions, against the same code in plain NumPy, which checks every bound."""

from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pytest

from extraction.crf import chain, likelihood, model
from extraction.crf.chain import Layout, Scores, factors_of, infer
from extraction.crf.features import Chains, Features
from extraction.crf.lanes import LANES, load, load_part
from extraction.limits import MAX_COLUMNS

LENGTHS = (1, 2, 3, LANES - 1, LANES, LANES + 1)


def in_numpy():
    stack = ExitStack()
    for module in (chain, likelihood, model):
        for name, value in vars(module).items():
            if hasattr(type(value), "dispatcher"):
                stack.enter_context(patch.object(module, name, value.__wrapped__))
    return stack


def results(labels):
    random, offsets = np.random.default_rng(labels), np.cumsum((0, *LENGTHS))
    layout, size = Layout(offsets, np.arange(len(LENGTHS)) // 3), offsets[-1]

    def features(count):
        numbers = random.integers(6, size=(count, 3), dtype=np.int32)
        return Features(numbers, np.arange(6) % 3, random.random(6), random.random(3))

    prior = Scores(*random.normal(size=(3, size, labels)), random.normal(size=(2, labels, labels)))
    own = model.Model(Chains(layout, features(size), features(size + len(LENGTHS)), prior), share=True)
    scores, gradient = own.scores(random.normal(size=own.size)), prior.zeros()
    value = likelihood.add_log_partitions(layout, factors_of(scores), random.random(len(LENGTHS)), gradient)
    log_partition, marginals, steps = infer(layout, scores)
    return (
        *scores,
        value,
        *gradient,
        own.pull_back(gradient),
        log_partition,
        marginals,
        np.delete(steps, offsets[:-1], 0),
    )


@pytest.mark.parametrize("labels", range(2, MAX_COLUMNS + 2))
def test_every_label_count_gives_the_same_numbers_within_its_arrays(labels):
    compiled = results(labels)
    with in_numpy():
        plain = results(labels)
    for one, other in zip(compiled, plain, strict=True):
        np.testing.assert_allclose(one, other, rtol=1e-9, atol=1e-12)


def test_the_plain_version_refuses_to_reach_past_an_array():
    assert load_part(np.ones(5), 3, 2).tolist() == [1, 1, 0, 0, 0, 0, 0, 0]
    with pytest.raises(IndexError):
        load(np.ones(LANES), 1)

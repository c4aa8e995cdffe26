"""The shipped weights belong to today's features, and say what they were fitted on."""

import json
from importlib.resources import files

import numpy as np

from benchmarks.network_fitting import fit_network
from benchmarks.samples import Samples
from extraction.rerank.blanks import blank_features
from extraction.rerank.features import CandidateSet
from extraction.rerank.network import fitted
from extraction.training.rounds import first_round
from tests.support.problems import small_problem


def test_the_weights_were_fitted_on_the_features_that_the_engine_computes():
    problem = small_problem()
    last = first_round(problem)
    case = CandidateSet(problem, last, last.fields)
    _, of_blanks = blank_features(case, np.zeros(len(case.records)), last.fields)
    assert fitted().values.features == [*case.features(), *case.record_features]
    assert fitted().blanks.features == [*of_blanks, *case.record_features]


def test_the_file_names_its_training_data():
    origin = json.loads(files("extraction.rerank").joinpath("weights.json").read_text())["fitted on"]
    assert {task.partition("/")[0] for task in origin["tasks"]} == {"lists", "pages", "sites"}


def test_fitting_is_repeatable_and_learns_what_no_line_separates():
    points = np.random.default_rng(0).normal(size=(400, 2)).astype(np.float32)
    samples = Samples(["x", "y"], points, points.prod(axis=1) > 0, np.ones(len(points)))
    one, other = (fit_network(samples, 8, 1e-4) for _ in range(2))
    assert np.array_equal(one.hidden, other.hidden)
    found = one.probabilities({"x": points[:, 0]}, {"y": points[:, 1]}, np.arange(len(points)))
    assert ((found > 0.5) == samples.right).mean() > 0.9

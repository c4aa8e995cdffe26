import numpy as np
import pytest
from scipy.special import logsumexp

from extraction.crf.chain import add_expectations, factors_of, infer
from extraction.crf.decode import EXACT_FIELDS, best_labelings
from extraction.crf.likelihood import add_log_partitions
from extraction.crf.spans import SpanOdds
from tests.support.enumeration import all_labelings, distribution, finite_differences, random_chains, runs_of

pytestmark = pytest.mark.parametrize("seed", range(4))


def test_the_partition_function_is_the_sum_over_labelings(seed):
    layout, scores = random_chains(seed)
    expected = [logsumexp(list(all_labelings(layout, scores, r).values())) for r in range(4)]
    assert infer(layout, scores).log_partition == pytest.approx(expected)


def test_marginals_match_enumeration(seed):
    layout, scores = random_chains(seed)
    expected = np.zeros_like(scores.token)
    for record in range(4):
        for labeling, probability in distribution(layout, scores, record).items():
            expected[layout.offsets[record] + np.arange(len(labeling)), labeling] += probability
    assert infer(layout, scores).marginals == pytest.approx(expected)


def test_the_gradient_of_the_partition_function_matches_finite_differences(seed):
    layout, scores = random_chains(seed)
    weights = np.array([1.0, -2.0, 0.5, 3.0])
    gradient = scores.zeros()
    add_expectations(layout, infer(layout, scores), weights, gradient)
    for array, found in zip(scores, gradient, strict=True):
        expected = finite_differences(lambda: weights @ infer(layout, scores).log_partition, array)
        assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("labels", [2, 8, 9, 17])
def test_the_sweep_without_steps_gives_the_same_value_and_gradient(seed, labels):
    layout, scores = random_chains(seed, labels=labels)
    weights, expected, found = np.array([1.0, -2.0, 0.5]), scores.zeros(), scores.zeros()
    posterior = infer(layout, scores)
    assert posterior.log_partition[2] == pytest.approx(
        logsumexp([*all_labelings(layout, scores, 2).values()])
    )
    add_expectations(layout, posterior, weights, expected)
    value = add_log_partitions(layout, factors_of(scores), weights, found)
    assert value == pytest.approx(weights @ posterior.log_partition[:3])
    for array, wanted in zip(found, expected, strict=True):
        assert array == pytest.approx(wanted)


def test_a_long_record_with_large_scores_stays_finite(seed):
    layout, scores = random_chains(seed, lengths=(600,), spread=30)
    posterior = infer(layout, scores)
    assert np.isfinite(posterior.log_partition).all()
    assert posterior.marginals.sum(axis=1) == pytest.approx(np.ones(600))
    gradient = scores.zeros()
    value = add_log_partitions(layout, factors_of(scores), np.ones(1), gradient)
    assert value == pytest.approx(posterior.log_partition[0])
    assert gradient.token == pytest.approx(posterior.marginals, abs=1e-9)


def test_viterbi_finds_the_best_labelings_with_each_field_once(seed):
    layout, scores = random_chains(seed, labels=4)
    found = best_labelings(layout, scores, 4)
    for record in range(4):
        legal = [
            (score, runs)
            for labeling, score in all_labelings(layout, scores, record).items()
            if len(runs := runs_of(labeling)) == len({label for label, _, _ in runs})
        ]
        for rank, (score, runs) in enumerate(sorted(legal, reverse=True)[:4]):
            spans = enumerate(found.spans[record, rank].tolist(), 1)
            assert {(label, first, last) for label, (first, last) in spans if last} == set(runs)
            assert found.scores[record, rank] == pytest.approx(score)


def test_with_many_columns_decoded_fields_still_never_overlap(seed):
    layout, scores = random_chains(seed, lengths=(30, 12), labels=EXACT_FIELDS + 6)
    for spans in best_labelings(layout, scores, 8).spans.reshape(16, -1, 2).tolist():
        tokens = [token for first, last in spans for token in range(first, last)]
        assert tokens
        assert len(tokens) == len(set(tokens))


def test_span_probabilities_match_enumeration(seed):
    layout, scores = random_chains(seed)
    odds = SpanOdds(layout, scores.token.shape[1] - 1)
    odds.fill(slice(None), layout, infer(layout, scores))
    likeliest = odds.likeliest(1, np.zeros(len(scores.token) + 4), -50.0)
    for record, offset in enumerate(layout.offsets[:-1]):
        expected = {}
        for labeling, probability in distribution(layout, scores, record).items():
            for run in runs_of(labeling):
                expected[run] = expected.get(run, 0) + probability
        labels, firsts, lasts = np.array(list(expected)).T
        assert np.exp(odds.of(offset + firsts, offset + lasts, labels - 1)) == pytest.approx(
            list(expected.values())
        )
        best = max((run for run in expected if run[0] == 1), key=expected.get)
        assert tuple(likeliest[record, 0, 0]) == best[1:]

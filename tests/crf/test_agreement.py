"""Every agreement term, against enumeration and finite differences."""

from collections import Counter
from functools import partial
from itertools import combinations, product
from math import log, prod

import numpy as np
import pytest

from extraction.agreement.cliques import Clique, token_cliques
from extraction.crf.agreement import CliqueTerm, arrange_cliques
from extraction.crf.chain import infer
from extraction.crf.graph import fuse_all, fuse_pairs
from extraction.training.methods.em import BhattacharyyaBound, TrwBound
from extraction.training.methods.fused import FusedTerm, TrwTerm
from tests.support.enumeration import all_labelings, distribution, finite_differences, random_chains

# Three records in four cliques, which overlap each other and touch both ends of records:
#   0: a b c d e      1: b c d a      2: c d e
# Records 0 and 1 share "a" and "b c d" in opposite orders, so their fused graph has a cycle.
LENGTHS = (5, 4, 3)
CYCLIC = [
    Clique(((0, 0), (1, 3)), 1),
    Clique(((0, 1), (1, 0)), 3),
    Clique(((0, 2), (1, 1), (2, 0)), 2),
    Clique(((0, 2), (2, 0)), 3),
]
TREE = CYCLIC[1:]
PairTerm = partial(FusedTerm, fuse=fuse_pairs)
seeds = pytest.mark.parametrize("seed", range(3))


def built(term, layout, cliques):
    return term(layout, arrange_cliques(layout, np.arange(3), cliques))


def evaluate(term, layout, scores):
    gradient = scores.zeros()
    return term(scores, infer(layout, scores), 1.0, gradient), gradient


def stretches(layout, scores, clique):
    found = [Counter() for _ in clique.members]
    for stretch, (record, first) in zip(found, clique.members, strict=True):
        for labeling, probability in distribution(layout, scores, record).items():
            stretch[labeling[first : first + clique.length]] += probability
    return found


def log_agreement(layout, scores, cliques, records=range(3)):
    """log P(the records agree on all the cliques at once)."""
    total = 0.0
    for labelings in product(*(distribution(layout, scores, record).items() for record in records)):
        labels = {record: labeling for record, (labeling, _) in zip(records, labelings, strict=True)}
        if all(len({labels[r][t : t + c.length] for r, t in c.members if r in labels}) <= 1 for c in cliques):
            total += prod(probability for _, probability in labelings)
    return log(total)


def test_fusing_gives_a_node_per_word_and_an_edge_per_neighbouring_pair():
    layout, _ = random_chains(0, LENGTHS)
    graph = built(fuse_all, layout, CYCLIC)
    assert "".join("abcde"[node] for node in graph.node_of) == "abcde" + "bcda" + "cde"
    assert {"abcde"[a] + "abcde"[b] for a, b in graph.ends} == {"ab", "bc", "cd", "de", "ad"}
    assert built(fuse_pairs, layout, CYCLIC).node_count == 5 + 5 + 5


def test_node_agreement_has_each_shared_word_once_with_all_its_members():
    assert sorted(len(clique.members) for clique in token_cliques(CYCLIC)) == [2, 2, 2, 3, 3]


@seeds
@pytest.mark.parametrize("reward", [1.0, 0.6])
@pytest.mark.parametrize("cliques", [CYCLIC, token_cliques(CYCLIC)], ids=["clique", "node"])
def test_the_probability_of_agreeing_on_each_clique_matches_enumeration(seed, reward, cliques):
    layout, scores = random_chains(seed, LENGTHS)
    members = (stretches(layout, scores, clique) for clique in cliques)
    expected = sum(
        log(sum(reward ** y.count(0) * prod(s[y] for s in own) for y in own[0])) for own in members
    )
    term = built(partial(CliqueTerm, no_field_reward=reward), layout, cliques)
    assert evaluate(term, layout, scores)[0] == pytest.approx(expected)


@seeds
def test_belief_propagation_is_exact_on_trees(seed):
    layout, scores = random_chains(seed, LENGTHS, labels=2)
    whole = log_agreement(layout, scores, TREE)
    pairs = sum(log_agreement(layout, scores, TREE, pair) for pair in combinations(range(3), 2))
    assert evaluate(built(FusedTerm, layout, TREE), layout, scores)[0] == pytest.approx(whole)
    assert evaluate(built(PairTerm, layout, TREE), layout, scores)[0] == pytest.approx(pairs)


@seeds
def test_with_a_cycle_belief_propagation_is_close_and_trw_is_an_upper_bound(seed):
    layout, scores = random_chains(seed, LENGTHS, labels=2, spread=0.5)
    exact = log_agreement(layout, scores, CYCLIC)
    assert evaluate(built(FusedTerm, layout, CYCLIC), layout, scores)[0] == pytest.approx(exact, abs=0.1)
    assert evaluate(built(TrwTerm, layout, CYCLIC), layout, scores)[0] > exact


@pytest.mark.parametrize("seed", range(12))
def test_trw_is_the_log_partition_of_the_mean_potentials_but_never_above_certainty(seed):
    """Two records share their second tokens, and a third has no part in it."""
    layout, scores = random_chains(seed, LENGTHS, labels=2)
    mean = scores.plus(scores.zeros())
    mean.token[[1, 6]] = scores.token[[1, 6]].mean(axis=0)
    before, after = (
        sum(log(sum(np.exp(list(all_labelings(layout, own, r).values())))) for r in (0, 1))
        for own in (scores, mean)
    )
    term = built(TrwTerm, layout, [Clique(((0, 1), (1, 1)), 1)])
    assert evaluate(term, layout, scores)[0] == pytest.approx(min(after - before, 0), abs=1e-9)


@seeds
def test_each_em_bound_touches_its_objective_and_lies_below_it_elsewhere(seed):
    def bhattacharyya(scores):
        members = [stretches(layout, scores, clique) for clique in CYCLIC]
        return sum(
            len(own) * log(sum(prod(s[y] for s in own) ** (1 / len(own)) for y in own[0])) for own in members
        )

    def trw(scores):
        return evaluate(built(TrwTerm, layout, CYCLIC), layout, scores)[0]

    (layout, here), (_, there) = random_chains(seed, LENGTHS), random_chains(seed + 10, LENGTHS)
    for kind, objective in ((BhattacharyyaBound, bhattacharyya), (TrwBound, trw)):
        bound = built(kind, layout, CYCLIC)
        bound.expect(here, infer(layout, here))
        assert evaluate(bound, layout, here)[0] == pytest.approx(objective(here))
        assert evaluate(bound, layout, there)[0] < objective(there)


@pytest.mark.parametrize("cliques", [TREE, CYCLIC], ids=["tree", "cycle"])
@pytest.mark.parametrize(
    "kind",
    [
        CliqueTerm,
        partial(CliqueTerm, no_field_reward=0.6),
        PairTerm,
        FusedTerm,
        TrwTerm,
        TrwBound,
        BhattacharyyaBound,
    ],
    ids=["clique", "fields favoured", "pair", "full", "trw", "trw bound", "pr bound"],
)
def test_the_gradient_matches_finite_differences(kind, cliques):
    layout, scores = random_chains(0, LENGTHS, spread=0.7)
    term = built(kind, layout, cliques)
    if kind in (TrwBound, BhattacharyyaBound):
        other = random_chains(1, LENGTHS)[1]
        term.expect(other, infer(layout, other))
    for array, found in zip(scores, evaluate(term, layout, scores)[1], strict=True):
        expected = finite_differences(lambda: evaluate(term, layout, scores)[0], array, step=1e-4)
        assert found == pytest.approx(expected, abs=1e-4)


def test_the_clique_term_holds_for_more_labels_than_lanes():
    layout, scores = random_chains(0, (3, 3, 2), labels=9, spread=0.7)
    cliques = [Clique(((0, 1), (1, 0), (2, 0)), 2), Clique(((0, 0), (1, 2)), 1)]
    term = built(CliqueTerm, layout, cliques)
    members = (stretches(layout, scores, clique) for clique in cliques)
    value, gradient = evaluate(term, layout, scores)
    assert value == pytest.approx(sum(log(sum(prod(s[y] for s in own) for y in own[0])) for own in members))
    for array, found in zip(scores, gradient, strict=True):
        expected = finite_differences(lambda: evaluate(term, layout, scores)[0], array, step=1e-4)
        assert found == pytest.approx(expected, abs=1e-4)

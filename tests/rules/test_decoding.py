"""The integer program, the dynamic program and brute force must agree."""

from math import inf
from random import Random

import numpy as np
import pytest

from extraction.crf.chain import Layout, Scores
from extraction.rules import parse_rules
from extraction.rules.decoder import Decoder, Potentials
from extraction.rules.logic import holds
from extraction.rules.view import Run, runs_of
from tests.support.enumeration import all_labelings
from tests.support.rules import view_of

COMMON = [
    "each field appears at most once",
    "a appears at most once",
    "b always appears",
    "a never appears",
    "a comes before b",
    "a comes after b",
    "a requires b",
    "a excludes b",
    "record starts with b",
    "record ends with a",
    "fields change only at punctuation",
    "b is a year",
    "a matches /[a-z ]+/",
    'a is one of "ash", "ash elm"',
    "a has at most 2 words",
    "b has at least 2 words",
    'words "elm" belong to a',
    "quotations belong only to b",
    "every word belongs to a field",
]
OTHERS = [
    "if {} then {}",
    "not ({})",
    "({}) or ({})",
    "({}) and ({})",
    "at most 1 of (({}), ({}), a appears)",
    "exactly 1 of (({}), ({}))",
    'for every word: if word is "ash" then next word is in a or b',
    "for some word: word is in a and previous word is in b",
    "for at most 2 words: word is in no field",
    "for at least 2 fields: field appears",
]


def random_case(seed, forms):
    random = Random(seed)
    words = random.choices(["ash", "elm", "1999", "“Oak”"], k=random.randint(1, 5))
    view = view_of("".join(word + random.choice((" ", ", ")) for word in words), 3)
    lines = [random.choice(forms).format(*random.sample(COMMON, 2)) for _ in range(random.randint(1, 4))]
    priced = [
        (rule.statement, random.choice((inf, 0.7, 2.0))) for rule in parse_rules("\n".join(lines), "ab")
    ]
    token, start, end, change = (
        np.random.default_rng([seed, n]).normal(0, 1.5, (s, 3)) for n, s in enumerate([view.size] * 3 + [3])
    )
    bonus = Run(1, 0, random.randint(1, view.size))
    layout = Layout(np.array([0, view.size]), np.zeros(1, int))
    scores = all_labelings(layout, Scores(token, start, end, change[None]), 0)
    scores = {labels: score + 1.3 * (bonus in runs_of(labels)) for labels, score in scores.items()}
    return Decoder(view, priced), Potentials(token, start, end, change, {bonus: 1.3}), scores


@pytest.mark.parametrize("forms", [COMMON, COMMON + 3 * OTHERS], ids=["common", "any"])
@pytest.mark.parametrize("seed", range(50))
def test_all_three_reach_the_same_best_labelings(seed, forms):
    decoder, potentials, scores = random_case(seed, forms)
    totals = ((score - decoder.cost(labels), labels) for labels, score in scores.items())
    expected = sorted((item for item in totals if item[0] > -inf), reverse=True)[:3]
    searched = decoder.best(potentials, 3)
    for found in (searched, decoder.solve(potentials, 3)):
        assert [labels for _, labels in found.labelings] == [labels for _, labels in expected]
        assert [score for score, _ in found.labelings] == pytest.approx(
            [score for score, _ in expected], abs=1e-5
        )
    assert not (forms is COMMON and searched.used_solver)


@pytest.mark.parametrize("seed", range(40))
def test_counting_violations_directly_agrees_with_the_clauses(seed):
    decoder, _, scores = random_case(seed, COMMON + OTHERS)
    for statement, _ in decoder.priced:
        clauses = statement.clauses(decoder.view)
        for labels in scores:
            false = sum(not holds(clause, labels) for clause in clauses)
            assert statement.violations(decoder.view, labels, runs_of(labels)) == false


def test_the_solver_takes_over_where_the_search_gives_up_and_reports_running_out_of_time():
    view = view_of("ash " * 12, 3)
    (rule,) = parse_rules("for exactly 5 words: word is in b", "ab")
    token = np.tile([3.0, 0, 0], (12, 1))
    decoder, potentials = (
        Decoder(view, [(rule.statement, inf)]),
        Potentials(token, 0 * token, 0 * token, np.zeros((3, 3))),
    )
    found = decoder.best(potentials)
    assert (found.used_solver, found.timed_out, found.labelings[0][1].count(2)) == (True, False, 5)
    assert decoder.best(potentials, seconds=0).timed_out

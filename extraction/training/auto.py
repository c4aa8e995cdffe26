"""The default: clique agreement, with shared weights, values passed between sources, and a referee."""

from dataclasses import replace

from extraction.training import referee
from extraction.training.adaptation import Adaptation
from extraction.training.clues import Case
from extraction.training.problem import Fields, Problem
from extraction.training.referee import review, rule_on
from extraction.training.rounds import Round, first_round, next_round

_ROUNDS = 2
_RETRAIN = True


def train_auto(problem: Problem) -> Fields:
    """Corrections are learned on top of the run without them, so that undoing one restores its table."""
    last, known = _train_uncorrected(
        replace(problem, answers={}) if problem.answers and problem.example_labels else problem
    )
    if not problem.answers:
        return review(last, known)
    case = Case(replace(last, problem=problem), known)
    probabilities = referee.judge(case)
    adaptation = Adaptation(case, probabilities)
    known = rule_on(case, adaptation.adjust(case, probabilities))
    if not _RETRAIN:
        return known
    case = Case(next_round(case.round, known, agree=len(problem.listings) > 1), known)
    return rule_on(case, adaptation.adjust(case, referee.judge(case)))


def _train_uncorrected(problem: Problem) -> tuple[Round, Fields]:
    last, has_company = first_round(problem), len(problem.listings) > 1
    known = last.taught if has_company else review(last, last.fields)
    for _ in range(_ROUNDS if has_company else 1):
        last = next_round(last, known, agree=has_company)
        known = review(last, last.fields)
    return last, known


def sketch(problem: Problem, *, pass_on: bool) -> Fields:
    """A quick reading, with no agreement, of the sources that labels reach."""
    last = first_round(problem)
    return (next_round(last, last.taught, agree=False) if pass_on else last).taught

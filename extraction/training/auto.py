"""The default: clique agreement, with shared weights, values passed between sources, and a referee."""

from extraction.training.problem import Fields, Problem
from extraction.training.referee import review
from extraction.training.rounds import first_round, next_round

_ROUNDS = 2


def train_auto(problem: Problem) -> Fields:
    last, has_company = first_round(problem), len(problem.listings) > 1
    known = last.taught if has_company else review(last, last.fields)
    for _ in range(_ROUNDS if has_company else 1):
        last = next_round(last, known, agree=has_company)
        known = review(last, last.fields)
    return review(last, known)


def sketch(problem: Problem, *, pass_on: bool) -> Fields:
    """A quick reading, with no agreement, of the sources that labels reach."""
    last = first_round(problem)
    return (next_round(last, last.taught, agree=False) if pass_on else last).taught

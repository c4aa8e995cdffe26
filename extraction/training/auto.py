"""The default: clique agreement, with shared weights, values passed between sources, and a referee."""

from extraction.training.problem import Fields, Problem
from extraction.training.referee import review
from extraction.training.rounds import first_round, next_round

_ROUNDS = 2
_AGREE = True
_FEED = True


def train_auto(problem: Problem) -> Fields:
    last = first_round(problem)
    known = last.taught
    for _ in range(_ROUNDS if len(problem.listings) > 1 else 0):
        last = next_round(last, known, agree=_AGREE)
        known = review(last, last.fields) if _FEED else last.taught
    if len(problem.listings) == 1 or not _FEED:
        known = review(last, last.fields)
    return review(last, known)


def sketch(problem: Problem, *, pass_on: bool) -> Fields:
    """A quick reading, with no agreement, of the sources that labels reach."""
    last = first_round(problem)
    return (next_round(last, last.taught, agree=False) if pass_on else last).taught

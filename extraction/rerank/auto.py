"""The default: clique agreement, with shared weights, values passed between sources, a referee and rules."""

from collections.abc import Collection
from copy import deepcopy
from typing import NamedTuple

from extraction.rerank import network as referee
from extraction.rerank.adaptation import adapt
from extraction.rerank.decode import under_rules
from extraction.rerank.features import CandidateSet
from extraction.training.outcome import Outcome
from extraction.training.problem import Fields, Problem
from extraction.training.rounds import Round, first_round, next_round
from extraction.training.rulebook import Findings, Rulebook

_ROUNDS = 2


class Draft(NamedTuple):
    """The run without corrections, up to its last review."""

    last: Round
    known: Fields
    findings: Findings


def train_auto(problem: Problem) -> Outcome:
    """Corrections are learned on top of the run without them, so that undoing one restores its table."""
    if problem.example_labels:
        plain = problem.unanswered or problem
        if "auto" not in plain.drafts:
            plain.drafts["auto"] = _draft(plain)
        last, known, findings = plain.drafts["auto"]
    else:
        last, known, findings = _draft(problem)
    rulebook = Rulebook(problem)
    rulebook.findings = deepcopy(findings)
    fields = review(last.for_problem(problem), known, rulebook, learns_answers=True)
    return Outcome(fields, last.trained.converged, rulebook.findings)


def _draft(problem: Problem) -> Draft:
    rulebook, has_company = Rulebook(problem), len(problem.listings) > 1
    last = first_round(problem)
    known = last.taught if has_company else review(last, last.fields, rulebook)
    for _ in range(_ROUNDS if has_company else 1):
        start = last.start
        del last
        last = next_round(start, known, _mended(rulebook), agree=has_company)
        known = review(last, last.fields, rulebook)
    return Draft(last, known, rulebook.findings)


def review(last: Round, current: Fields, rulebook: Rulebook, *, learns_answers: bool = False) -> Fields:
    case = CandidateSet(last, current)
    probabilities = referee.judge(case)
    if learns_answers and case.problem.answers:
        probabilities = adapt(case, probabilities)
    return under_rules(case, probabilities, rulebook)


def _mended(rulebook: Rulebook) -> Collection[int]:
    return {record for records in rulebook.findings.changed.values() for record in records}


def sketch(problem: Problem, *, pass_on: bool) -> Fields:
    """A quick reading, with no agreement, of the sources that labels reach."""
    last = first_round(problem)
    return (next_round(last.start, last.taught, agree=False) if pass_on else last).taught

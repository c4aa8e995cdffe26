"""The default method: rounds of collective training, each of whose readings is reranked under the rules."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from extraction.labels.fields import Fields
from extraction.rerank import network
from extraction.rerank.adaptation import adapt
from extraction.rerank.decode import under_rules
from extraction.rerank.features import CandidateSet
from extraction.training.methods import LEARNERS
from extraction.training.outcome import Outcome, read_scores
from extraction.training.problem import Problem
from extraction.training.rounds import Round, first_round, next_round
from extraction.training.rulebook import Findings, Rulebook

_ROUNDS = 2


class Draft(NamedTuple):
    """The run without corrections, up to its last reranking."""

    last: Round
    known: Fields
    findings: Findings


def train(problem: Problem, draft: Draft | None = None) -> Outcome:
    """By any method. `auto` learns corrections on top of a draft, so that undoing one restores the table."""
    if problem.options.method != "auto":
        return read_scores(problem, LEARNERS[problem.options.method](problem))
    last, known, findings = draft or make_draft(problem)
    rulebook = Rulebook(problem)
    rulebook.findings = deepcopy(findings)
    fields = rerank(problem, last, known, rulebook, is_last=True)
    return Outcome(fields, last.trained.converged, rulebook.findings, problem.corrected_slots)


def make_draft(problem: Problem) -> Draft:
    """It learns from corrections only where there is nothing else."""
    problem = problem.with_corrections({}) if problem.example_labels else problem
    rulebook, has_company = Rulebook(problem), len(problem.listings) > 1
    last = first_round(problem)
    known = last.taught if has_company else rerank(problem, last, last.fields, rulebook)
    for _ in range(_ROUNDS if has_company else 1):
        start = last.start
        del last
        last = next_round(start, known, _mended(rulebook), agree=has_company)
        known = rerank(problem, last, last.fields, rulebook)
    return Draft(last, known, rulebook.findings)


def rerank(
    problem: Problem, last: Round, current: Fields, rulebook: Rulebook, *, is_last: bool = False
) -> Fields:
    candidates = CandidateSet(problem, last, current)
    probabilities = network.judge_values(candidates)
    if is_last and problem.corrections:
        probabilities = adapt(candidates, probabilities)
    fields = under_rules(candidates, probabilities, rulebook)
    return (
        replace(fields, blanks=network.judge_blanks(candidates, probabilities, fields)) if is_last else fields
    )


def _mended(rulebook: Rulebook) -> Collection[int]:
    return {record for records in rulebook.findings.changed.values() for record in records}

"""The default method: rounds of collective training, each of whose readings is reranked under the rules."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from extraction.arrays import Floats
from extraction.labels.fields import Fields
from extraction.rerank import network
from extraction.rerank.decode import Inferred, under_rules
from extraction.rerank.features import CandidateSet
from extraction.training.outcome import Outcome, read_scores
from extraction.training.overlong import without_overlong
from extraction.training.problem import Problem
from extraction.training.rounds import Round, first_round, next_round
from extraction.training.rulebook import Findings, Rulebook

_MANY_RECORDS = 5_000
"""So many give enough labels in one round with agreement. Fewer take two."""
_KNOWN = 0.6
"""The next round sees no less likely value, or a source's guesses would vouch for each other."""


class Draft(NamedTuple):
    """The run without corrections, up to its last reranking."""

    last: Round
    known: Fields
    findings: Findings


def train(problem: Problem, draft: Draft | None = None) -> Outcome:
    """By any method. With `auto`, a correction changes only its own record here."""
    if problem.options.method != "auto":
        from extraction.training.methods import LEARNERS  # slow to load

        return read_scores(problem, LEARNERS[problem.options.method](problem))
    draft = draft or make_draft(problem)
    case = CandidateSet(problem, draft.last, draft.known)
    return finish(problem, draft, case, network.judge_values(case))


def finish(
    problem: Problem,
    draft: Draft,
    case: CandidateSet,
    probabilities: Floats,
    inferred: Inferred | None = None,
) -> Outcome:
    """The last reranking. `case` may be that of the same problem without its corrections."""
    rulebook, slots = Rulebook(problem), problem.slots.under(problem.corrections, inferred and inferred.cells)
    rulebook.findings = deepcopy(draft.findings)
    fields = under_rules(case, probabilities, rulebook, slots, inferred)
    fields = replace(fields, blanks=network.judge_blanks(case, probabilities, fields))
    return Outcome(fields, draft.last.trained.converged, rulebook.findings, slots)


def make_draft(problem: Problem) -> Draft:
    """It learns from corrections only where there is nothing else."""
    problem = problem.with_corrections({}) if problem.example_labels else problem
    rulebook, has_company = Rulebook(problem), len(problem.listings) > 1
    last = first_round(problem)
    known = last.taught if has_company else rerank(problem, last, last.fields, rulebook)
    if has_company:
        rounds = 2 if len(problem.entries) < _MANY_RECORDS else 1
    else:
        # A source that is alone has nothing new to learn, unless rules have mended some of its records.
        rounds = 1 if _mended(rulebook) else 0
    for _ in range(rounds):
        start = last.start
        del last
        last = next_round(start, known, _mended(rulebook), agree=has_company)
        known = rerank(problem, last, last.fields, rulebook)
    return Draft(last, known, rulebook.findings)


def rerank(problem: Problem, last: Round, current: Fields, rulebook: Rulebook) -> Fields:
    case = CandidateSet(problem, last, current)
    fields = under_rules(case, network.judge_values(case), rulebook, problem.slots.under(problem.corrections))
    is_known = fields.probabilities >= _KNOWN
    is_known[list(_mended(rulebook))] = True
    known = replace(fields.only(is_known), repeats=fields.repeats)
    return without_overlong(known, problem) if len(problem.listings) > 1 else known


def _mended(rulebook: Rulebook) -> Collection[int]:
    return {record for records in rulebook.findings.changed.values() for record in records}

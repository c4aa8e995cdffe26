"""The reading of all records under the user's corrections."""

from dataclasses import replace

import numpy as np

from extraction.arrays import Floats, Mask, expit
from extraction.labels.fields import Fields
from extraction.propagation import network
from extraction.propagation.baseline import Baseline, Said
from extraction.propagation.judging import judge_proposals
from extraction.propagation.records import misjudged_sources
from extraction.propagation.rows import unwanted_rows
from extraction.propagation.values import propose_values
from extraction.rerank import auto
from extraction.rerank.decode import Inferred
from extraction.rerank.features import CandidateSet
from extraction.rerank.network import judge_values
from extraction.resolve.records import RecordReader
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem

LEAST_TO_REREAD, _LEAST_IF_DOUBTED = 0.35, 0.15
"""Less than a half, since where the change is wrong, the value that it replaces mostly is too."""
_LEAST_TO_REVERSE = 0.4


def train(problem: Problem, draft: auto.Draft | None) -> Outcome:
    """Corrections are applied on top of a draft, so that undoing one restores the table."""
    if not problem.corrections or problem.options.method != "auto":
        return auto.train(problem, draft)
    draft = draft or auto.make_draft(problem)
    case = CandidateSet(draft.last.problem, draft.last, draft.known)
    probabilities = judge_values(case)
    baseline = Baseline(case, probabilities, auto.finish(case.problem, draft, case, probabilities))
    return _under(baseline, problem, draft)


def _under(baseline: Baseline, problem: Problem, draft: auto.Draft) -> Outcome:
    """A change that is too unlikely to be made still lowers the confidence of what stays."""
    said = problem.corrections
    reversal = _reversals(baseline, said)
    is_used = baseline.is_used != (reversal >= _LEAST_TO_REVERSE)
    inferred, doubts = _rereadings(baseline, said, is_used)
    # A correction of a further row makes its entry be split, which one that has the row needs no more.
    counts = baseline.row_counts([record for record, row in said if row])
    unread = {(n, row): own for (n, row), own in said.items() if not row or row >= counts[n]}
    outcome = auto.finish(
        problem.with_corrections(unread), draft, baseline.case, baseline.probabilities, inferred
    )
    fields, most = outcome.fields, 1 - np.maximum(doubts, (reversal * baseline.is_used)[:, None])
    assert fields.blanks is not None
    blanks = np.where(inferred.cells, inferred.fields.probabilities, np.minimum(fields.blanks, most))
    spoken_of = {record for record, _ in said}
    decided = np.flatnonzero(is_used | baseline.is_used).tolist()
    outcome = replace(
        outcome,
        fields=replace(
            fields, probabilities=np.minimum(fields.probabilities, most), blanks=blanks * ~fields.filled
        ),
        verdicts={record: bool(is_used[record]) for record in decided if record not in spoken_of},
    )
    return replace(outcome, unwanted_rows=frozenset(unwanted_rows(RecordReader(problem, outcome), said)))


def _reversals(baseline: Baseline, said: Said) -> Floats:
    """For each record, the probability that it was wrongly used, or wrongly left out."""
    found = np.zeros(len(baseline.is_used))
    for source in misjudged_sources(baseline, said):
        found[source.own], proposed = source.shares_rejected_markup(), source.reversals()
        np.maximum.at(found, proposed.records, proposed.probabilities(network.fitted().records))
    return found


def _rereadings(baseline: Baseline, said: Said, is_used: Mask) -> tuple[Inferred, Floats]:
    """The likeliest changes that don't overlap; and for each other cell, its likeliest's probability."""
    spans, (probabilities, doubts) = np.zeros_like(baseline.spans), np.zeros((2, *baseline.spans.shape[:2]))
    if proposed := propose_values(baseline, said, is_used):
        chances = judge_proposals(proposed.features, network.fitted().values)
        np.maximum.at(doubts, proposed.values[:2], chances)
        least = expit(proposed.features["old odds"]).clip(_LEAST_IF_DOUBTED, LEAST_TO_REREAD)
        for n in sorted(np.flatnonzero(chances >= least), key=lambda n: -chances[n]):
            record, column, first, last = (own[n] for own in proposed.values)
            is_taken = ((first < spans[record, :, 1]) & (spans[record, :, 0] < last)).any()
            if not probabilities[record, column] and not is_taken:
                spans[record, column], probabilities[record, column] = (first, last), chances[n]
    cells = probabilities > 0
    return Inferred(cells, Fields(spans, probabilities)), doubts * ~cells

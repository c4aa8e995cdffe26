"""What a method gives back, and the reading of the scores that most methods end with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from extraction.crf.chain import Scores
from extraction.labels.fields import Fields
from extraction.labels.label import labels_of
from extraction.labels.slot_fields import SlotFields
from extraction.training.decoding import best_fields, decode
from extraction.training.problem import Problem
from extraction.training.rulebook import Findings, Rulebook, chain_potentials


class Learned(NamedTuple):
    scores: Scores
    converged: bool = True
    penalties: list[float] | None = None
    """Of the rules, if the method learns them itself."""


@dataclass(frozen=True, eq=False)
class Outcome:
    fields: Fields
    converged: bool = True
    findings: Findings = field(default_factory=Findings)
    slots: SlotFields | None = None
    """Where the method reads them."""
    verdicts: Mapping[int, bool] = field(default_factory=dict)
    """Whether a record is wanted, where the corrections of other records decide that."""
    unwanted_rows: frozenset[tuple[int, int]] = frozenset()
    """The same for single rows of a record that has several."""
    is_by_slots: bool = False
    """Whether slots gave every cell, and no CRF was trained."""


def read_scores(problem: Problem, learned: Learned) -> Outcome:
    """Decode under the rules. A source that nothing was learned about gives nothing."""
    layout, prior, scores = problem.chains.layout, problem.chains.prior, learned.scores
    moved = np.abs(scores.token - prior.token).max(axis=1) > 1e-9
    is_learned = np.maximum.reduceat(moved, layout.offsets[[records.start for records in problem.records_of]])
    fields = best_fields(decode(layout, scores, problem.labels)).only(is_learned[layout.sources, None])
    rulebook = Rulebook(problem)
    rulebook.learn_penalties(
        {n.record: labels_of(fields.spans[n.record], len(problem.entries[n.record])) for n in problem.labels}
    )
    rulebook.findings.penalties = learned.penalties or rulebook.findings.penalties
    return Outcome(
        rulebook.enforce(fields, partial(chain_potentials, layout, scores)),
        learned.converged,
        rulebook.findings,
    )

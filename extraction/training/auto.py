"""The default: clique agreement, with shared weights and values passed between sources."""

from dataclasses import replace

import numpy as np

from extraction.arrays import spread_evenly
from extraction.crf.model import score_chains
from extraction.matching.labels import Label
from extraction.training.clique import agreement_for
from extraction.training.decoding import best_fields, decode
from extraction.training.objective import fit
from extraction.training.passing import pass_labels
from extraction.training.problem import Fields, Problem

_ROUNDS = 2
_PASSED_WEIGHT = 0.3
_PASSED_PER_SOURCE = 40
_NO_FIELD_REWARD = 0.7


def train_auto(problem: Problem) -> Fields:
    chains, examples = problem.chains, problem.labels
    weights = fit(chains, examples, share=True)
    fields = best_fields(decode(chains.layout, score_chains(chains, weights), examples))
    labels = examples
    for _ in range(_ROUNDS if len(problem.listings) > 1 else 0):
        taught = np.isin(problem.sources, problem.sources[[label.record for label in labels]])
        labels = examples + _choose(problem, pass_labels(problem, fields.only(taught)))
        agreement = agreement_for(problem, sum(label.weight for label in labels), _NO_FIELD_REWARD)
        weights = fit(chains, labels, agreement, share=True, start=weights)
        fields = best_fields(decode(chains.layout, score_chains(chains, weights), examples))
    return fields


def sketch(problem: Problem, *, pass_on: bool) -> Fields:
    """A quick reading, with no agreement, of the sources that labels reach."""
    chains, labels = problem.chains, problem.labels
    if pass_on:
        labels = labels + _choose(problem, pass_labels(problem, sketch(problem, pass_on=False)))
    scores = score_chains(chains, fit(chains, labels, share=True))
    taught = np.isin(problem.sources, problem.sources[[label.record for label in labels]])
    return best_fields(decode(chains.layout, scores, problem.labels)).only(taught)


def _choose(problem: Problem, passed: list[Label]) -> list[Label]:
    labelled = {label.record for label in problem.labels}
    chosen = []
    for records in problem.records_of:
        own = [label for label in passed if label.record in records and label.record not in labelled]
        own = sorted(spread_evenly(own), key=lambda label: label.weight < 0.6)[:_PASSED_PER_SOURCE]
        chosen += [replace(label, weight=_PASSED_WEIGHT * label.weight) for label in own]
    return chosen

"""Constraint-driven learning: unlabelled records are labelled under the rules, and learned from.

    θ = γ·θ₀ + (1 − γ)·learn(the best K labelings of each record)

Scores are linear in θ, so it is they that are mixed.
"""

from collections.abc import Callable

from extraction.arrays import spread_evenly
from extraction.crf.chain import Scores
from extraction.labels.label import Label
from extraction.training.outcome import Learned
from extraction.training.problem import Problem
from extraction.training.rulebook import Rulebook, chain_potentials

_ROUNDS = 3
_LABELINGS = 2
_MARGIN = 3.0
_GAMMA = 0.6
_MAX_RECORDS = 500
_MAX_TOKENS = 100
_WEIGHT = 0.3


def learn_codl(problem: Problem, learn: Callable[[Problem], Learned]) -> Learned:
    supervised = learned = learn(problem)
    rulebook, layout = Rulebook(problem), problem.chains.layout
    known = {label.record: label.as_sequence(len(problem.entries[label.record])) for label in problem.labels}
    rulebook.learn_penalties(known)
    rulebook.findings.penalties = supervised.penalties or rulebook.findings.penalties
    unlabelled = [r for r in problem.learnable if r not in known and len(problem.entries[r]) <= _MAX_TOKENS]
    decoders = {
        record: rulebook.decoder(record, once=False) for record in spread_evenly(unlabelled)[:_MAX_RECORDS]
    }
    unknown = (None,) * len(problem.examples.columns)
    for _ in range(_ROUNDS):
        guesses = []
        for record, decoder in decoders.items():
            best = decoder.best(
                chain_potentials(layout, learned.scores, record), _LABELINGS, _MARGIN, 1.0
            ).labelings
            guesses += [
                Label(record, unknown, (), weight=_WEIGHT / len(best), sequence=own) for _, own in best
            ]
        taught = learn(problem.with_labels(problem.labels + guesses))
        mixed = (
            _GAMMA * own + (1 - _GAMMA) * new
            for own, new in zip(supervised.scores, taught.scores, strict=True)
        )
        learned = Learned(Scores(*mixed), taught.converged, supervised.penalties)
    return learned

"""Joint training (IBT): an averaged structured perceptron that decodes under the rules as it learns."""

from math import inf

import numpy as np

from extraction.arrays import Floats
from extraction.crf.chain import Scores
from extraction.crf.model import Model, score_chains
from extraction.rules.view import Labels, runs_of
from extraction.training.evidence import add_evidence
from extraction.training.outcome import Learned
from extraction.training.problem import Problem
from extraction.training.rulebook import Rulebook, chain_potentials

_EPOCHS = 12
_MAX_DECODINGS = 1500
_BATCHES = 8
_RATE = 0.2
_PENALTY_RATE = 0.3
_FIRST_PENALTY = 8.0
# A wrong label must lose by this much, or a few examples would be fitted by the narrowest of leads.
_MARGIN = 5.0


def learn_jointly(problem: Problem, *, under_rules: bool = True) -> Learned:
    """Soft rules with no given penalty have theirs learned, as the weights of their violation counts."""
    labels, rulebook = problem.labels, Rulebook(problem)
    model = Model(problem.chains.select(np.array([label.record for label in labels])), share=True)
    layout, penalties = model.chains.layout, rulebook.findings.penalties
    evidence = model.chains.prior.zeros()
    add_evidence(evidence, layout.offsets[:-1], layout.offsets[1:], labels)
    free = [number for number, rule in enumerate(rulebook.rules) if rule.penalty is None and under_rules]
    for number in free:
        penalties[number] = _FIRST_PENALTY
    vector = np.zeros(model.size)
    total, total_penalties, steps, mistakes = np.zeros(model.size), np.zeros(len(free)), 0, 0
    batches = min(len(labels), max(_BATCHES, len(labels) // 20))
    plain = [rulebook.decoder(label.record, (), once=False) for label in labels]
    decoders = [rulebook.decoder(label.record, once=False) for label in labels] if under_rules else plain
    for _ in range(min(_EPOCHS, max(_MAX_DECODINGS // len(labels), 2))):
        mistakes = 0
        for batch in range(batches):
            scores = model.scores(vector)
            informed, gradient = scores.plus(evidence), scores.zeros()
            for place in range(batch, len(labels), batches):
                label = labels[place]
                unruled, ruled = plain[place], decoders[place]
                right = (
                    label.sequence or unruled.best(chain_potentials(layout, informed, place)).labelings[0][1]
                )
                potentials = chain_potentials(layout, scores, place)
                potentials = potentials._replace(
                    token=potentials.token - _MARGIN * np.eye(model.labels)[list(right)]
                )
                ruled = rulebook.decoder(label.record, once=False) if free else ruled  # its penalties move
                guess = (ruled.best(potentials).labelings or unruled.best(potentials).labelings)[0][1]
                mistakes += guess != right
                for labeling, sign in (
                    ((right, label.weight), (guess, -label.weight)) if guess != right else ()
                ):
                    _count(
                        labeling,
                        sign,
                        int(layout.offsets[place]),
                        gradient.change[layout.sources[place]],
                        gradient,
                    )
                    for number, count in rulebook.violations(label.record, labeling).items():
                        penalties[number] -= _PENALTY_RATE * sign * count * (number in free)
                for number in free:
                    penalties[number] = max(penalties[number], 0.0)
            vector += _RATE * model.pull_back(gradient)
            total, steps = total + vector, steps + 1
            total_penalties += [penalties[number] for number in free]
    for number, penalty in zip(free, (total_penalties / steps).tolist(), strict=True):
        penalties[number] = penalty
    scores = score_chains(problem.chains, model.restore(total / steps))
    return Learned(
        scores, not mistakes, penalties if under_rules and min(penalties, default=inf) < inf else None
    )


def _count(labels: Labels, weight: float, offset: int, changes: Floats, gradient: Scores) -> None:
    """Add the features of one labeling."""
    gradient.token[offset + np.arange(len(labels)), labels] += weight
    for label, first, last in runs_of([label + 1 for label in labels]):
        gradient.start[offset + first, label - 1] += weight
        gradient.end[offset + last - 1, label - 1] += weight
        if first:
            changes[labels[first - 1], label - 1] += weight

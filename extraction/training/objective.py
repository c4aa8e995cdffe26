"""The training objective (equation 6), and its minimisation by L-BFGS.

Σ_labels weight · (log Z with the label's evidence − log Z)  +  λ · agreement  −  ½‖w‖²
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from extraction.agreement.cliques import Clique
from extraction.arrays import Floats
from extraction.crf.agreement import CliqueArrays, CliqueTerm, arrange_cliques
from extraction.crf.chain import Layout, Posterior, Scores, factors_of, posterior_of
from extraction.crf.features import Chains
from extraction.crf.likelihood import add_log_partitions
from extraction.crf.model import Model, Weights, zero_weights
from extraction.labels.label import Label
from extraction.training.evidence import add_evidence
from extraction.training.lbfgs import minimize

ITERATIONS = 40
_TOLERANCE = 1e-4
_LABEL_WEIGHT = 3.0

Term = Callable[[Scores, Posterior, float, Scores], float]
"""Given the scores and their posterior, returns a weight times its value, and adds that gradient."""


@dataclass(frozen=True)
class Agreement:
    cliques: Sequence[Clique] = ()
    strength: float = 0.0
    """The paper's λ."""
    term: Callable[[Layout, CliqueArrays], Term] = CliqueTerm


class Fitted(NamedTuple):
    weights: Weights
    converged: bool


class Objective:
    """The negated objective, over only the records and the weights that it involves."""

    def __init__(self, chains: Chains, labels: Sequence[Label], agreement: Agreement, *, share: bool) -> None:
        labels = sorted(labels, key=lambda label: bool(label.sequence))
        labelled = [label.record for label in labels]
        members = {record for clique in agreement.cliques for record, _ in clique.members}
        records = np.array([*labelled, *sorted(members - set(labelled))], dtype=np.int64)
        self.model = Model(chains.select(records), share=share)
        self.layout, prior = self.model.chains.layout, self.model.chains.prior
        offsets = self.layout.offsets[: len(labels) + 1]
        self.weights = _LABEL_WEIGHT * np.array([label.weight for label in labels])
        evidence = prior.head(offsets[-1]).zeros()
        add_evidence(evidence, offsets[:-1], offsets[1:], labels)
        evidence = factors_of(evidence)
        self.partial = sum(not label.sequence for label in labels)
        self.evidence = evidence.head(offsets[self.partial])
        # Kept between calls: fresh memory costs as much as the sums that fill it.
        self.scores, self.factors, self.gradient = prior.zeros(), prior.zeros(), prior.zeros()
        self.allowed = self.evidence.zeros()
        # A complete label allows one labeling, whose score is linear in the weights.
        self.counts, self.constant = None, 0.0
        if self.partial < len(labels):
            complete = self.weights * (np.arange(len(labels)) >= self.partial)
            add_log_partitions(self.layout, evidence, complete, self.gradient)
            self.counts = self.model.pull_back(self.gradient)
            self.constant = sum(float(np.vdot(a, b)) for a, b in zip(self.gradient, prior, strict=True))
        self.strength = _LABEL_WEIGHT * agreement.strength * bool(members)
        if self.strength:
            self.term = agreement.term(self.layout, arrange_cliques(self.layout, records, agreement.cliques))

    def __call__(self, vector: Floats) -> tuple[float, Floats]:
        scores, gradient = self.model.scores(vector, self.scores), self.gradient
        factors = factors_of(scores, self.factors)
        for array in gradient:
            array.fill(0)
        for arrays in zip(factors.head(len(self.allowed.token)), self.evidence, self.allowed, strict=True):
            np.multiply(*arrays)
        # Negated as it goes, so that the gradient need only be pulled back onto the regulariser's.
        value = add_log_partitions(self.layout, self.allowed, -self.weights[: self.partial], gradient)
        value += add_log_partitions(self.layout, factors, self.weights, gradient)
        if self.strength:
            value += self.term(scores, posterior_of(self.layout, factors), -self.strength, gradient)
        value += float(vector @ vector / 2)
        if self.counts is None:
            return value, self.model.pull_back(gradient, vector.copy())
        value -= float(self.counts @ vector + self.constant)
        return value, self.model.pull_back(gradient, vector - self.counts)

    def descend(self, vector: Floats, iterations: int = ITERATIONS) -> tuple[Floats, bool]:
        return minimize(self, vector, iterations, _TOLERANCE)


def fit(
    chains: Chains,
    labels: Sequence[Label],
    agreement: Agreement | None = None,
    *,
    share: bool,
    start: Weights | None = None,
    iterations: int = ITERATIONS,
) -> Fitted:
    objective = Objective(chains, labels, agreement or Agreement(), share=share)
    vector, converged = objective.descend(objective.model.flatten(start or zero_weights(chains)), iterations)
    return Fitted(objective.model.restore(vector), converged)

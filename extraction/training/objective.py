"""The training objective (equation 6), and its minimisation by L-BFGS.

Σ_labels weight · (log Z with the label's evidence − log Z)  +  λ · agreement  −  ½‖w‖²
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from extraction.arrays import Floats
from extraction.crf.agreement import CliqueArrays, CliqueTerm, arrange_cliques
from extraction.crf.chain import Layout, Posterior, Scores, add_expectations, infer
from extraction.crf.features import Chains
from extraction.crf.model import Model, Weights, zero_weights
from extraction.matching.cliques import Clique
from extraction.matching.labels import Label
from extraction.training.evidence import add_evidence

ITERATIONS = 40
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
        labelled = [label.record for label in labels]
        members = {record for clique in agreement.cliques for record, _ in clique.members}
        records = np.array([*labelled, *sorted(members - set(labelled))], dtype=np.int64)
        self.model = Model(chains.select(records), share=share)
        offsets, sources = self.layout = self.model.chains.layout
        self.labelled = Layout(offsets[: len(labels) + 1], sources[: len(labels)])
        self.weights = _LABEL_WEIGHT * np.array([label.weight for label in labels])
        self.evidence = self._labelled_part(self.model.chains.prior).zeros()
        add_evidence(self.evidence, self.labelled.offsets[:-1], self.labelled.offsets[1:], labels)
        self.strength = _LABEL_WEIGHT * agreement.strength * bool(members)
        if self.strength:
            self.term = agreement.term(self.layout, arrange_cliques(self.layout, records, agreement.cliques))

    def _labelled_part(self, scores: Scores) -> Scores:
        end = self.labelled.offsets[-1]
        return Scores(scores.token[:end], scores.start[:end], scores.end[:end], scores.change)

    def __call__(self, vector: Floats) -> tuple[float, Floats]:
        scores = self.model.scores(vector)
        gradient = scores.zeros()
        free = infer(self.layout, scores)
        allowed = infer(self.labelled, self._labelled_part(scores).plus(self.evidence))
        value = self.weights @ (allowed.log_partition - free.log_partition[: len(self.weights)])
        add_expectations(self.labelled, allowed, self.weights, gradient)
        add_expectations(self.labelled, free, -self.weights, gradient)
        if self.strength:
            value += self.term(scores, free, self.strength, gradient)
        return float(vector @ vector / 2 - value), vector - self.model.pull_back(gradient)

    def descend(self, vector: Floats, iterations: int = ITERATIONS) -> tuple[Floats, bool]:
        options = {"maxiter": iterations, "maxcor": 5, "ftol": 1e-4}
        result = minimize(self, vector, jac=True, method="L-BFGS-B", options=options)
        return result.x, bool(result.success)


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

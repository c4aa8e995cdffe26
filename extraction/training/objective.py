"""The training objective (equation 6), and its minimisation by L-BFGS.

Σ_labels weight · (log Z with the label's evidence − log Z)  +  λ Σ_cliques log P(agree)  −  ½‖w‖²
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from extraction.arrays import Floats, offsets_of
from extraction.crf.agreement import CliqueArrays, add_agreement
from extraction.crf.chain import Layout, Scores, add_expectations, infer
from extraction.crf.features import Chains
from extraction.crf.model import Model, Weights, zero_weights
from extraction.matching.cliques import Clique
from extraction.matching.labels import Label
from extraction.training.evidence import add_evidence

_ITERATIONS = 40
_LABEL_WEIGHT = 3.0


@dataclass(frozen=True)
class Agreement:
    cliques: Sequence[Clique] = ()
    strength: float = 0.0
    """The paper's λ."""
    no_field_reward: float = 1.0
    """Below 1, a token on which all agree that it is no field counts less than one in a field."""


class Objective:
    """The negated objective, over only the records and the weights that it involves."""

    def __init__(self, chains: Chains, labels: Sequence[Label], agreement: Agreement, *, share: bool) -> None:
        cliques = agreement.cliques
        members = [member for clique in cliques for member in clique.members]
        labelled = [label.record for label in labels]
        records = np.array([*labelled, *sorted({r for r, _ in members} - set(labelled))], dtype=np.int64)
        self.model = Model(chains.select(records), share=share)
        offsets, sources = self.layout = self.model.chains.layout
        self.labelled = Layout(offsets[: len(labels) + 1], sources[: len(labels)])
        self.weights = _LABEL_WEIGHT * np.array([label.weight for label in labels])
        self.evidence = self._labelled_part(self.model.chains.prior).zeros()
        add_evidence(self.evidence, self.labelled.offsets[:-1], self.labelled.offsets[1:], labels)

        position = {record: place for place, record in enumerate(records.tolist())}
        holders = np.array([position[record] for record, _ in members], dtype=np.int64)
        self.cliques = CliqueArrays(
            offsets_of([len(clique.members) for clique in cliques]),
            holders,
            offsets[holders] + np.array([token for _, token in members], dtype=np.int64),
            np.array([clique.length for clique in cliques], dtype=np.int64),
            np.full(len(cliques), _LABEL_WEIGHT * agreement.strength),
        )
        self.rewards = np.ones(self.model.labels)
        self.rewards[0] = agreement.no_field_reward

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
        add_expectations(self.layout, free, -self.weights, gradient)
        if len(self.cliques.lengths):
            value += add_agreement(self.layout, free, self.cliques, self.rewards, gradient)
        return float(vector @ vector / 2 - value), vector - self.model.pull_back(gradient)


def fit(
    chains: Chains,
    labels: Sequence[Label],
    agreement: Agreement | None = None,
    *,
    share: bool,
    start: Weights | None = None,
) -> Weights:
    objective = Objective(chains, labels, agreement or Agreement(), share=share)
    vector = objective.model.flatten(start or zero_weights(chains))
    options = {"maxiter": _ITERATIONS, "maxcor": 5, "ftol": 1e-4}
    return objective.model.restore(
        minimize(objective, vector, jac=True, method="L-BFGS-B", options=options).x
    )

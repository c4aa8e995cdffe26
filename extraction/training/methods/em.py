"""Agreement by EM: the one-step TRW bound (section 5.4), and posterior regularisation (section 4.1)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import cast

from extraction.arrays import Floats
from extraction.crf.agreement import CliqueArrays, add_pull, expected_log_probability, fuse
from extraction.crf.chain import Layout, Posterior, Scores, infer
from extraction.crf.model import score_chains
from extraction.training.agreement import agreement_for
from extraction.training.methods.base import learn_base
from extraction.training.methods.fused import TrwTerm
from extraction.training.objective import Objective, fit
from extraction.training.outcome import Learned
from extraction.training.problem import Problem

_ROUNDS = 12
_STEPS_PER_ROUND = 10
_TOLERANCE = 2e-3


class TrwBound(TrwTerm):
    """A lower bound on the TRW term that touches it at the scores of the last E-step."""

    __call__ = TrwTerm.tangent


class BhattacharyyaBound:
    """The same for Σ m · log Σ_y (Π members' P(y))^(1/m). The E-step takes the members' geometric mean."""

    def __init__(self, layout: Layout, cliques: CliqueArrays) -> None:
        self.layout, self.cliques = layout, cliques

    def expect(self, scores: Scores, posterior: Posterior) -> None:
        total, self.fused = fuse(posterior, self.cliques, mean=True)
        self.entropy = total - expected_log_probability(posterior, self.cliques, self.fused)

    def __call__(self, scores: Scores, posterior: Posterior, weight: float, gradient: Scores) -> float:
        add_pull(self.layout, posterior, self.cliques, self.fused, weight, gradient)
        return weight * (expected_log_probability(posterior, self.cliques, self.fused) + self.entropy)


def alternate(objective: Objective, vector: Floats) -> Iterator[tuple[float, Floats]]:
    """The objective and the weights after each E-step, for ever."""
    bound = cast(TrwBound | BhattacharyyaBound, objective.term)
    while True:
        scores = objective.model.scores(vector)
        bound.expect(scores, infer(objective.layout, scores))
        yield -objective(vector)[0], vector
        vector, _ = objective.descend(vector, _STEPS_PER_ROUND)


def learn_trw_em(problem: Problem) -> Learned:
    return _learn(problem, TrwBound)


def learn_pr_em(problem: Problem) -> Learned:
    return _learn(problem, BhattacharyyaBound)


def _learn(problem: Problem, bound: type[TrwBound | BhattacharyyaBound]) -> Learned:
    chains, labels = problem.chains, problem.labels
    agreement = replace(agreement_for(problem, len(labels)), term=bound)
    if not agreement.strength or not agreement.cliques:
        return learn_base(problem)
    objective = Objective(chains, labels, agreement, share=False)
    rounds = alternate(objective, objective.model.flatten(fit(chains, labels, share=False).weights))
    (before, vector), converged = next(rounds), False
    for value, vector in islice(rounds, _ROUNDS):  # noqa: B007
        if converged := value - before < _TOLERANCE * abs(value):
            break
        before = value
    return Learned(score_chains(chains, objective.model.restore(vector)), converged)

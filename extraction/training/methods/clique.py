"""The sources' CRFs trained together, to agree on each clique or on each of its tokens (section 2.3.1)."""

from dataclasses import replace

from extraction.agreement.cliques import token_cliques
from extraction.crf.model import score_chains
from extraction.training.agreement import agreement_for
from extraction.training.objective import Agreement, fit
from extraction.training.outcome import Learned
from extraction.training.problem import Problem

_ITERATIONS = 60


def learn_clique(problem: Problem) -> Learned:
    return learn_agreeing(problem, agreement_for(problem, len(problem.labels)))


def learn_node(problem: Problem) -> Learned:
    agreement = agreement_for(problem, len(problem.labels))
    return learn_agreeing(problem, replace(agreement, cliques=token_cliques(agreement.cliques)))


def learn_agreeing(problem: Problem, agreement: Agreement) -> Learned:
    """From the supervised weights, since from nothing the sources may agree on anything."""
    chains, labels = problem.chains, problem.labels
    weights, converged = fit(chains, labels, share=False)
    if agreement.strength and agreement.cliques:
        weights, converged = fit(
            chains, labels, agreement, share=False, start=weights, iterations=_ITERATIONS
        )
    return Learned(score_chains(chains, weights), converged)

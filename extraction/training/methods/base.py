"""CRFs trained on the labels alone."""

from extraction.crf.model import score_chains
from extraction.training.objective import fit
from extraction.training.outcome import Learned
from extraction.training.problem import Problem

_ITERATIONS = 80


def learn_base(problem: Problem) -> Learned:
    """Each source by itself."""
    weights, converged = fit(problem.chains, problem.labels, share=False)
    return Learned(score_chains(problem.chains, weights), converged)


def learn_crf(problem: Problem) -> Learned:
    """All sources, with shared weights. Under rules, this is the factored (L+I) approach."""
    weights, converged = fit(problem.chains, problem.labels, share=True, iterations=_ITERATIONS)
    return Learned(score_chains(problem.chains, weights), converged)

"""Agreement on fused graphs: of pairs, of everything, bounded by TRW, or only when decoding."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from extraction.crf.agreement import CliqueArrays, arrange_cliques
from extraction.crf.chain import Layout, Posterior, Scores, add_expectations, infer
from extraction.crf.graph import FusedGraph, Tables, fuse_all, fuse_pairs, propagate
from extraction.training.agreement import agreement_for
from extraction.training.evidence import add_evidence
from extraction.training.methods.base import learn_base
from extraction.training.methods.clique import learn_agreeing
from extraction.training.outcome import Learned
from extraction.training.problem import Problem


class FusedTerm:
    """log Z of the fused graph less that of its chains (equation 7), by belief propagation."""

    def __init__(
        self,
        layout: Layout,
        cliques: CliqueArrays,
        fuse: Callable[[Layout, CliqueArrays], FusedGraph] = fuse_all,
    ) -> None:
        self.layout, self.graph = layout, fuse(layout, cliques)
        self.copies = np.bincount(self.graph.records, minlength=len(layout.sources)).astype(float)

    def expect(self, scores: Scores) -> tuple[float, Tables]:
        """The fused log Z, and its gradient by token and link."""
        graph = self.graph
        log_partition, beliefs = propagate(graph.ends, graph.gather(graph.chain_tables(scores)))
        return log_partition, graph.scatter(beliefs)

    def __call__(self, scores: Scores, posterior: Posterior, weight: float, gradient: Scores) -> float:
        log_partition, marginals = self.expect(scores)
        self.graph.add_gradient(marginals, weight, gradient)
        add_expectations(self.layout, posterior, -weight * self.copies, gradient)
        return float(weight * (log_partition - self.copies @ posterior.log_partition))


class TrwTerm:
    """Each fused node and edge gives its members their mean potential, and the chains are solved apart.

    An agreeing labeling keeps its score, so the sum of the chains' log Z is an upper bound on the fused one.
    No probability exceeds 1, so the bound of each group of fused records is capped there. Otherwise training
    raises the bound where it is loose, and not the agreement.
    """

    def __init__(self, layout: Layout, cliques: CliqueArrays) -> None:
        self.layout, self.graph = layout, fuse_all(layout, cliques)

    def expect(self, scores: Scores, posterior: Posterior) -> None:
        graph = self.graph
        averaged = graph.scatter(graph.gather(graph.chain_tables(scores), mean=True))
        _, marginals = propagate(np.column_stack((graph.links - 1, graph.links)), averaged)
        self._entropies = graph.entropies(marginals)
        self._counts = graph.scatter(graph.gather(marginals, mean=True))

    def tangent(self, scores: Scores, posterior: Posterior, weight: float, gradient: Scores) -> float:
        """A lower bound on the term, which touches it at the scores that `expect` was last given."""
        graph, (nodes, edges) = self.graph, self._counts
        values = graph.expectations(graph.chain_tables(scores), self._counts) + self._entropies
        bounds = np.bincount(graph.groups, values - posterior.log_partition)
        is_below = (bounds < 0)[graph.groups] * 1.0
        tokens = np.repeat(is_below, np.diff(graph.offsets))
        graph.add_gradient(
            Tables(nodes * tokens[:, None], edges * tokens[graph.links, None, None]), weight, gradient
        )
        add_expectations(self.layout, posterior, -weight * is_below, gradient)
        return float(weight * bounds.clip(max=0).sum())

    def __call__(self, scores: Scores, posterior: Posterior, weight: float, gradient: Scores) -> float:
        self.expect(scores, posterior)
        return self.tangent(scores, posterior, weight, gradient)


def learn_pair(problem: Problem) -> Learned:
    term = partial(FusedTerm, fuse=fuse_pairs)
    return learn_agreeing(problem, replace(agreement_for(problem, len(problem.labels)), term=term))


def learn_full(problem: Problem) -> Learned:
    return learn_agreeing(problem, replace(agreement_for(problem, len(problem.labels)), term=FusedTerm))


def learn_trw(problem: Problem) -> Learned:
    return learn_agreeing(problem, replace(agreement_for(problem, len(problem.labels)), term=TrwTerm))


def infer_collectively(problem: Problem) -> Learned:
    """Base models (section 4.3). Each fused token's scores gain what the other records say about it."""
    learned, layout = learn_base(problem), problem.chains.layout
    if not problem.cliques or problem.options.strength == 0:
        return learned
    informed = learned.scores.zeros()
    labelled = np.array([label.record for label in problem.labels])
    add_evidence(informed, layout.offsets[labelled], layout.offsets[labelled + 1], problem.labels)
    informed = informed.plus(learned.scores)
    term = FusedTerm(layout, arrange_cliques(layout, np.arange(len(layout.sources)), problem.cliques))
    news = np.log(term.expect(informed)[1].nodes + 1e-12) - np.log(infer(layout, informed).marginals + 1e-12)
    is_fused = np.bincount(term.graph.node_of)[term.graph.node_of] > 1
    return learned._replace(
        scores=learned.scores._replace(token=learned.scores.token + news * is_fused[:, None])
    )

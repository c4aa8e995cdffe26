"""The methods that end in a CRF's scores. The default method adds a reranker, and lives beside it."""

from collections.abc import Callable
from functools import partial

from extraction.training.methods import base, clique, codl, em, fused, hmm, perceptron, staged
from extraction.training.outcome import Learned
from extraction.training.problem import Problem

LEARNERS: dict[str, Callable[[Problem], Learned]] = {
    "base": base.learn_base,
    "clique": clique.learn_clique,
    "node": clique.learn_node,
    "pair": fused.learn_pair,
    "full-bp": fused.learn_full,
    "trw1": fused.learn_trw,
    "trw1-em": em.learn_trw_em,
    "pr-em": em.learn_pr_em,
    "staged": staged.learn_staged,
    "collective-inference": fused.infer_collectively,
    "factored-crf": base.learn_crf,
    "factored-hmm": hmm.learn_hmm,
    "ibt": perceptron.learn_jointly,
    "codl": partial(codl.learn_codl, learn=base.learn_crf),
}

"""Each source's CRF alone, on the examples that it holds."""

import numpy as np

from extraction.crf.model import score_chains
from extraction.training.decoding import best_fields, decode
from extraction.training.objective import fit
from extraction.training.problem import Fields, Problem


def train_base(problem: Problem) -> Fields:
    weights = fit(problem.chains, problem.labels, share=False)
    labelings = decode(problem.chains.layout, score_chains(problem.chains, weights), problem.labels)
    taught = problem.sources[[label.record for label in problem.labels]]
    return best_fields(labelings).only(np.isin(problem.sources, taught)[:, None])

"""Label transfer (section 4.2): the most confident source labels the others, then the next one does."""

from dataclasses import replace

import numpy as np

from extraction.arrays import spread_evenly
from extraction.crf.model import score_chains
from extraction.labels.shared_rows import FromSharedRows
from extraction.training.decoding import best_fields, decode
from extraction.training.objective import fit
from extraction.training.outcome import Learned
from extraction.training.problem import Problem

_CERTAIN = 0.8
_PER_STAGE = 15
_MAX_STAGES = 10


def learn_staged(problem: Problem) -> Learned:
    chains, sources, labels = problem.chains, problem.sources, list(problem.labels)
    weights, converged = fit(chains, labels, share=False)
    done: set[int] = set()
    for _ in range(min(len(problem.listings) - 1, _MAX_STAGES) if problem.options.strength != 0 else 0):
        fields = best_fields(decode(chains.layout, score_chains(chains, weights), problem.labels))
        ready = sorted({int(sources[label.record]) for label in labels} - done)
        if not ready:
            break
        giver = max(ready, key=lambda source: fields.probabilities[sources == source].mean())
        done.add(giver)
        certain = fields.only((sources == giver)[:, None] & (fields.probabilities >= _CERTAIN))
        labelled = {label.record for label in labels}
        passed = [label for label in FromSharedRows(certain).labels(problem) if label.record not in labelled]
        for source in np.setdiff1d(sources, list(done)):
            own = spread_evenly([label for label in passed if sources[label.record] == source])
            labels += [replace(label, weight=1.0) for label in own[:_PER_STAGE]]
        weights, converged = fit(chains, labels, share=False, start=weights)
    return Learned(score_chains(chains, weights), converged)

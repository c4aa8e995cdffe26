"""Tiny random chains, and their distributions worked out by listing every labeling."""

from itertools import groupby, product

import numpy as np

from extraction.arrays import offsets_of
from extraction.crf.chain import Layout, Scores


def random_chains(seed, lengths=(1, 4, 3, 5), labels=3, spread=1.5):
    random = np.random.default_rng(seed)
    layout = Layout(offsets_of(list(lengths)), np.arange(len(lengths)) % 2)
    shapes = [(sum(lengths), labels)] * 3 + [(2, labels, labels)]
    return layout, Scores(*(random.normal(0, spread, shape) for shape in shapes))


def all_labelings(layout, scores, record):
    """Each labeling of the record, with its score."""
    first, last = layout.offsets[record : record + 2]
    found = {}
    for labeling in product(range(scores.token.shape[1]), repeat=last - first):
        score = scores.start[first, labeling[0]] + scores.end[last - 1, labeling[-1]]
        for k, label in enumerate(labeling):
            score += scores.token[first + k, label]
            if k and (before := labeling[k - 1]) != label:
                score += scores.end[first + k - 1, before] + scores.start[first + k, label]
                score += scores.change[layout.sources[record], before, label]
        found[labeling] = score
    return found


def distribution(layout, scores, record):
    weights = {labeling: np.exp(score) for labeling, score in all_labelings(layout, scores, record).items()}
    total = sum(weights.values())
    return {labeling: weight / total for labeling, weight in weights.items()}


def runs_of(labeling):
    """(label, first, last) of each field."""
    runs, first = [], 0
    for label, run in groupby(labeling):
        last = first + len(list(run))
        if label:
            runs.append((label, first, last))
        first = last
    return runs


def finite_differences(function, array, step=1e-5):
    """The gradient with respect to an array that `function` reads."""
    gradient = np.zeros_like(array)
    for index in np.ndindex(array.shape):
        original = array[index]
        array[index] = original + step
        above = function()
        array[index] = original - step
        gradient[index] = (above - function()) / (2 * step)
        array[index] = original
    return gradient

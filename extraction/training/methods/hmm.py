"""A hidden Markov model, by counting. Under rules, this is the factored (L+I) approach of the talk."""

import numpy as np

from extraction.arrays import Floats, Ints, ranges
from extraction.crf.chain import Scores
from extraction.crf.features import Features
from extraction.crf.templates import GAP_TEMPLATES, TOKEN_TEMPLATES, Template
from extraction.training.outcome import Learned
from extraction.training.problem import Problem

_TRANSITION_SMOOTHING = 0.1


def learn_hmm(problem: Problem) -> Learned:
    """A label emits a word and its shape. Each step emits a gap, by whether the label changes there."""
    chains, count = problem.chains, len(problem.examples.columns) + 1
    offsets, records = chains.layout.offsets, np.array([label.record for label in problem.labels])
    tokens = ranges(offsets[records], offsets[records + 1])
    states = np.concatenate(
        [label.as_sequence(len(problem.entries[label.record])) for label in problem.labels]
    )
    weights = np.repeat([label.weight for label in problem.labels], np.diff(offsets)[records])
    owners = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    is_first = np.isin(np.arange(offsets[-1]), offsets)
    steps = np.flatnonzero(~is_first[tokens])
    before, after = states[steps - 1], states[steps]

    transitions = np.full((count, count), _TRANSITION_SMOOTHING)
    np.add.at(transitions, (before, after), weights[steps])
    transitions = np.log(transitions / transitions.sum(axis=1, keepdims=True))
    initial = np.bincount(states, weights * is_first[tokens], count) + _TRANSITION_SMOOTHING
    emissions = sum(
        _log_emissions(_shared(chains.tokens, TOKEN_TEMPLATES, name), tokens, states, weights, count)
        for name in ("word", "shape")
    )
    gaps = _shared(chains.gaps, GAP_TEMPLATES, "text")[np.arange(offsets[-1]) + owners]
    by_step = _log_emissions(
        gaps, tokens[steps], np.where(before == after, after, count), weights[steps], count + 1
    )
    staying = np.where(is_first[:, None], 0, transitions.diagonal() + by_step[:, :count])
    start = np.where(is_first[:, None], np.log(initial / initial.sum()), by_step[:, count:] - staying)
    change = np.tile(transitions, (len(problem.listings), 1, 1))
    return Learned(Scores(emissions + staying, start, np.zeros_like(start), change))


def _shared(features: Features, templates: tuple[Template, ...], name: str) -> Ints:
    column = [template.name for template in templates].index(name)
    return np.unique(features.shared[features.numbers[:, column]], return_inverse=True)[1]


def _log_emissions(symbols: Ints, seen: Ints, states: Ints, weights: Floats, count: int) -> Floats:
    """Witten-Bell smoothing toward each symbol's frequency in all the text."""
    counts = np.zeros((symbols.max() + 1, count))
    np.add.at(counts, (symbols[seen], states), weights)
    novelty = np.minimum(counts, 1).sum(axis=0) + 1
    background = np.maximum(np.bincount(symbols), 1)[:, None] / len(symbols)
    return np.asarray(np.log((counts + novelty * background) / (counts.sum(axis=0) + novelty))[symbols])

"""Which records to ask the user about: those whose answer speaks for the most doubt elsewhere."""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import count

import numpy as np

from extraction.labels.fields import Fields
from extraction.records.entries import Entry
from extraction.training.problem import Problem

MAX_QUESTIONS = 50
# The chance that a sure value is wrong, until the user has vouched for one written like it.
_UNCHECKED = 0.02
_BASE_DOUBT = 0.1
_CHECKED_SHARE = 0.3
_SHORT_SOURCE = 0.5


def rank_questions(problem: Problem, fields: Fields) -> list[tuple[int, float]]:
    """Records, with the doubt that each would settle and that none before it does."""
    value_doubt = np.minimum(fields.probabilities, 1 - fields.probabilities) + fields.runners_up
    own_doubt = (
        value_doubt if fields.blanks is None else np.where(fields.filled, value_doubt, 1 - fields.blanks)
    )
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    readings = zip(problem.entries, problem.sources.tolist(), fields.spans.tolist(), strict=True)
    patterns = [[numbers[pattern] for pattern in _patterns(*reading)] for reading in readings]
    doubts = np.bincount(np.ravel(patterns), own_doubt.ravel()).tolist()
    unchecked = np.bincount(np.ravel(patterns), _UNCHECKED * fields.filled.ravel()).tolist()
    worths = (_BASE_DOUBT + own_doubt.max(axis=1).clip(max=1)).tolist()
    settled = {record for record, _ in problem.corrections}
    for record in settled | {label.record for label in problem.labels}:
        for pattern in patterns[record]:
            doubts[pattern] *= _CHECKED_SHARE
            unchecked[pattern] = 0

    def gain(record: int) -> float:
        shared = sum(doubts[pattern] + unchecked[pattern] for pattern in patterns[record])
        return float(shared * worths[record])

    queue = [(-gain(record), record) for record in range(len(patterns)) if record not in settled]
    heapq.heapify(queue)
    ranked: list[tuple[int, float]] = []
    while queue and len(ranked) < MAX_QUESTIONS:
        promised, record = heapq.heappop(queue)
        if (now := gain(record)) < -promised:  # a gain only falls, so stale ones need refreshing only here
            heapq.heappush(queue, (-now, record))
        elif now >= 0.01:
            ranked.append((record, now))
            for pattern in patterns[record]:
                doubts[pattern] *= _CHECKED_SHARE
                unchecked[pattern] = 0
    return ranked


def _patterns(entry: Entry, source: int, spans: list[list[int]]) -> Iterator[Hashable]:
    """For each column, what its reading has in common with those that one answer would settle too."""
    filled = tuple(last > 0 for _, last in spans)
    for column, (first, last) in enumerate(spans):
        yield (source, column, entry.gaps[first], entry.gaps[last]) if last else (source, column, filled)


def is_doubtful(problem: Problem, fields: Fields, source: int) -> bool:
    """Whether a source that holds no example was read with little confidence."""
    records = problem.records_of[source]
    if any(label.record in records for label in problem.labels):
        return False
    own = slice(records.start, records.stop)
    filled = fields.filled[own]
    return bool(
        not filled.any()
        or filled.any(axis=1).mean() < _SHORT_SOURCE
        or fields.probabilities[own][filled].mean() < 0.8
    )

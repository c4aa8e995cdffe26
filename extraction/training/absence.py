"""Whether a value that was not found is missing from its record, or only worded otherwise there."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from extraction.matching.labels import Label
from extraction.training.problem import Problem

_ABSENT = 4.0
_LEFT_EMPTY = 2.0
_REWORDED = -1.0
_UNKNOWN = 1.0


def judge_absence(problem: Problem, labels: Sequence[Label]) -> list[Label]:
    """A source lacks a column if it has none of the values that other sources repeat word for word."""
    shape = (len(problem.listings), len(problem.examples.columns))
    found, stated = np.zeros(shape), np.zeros(shape)
    for label in labels:
        source = problem.sources[label.record]
        found[source] += [match.quality if match else 0 for match in label.places]
        stated[source] += label.stated
    rates = found / (stated + 1)
    # Its best source may be the one that the values came from.
    verbatim = np.sort(rates, axis=0)[-2:].min(axis=0)
    lengths = np.array(
        [
            np.mean([len(v.split()) for v in values if v] or [0])
            for values in zip(*problem.examples.rows, strict=True)
        ]
    )
    is_prose = (lengths >= 3) & (verbatim < 0.55)
    odds = np.where(is_prose, _REWORDED, _ABSENT * np.clip(1 - rates / 0.25, 0, 1) * stated / (stated + 1))
    odds = np.where((stated == 0) & ~is_prose, _UNKNOWN, odds)
    judged = []
    for label in labels:
        own = odds[problem.sources[label.record]]
        if label.example is not None:
            own = np.where(
                label.stated, own, np.maximum(own, _LEFT_EMPTY * (found[problem.sources[label.record]] == 0))
            )
        judged.append(replace(label, absent=tuple(own.tolist())))
    return judged

"""Whether a value that was not found is missing from its record, or only worded otherwise there."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from extraction.labels.label import Label
from extraction.training.problem import Problem
from extraction.values.words import bulk_of

# Log-odds that a column is absent: where its source has none of it, where an example leaves it empty,
# and where nothing is known.
_ABSENT = 4.0
_LEFT_EMPTY = 2.0
_UNKNOWN = 1.0
_PROSE_BULK = 14


def judge_absence(problem: Problem, labels: Sequence[Label]) -> list[Label]:
    """A source lacks a column if it has none of the values that other sources repeat word for word.

    That says nothing of a column that each source words for itself, such as a description.
    """
    found, stated = np.zeros((2, len(problem.listings), len(problem.examples.columns)))
    for label in labels:
        source = problem.sources[label.record]
        found[source] += [match.quality if match else 0 for match in label.places]
        stated[source] += label.stated
    rates = found / (stated + 1)
    verbatim = np.sort(rates, axis=0)[-2:].min(axis=0)  # the best source may be where the values came from
    typed = zip(*problem.examples.rows, strict=True)
    is_prose = np.array(
        [np.mean([bulk_of(v) for v in values if v] or [0]) >= _PROSE_BULK for values in typed]
    )
    is_prose &= verbatim < 0.55
    odds = np.where(stated > 0, _ABSENT * np.clip(1 - rates / 0.25, 0, 1) * stated / (stated + 1), _UNKNOWN)
    odds[:, is_prose] = 0
    left_empty = np.maximum(odds, _LEFT_EMPTY * (found == 0))
    judged = []
    for label in sorted(labels, key=lambda label: label.record):
        source = problem.sources[label.record]
        absent = np.where(label.stated, odds[source], left_empty[source]) if label.is_given else odds[source]
        judged.append(replace(label, absent=tuple(absent.tolist())))
    return judged

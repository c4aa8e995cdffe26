"""Keeps a source that reads phrases into a column of short values from teaching that to the others."""

from dataclasses import replace

import numpy as np

from extraction.labels.fields import Fields
from extraction.training.problem import Problem
from extraction.values.words import word_count

_SHORT = 4
"""In words. Longer examples are phrases, and the length of those says little."""
_FEWEST_EXAMPLES, _FEWEST_VALUES = 2, 3
"""Fewer show no habit."""


def without_overlong(fields: Fields, problem: Problem) -> Fields:
    """Where most of a source's values are clearly longer than any example, only the short ones stay.

    They would come back from the other sources as agreement. The first column is left alone: it names
    a row, and names vary in length.
    """
    examples, bounds = problem.examples, fields.spans + problem.offsets[:-1, None, None]
    lengths, kept = np.diff(problem.words_before[bounds])[..., 0], np.ones(fields.filled.shape, bool)
    for column in range(1, len(examples.columns)):
        typed = [word_count(row[column]) for row in examples.rows if row[column]]
        if len(typed) < _FEWEST_EXAMPLES or (longest := max(typed)) > _SHORT:
            continue
        for records in problem.records_of:
            own = lengths[records.start : records.stop, column]
            if (count := np.count_nonzero(own)) >= _FEWEST_VALUES and 2 * (own > longest + 1).sum() >= count:
                kept[records.start : records.stop, column] = own <= longest
    return replace(fields.only(kept), repeats=fields.repeats)

"""Keeps a source that reads phrases into a column of short values from teaching that to the others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from extraction.labels.fields import Fields
from extraction.types import Examples
from extraction.values.words import words_of

_SHORT = 4
"""In tokens. Longer examples are phrases, and the length of those says little."""
_FEWEST_EXAMPLES, _FEWEST_VALUES = 2, 3
"""Fewer show no habit."""


def without_overlong(fields: Fields, examples: Examples, sources: Sequence[range]) -> Fields:
    """Where most of a source's values are clearly longer than any example, only the short ones stay.

    They would come back from the other sources as agreement. The first column is left alone: it names
    a row, and names vary in length.
    """
    lengths, kept = np.diff(fields.spans)[..., 0], np.ones(fields.filled.shape, bool)
    for column in range(1, len(examples.columns)):
        typed = [len(words_of(row[column])) for row in examples.rows if row[column]]
        if len(typed) < _FEWEST_EXAMPLES or (longest := max(typed)) > _SHORT:
            continue
        for records in sources:
            own = lengths[records.start : records.stop, column]
            if (count := np.count_nonzero(own)) >= _FEWEST_VALUES and 2 * (own > longest + 1).sum() >= count:
                kept[records.start : records.stop, column] = own <= longest
    return replace(fields.only(kept), repeats=fields.repeats)

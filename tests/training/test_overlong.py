import numpy as np

from extraction.labels.fields import Fields
from extraction.training.overlong import without_overlong
from extraction.types import Examples

SOURCES = [range(4), range(4, 8)]
LENGTHS = [6, 7, 2, 0, 2, 2, 7, 1]


def kept_lengths(editions):
    spans = np.array([[(0, 9), (9, 9 + length) if length else (0, 0)] for length in LENGTHS])
    examples = Examples(("title", "edition"), tuple(("Emma", edition) for edition in editions))
    kept = without_overlong(Fields(spans, np.ones((8, 2))), examples, SOURCES)
    assert kept.filled[:, 0].all()
    return np.diff(kept.spans)[:, 1, 0].tolist()


def test_only_a_source_whose_values_are_mostly_too_long_loses_them():
    assert kept_lengths(["Second edition", "Revised", ""]) == [0, 0, 2, 0, 2, 2, 7, 1]


def test_one_example_or_a_phrase_among_them_sets_no_length():
    assert kept_lengths(["Revised", ""]) == LENGTHS
    assert kept_lengths(["Revised", "With notes by the author"]) == LENGTHS

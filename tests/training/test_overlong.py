import numpy as np

from extraction.labels.fields import Fields
from extraction.loading.reading import read_page
from extraction.records.choose import Chosen
from extraction.records.listing import Listing
from extraction.training.overlong import without_overlong
from extraction.training.problem import Problem
from extraction.types import Examples
from tests.support.pages import bullets, snapshots

LENGTHS = [6, 7, 2, 0, 2, 2, 7, 1]


def kept_lengths(editions, word="word "):
    """Of two sources with four records each, whose editions have LENGTHS tokens."""
    page = read_page(snapshots([bullets([(f"Emma {n}", word * 7) for n in range(4)], "{}, {}")])[0])
    (records,) = {each.records for each in page.lists if len(each.records) == 4}
    listing = Listing(page, [Chosen(parts, 0, 1.0) for parts in records])
    examples = Examples(("title", "edition"), tuple(("Emma", edition) for edition in editions))
    spans = np.array([[(0, 2), (2, 2 + length) if length else (0, 0)] for length in LENGTHS])
    kept = without_overlong(Fields(spans, np.ones((8, 2))), Problem(examples, [listing, listing]))
    assert kept.filled[:, 0].all()
    return np.diff(kept.spans)[:, 1, 0].tolist()


def test_only_a_source_whose_values_are_mostly_too_long_loses_them():
    assert kept_lengths(["Second edition", "Revised", ""]) == [0, 0, 2, 0, 2, 2, 7, 1]


def test_one_example_or_a_phrase_among_them_sets_no_length():
    assert kept_lengths(["Revised", ""]) == LENGTHS
    assert kept_lengths(["Revised", "With notes by the author"]) == LENGTHS


def test_ideographs_are_not_each_taken_for_a_word():
    assert kept_lengths(["Second edition", "Revised", ""], "版") == LENGTHS

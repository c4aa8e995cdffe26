import numpy as np
import pytest

from extraction.labels.fields import Fields
from extraction.resolve.records import RecordReader
from extraction.training.outcome import Outcome
from tests.support.pages import BOOKS, bullets, values
from tests.support.problems import small_problem


@pytest.mark.parametrize(
    ("rest", "others"),
    [
        ("; Lord Jim; The Secret Agent", ["Lord Jim", "The Secret Agent"]),
        ("; out of print", []),
        (", Lord Jim", []),
    ],
)
def test_names_that_semicolons_part_at_the_end_of_an_entry_are_rows_of_their_own(rest, others):
    books = [*BOOKS[:6], (f"Nostromo{rest}", "Joseph Conrad", "1904")]
    problem = small_problem(bullets(books, "{1} ({2}): {0}"))
    spans = np.array([[(3, len(entry)), (0, 2), (2, 3)] for entry in problem.entries])
    spans[-1, 0] = 3, 4

    rows = RecordReader(problem, Outcome(Fields(spans, np.ones(spans.shape[:2])))).read(0)[-1]

    assert values(rows) == [(title, "Joseph Conrad", "1904") for title in ("Nostromo", *others)]

"""The order of the review."""

from types import SimpleNamespace

import numpy as np

from extraction import Examples
from extraction.checks.questions import rank_questions
from extraction.labels.fields import Fields
from extraction.loading.reading import read_page
from extraction.propagation import network
from extraction.records.choose import Chosen
from extraction.records.listing import Listing
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from tests.support.pages import bullets, snapshots


def test_the_record_with_the_most_doubtful_blank_comes_first(monkeypatch):
    by_doubt = SimpleNamespace(log_odds=lambda features: features["doubt"])
    monkeypatch.setattr(network, "fitted", lambda: SimpleNamespace(gains=by_doubt))
    trees = [("Ash", "1"), ("Birch", "2"), ("Cedar", "3"), ("Elm", "4"), ("Fir", "5")]
    page = read_page(snapshots([bullets(trees, "{}, {}")])[0])
    (records,) = {each.records for each in page.lists if len(each.records) == len(trees)}
    problem = Problem(
        Examples(("tree", "rank"), (trees[0],)), [Listing(page, [Chosen(p, 0, 1.0) for p in records])]
    )
    spans, blanks = np.array([[(0, 1), (0, 0)]] * len(trees)), np.full((len(trees), 2), 0.99)
    blanks[3, 1] = 0.5
    fields = Fields(spans, 0.99 * spans[:, :, 1], blanks=blanks)
    assert rank_questions(problem, Outcome(fields), dict.fromkeys(range(len(trees)), ""))[0].record == 3

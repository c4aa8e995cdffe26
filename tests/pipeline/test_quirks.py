"""Small pages with one awkward trait each."""

import csv
from pathlib import Path

import pytest

from extraction import extract
from extraction.formats import read_examples

CASES = sorted((Path(__file__).parent / "quirks").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_table_is_exactly_the_expected_one(case):
    examples = read_examples("seeds.csv", (case / "seeds.csv").read_bytes())
    table = extract(examples, sorted(case.glob("page*.html")))
    found = [[row.cells[c].value if c in row.cells else "" for c in table.columns] for row in table.rows]
    assert [list(table.columns), *found] == list(
        csv.reader((case / "expected.csv").read_text("utf-8").splitlines())
    )

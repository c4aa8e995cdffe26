"""From a PDF and three examples to the table."""

import pytest

from extraction import Examples, extract
from extraction.fetch import snapshot_from_upload
from tests.support.pages import BOOKS, COLUMNS, values
from tests.support.pdfs import GRID, drawn, flowed, paragraph, permits, scan, snapshot, table


@pytest.mark.parametrize("rules", [GRID, []], ids=["ruled", "unruled"])
def test_a_table_over_several_pages_gives_every_row_whole(rules):
    rows, columns = list(map(tuple, permits(60))), ("applicant", "works", "ward", "fee")
    source = snapshot_from_upload("download", flowed(table(rows, rules, repeatRows=1)))
    assert values(extract(Examples(columns, tuple(rows[:3])), [source]).rows, columns) == rows


def test_running_text_gives_its_fields_and_a_scan_beside_it_costs_only_itself():
    hanging = {"leftIndent": 12, "firstLineIndent": -12, "fontSize": 24, "leading": 28}
    body = flowed(*(paragraph("{} by {} ({})".format(*book), **hanging) for book in BOOKS))
    sources = [snapshot(body), snapshot(drawn(scan), "scan.pdf")]
    result = extract(Examples(tuple(COLUMNS), tuple(BOOKS[:3])), sources)
    assert values(result.rows) == list(BOOKS)
    assert "is a scan" in result.sources[1].error

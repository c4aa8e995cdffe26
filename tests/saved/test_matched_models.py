"""The model of a run whose sources were matched."""

from io import BytesIO

import pytest

from extraction import Examples, apply, extract
from tests.support.courts import COLUMNS, EXAMPLES, NORTH, SOUTH, cases, courts, docket

ORDER = ("Docket", "Case")


@pytest.mark.parametrize(
    "examples", [EXAMPLES, Examples(COLUMNS), None], ids=["examples", "names", "nothing"]
)
def test_it_reads_new_pages_of_each_site_and_says_which_were_matched(examples):
    model = BytesIO()
    extract(examples, courts(north=docket(NORTH[:7]), south=docket(SOUTH[:7], ORDER)), model_file=model)
    table = apply(model.getvalue(), courts(north=docket(NORTH[7:]), south=docket(SOUTH[7:], ORDER)))
    assert cases(table.rows) == NORTH[7:] + [(case, number, "") for case, number, _ in SOUTH[7:]]
    assert [source.misfit for source in table.sources] == ["", ""]
    assert table.sources[1].origin == "matched"
    assert table.sources[0].origin == ("matched" if examples and not examples.rows else "taught")
    assert "south: Matched, not taught" in table.notes[-1]

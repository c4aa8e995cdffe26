import random

import pytest

from extraction.errors import InputError
from extraction.formats import read_examples
from extraction.types import Examples
from tests.support.workbook import DATE, DATE_AND_TIME, TIME, sheet, workbook, zipped

TABLE = [["title", "year"], ["Emma", 1815], ["活着", 1993]]
EXAMPLES = Examples(("title", "year"), (("Emma", "1815"), ("活着", "1993")))


def read(body):
    return read_examples("seeds.xlsx", body)


def test_a_workbook_is_recognised_whatever_its_name():
    assert read_examples("seeds.csv", workbook(sheet(TABLE))) == EXAMPLES


def test_a_title_and_empty_rows_and_columns_are_skipped():
    rows = [[], ["My books"], [], *([None, title, None, year] for title, year in TABLE)]
    assert read(workbook(sheet(rows))) == EXAMPLES


def test_hidden_empty_and_note_sheets_are_skipped():
    lookup, notes = sheet([["a", "b"], [1, 2]]), sheet([["About"], ["See the next sheet"]])
    assert read(workbook(lookup, "", notes, sheet(TABLE), hidden=[1])) == EXAMPLES


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        (1979.0, "1979"),
        (0.1 + 0.2, "0.3"),
        (-4.5, "-4.5"),
        (9780141439587, "9780141439587"),
        ("007", "007"),
        (True, "TRUE"),
        ((45292, DATE), "2024-01-01"),
        ((45292.75, DATE_AND_TIME), "2024-01-01 18:00"),
        ((0.5, TIME), "12:00"),
    ],
)
def test_typed_cells_become_the_text_that_a_person_would_write(stored, text):
    assert read(workbook(sheet([["value"], [stored]]))).rows == ((text,),)


def test_an_error_counts_rows_and_columns_as_the_spreadsheet_does():
    with pytest.raises(InputError, match="Row 3 has “x” in column 4, which has no name in row 2"):
        read(workbook(sheet([[], [None, "title", "year"], [None, "Emma", 1815, "x"]])))


def test_formatting_far_from_the_table_is_harmless():
    far = '<row r="1048576"><c r="Z1048576" s="1"/></row>'
    assert read(workbook(sheet(TABLE) + far)) == EXAMPLES


@pytest.mark.parametrize(
    "far",
    ['<row r="2000"><c r="ZZ2000"><v>1</v></c></row>', '<row r="600000"><c><v>1</v></c></row>'],
)
def test_a_value_far_from_the_table_is_refused(far):
    with pytest.raises(InputError, match="spread over more than 1,000,000 cells"):
        read(workbook(sheet(TABLE) + far))


def test_a_workbook_that_inflates_hugely_is_refused():
    with pytest.raises(InputError, match="unpacks to over 20 MB"):
        read(workbook(sheet(TABLE) + " " * 20_000_000))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (workbook(sheet(TABLE))[:-40], "damaged"),
        (workbook("<row><c>"), "damaged"),
        (workbook(""), "empty"),
        (zipped({"word/document.xml": "<document/>"}), "not an XLSX workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512), "old or password-protected"),
    ],
    ids=["cut", "broken XML", "empty", "another ZIP", "old format"],
)
def test_an_unusable_workbook_is_refused_with_the_cause(body, cause):
    with pytest.raises(InputError, match=cause):
        read(body)


def test_a_changed_byte_never_gives_other_examples_or_a_crash():
    generator, whole = random.Random(1), workbook(sheet(TABLE))
    refused = 0
    for _ in range(300):
        body = bytearray(whole)
        body[generator.randrange(4, len(body))] = generator.randrange(256)
        try:
            assert read(bytes(body)) == EXAMPLES
        except InputError:
            refused += 1
    assert refused

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.formats import MAX_EXAMPLE_FILE_BYTES, read_examples, write_csv
from extraction.limits import MAX_EXAMPLES
from extraction.types import Examples

BOOKS = Examples(
    ("title", "author", "year"),
    (("Les Misérables", "Victor Hugo", "1862"), ("Cry, the Beloved Country", "Alan Paton", "1948")),
)
HEADER = "title,author,year\n"
ROWS = 'Les Misérables,Victor Hugo,1862\n"Cry, the Beloved Country",Alan Paton,1948\n'
SEMICOLONS = "title;author;year\nLes Misérables;Victor Hugo;1862\nCry, the Beloved Country;Alan Paton;1948\n"

SAME_BOOKS = {
    "plain": HEADER + ROWS,
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "bars": SEMICOLONS.replace(";", "|"),
    "declared separator": "sep=^\r\n" + SEMICOLONS.replace(";", "^"),
    "CRLF": (HEADER + ROWS).replace("\n", "\r\n"),
    "CR": (HEADER + ROWS).replace("\n", "\r"),
    "no last line break": HEADER + ROWS.rstrip(),
    "empty rows": f"\n,,\n{HEADER}\n{ROWS},,\n \n",
    "empty columns": "".join(f";{line.replace(';', ';;')};\n" for line in SEMICOLONS.splitlines()),
    "spaces": SEMICOLONS.replace(";", " ;\u00a0"),
    "title": "My books\n" + HEADER + ROWS,
    "padded title": "My books,,\nread this year,,\n" + HEADER + ROWS,
    "title of two cells": "Exported,1 May\n\n" + HEADER + ROWS,
    "title with a comma": "Books, mostly old\n" + SEMICOLONS,
    "repeated header": HEADER + ROWS.replace("\n", "\n" + HEADER, 1),
    "line break in a value": HEADER + ROWS.replace("the Beloved", "the\r\nBeloved"),
    "fenced": f"```csv\n{HEADER}{ROWS}```\n",
    "Markdown": SEMICOLONS.replace("year\n", "year\n---|---|--:\n").replace(";", " | "),
}


def read(text):
    return read_examples("seeds.csv", text.encode())


@pytest.mark.parametrize("form", SAME_BOOKS)
def test_the_way_a_file_was_saved_does_not_change_the_examples(form):
    assert read(SAME_BOOKS[form]) == BOOKS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_that_spreadsheets_write(encoding):
    assert read_examples("seeds.csv", (HEADER + ROWS).encode(encoding)) == BOOKS


@pytest.mark.parametrize(
    "text",
    [
        'code,price\n007,"4,50"\n012,"2,0"\n',
        "code;price\n007;4,50\n012;2,0\n",
        'code;price\n="007";4,50\n="012";2,0\n',
    ],
)
def test_numbers_stay_as_written(text):
    assert read(text) == Examples(("code", "price"), (("007", "4,50"), ("012", "2,0")))


@pytest.mark.parametrize(
    "values",
    [
        ["Emma"],
        ["Emma", "Bleak House"],
        ["4,50", "2,95", "1,80"],
        ["Cry, the Beloved Country", "Emma"],
        ["Emma", "Cry, the Beloved Country"],
        ["Emma", "Either; Or", "Persuasion"],
        ["Emma", "Steins;"],
    ],
)
def test_one_column_keeps_its_values_whole(values):
    assert read("\n".join(["value", *values])) == Examples(("value",), tuple((value,) for value in values))


@pytest.mark.parametrize("separator", ",;\t")
def test_one_column_beside_empty_ones(separator):
    assert read(f"title{separator}\nEmma{separator}\n") == Examples(("title",), (("Emma",),))


def test_comments_above_one_column_are_skipped():
    assert read("# Exported: 1 May\n# By: hand\n# of votes\n12\n") == Examples(("# of votes",), (("12",),))


def test_a_stray_tab_does_not_turn_a_value_into_column_names():
    assert read("title\nBleak\tHouse\nEmma\n") == Examples(("title",), (("Bleak House",), ("Emma",)))


def test_a_separator_inside_values_does_not_outvote_the_real_one():
    assert read("title,tags\nEmma,a;b;c\nUlysses,d;e;f\n").rows == (("Emma", "a;b;c"), ("Ulysses", "d;e;f"))


def test_short_rows_leave_cells_out():
    assert read(HEADER + "Emma\nUlysses,James Joyce\n,,1922\n").rows == (
        ("Emma", "", ""),
        ("Ulysses", "James Joyce", ""),
        ("", "", "1922"),
    )


def test_a_downloaded_table_can_be_used_as_examples():
    examples = Examples(("=name", "change"), (("@home", "-5"), ("'Tis", "+a")))
    body = write_csv(examples.columns, examples.rows, for_spreadsheet=True)
    assert read_examples("table.csv", body) == examples


REFUSED = {
    "The file is empty": "\n \n",
    "Two columns are named “Title”": "title,Title\na,b\n",
    "Row 2 has “1948” in column 4": HEADER + ROWS.splitlines()[1].replace('"', ""),
    "Row 3 has “1948” in column 4": HEADER + "\n" + ROWS.splitlines()[1].replace('"', ""),
    "column 1, which has no name": ",title,year\n0,Emma,1815\n",
    "Row 2 has a quote that is never closed": HEADER + '"Emma,Jane Austen,1815\n' + ROWS,
    "Row 4 has a quote that is never closed": HEADER + ROWS + '"Emma,Jane Austen,1815',
    "Row 2 could be the column names or one value": "author\nKafka, Franz\nEliot, George\n",
    "name could be in row 1 or row 3": "My books\n\ntitle\nEmma\n",
    "NUL bytes": "\x89PNG\r\n\x1a\n\x00\x00",
    "a web page": "<!DOCTYPE html><p>Emma, 1815\n<p>Ulysses, 1922",
    "JSON": '[\n  {"title": "Emma",\n   "year": 1815}]',
    "far too long": HEADER + "x" * 200_000,
    f"the limit is {MAX_EXAMPLES}": HEADER + ROWS * MAX_EXAMPLES,
    "over 5 MB": "x" * (MAX_EXAMPLE_FILE_BYTES + 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_by_name_with_the_cause(cause):
    with pytest.raises(InputError, match=rf"^seeds\.csv: .*{cause}"):
        read(REFUSED[cause])


def test_a_header_alone_names_the_columns():
    assert read(HEADER) == Examples(BOOKS.columns)


cells = st.text('aé中7 ,;|"', min_size=1, max_size=8).map(lambda text: " ".join(text.split())).filter(bool)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_writes_is_read_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([BOOKS.columns, *rows])
    assert read(text.getvalue()) == Examples(BOOKS.columns, tuple(rows))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*'ab1 ,;|\t"\n\r\x0c=', "sep=", "\ufeff"]), max_size=30).map("".join))
def test_any_text_gives_examples_or_an_input_error(text):
    with suppress(InputError):
        assert read(text).columns


@pytest.mark.parametrize("value", ["£12.40", "naïve", "Þór", "5 €"])
def test_a_short_windows_1252_file_is_not_taken_for_another_code_page(value):
    assert read_examples("seeds.csv", f"a,b\nx,{value}\n".encode("cp1252")).rows == (("x", value),)


def test_names_alone_may_have_comments_above_them():
    assert read("# Exported: 1 May\nEvent,Date\n") == Examples(("Event", "Date"))

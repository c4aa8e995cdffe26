import io
import json
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from extraction.errors import InputError
from extraction.formats import FILE_FORMATS, Table, TableCell, TableRow

ROWS = [
    TableRow({"Title": TableCell("Émile", 0.912345), "Year": TableCell("1762", 1.0, "edited")}, ["a", "b"]),
    TableRow({"Year": TableCell("-5", 0.5)}, ["=b"]),
]
FULL = Table(["Title", "Year"], ROWS, with_confidence=True, with_sources=True)


def column_of(*values):
    return Table(["=name"], [TableRow({"=name": TableCell(value, 1.0)}) for value in values])


def sheet_of(table):
    file = io.BytesIO(FILE_FORMATS["xlsx"].write(table))
    return CalamineWorkbook.from_filelike(file).get_sheet_by_index(0).to_python()


def test_csv_adds_confidence_and_sources_after_the_columns():
    assert FILE_FORMATS["csv"].write(FULL).decode("utf-8-sig").splitlines() == [
        "Title,Year,Title confidence,Year confidence,Source count,Sources",
        "Émile,1762,0.9123,1.0,2,a | b",
        ",-5,,0.5,1,'=b",
    ]


def test_an_added_column_never_takes_a_name_of_the_users():
    assert Table(["sources"], [], with_sources=True).header() == ["sources", "Source count", "Sources_"]


def test_a_workbook_keeps_every_value_as_its_text():
    values = ["007", "-5", "=1+1", "{=A1}", "1e3", "é 😀 שלום", " a\nb ", "http://a.example/", "<r>a & b</r>"]
    assert sheet_of(column_of(*values)) == [["=name"], *([value] for value in values)]
    with zipfile.ZipFile(io.BytesIO(FILE_FORMATS["xlsx"].write(column_of(*values)))) as workbook:
        sheet = workbook.read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet
    assert b"<hyperlink" not in sheet


def test_a_workbook_has_confidences_and_counts_as_numbers():
    assert sheet_of(FULL)[1:] == [["Émile", "1762", 0.9123, 1, 2, "a | b"], ["", "-5", "", 0.5, 1, "=b"]]


def test_a_workbook_of_no_rows_has_its_header():
    assert sheet_of(column_of()) == [["=name"]]


def test_text_too_long_for_a_sheet_is_refused_and_not_cut():
    with pytest.raises(InputError, match="Row 2 has a cell of over 32,767"):
        FILE_FORMATS["xlsx"].write(column_of("a", "a" * 32_768))


@pytest.mark.parametrize("extension", FILE_FORMATS)
def test_text_with_no_utf8_form_is_written(extension):
    assert FILE_FORMATS[extension].write(column_of("a\udce9\x00\x01\uffff"))


def test_json_has_only_values_unless_more_is_asked_for():
    plain = json.loads(FILE_FORMATS["json"].write(Table(FULL.columns, ROWS[1:])))
    assert plain == {
        "version": 1,
        "columns": ["Title", "Year"],
        "rows": [{"cells": {"Year": {"value": "-5"}}}],
    }
    assert json.loads(FILE_FORMATS["json"].write(FULL))["rows"][1] == {
        "cells": {"Year": {"value": "-5", "confidence": 0.5, "origin": "read"}},
        "blanks": {},
        "sources": ["=b"],
    }


def test_json_lines_has_one_versioned_row_on_each_line():
    values = ["a\nb", "a\u2028b", "=1+1"]
    lines = FILE_FORMATS["jsonl"].write(column_of(*values)).decode().splitlines()
    assert list(map(json.loads, lines)) == [{"version": 1, "cells": {"=name": {"value": v}}} for v in values]

import json
from dataclasses import asdict, replace

import pytest

from extraction.formats import Table, write_csv, write_extraction
from extraction.types import (
    Alternative,
    Cell,
    Extraction,
    Mention,
    Reading,
    Record,
    RejectedRecord,
    Row,
    SourceResult,
    Span,
)

SPAN = Span(3, 7)
RIVAL = Alternative("Emile", 0.25, (Mention(0, 0, SPAN),))
TITLE = Cell("Émile", 0.7, 0.9, 0.75, (Mention(0, 0, SPAN),), (RIVAL,))
EXTRACTION = Extraction(
    columns=("year", "title"),
    rows=(Row({"title": TITLE}, ((0, 0),)),),
    sources=(
        SourceResult(
            "a.html",
            records=(Record("1. Émile", (Span(0, 8),), {"title": Reading("Émile", 0.9, SPAN)}),),
            rejected=(RejectedRecord("More", (Span(9, 13),), "no field"),),
            examples_found=(0,),
        ),
        SourceResult("b.html", error="There is no such file."),
    ),
    method="clique",
    key=("title",),
    notes=("Example 2 was found on no page.",),
)


def test_values_stand_in_column_order_with_empty_cells_filled_in():
    assert list(Table.of(EXTRACTION).lines()) == [["", "Émile"]]


def test_csv_for_a_program_is_raw():
    body = write_csv(["=a", "b"], [["=1+1", 'é, "x"']], for_spreadsheet=False)
    assert body.decode() == '=a,b\n=1+1,"é, ""x"""\n'


def test_csv_for_a_spreadsheet_has_a_byte_order_mark_and_escapes_column_names_too():
    assert write_csv(["=a"], [["é"]], for_spreadsheet=True).decode() == "\ufeff'=a\r\né\r\n"


def spreadsheet_cell(value):
    line = write_csv(["a"], [[value]], for_spreadsheet=True, separator=";").decode().split("\r\n")[1]
    return line.strip('"')


@pytest.mark.parametrize("value", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "＝1", "-1-1", "-inf"])
def test_text_that_would_run_is_escaped(value):
    assert spreadsheet_cell(value) == f"'{value}"


@pytest.mark.parametrize(
    "value", ["-5", "+3.5", "-4,50", "-1,234.5", "-1e-5", "-5%", "-$5", "-", "a=b", "007"]
)
def test_numbers_and_ordinary_text_are_left_alone(value):
    assert spreadsheet_cell(value) == value


def test_a_tsv_file_is_for_spreadsheets_too():
    assert write_extraction(EXTRACTION, "tsv").decode() == "\ufeffyear\ttitle\r\n\tÉmile\r\n"


def test_json_keeps_its_documented_keys():
    document = json.loads(write_extraction(EXTRACTION, "json"))
    span = {"start": 3, "end": 7}
    where = {"span": span, "place": "", "location": None}
    mentions = [{"source": 0, "record": 0, **where}]
    untyped = {"typed": None, "unit": "", "is_approximate": False}
    assert (document["types"], document["duplicates"], document["sources"][0]["formats"]) == ({}, [], {})
    assert (document["version"], document["columns"]) == (1, ["year", "title"])
    assert (document["method"], document["key"]) == ("clique", ["title"])
    assert document["notes"] == ["Example 2 was found on no page."]
    assert document["rows"][0]["records"] == [[0, 0]]
    assert document["rows"][0]["cells"] == {
        "title": {
            "value": "Émile",
            "confidence": 0.7,
            "reading": 0.9,
            "support": 0.75,
            "mentions": mentions,
            "alternatives": [{"value": "Emile", "support": 0.25, "mentions": mentions}],
            "origin": "read",
            "is_disputed": False,
            **untyped,
        }
    }
    read, failed = document["sources"]
    ref = {"source": "", "text": "", "occurrence": 0, "row": 0}
    assert read["records"] == [
        {
            "text": "1. Émile",
            "spans": [{"start": 0, "end": 8}],
            "cells": {"title": {"value": "Émile", "confidence": 0.9, **untyped, **where}},
            "ref": ref,
            "flag": "",
            "addresses": [],
            "blanks": {},
        }
    ]
    assert read["rejected"] == [
        {"text": "More", "spans": [{"start": 9, "end": 13}], "reason": "no field", "ref": ref}
    ]
    assert (read["name"], read["examples_found"], read["error"]) == ("a.html", [0], None)
    assert (failed["records"], failed["error"]) == ([], "There is no such file.")


@pytest.mark.parametrize("name", ["a.html", "caf\udce9.html"], ids=["plain", "undecodable file name"])
def test_a_json_file_loses_nothing(name):
    extraction = replace(EXTRACTION, sources=(replace(EXTRACTION.sources[0], name=name),))
    assert json.loads(write_extraction(extraction, "json").decode()) == json.loads(
        json.dumps({"version": 1, **asdict(extraction)})
    )

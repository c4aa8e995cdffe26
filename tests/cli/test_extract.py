"""`webextract extract`: in this process where that shows the same, since the engine is slow to load."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from extraction import pipeline
from extraction.formats import write_csv
from extraction.types import Duplicate
from tests.support.novels import (
    COLUMNS,
    EXAMPLES,
    NOVELS,
    as_list,
    as_shelves,
    as_table,
    csv_rows,
    serve_both,
)
from tests.support.site import LOOPBACK, Site
from webextract.cli import main

PAGES = ("list.html", "table.html")
FORMULA = ["=Sum of Us", "Rudyard Kipling", "1901"]


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: bytes
    stderr: str


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with the examples and two overlapping pages."""
    monkeypatch.chdir(tmp_path)
    write_seeds(EXAMPLES)
    Path("list.html").write_bytes(as_list(NOVELS[:6]).encode())
    Path("table.html").write_bytes(as_table(NOVELS[1:]).encode())


@pytest.fixture
def extract(capsysbinary):
    def extract(*arguments):
        try:
            status = main(["extract", "--seeds", "seeds.csv", *arguments])
        except SystemExit as stop:
            status = stop.code
        stdout, stderr = capsysbinary.readouterr()
        assert b"Traceback" not in stderr
        return Outcome(status, stdout, stderr.decode())

    return extract


@pytest.fixture
def site():
    with Site() as site:
        yield site


def write_seeds(examples):
    Path("seeds.csv").write_bytes(write_csv(COLUMNS, examples, for_spreadsheet=False))


def test_the_table_goes_to_standard_output_and_the_rest_to_standard_error(extract):
    outcome = extract(*PAGES)
    assert outcome.status == 0
    assert outcome.stdout.decode() == "".join(",".join(row) + "\n" for row in [COLUMNS, *NOVELS])
    assert outcome.stderr.endswith("Wrote 8 rows from 2 of 2 sources to standard output.\n")


def test_standard_output_is_raw_and_a_csv_file_is_safe_for_a_spreadsheet(extract):
    write_seeds([*EXAMPLES, FORMULA])
    Path("table.html").write_bytes(as_table([*EXAMPLES, FORMULA]).encode())
    assert csv_rows(extract("table.html").stdout)[-1] == FORMULA

    outcome = extract("--output", "Table.CSV", "table.html")
    assert (outcome.status, outcome.stdout) == (0, b"")
    saved = Path("Table.CSV").read_bytes()
    assert saved.startswith(b"\xef\xbb\xbf")
    assert csv_rows(saved) == [COLUMNS, *EXAMPLES, ["'=Sum of Us", *FORMULA[1:]]]


def test_json_has_the_table_and_every_source_in_the_order_given(extract):
    names = ["table.html", "absent.html", "list.html"]
    assert extract("--output", "table.json", "--key", "Title", *names).status == 0
    document = json.loads(Path("table.json").read_bytes())

    def values(entries):
        assert all(0 < cell["confidence"] <= 1 for entry in entries for cell in entry["cells"].values())
        return [[entry["cells"][column]["value"] for column in COLUMNS] for entry in entries]

    assert (document["columns"], document["key"]) == (COLUMNS, ["Title"])
    assert values(document["rows"]) == [*NOVELS[1:], NOVELS[0]]
    assert [source["name"] for source in document["sources"]] == names
    assert [values(source["records"]) for source in document["sources"]] == [NOVELS[1:], [], NOVELS[:6]]


def test_a_workbook_and_json_lines_hold_the_table(extract):
    assert extract("--output", "table.xlsx", *PAGES).status == 0
    assert CalamineWorkbook.from_path("table.xlsx").get_sheet_by_index(0).to_python() == [COLUMNS, *NOVELS]
    assert extract("--output", "table.jsonl", *PAGES).status == 0
    lines = map(json.loads, Path("table.jsonl").read_bytes().splitlines())
    assert [[line["cells"][column]["value"] for column in COLUMNS] for line in lines] == NOVELS


def test_rows_can_be_filtered_by_confidence_and_by_sources(extract):
    header, *rows = csv_rows(extract("--with-confidence", "--with-sources", *PAGES).stdout)
    assert header[3:] == [*(f"{column} confidence" for column in COLUMNS), "Source count", "Sources"]
    assert [row[6:] for row in rows[:2]] == [["1", "list.html"], ["2", "list.html | table.html"]]

    lowest = [min(map(float, row[3:6])) for row in rows]
    threshold = (min(lowest) + max(lowest)) / 2
    sure = [row[:3] for row, confidence in zip(rows, lowest, strict=True) if confidence >= threshold]
    assert 0 < len(sure) < len(rows)
    assert csv_rows(extract("--min-confidence", str(threshold), *PAGES).stdout) == [COLUMNS, *sure]

    outcome = extract("--min-sources", "2", *PAGES)
    assert csv_rows(outcome.stdout) == [COLUMNS, *NOVELS[1:6]]
    assert "left out 3 of 8 rows" in outcome.stderr


@pytest.mark.parametrize("option", ["--min-confidence=90", "--min-confidence=nan", "--min-sources=1.5"])
def test_a_filter_out_of_range_is_a_wrong_call(extract, option):
    outcome = extract(option, *PAGES)
    assert (outcome.status, "such as" in outcome.stderr) == (2, True)


def test_the_base_method_gets_nothing_from_a_source_without_an_example(extract):
    Path("table.html").write_bytes(as_table(NOVELS[3:]).encode())
    assert csv_rows(extract("--method", "base", *PAGES).stdout) == [COLUMNS, *NOVELS[:6]]
    assert csv_rows(extract(*PAGES).stdout) == [COLUMNS, *NOVELS]


def test_each_failed_source_is_named_with_its_cause_and_the_rest_make_the_table(extract, site, monkeypatch):
    monkeypatch.setenv("WEBEXTRACT_ALLOWED_NETWORKS", LOOPBACK)
    site.page("/robots.txt", "User-agent: *\nDisallow: /private", content_type="text/plain")
    causes = {
        site.url("/gone"): "404",
        site.page("/closed", status=403): "403",
        site.page("/private", as_list(NOVELS)): "robots.txt",
        site.page("/scan", b"%PDF-1.7", content_type="application/pdf"): "PDF is damaged",
        site.page("/huge", headers={"Content-Length": 10**9}): "too large",
        site.page("/prose", "<p>Nothing but this."): "No list",
        "absent.html": "no such file",
    }
    outcome = extract(*causes, *serve_both(site))
    assert (outcome.status, csv_rows(outcome.stdout)) == (0, [COLUMNS, *NOVELS])
    said = dict(line.split(": ", 1) for line in outcome.stderr.splitlines() if ": " in line)
    for name, cause in causes.items():
        assert cause in said[name]


def test_a_private_address_is_refused_unless_allowed(extract, site):
    outcome = extract(*serve_both(site))
    assert (outcome.status, outcome.stdout) == (1, b"")
    assert "WEBEXTRACT_ALLOWED_NETWORKS" in outcome.stderr
    assert site.requests == []


def test_examples_that_match_nothing_show_the_nearest_text_and_leave_the_output_alone(extract):
    write_seeds([["Treasury Islet Tales", "Roberta Lewis", "2283"]])
    Path("table.csv").write_text("earlier")
    outcome = extract("--output", "table.csv", "--no-matching", *PAGES)
    assert outcome.status == 1
    assert "Treasure Island" in outcome.stderr
    assert Path("table.csv").read_text() == "earlier"


def test_control_characters_never_reach_the_terminal(extract):
    assert "\ufffd[2Jabsent.html: " in extract("\x1b[2Jabsent.html").stderr


WRONG_CALLS = {
    "required: SOURCE": [],
    "invalid choice": ["--method", "best", *PAGES],
    "absent.csv: The examples cannot be read": ["--seeds", "absent.csv", *PAGES],
    "table.html: This is a document, a web page": ["--seeds", "table.html", *PAGES],
    "must end in one of .csv, .tsv, .xlsx": ["--output", "table.pdf", *PAGES],
    "The output cannot be written": ["--output", "absent/table.csv", *PAGES],
    "would overwrite an input": ["--output", "./seeds.csv", *PAGES],
    "Publisher": ["--key", "Publisher", *PAGES],
}


@pytest.mark.parametrize("message", WRONG_CALLS)
def test_a_wrong_call_exits_with_2_and_says_why(extract, message):
    outcome = extract(*WRONG_CALLS[message])
    assert (outcome.status, outcome.stdout) == (2, b"")
    assert message in outcome.stderr


def test_a_wrong_setting_is_a_wrong_call(extract, monkeypatch):
    monkeypatch.setenv("WEBEXTRACT_ALLOWED_NETWORKS", "intranet")
    outcome = extract(*PAGES)
    assert outcome.status == 2
    assert "WEBEXTRACT_ALLOWED_NETWORKS: “intranet” is not a network" in outcome.stderr


def test_a_fault_of_the_program_gives_a_message(extract, monkeypatch):
    monkeypatch.setattr("extraction.formats.read_examples", lambda name, body: 1 / 0)
    outcome = extract(*PAGES)
    assert outcome.status == 1
    assert "failed unexpectedly (ZeroDivisionError" in outcome.stderr


def as_process(*python_options, **options):
    command = [sys.executable, *python_options, "-m", "webextract", "extract", "--seeds", "seeds.csv", *PAGES]
    return subprocess.run(command, stderr=subprocess.PIPE, **options)


def test_a_process_loads_no_django_stores_nothing_and_writes_utf8_in_any_locale():
    variables = {"WEBEXTRACT_DATA_DIR": "data", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = as_process("-X", "importtime", stdout=subprocess.PIPE, env=os.environ | variables)
    assert (result.returncode, csv_rows(result.stdout)) == (0, [COLUMNS, *NOVELS])
    imported = {line.rpartition(b"|")[2].strip() for line in result.stderr.splitlines()}
    assert b"numpy" in imported
    assert not {b"django", b"celery"} & imported
    assert not Path("data").exists()


def test_a_reader_that_has_gone_ends_the_process_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        result = as_process(stdout=pipe)
    assert result.returncode == 141
    assert b"Error" not in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_rule_file_is_obeyed_however_it_was_saved(extract, encoding):
    Path("my.rules").write_bytes("# Règles\r\n“year” never appears\r\n".encode(encoding))
    outcome = extract("--rules", "my.rules", *PAGES)
    assert csv_rows(outcome.stdout)[1:] == [[title, author, ""] for title, author, _ in NOVELS]
    assert "Rule on line 2: records changed 13, still breaking it 0." in outcome.stderr


def test_a_windows_1252_rule_file_keeps_its_letters(extract):
    Path("my.rules").write_bytes("naïve£ never appears".encode("cp1252"))
    assert "naïve" in extract("--rules", "my.rules", *PAGES).stderr


def test_a_mistake_in_a_rule_names_the_file_line_and_column(extract):
    Path("my.rules").write_text("year is a yaer")
    outcome = extract("--rules", "my.rules", *PAGES)
    assert outcome.status == 2
    assert "my.rules: Rule on line 1, column 11" in outcome.stderr


def test_the_advanced_options_reach_the_engine(extract):
    outcome = extract("--method", "node", "--cliques", "unigrams", "--lambda", "0.5", *PAGES)
    assert (outcome.status, "5 clusters" in outcome.stderr) == (0, True)
    assert [extract("--lambda", text, *PAGES).status for text in ("-1", "nan")] == [2, 2]


@pytest.mark.parametrize(("options", "figures"), [((), "73.3,91.7,81.5"), (("--partial",), "91.7,91.7,91.7")])
def test_evaluate_scores_each_method_on_the_rows_that_are_not_examples(capsys, options, figures):
    answers = [*NOVELS[:6], ["things fall apart", "Achebe, Chinua", "1959"]]
    Path("answers.csv").write_bytes(write_csv(COLUMNS, answers, for_spreadsheet=False))
    arguments = ["--seeds", "seeds.csv", "--answers", "answers.csv", "--method", "auto", "--method", "clique"]
    assert main(["evaluate", *arguments, *options, *PAGES]) == 0
    header, auto, clique = capsys.readouterr().out.splitlines()
    assert header == "method,precision,recall,f1,seconds,converged"
    assert (auto.startswith(f"auto,{figures},"), clique.startswith("clique,")) == (True, True)


def test_sections_are_listed_excluded_and_added_as_a_column(extract):
    Path("shelves.html").write_text(as_shelves(), encoding="utf-8")
    listed = csv_rows(extract("--list-sections", "--exclude", "lent", "shelves.html").stdout)
    assert listed == [
        ["source", "name", "kind", "size", "included"],
        ["shelves.html", "Read", "section", "5", "true"],
        ["shelves.html", "Lent", "section", str(len(NOVELS) - 5), "false"],
    ]
    table = extract("--section-column", "Shelf", "--exclude", "Lent", "shelves.html")
    assert csv_rows(table.stdout) == [[*COLUMNS, "Shelf"], *([*row, "Read"] for row in NOVELS[:5])]

    wrong = extract("--include", "Sold", "shelves.html")
    assert (wrong.status, wrong.stdout) == (2, b"")
    assert "No section or list is named “Sold”. Choose from “Read”, “Lent”." in wrong.stderr


def test_an_example_that_is_not_given_back_is_told_on_standard_error(extract):
    write_seeds([[*EXAMPLES[0][:2], "1234"], *EXAMPLES[1:]])
    assert f"list.html: Example 1 has “1234” for “{COLUMNS[2]}”" in extract("list.html").stderr


def test_the_filters_keep_duplicates_pointing_at_their_rows(extract, monkeypatch):
    real, pairs = pipeline.extract, (Duplicate(0, 1, 0.5), Duplicate(2, 3, 0.4))
    monkeypatch.setattr(pipeline, "extract", lambda *a, **k: replace(real(*a, **k), duplicates=pairs))
    extract("--min-sources", "2", "--output", "table.json", *PAGES)
    table = json.loads(Path("table.json").read_bytes())
    assert table["duplicates"] == [{"row": 1, "other": 2, "probability": 0.4}]

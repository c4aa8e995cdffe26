"""`webextract extract` with sites that hold no example, with names alone, and with nothing."""

import json
from pathlib import Path

import pytest

from extraction.formats import write_csv
from tests.support.courts import COLUMNS, NORTH, PAGES, SOUTH
from tests.support.novels import csv_rows
from webextract.cli import main


@pytest.fixture
def extract(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    Path("seeds.csv").write_bytes(write_csv(COLUMNS, NORTH[:3], for_spreadsheet=False))
    Path("names.csv").write_text("Case,Docket,Filed\n")
    for name, page in PAGES.items():
        Path(f"{name}.html").write_text(page)

    def extract(*options):
        try:
            status = main(["extract", *options, "north.html", "south.html"])
        except SystemExit as stop:
            status = stop.code
        stdout, stderr = capsysbinary.readouterr()
        return status, [tuple(row) for row in csv_rows(stdout)], stderr.decode()

    return extract


@pytest.mark.parametrize("options", [("--seeds", "seeds.csv"), ("--seeds", "names.csv"), ()], ids=str)
def test_both_sites_are_read_and_the_guess_is_said(extract, caplog, options):
    status, rows, said = extract(*options)
    assert (status, rows) == (0, [COLUMNS, *NORTH, *SOUTH])
    assert "south.html: Matched, not taught" in said
    assert ("north.html: Took the columns “Case”, “Docket”, “Filed” from list 1" in said) == (not options)
    assert not caplog.records


def test_json_has_the_guess_and_the_proposal(extract):
    extract("--output", "table.json")
    table = json.loads(Path("table.json").read_bytes())
    assert table["proposal"]["columns"] == list(COLUMNS)
    assert [source["origin"] for source in table["sources"]] == ["taught", "matched"]
    assert set(table["sources"][1]["matching"]["columns"]["Docket"]["values"]) <= {case[1] for case in SOUTH}


def test_matching_can_be_turned_off(extract):
    status, rows, said = extract("--seeds", "seeds.csv", "--no-matching")
    assert (status, rows) == (0, [COLUMNS, *NORTH])
    assert "south.html: No list on the page holds an example" in said


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--list", "0"), "numbered from 1"),
        (("--list", "99"), "north.html has no list 99"),
        (("--list", "1", "--seeds", "seeds.csv"), "doesn't go with --list"),
        (("--seeds", "names.csv", "--no-matching"), "at least one example row"),
        (("--key", "Judge"), "“Judge” is not one of the columns: Case, Docket, Filed"),
        (("--rules", "seeds.csv"), "ine 1"),
    ],
)
def test_a_wrong_call_is_explained(extract, options, message):
    status, rows, said = extract(*options)
    assert (status, rows) == (2, [])
    assert message in said

"""A program that was written against a release keeps working."""

import csv
import json
import re
import runpy
import shutil
from io import BytesIO
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import is_valid_path

from extraction import Examples, Extraction, InputError, Snapshot, apply, extract
from tests.releases import surface
from tests.releases.comparing import changed_shapes
from tests.support.site import LOOPBACK, Site
from webextract import settings
from webextract.cli import main

BOOKS = ["reading-list.html", "club-notes.txt", "timeline.html"]


@pytest.fixture
def inputs(release, tmp_path, monkeypatch):
    """Works in a copy of the folder in which the release's command was called."""
    monkeypatch.chdir(shutil.copytree(release.folder, tmp_path / "release") / "inputs")


@pytest.fixture
def examples(inputs):
    columns, *rows = map(tuple, csv.reader(Path("examples.csv").read_text("utf-8").splitlines()))
    return Examples(columns, tuple(rows))


def test_no_name_or_argument_is_gone_or_newly_required(release):
    old = release.read("surface.json")["python"]
    offered, required = surface.python()
    assert sorted(set(old["offered"]) - offered) == []
    assert sorted(required - set(old["required"])) == []


def test_no_command_flag_or_choice_is_gone_or_newly_required(release):
    old = release.read("surface.json")["command line"]
    offered, required = surface.command_line()
    assert sorted(set(old["offered"]) - offered) == []
    assert sorted(fact for fact in required - set(old["required"]) if fact.split()[0] in old["offered"]) == []


def test_no_operation_parameter_or_key_of_the_api_is_gone_or_newly_required(release, client):
    old = release.read("surface.json")["api"]
    offered, required = surface.api(client.get("/api/openapi.json").json())
    assert sorted(set(old["offered"]) - offered) == []
    added = required - set(old["required"])
    assert sorted(fact for fact in added if fact.rpartition(".")[0] + "." in old["offered"]) == []


def test_every_documented_address_is_still_served(release):
    # Middleware answers the first, and the second is only a prefix.
    addresses = set(release.read("surface.json")["addresses"])
    paths = [re.sub("<.*?>", "1", each) for each in addresses - {"/health", "/api/"}]
    assert [path for path in paths if not is_valid_path(path)] == []


def test_every_documented_setting_is_still_read(release, monkeypatch):
    unread = []
    for name in release.read("surface.json")["settings"]:
        with monkeypatch.context() as patch:
            patch.setenv("WEBEXTRACT_URL", "https://extract.example.org")
            patch.setenv("WEBEXTRACT_SECRET_KEY", "0123456789" * 5)
            # No setting can take this: not even a folder can be made there.
            patch.setenv(name, "/dev/null/x")
            try:
                runpy.run_path(settings.__file__)
                unread.append(name)
            except ImproperlyConfigured as error:
                unread += [name] * (name not in str(error))
    assert unread == []


@pytest.mark.usefixtures("inputs")
def test_the_releases_calls_give_the_same_status_and_kind_of_output(release, capfd):
    for call in release.read("calls.json"):
        try:
            status = main(call["words"])
        except SystemExit as stop:
            status = stop.code
        printed = capfd.readouterr().out
        assert status == call["status"], call["words"]
        output = Path(call["file"]).read_text("utf-8") if call["file"] else printed
        if call["file"].endswith((".json", ".jsonl")):
            old, new = (_documents(text, call["file"]) for text in (call["output"], output))
            assert sorted(set(changed_shapes([old], new))) == [], call["words"]
            assert _values(new) == _values(old), call["words"]
            assert {each["version"] for each in new} == {each["version"] for each in old}
        else:
            old, new = (_without_figures(text, call["file"]) for text in (call["output"], output))
            assert new == old, call["words"]


def _documents(text, name):
    return [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else [json.loads(text)]


def _values(documents):
    rows = documents[0].get("rows", documents)
    return [{column: cell["value"] for column, cell in row["cells"].items()} for row in rows]


def _without_figures(text, name):
    """Confidences, scores and times may change, but they stay numbers."""
    rows = csv.reader(text.splitlines(), delimiter="\t" if name.endswith(".tsv") else ",")
    return [[re.sub(r"^\d+\.\d+$", "a figure", cell) for cell in row] for row in rows]


def test_a_results_attributes_are_the_releases_json_keys(release, examples):
    (old,) = (json.loads(call["output"]) for call in release.read("calls.json") if call["file"] == "out.json")
    del old["version"]
    rules = Path("rules.txt").read_text("utf-8")
    table = extract(examples, [*BOOKS, "gone.html"], rules=rules, key=["Title"])
    assert isinstance(table, Extraction)
    assert sorted(set(changed_shapes([old], table))) == []
    # An empty list has every shape, so these must hold something.
    assert any(cell.alternatives and cell.mentions for row in table.rows for cell in row.cells.values())
    assert table.rules
    assert table.sources[0].regions
    assert table.sources[-1].error


def test_every_documented_option_of_extract_and_apply_is_taken(examples):
    model, stages = BytesIO(), []
    fetching = {"max_pages": 2, "render": "never", "host_interval": 0, "allowed_networks": LOOPBACK}
    fetching["progress"] = lambda stage, text: stages.append(stage)
    training = {"method": "clique", "rules": "Year is a year", "cliques": "unigrams", "strength": 2}
    timeline = Snapshot("timeline", Path(BOOKS[2]).read_bytes(), content_type="text/html", url="")
    with Site() as site:
        url = site.page("/list", Path(BOOKS[0]).read_bytes())
        sources = [url, Path(BOOKS[1]), timeline]
        table = extract(
            examples, sources, key=["Title"], links=["Title"], model_file=model, **training, **fetching
        )
        applied = apply(model.getvalue(), [url], **fetching)
    assert table.columns == applied.columns == ("Title", "Title link", "Author", "Year")
    assert (table.method, table.key, len(table.rows), len(applied.rows)) == ("clique", ("Title",), 11, 9)
    assert set(stages) >= {"fetch", "match", "train", "merge"}


def test_what_cannot_be_used_is_still_an_input_error_and_a_value_error(examples):
    assert issubclass(InputError, ValueError)
    with pytest.raises(InputError):
        Examples(("Title", "Year"), (("Emma",),))
    with pytest.raises(InputError):
        extract(examples, BOOKS, method="no such method")
    with pytest.raises(InputError):
        apply(b"no model", BOOKS)

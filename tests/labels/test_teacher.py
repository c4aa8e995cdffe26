"""The language model as a teacher, played by a server on loopback."""

import json
import os
from pathlib import Path

import pytest

from extraction import extract
from extraction.labels.matching import teacher
from extraction.labels.matching.matches import Matches
from extraction.loading.reading import read_page
from extraction.types import MatchedColumn, Matching
from tests.support.courts import COLUMNS, EXAMPLES, NORTH, SOUTH, cases, courts, learned
from tests.support.site import Site

PATH = "/v1/chat/completions"
NAMES, NUMBERS, DATES = zip(*SOUTH[:3], strict=True)
# It has the last two columns the wrong way round.
GUESS = Matching(
    0.9,
    tuple(" ".join(case) for case in SOUTH[:3]),
    {
        "Case": MatchedColumn(0.95, NAMES),
        "Docket": MatchedColumn(0.6, DATES, (NUMBERS, NAMES)),
        "Filed": MatchedColumn(0.6, NUMBERS),
    },
)
PAGES = dict(enumerate(map(read_page, courts("south", "west"))))


@pytest.fixture
def server(monkeypatch):
    with Site() as site:
        monkeypatch.setenv(teacher.URL, site.url("/v1/"))
        monkeypatch.setenv(teacher.MODEL, "tiny")
        yield site


def rows(given):
    return json.dumps({"rows": [dict(zip(COLUMNS, row, strict=True)) for row in given]})


def completion(content):
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]})


def consult(*guesses, answers=None):
    matches = Matches(dict(enumerate(guesses or [GUESS])))
    return teacher.consult_teacher(matches, EXAMPLES, PAGES, {} if answers is None else answers, print)


def test_it_is_off_by_default():
    assert consult() == Matches({0: GUESS})


def test_one_call_sends_the_columns_the_examples_and_the_shown_records(server, monkeypatch):
    monkeypatch.setenv(teacher.KEY, "secret")
    server.page(PATH, completion(rows(SOUTH[:3])))
    consult()
    (request,) = server.requests
    sent = json.loads(request.body)
    assert (request.method, request.headers["Authorization"], sent["model"]) == (
        "POST",
        "Bearer secret",
        "tiny",
    )
    assert request.headers["Content-Type"] == "application/json"
    assert json.loads(sent["messages"][1]["content"]) == {
        "columns": list(COLUMNS),
        "examples": json.loads(rows(NORTH[:3]))["rows"],
        "records": list(GUESS.records),
    }


@pytest.mark.parametrize("form", ["{}", "<think>{{hm}}</think>Here:\n```json\n{}\n```"])
def test_its_values_replace_the_matchers_and_stay_a_guess(server, form):
    server.page(PATH, completion(form.format(rows(SOUTH[:3]))))
    taught = consult().found[0]
    assert (taught.by, taught.rows, taught.confidence) == ("language model", tuple(SOUTH[:3]), 0.9)
    assert taught.columns["Case"] == GUESS.columns["Case"]
    assert taught.columns["Docket"] == MatchedColumn(0.5, NUMBERS, (DATES, NAMES))


def test_a_source_that_was_matched_surely_is_not_sent(server):
    sure = Matching(0.99, GUESS.records, {name: MatchedColumn(0.99, NAMES) for name in COLUMNS})
    assert (consult(sure), server.requests) == (Matches({0: sure}), [])


@pytest.mark.parametrize(
    "value", ["99-0000", NUMBERS[0][:-1], DATES[0][:4], ["a list"]], ids=["invented", "cut", "taken", "list"]
)
def test_only_values_that_stand_in_their_record_count(server, value):
    server.page(PATH, completion(rows([(NAMES[0].upper(), value, DATES[0]), *SOUTH[1:3]])))
    assert consult().found[0].rows == ((NAMES[0], "", DATES[0]), *SOUTH[1:3])


def test_a_column_is_emptied_on_its_word_but_not_for_values_that_do_not_count(server):
    server.page(PATH, completion(rows([(name, "", "1 May") for name in NAMES]).replace("1 May", "", 2)))
    taught = consult().found[0].columns
    assert (taught["Docket"].values, taught["Docket"].alternatives[0]) == (("", "", ""), DATES)
    server.page(PATH, completion(rows([("Anon", *case[1:]) for case in SOUTH[:3]])))
    assert consult().found[0].columns["Case"] == GUESS.columns["Case"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 401}, "refused the request (HTTP 401)"),
        ({"status": 307, "headers": {"Location": "/elsewhere"}}, "refused the request (HTTP 307)"),
        ({"body": "<h1>Welcome"}, "gave no chat completion"),
        ({"body": completion(None)}, "declined to answer"),
        ({"body": completion("I cannot help with that.")}, "something other than rows"),
        ({"body": completion('{"rows": [1, 2, 3]}')}, "something other than rows"),
        ({"body": completion(rows(SOUTH[:2]))}, "no row for each record"),
        ({"body": completion(rows(NORTH[:3]))}, "too few values"),
        ({"body": completion(rows([("", "", "")] * 3))}, "too few values"),
    ],
)
def test_a_refusal_or_nonsense_costs_a_note(server, answer, cause):
    server.page(PATH, **answer)
    matches = consult()
    assert (matches.found, server.paths) == ({0: GUESS}, [PATH])
    assert matches.notes[0].startswith("south: The language model")
    assert cause in matches.notes[0]


def test_a_server_that_takes_no_schema_is_asked_plainly(server):
    server.sequence(PATH, {"status": 400}, {"body": completion(rows(SOUTH[:3]))})
    assert consult().found[0].rows == tuple(SOUTH[:3])
    assert list(json.loads(server.requests[1].body)) == ["model", "messages"]


def test_a_time_out_is_waited_for_once_and_not_stored(server, monkeypatch):
    monkeypatch.setattr(teacher, "_SECONDS", 0.3)
    server.route(PATH, lambda handler: server.closing.wait())
    answers = {}
    matches = consult(GUESS, GUESS, answers=answers)
    assert ["no answer in 0.3 seconds" in note for note in matches.notes] == [True, True]
    assert (len(server.requests), answers) == (1, {})


def test_a_server_that_hangs_up_and_a_wrong_setting_cost_a_note(server, monkeypatch):
    server.route(PATH, lambda handler: None)
    assert "could not be reached" in consult().notes[0]
    monkeypatch.setenv(teacher.URL, server.url().removeprefix("http://"))
    assert f"check {teacher.URL}" in consult().notes[0]


@pytest.fixture
def swapping(server, monkeypatch):
    """It is asked about every matched source, and gives each case's date as its docket."""

    def answer(handler):
        records = json.loads(json.loads(server.requests[-1].body)["messages"][1]["content"])["records"]
        found = [(case, filed, number) for text in records for case, number, filed in SOUTH if number in text]
        server.page("/answer", completion(rows(found)))
        server.routes["/answer"](handler)

    monkeypatch.setattr(teacher, "_SURE", 2)
    server.route(PATH, answer)
    return server


def test_its_rows_teach_the_whole_source_and_a_rerun_asks_nothing(swapping):
    answers = {}
    table = learned(courts("north", "south"), teacher_answers=answers)
    assert cases(table.rows) == NORTH + [(case, filed, number) for case, number, filed in SOUTH]
    assert (table.sources[1].origin, table.sources[1].matching.by) == ("matched", "language model")
    assert max(row.cells["Docket"].confidence for row in table.rows[10:]) <= 0.5
    assert "language model" in table.notes[-1]
    assert learned(courts("north", "south"), teacher_answers=answers) == table
    assert len(answers) == len(swapping.requests) == 1


def test_without_a_database_a_folder_keeps_the_answers(swapping, monkeypatch, tmp_path):
    monkeypatch.setenv("WEBEXTRACT_DATA_DIR", str(tmp_path / "data"))
    assert extract(EXAMPLES, courts("north", "south")) == extract(EXAMPLES, courts("north", "south"))
    assert len(list((tmp_path / "data/teacher-answers").iterdir())) == len(swapping.requests) == 1


def test_a_folder_that_cannot_be_written_costs_a_note(swapping, monkeypatch):
    monkeypatch.setenv("WEBEXTRACT_DATA_DIR", str(Path(os.devnull, "data")))
    table = extract(EXAMPLES, courts("north", "south"))
    assert table.sources[1].matching.by == "language model"
    assert any("could not be stored" in note for note in table.notes)

"""Sources that hold no example: the switch, the guess, its answer, and what a refresh makes of them."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.fairs import COLUMNS, NORTH, SOUTH, WEST, as_reversed_table, as_table
from webextract.projects import teacher_answers
from webextract.projects.models import Project

SWAPPED = [[town, fair, fee] for fair, town, fee in SOUTH]


@pytest.fixture
def start(api, site, work):
    def start(**changes):
        urls = [site.page("/north", as_table(NORTH)), site.page("/south", as_reversed_table(SOUTH))]
        new = {
            "name": "Fairs",
            "columns": COLUMNS,
            "examples": NORTH[:3],
            "sources": [{"url": u} for u in urls],
        }
        path = f"/{api('POST', '', new | changes, 201)['id']}"
        work()
        return path

    return start


@pytest.fixture
def sources(api):
    return lambda path: api("GET", f"{path}/runs/{api('GET', path)['run']}")["sources"]


@pytest.fixture
def teach(api, work):
    def teach(path, rows):
        named = [dict(zip(COLUMNS, row, strict=False)) for row in rows]
        made = api("POST", f"{path}/corrections", {"kind": "teach", "source": 1, "rows": named}, 201)
        work()
        return made["correction"]

    return teach


@pytest.fixture
def refresh(api, site, work):
    def refresh(path, **pages):
        for name, body in pages.items():
            site.page(f"/{name}", body)
        api("POST", f"{path}/runs?refetch=1", status=202)
        work()

    return refresh


@pytest.fixture
def reimport(client, work):
    def reimport(path):
        file = SimpleUploadedFile("fairs.webextract", client.get(f"/api/projects{path}/export").getvalue())
        made = client.post("/api/projects/import", {"file": file}).json()
        work()
        return f"/{made['id']}"

    return reimport


def test_a_source_with_no_example_is_matched_marked_and_asked_about(api, sources, start, values):
    path = start()
    assert values(path) == NORTH + SOUTH
    assert [each["origin"] for each in sources(path)] == ["taught", "matched"]
    assert [row["is_matched"] for row in api("GET", f"{path}/rows")["items"]] == [False] * 6 + [True] * 6
    (question,) = api("GET", f"{path}/matches")["items"]
    assert (question["source"], question["columns"]) == (1, sources(path)[1]["matching"]["columns"])
    shown = list(map(list, zip(*(question["columns"][name]["values"] for name in COLUMNS), strict=True)))
    assert len(shown) == len(question["records"]) > 1
    assert [row for row in shown if row not in SOUTH] == []


def test_the_switch_refuses_such_a_source_until_it_is_turned_on(api, reimport, sources, start, values, work):
    path = start(match_columns=False)
    assert (values(path), sources(path)[1]["state"]) == (NORTH, "failed")
    assert values(reimport(path)) == NORTH
    assert api("PATCH", path, {"match_columns": True})["match_columns"]
    work()
    assert values(path) == NORTH + SOUTH


def test_one_answer_mends_the_source_travels_and_is_undone(
    api, reimport, sources, start, teach, values, work
):
    path = start()
    answer = teach(path, SWAPPED[:3])
    assert (values(path), sources(path)[1]["origin"]) == (NORTH + SWAPPED, "taught")
    assert api("GET", f"{path}/matches")["items"] == []
    assert api("GET", f"{path}/corrections")["items"][0]["rows"][0]["Fair"] == "Garrow"
    copy = reimport(path)
    assert (values(copy), api("GET", copy)["match_columns"]) == (NORTH + SWAPPED, True)
    api("DELETE", f"{path}/corrections/{answer}", status=202)
    work()
    assert (values(path), api("GET", f"{path}/matches")["count"]) == (NORTH + SOUTH, 1)


def test_an_answer_may_leave_out_a_column_or_the_whole_source(sources, start, teach, values):
    path = start()
    teach(path, [row[:2] for row in SOUTH[:3]])
    assert values(path) == NORTH + [row[:2] for row in SOUTH]
    teach(path, [])
    assert values(path) == NORTH
    assert "lists something else" in sources(path)[1]["error"]


def test_an_answer_that_the_page_does_not_hold_is_lost_and_asked_again(api, start, teach, values):
    path = start()
    teach(path, WEST[:2])
    assert api("GET", f"{path}/corrections")["items"][0]["is_lost"]
    assert (values(path), api("GET", f"{path}/matches")["count"]) == (NORTH + SOUTH, 1)
    for rows in ([{"Fair": " "}], [{"Mayor": "Garrow"}], [{"Fair": "x" * 2001}]):
        api("POST", f"{path}/corrections", {"kind": "teach", "source": 1, "rows": rows}, 422)


def test_a_refresh_matches_again_and_keeps_the_last_good_copy(api, refresh, sources, start, values):
    path = start()
    refresh(path)
    assert (api("GET", path)["state"], sources(path)[1]["origin"]) == ("unchanged", "matched")
    refresh(path, south=as_reversed_table(WEST))
    assert (values(path), api("GET", f"{path}/examples")["rows"]) == (NORTH + WEST, NORTH[:3])
    refresh(path, south="<h1>Back soon</h1><p>We are mending the site.</p>")
    assert values(path) == NORTH + WEST
    assert (sources(path)[1]["origin"], bool(sources(path)[1]["stale_cause"])) == ("matched", True)


def test_an_answer_outlasts_the_rows_that_it_was_given_on(api, refresh, sources, start, teach, values):
    path = start()
    teach(path, SWAPPED[:3])
    refresh(path, south=as_reversed_table(WEST))
    assert values(path) == NORTH + [[town, fair, fee] for fair, town, fee in WEST]
    assert (sources(path)[1]["origin"], api("GET", f"{path}/examples")["rows"]) == ("taught", NORTH[:3])


def test_a_taught_source_whose_examples_have_gone_stays_taught(api, refresh, sources, start, values):
    path = start()
    refresh(path, north=as_table(WEST))
    assert (values(path), sources(path)[0]["origin"]) == (WEST + SOUTH, "taught")
    assert api("GET", f"{path}/examples")["rows"] == NORTH[:3]


def test_names_alone_are_enough_while_matching_is_on(api, refresh, reimport, start, values):
    path = start(examples=[])
    assert values(path) == values(reimport(path)) == NORTH + SOUTH
    refresh(path, north=as_table(WEST))
    assert (values(path), api("GET", f"{path}/examples")["rows"]) == (WEST + SOUTH, [])
    for change in ({"match_columns": False}, {"method": "clique"}):
        assert "Names alone" in api("PATCH", path, change, 422)["detail"]
        api("POST", "", {"name": "Fairs", "columns": COLUMNS} | change, 422)
    assert api("GET", path)["match_columns"]


def test_the_teacher_is_asked_once_and_its_answers_travel(monkeypatch, reimport, site, sources, start):
    def answer(handler):
        records = json.loads(json.loads(site.requests[-1].body)["messages"][1]["content"])["records"]
        rows = [dict(zip(COLUMNS, row, strict=True)) for text in records for row in SOUTH if row[0] in text]
        handler.send_response(200)
        handler.end_headers()
        handler.wfile.write(
            json.dumps({"choices": [{"message": {"content": json.dumps({"rows": rows})}}]}).encode()
        )

    site.route("/v1/chat/completions", answer)
    monkeypatch.setenv("WEBEXTRACT_TEACHER_URL", site.url("/v1"))
    monkeypatch.setattr("extraction.labels.matching.teacher._SURE", 2)
    assert sources(reimport(start()))[1]["matching"]["by"] == "language model"
    assert site.paths.count("/v1/chat/completions") == 1


@pytest.mark.usefixtures("db")
def test_a_project_keeps_only_its_newest_answers_of_the_teacher(monkeypatch):
    monkeypatch.setattr(teacher_answers, "MAX_TEACHER_ANSWERS", 2)
    own, other = (teacher_answers.TeacherAnswers(Project.objects.create().pk) for _ in range(2))
    own.update(a="1", b="2", c="3")
    assert (dict(own), dict(other)) == ({"b": "2", "c": "3"}, {})


def test_a_refused_source_is_asked_about_and_one_answer_takes_it_in(api, monkeypatch, sources, start, teach):
    monkeypatch.setattr("extraction.labels.matching.matcher._LEAST_PROBABILITY", 1.01)
    path = start()
    assert "seems to have your columns" in sources(path)[1]["error"]
    assert [each["source"] for each in api("GET", f"{path}/matches")["items"]] == [1]
    teach(path, SOUTH[:3])
    assert not sources(path)[1]["error"]
    assert api("GET", f"{path}/matches")["items"] == []

"""A project of addresses alone: its page's lists, and shaping their columns."""

import pytest

from tests.support.fairs import SOUTH, WITH_COUNTIES, as_table, with_two_lists


@pytest.fixture
def path(api, work):
    new = {"name": "Fairs", "sources": [{"name": "fairs", "text": with_two_lists()}]}
    path = f"/{api('POST', '', new, 201)['id']}"
    work()
    return path


@pytest.fixture
def columns(api):
    return lambda path: {each["name"]: each["id"] for each in api("GET", f"{path}/examples")["columns"]}


@pytest.fixture
def change(api, columns, work):
    def change(method, path, column, body=None, part="", status=202):
        answer = api(method, f"{path}/columns/{columns(path)[column]}{part}", body, status)
        work()
        return answer

    return change


def test_the_main_list_becomes_the_table_and_some_of_its_rows_the_examples(api, columns, path, values):
    assert list(columns(path)) == ["Fair", "Place", "Fee"]
    assert values(path) == [[fair, f"{town}, {county}", fee] for fair, town, county, fee in WITH_COUNTIES]
    examples = api("GET", f"{path}/examples")["rows"]
    assert examples
    assert [row for row in examples if row not in values(path)] == []
    assert api("GET", f"{path}/runs")["count"] == 1


def test_another_list_replaces_the_columns_unless_a_rule_names_one(api, columns, path, values, work):
    proposal = api("GET", path)["proposal"]
    assert (proposal["source"], proposal["number"]) == ("fairs", 1)
    api("PUT", f"{path}/list", {"number": proposal["count"] + 1}, 422)
    first, table = columns(path), values(path)

    api("PATCH", path, {"rules": "Fair comes before Place\nPlace comes before Fee"})
    run = api("PUT", f"{path}/list", {"number": 2}, 202)
    work()
    assert "does not fit these columns" in api("GET", f"{path}/runs/{run['id']}")["notes"][0]
    assert (columns(path), api("GET", path)["proposal"]) == (first, proposal)

    api("PATCH", path, {"rules": ""})
    api("PUT", f"{path}/list", {"number": 2}, 202)
    work()
    assert set(columns(path).values()).isdisjoint(first.values())
    assert (api("GET", path)["proposal"]["number"], values(path) != table) == (2, True)


def test_a_column_is_split_renamed_and_removed(change, columns, path, values):
    change("POST", path, "Place", {"separator": ",", "names": ["Town", ""]}, "/split")
    assert (list(columns(path)), values(path)) == (["Fair", "Town", "Place 2", "Fee"], WITH_COUNTIES)
    change("PATCH", path, "Place 2", {"name": "County"})
    change("DELETE", path, "Fee")
    assert (list(columns(path)), values(path)) == (["Fair", "Town", "County"], [r[:3] for r in WITH_COUNTIES])


def test_a_change_that_cannot_be_made_says_why_and_changes_nothing(change, columns, path):
    before = columns(path)
    for method, body, part, cause in [
        ("PATCH", {"name": "fee"}, "", "Two columns are named"),
        ("PATCH", {"name": " "}, "", "needs a name"),
        ("POST", {"separator": ""}, "/split", "Give the text"),
        ("POST", {"separator": "%\0"}, "/split", "No value of “Place”"),
        ("POST", {"separator": ",", "names": ["Fee", ""]}, "/split", "Two columns are named"),
    ]:
        assert cause in change(method, path, "Place", body, part, 422)["detail"]
    assert columns(path) == before
    change("DELETE", path, "Fee")
    change("DELETE", path, "Place")
    assert "at least one column" in change("DELETE", path, "Fair", status=422)["detail"]


def test_an_added_source_is_matched_and_its_answer_is_split_with_the_column(api, change, path, values, work):
    rows = [[fair, f"{town}, Wessex{n}", fee] for n, (fair, town, fee) in enumerate(SOUTH)]
    names = ["Fair", "Place", "Fee"]
    api("POST", f"{path}/sources", {"sources": [{"name": "south", "text": as_table(rows, names)}]}, 202)
    work()
    assert api("GET", f"{path}/matches")["items"][0]["name"] == "south"
    named = [dict(zip(names, row, strict=True)) for row in rows[:3]]
    api("POST", f"{path}/corrections", {"kind": "teach", "source": 1, "rows": named}, 201)
    change("POST", path, "Place", {"separator": ","}, "/split")
    assert values(path, source=1) == [[fair, *place.split(", "), fee] for fair, place, fee in rows]


def test_without_examples_the_tables_rows_are_split(api, change, values, work):
    new = {"name": "Fairs", "columns": ["Fair", "Fee"], "sources": [{"name": "a", "text": as_table(SOUTH)}]}
    path = f"/{api('POST', '', new, 201)['id']}"
    work()
    api("PUT", f"{path}/list", {"number": 1}, 422)
    change("POST", path, "Fair", {"separator": " ", "at_last": True}, "/split")
    assert values(path) == [[*fair.rsplit(" ", 1), fee] for fair, _, fee in SOUTH]


def test_a_page_without_a_list_fails_and_a_later_one_gives_the_columns(api, columns, work):
    made = api("POST", "", {"name": "Fairs", "sources": [{"name": "empty", "text": "Back soon."}]}, 201)
    path = f"/{made['id']}"
    work()
    run = api("GET", f"{path}/runs/{made['run']}")
    assert (run["state"], run["sources"][0]["state"]) == ("failed", "failed")
    api("POST", f"{path}/sources", {"sources": [{"name": "south", "text": as_table(SOUTH)}]}, 202)
    work()
    assert (list(columns(path)), api("GET", path)["proposal"]["source"]) == (["Fair", "Town", "Fee"], "south")

"""Types, formats, ranges and summaries."""

import io

import pytest

from tests.support.market import COLUMNS, EXAMPLES, as_page


@pytest.fixture
def market(api, work):
    new = {"name": "Market", "columns": COLUMNS, "examples": EXAMPLES, "types": {"Listed": "text"}}
    project = api("POST", "", new | {"sources": [{"name": "stall", "text": as_page()}]}, 201)
    work()
    return f"/{project['id']}"


def newest_run(api, path):
    return api("GET", f"{path}/runs/{api('GET', path)['run']}")


def test_a_type_is_chosen_in_three_ways(api, market, work):
    examples = api("GET", f"{market}/examples")
    assert [column["chosen_type"] for column in examples["columns"]] == [None, None, None, None, "text"]
    assert list(newest_run(api, market)["types"].values()) == ["text", "money", "number", "date", "text"]
    examples["columns"][1]["chosen_type"] = "number"
    del examples["columns"][4]["chosen_type"]
    api("PUT", f"{market}/examples", examples, 202)
    weight = f"{market}/columns/{examples['columns'][2]['id']}/type"
    api("PUT", weight, {"type": "colour"}, 422)
    api("PUT", weight, {"type": "text"}, 202)
    work()
    assert list(newest_run(api, market)["types"].values()) == ["text", "number", "text", "date", "text"]


def test_cells_have_their_typed_form_and_a_column_its_summary(api, client, market, values):
    price = api("GET", f"{market}/examples")["columns"][1]["id"]
    cells = api("GET", f"{market}/rows")["items"][1]["cells"]
    assert cells["Price"].items() >= {"value": "9,99 €", "typed": "9.99", "unit": "€"}.items()
    assert cells["Product"]["typed"] is None
    assert [row[1] for row in values(market, range=[f"{price}:100..", f"{price}:..200"])] == [
        "100 €",
        "140 €",
    ]
    for wrong in (f"{price}:cheap..", f"{price}:..", f"{price - 1}:1..2", "5"):
        assert "range must be" in api("GET", f"{market}/rows", {"range": wrong}, 422)["detail"]
    summary = api("GET", f"{market}/columns/{price}")
    assert (summary["filled"], summary["unparsed_count"], summary["units"]) == (12, 2, ["€"])
    assert sum(each["count"] for each in summary["histogram"]) == 10
    assert b"Iron skillet,1299.00,2,kg" in client.get(f"/api/projects{market}/table.csv?typed=1").getvalue()


def test_a_format_is_a_correction(api, market, work):
    own = newest_run(api, market)["sources"][0]["formats"]["Sold on"]
    assert (own["format"], own["choices"], own["ambiguous"]) == ("", ["day-first", "month-first"], 12)
    said = {"kind": "format", "source": 0, "column": "Sold on"}
    api("POST", f"{market}/corrections", said | {"format": "decimal-comma"}, 422)
    api("POST", f"{market}/corrections", said | {"column": "Product", "format": "day-first"}, 422)
    api("POST", f"{market}/corrections", said | {"format": "month-first"}, 201)
    work()
    assert api("GET", f"{market}/rows")["items"][0]["cells"]["Sold on"]["typed"] == "2031-04-03"
    (listed,) = api("GET", f"{market}/corrections")["items"]
    assert (listed["subject"], listed["values"], listed["is_lost"]) == (
        "stall",
        {"Sold on": "month-first"},
        False,
    )


def test_a_project_that_applies_a_model_can_change_a_type(api, client, market, work):
    client.post(f"/api/projects{market}/model")
    work()
    file = io.BytesIO(client.get(f"/api/projects{market}/model.json").getvalue())
    path = f"/{client.post('/api/projects/apply', {'file': file}).json()['id']}"
    api("POST", f"{path}/sources", {"sources": [{"name": "again", "text": as_page()}]}, 202)
    price = api("GET", f"{path}/examples")["columns"][1]["id"]
    api("PUT", f"{path}/columns/{price}/type", {"type": "text"}, 202)
    work()
    run = newest_run(api, path)
    assert (run["method"], run["types"]["Price"], run["types"]["Listed"]) == ("saved", "text", "text")

"""Rules and advanced settings."""


def newest_run(api, path):
    return api("GET", f"{path}/runs/{api('GET', path)['run']}")


def test_a_run_reports_on_its_rules_and_training(api, work, new_project):
    options = {"rules": "Year is a year\nsoft 0.1: Title has 1 word", "method": "clique", "strength": 2}
    path = f"/{api('POST', '', new_project | options, 201)['id']}"
    assert newest_run(api, path)["training"] is None
    work()
    run = newest_run(api, path)
    assert {name: run[name] for name in options} == options
    assert [(each["line"], each["penalty"]) for each in run["rule_reports"]] == [(1, None), (2, 0.1)]
    assert run["training"]["cliques_per_record"] > 0
    assert run["suggestions"]
    records = {each["id"]: each for each in api("GET", f"{path}/records")["items"]}
    assert any("Things Fall Apart" in records[each]["text"] for each in run["rule_reports"][1]["violations"])
    assert {record["flag"] for record in records.values()} == {""}


def test_a_change_keeps_what_it_leaves_out_and_a_mistake_changes_nothing(api, path):
    assert api("PATCH", path, {"rules": "Year is a year"})["state"] == "queued"
    changed = api("PATCH", path, {"method": "base"})
    assert (changed["name"], changed["rules"], changed["method"]) == ("Novels", "Year is a year", "base")
    assert "line 1, column 11" in api("PATCH", path, {"name": "x", "rules": "Year is a yeer"}, 422)["detail"]
    for bad in ({}, {"method": "magic"}, {"cliques": None}, {"strength": 101}):
        api("PATCH", path, bad, 422)
    fewer = {"columns": [{"name": "Title"}], "rows": [["Emma"]]}
    assert "Year is a year" in api("PUT", f"{path}/examples", fewer, 422)["detail"]
    assert api("GET", path) == changed

"""Rows, records, corrections and exports."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.novels import COLUMNS, NOVELS, csv_rows


def row_of(api, path, words):
    (row,) = api("GET", f"{path}/rows", {"q": words})["items"]
    return api("GET", f"{path}/rows/{row['id']}")


def test_rows_are_filtered_sorted_and_paged(api, path, values, django_assert_max_num_queries):
    year = api("GET", f"{path}/examples")["columns"][2]["id"]
    assert values(path, q="bronte") == [NOVELS[1]]
    assert values(path, only="1", sort=f"-{year}") == [NOVELS[7], NOVELS[6]]
    with django_assert_max_num_queries(7):
        assert values(path, limit=5, offset=2) == NOVELS[2:7]
    for wrong in ({"at_least": "0.9"}, {"sort": "Year"}, {"limit": 0}, {"only": "a"}):
        assert next(iter(wrong)) in api("GET", f"{path}/rows", wrong, 422)["detail"]


def test_records_say_where_their_text_has_each_value(api, path):
    records = row_of(api, path, "dracula")["records"]
    assert [record["source"] for record in records] == [0, 1]
    for record in records:
        assert [record["text"][cell["start"] : cell["end"]] for cell in record["cells"].values()] == NOVELS[3]
    used = api("GET", f"{path}/records", {"source": 1, "rejected": False})
    assert (used["count"], used["items"][2]) == (7, records[1])
    everything = api("GET", f"{path}/records")["items"]
    assert all(record in everything for record in api("GET", f"{path}/questions")["items"])


def test_a_value_is_overridden_listed_and_undone(api, path, work, values):
    override = {"kind": "override", "row": row_of(api, path, "kim")["id"], "column": "Year", "value": "1900"}
    made = api("POST", f"{path}/corrections", override, 201)
    api("POST", f"{path}/corrections", override | {"value": "1899"}, 409)
    api("POST", f"{path}/corrections", override | {"column": "Nope"}, 422)
    work()
    assert values(path, edited=True) == [["Kim", "Rudyard Kipling", "1900"]]
    (listed,) = api("GET", f"{path}/corrections")["items"]
    assert (listed["id"], listed["values"], listed["is_lost"]) == (
        made["correction"],
        {"Year": "1900"},
        False,
    )

    api("DELETE", f"{path}/corrections/{listed['id']}", status=202)
    work()
    assert values(path) == NOVELS


def test_each_kind_of_correction_takes_effect(api, path, work, values):
    rows = api("GET", f"{path}/rows")["items"]
    records = [api("GET", f"{path}/rows/{row['id']}")["records"][0] for row in rows]
    start = records[6]["text"].index("Achebe")
    for correction in [
        {"kind": "accept", "record": records[0]["id"]},
        {"kind": "confirm", "row": rows[1]["id"]},
        {"kind": "example", "row": rows[3]["id"]},
        {"kind": "separate", "record": records[2]["id"]},
        {"kind": "join", "row": rows[4]["id"], "other": rows[5]["id"]},
        {"kind": "reread", "record": records[6]["id"], "spans": {"Author": [start, start + 6]}},
        {"kind": "reject", "record": records[7]["id"]},
    ]:
        api("POST", f"{path}/corrections", correction, 201)
    work()
    assert values(path, confirmed=True) == [NOVELS[1]]
    assert api("GET", f"{path}/examples")["rows"][-1] == NOVELS[3]
    assert len(values(path, q="treasure")) == 2
    assert len(values(path, q="kim") + values(path, q="dalloway")) == 1
    assert values(path, q="achebe") == [["Things Fall Apart", "Achebe", "1958"]]
    assert values(path, q="beloved") == []


def test_a_section_is_excluded(api, new_project, work, values):
    items = [f"<li><i>{title}</i> by {author} ({year})</li>" for title, author, year in NOVELS]
    text = f"<h2>Winners</h2><ul>{''.join(items[:5])}</ul><h2>Others</h2><ul>{''.join(items[5:])}</ul>"
    project = api("POST", "", new_project | {"sources": [{"name": "prize", "text": text}]}, 201)
    path = f"/{project['id']}"
    work()
    regions = api("GET", f"{path}/runs/{project['run']}")["sources"][0]["regions"]
    (others,) = (region["name"] for region in regions if region["size"] == 3)
    for kind, expected in (("include", NOVELS), ("exclude", NOVELS[:5])):
        api("POST", f"{path}/corrections", {"kind": kind, "source": 0, "region": others}, 201)
        work()
        assert values(path) == expected


def test_another_projects_row_is_not_found(api, path):
    row, other = row_of(api, path, "kim")["id"], api("POST", f"{path}/duplicate", status=201)["id"]
    api("GET", f"/{other}/rows/{row}", status=404)
    api("POST", f"/{other}/corrections", {"kind": "confirm", "row": row}, 404)


def test_the_table_and_the_project_are_exported(api, path, client, work, values):
    def download(name, **query):
        return client.get(f"/api/projects{path}/{name}", query).getvalue()

    assert csv_rows(download("table.csv", q="emma")) == [COLUMNS, NOVELS[0]]
    assert json.loads(download("table.jsonl", q="emma", sources=1))["sources"] == ["list"]
    api("GET", f"{path}/table.pdf", status=422)

    response = client.post("/api/projects/import", {"file": SimpleUploadedFile("a", download("export"))})
    assert response.status_code == 201
    work()
    assert values(f"/{response.json()['id']}") == NOVELS

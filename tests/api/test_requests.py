"""What holds for the whole API."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from django.test import Client

from webextract.api.urls import api as ninja_api
from webextract.projects import corrections
from webextract.projects.models import Project

SCHEMA = ninja_api.get_openapi_schema()
OPERATIONS = [(method.upper(), path) for path, methods in SCHEMA["paths"].items() for method in methods]


def test_the_manual_lists_exactly_the_operations():
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    listed = re.findall(r"^\| `([A-Z]+) (/\S*)`", manual, re.MULTILINE)
    assert sorted(listed) == sorted((method, path.removeprefix("/api")) for method, path in OPERATIONS)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://testserver:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_sites_page_is_refused(client, new_project, headers):
    assert client.post("/api/projects", new_project, "application/json", headers=headers).status_code == 403
    assert not Project.objects.exists()


@pytest.mark.parametrize("headers", [{}, {"Origin": "http://testserver", "Sec-Fetch-Site": "same-origin"}])
def test_a_script_and_the_docs_page_need_no_token(transactional_db, new_project, headers):
    client = Client(enforce_csrf_checks=True)
    assert client.post("/api/projects", new_project, "application/json", headers=headers).status_code == 201


def test_unknown_ids_and_malformed_bodies_get_a_message(client, path):
    bodies = ["", "{", "[]", "null", '{"kind": 1}', '{"kind": "confirm", "row": 1e30}', b"\xff"]
    for method, template in OPERATIONS:
        places = [re.sub("{.*?}", number, template.replace("{format}", "csv")) for number in ("0", "9" * 30)]
        if template.count("_id}") > 1:
            own = template.replace("/{project_id}", path)
            places += [re.sub("{.*?}", number, own) for number in ("0", "9" * 30)]
        elif "requestBody" in SCHEMA["paths"][template][method.lower()]:
            places.append(template.replace("/{project_id}", path))
        elif "{" not in template:
            continue
        for place in places:
            for body in bodies:
                response = client.generic(method, place, body, "application/json")
                assert response.status_code in (400, 404, 422), (method, place, body)
                assert isinstance(response.json()["detail"], str)


def test_text_that_a_database_refuses_is_stored_all_the_same(api, new_project):
    project = api("POST", "", new_project | {"name": "a\x00b", "columns": ["a\x00", "b", "c"]}, 201)
    assert project["name"] == "a\ufffdb"


def test_an_unknown_path_or_method_gets_json(api, client):
    assert api("GET", "/1/nothing", status=404) == {"detail": "Not Found"}
    assert api("PUT", "", status=405) == {"detail": "Method Not Allowed"}
    assert "POST" in client.put("/api/projects")["Allow"]


def test_a_faulty_source_is_judged_as_the_kind_that_it_is(api, new_project):
    detail = api("POST", "", new_project | {"sources": [{"name": "a", "text": "\ud800"}]}, 422)["detail"]
    assert detail.startswith("sources.0.TextSource.text: ")
    assert "Url" not in detail


def test_a_columns_name_has_a_limit(api, client, new_project):
    api("POST", "", new_project | {"columns": ["x" * 200, "b", "c"]}, 201)
    assert "over 200" in api("POST", "", new_project | {"columns": ["x" * 201, "b", "c"]}, 422)["detail"]
    assert (
        "over 200"
        in client.post("/projects/new/", {"column_name": "x" * 201, "mark": "on", "paste": "a"}).text
    )


@pytest.mark.parametrize(("part", "limit"), [("columns", 200), ("sources", 8000)])
def test_names_in_a_project_file_have_limits(client, part, limit):
    project = {"name": "a", "columns": [], "examples": [], "sources": []}
    project[part] = [{"kind": "url", "name": "x" * (limit + 1)}]
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(
            "project.json", json.dumps({"format": "webextract-project", "version": 2, "project": project})
        )
    file.seek(0)
    assert (
        f"at most {limit} characters" in client.post("/api/projects/import", {"file": file}).json()["detail"]
    )


def test_corrections_stop_at_what_a_project_file_can_hold(api, monkeypatch, path):
    monkeypatch.setattr(corrections, "MAX_CORRECTIONS", 1)
    first, second, *_ = ({"kind": "confirm", "row": row["id"]} for row in api("GET", f"{path}/rows")["items"])
    api("POST", f"{path}/corrections", first, 201)
    assert "which is the limit" in api("POST", f"{path}/corrections", second, 422)["detail"]

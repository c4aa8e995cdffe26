"""Projects, their examples, sources and runs."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, serve_both
from webextract.projects.advanced import Advanced
from webextract.projects.editing import Draft, save_project
from webextract.projects.models import Project


def test_a_project_goes_from_its_urls_to_its_rows(api, new_project, site, work, values, client):
    urls = [*serve_both(site), site.page("/closed", status=403)]
    project = api(
        "POST", "", new_project | {"sources": [{"url": url} for url in urls], "key": ["Title"]}, 201
    )
    path = f"/{project['id']}"
    assert api("GET", f"{path}/runs/{project['run']}")["is_active"]
    assert "no table" in api("GET", f"{path}/rows", status=409)["detail"]

    work()
    run = api("GET", f"{path}/runs/{project['run']}")
    assert (run["state"], run["is_active"], run["columns"], run["key"]) == ("done", False, COLUMNS, ["Title"])
    assert [source["used_count"] for source in run["sources"]] == [6, 7, 0]
    assert "403" in run["sources"][2]["error"]
    assert values(path) == NOVELS
    assert "Dracula" in client.get(f"/projects{path}/").text

    site.page("/table", as_list(NOVELS[:4]))
    api("POST", f"{path}/runs?refetch=true", status=202)
    work()
    assert values(path) == NOVELS[:6]
    assert values(path, run=run["id"]) == NOVELS


def test_projects_are_listed_searched_renamed_duplicated_and_deleted(api, path, work, values):
    assert api("PATCH", path, {"name": " Books "})["name"] == "Books"
    copy = api("POST", f"{path}/duplicate", status=201)
    assert [project["name"] for project in api("GET", "")["items"]] == ["Books (copy)", "Books"]
    assert api("GET", "", {"q": "COPY"}) == {"count": 1, "items": [copy]}
    assert api("GET", "", {"limit": 1, "offset": 1})["items"][0]["row_count"] == 8

    api("DELETE", path, status=204)
    api("GET", path, status=404)
    work()
    assert values(f"/{copy['id']}") == NOVELS


WRONG_PROJECTS = {
    "Two columns are named": {"columns": ["a", "b", "A"]},
    "has 1 cells for 3 columns": {"examples": [["Emma"]]},
    "examples.0.2": {"examples": [["Emma", "Jane Austen", 1815]]},
    "“Nope”, which is not a column": {"key": ["Nope"]},
    "start with http": {"sources": [{"url": "ftp://localhost/"}]},
    "named “a” already": {"sources": [{"name": "a", "text": "x"}] * 2},
    "Extra inputs": {"colums": []},
}


@pytest.mark.parametrize("message", WRONG_PROJECTS)
def test_a_wrong_project_is_refused_with_the_cause_and_nothing_is_stored(api, new_project, message):
    assert message in api("POST", "", new_project | WRONG_PROJECTS[message], 422)["detail"]
    assert not Project.objects.exists()


def test_examples_are_read_changed_and_put_back_unless_stale(api, path, work):
    examples = api("GET", f"{path}/examples")
    assert examples["rows"] == EXAMPLES
    examples["columns"][0]["name"] = "Work"
    examples["key"] = ["Work"]
    api("PUT", f"{path}/examples", examples, 202)
    assert api("GET", f"{path}/examples") == examples | {"revision": examples["revision"] + 1}
    api("PUT", f"{path}/examples", examples, 409)
    work()
    assert api("GET", f"{path}/rows")["items"][0]["cells"]["Work"]["value"] == "Emma"


def test_sources_are_uploaded_added_and_removed(api, new_project, client, work, values, site):
    path = f"/{api('POST', '', new_project | {'sources': []}, 201)['id']}"
    work()
    assert api("GET", path)["state"] == "failed"

    upload = SimpleUploadedFile("saved.html", as_list(NOVELS[:4]).encode())
    assert client.post(f"/api/projects{path}/sources/upload", {"file": upload}).status_code == 202
    url = serve_both(site)[1]
    api("POST", f"{path}/sources", {"sources": [{"url": url}]}, 202)
    work()
    assert sorted(values(path)) == sorted(NOVELS)

    sources = {source["name"]: source for source in api("GET", f"{path}/sources")["items"]}
    assert (sources[url]["kind"], sources["saved.html"]["kind"]) == ("url", "upload")
    api("DELETE", f"{path}/sources/{sources[url]['id']}", status=202)
    work()
    assert values(path) == NOVELS[:4]


def test_a_project_with_no_example_yet_takes_sources_is_copied_and_takes_examples(api, site, work, values):
    draft = Draft("Bare", None, bare_columns=COLUMNS, advanced=Advanced(match_columns=False))
    path = f"/{save_project(draft).pk}"
    api("POST", f"{path}/sources", {"sources": [{"url": url} for url in serve_both(site)]}, 202)
    work()
    assert api("GET", path)["state"] == "listed"
    copy = f"/{api('POST', f'{path}/duplicate', status=201)['id']}"
    api("PUT", f"{copy}/examples", api("GET", f"{copy}/examples") | {"rows": EXAMPLES}, 202)
    work()
    assert values(copy) == NOVELS


def test_a_run_is_cancelled_once_and_the_table_stays(api, path, values):
    run = api("POST", f"{path}/runs", status=202)
    assert api("POST", f"{path}/runs/{run['id']}/cancel")["state"] == "cancelled"
    api("POST", f"{path}/runs/{run['id']}/cancel", status=409)
    assert [run["state"] for run in api("GET", f"{path}/runs")["items"]] == ["cancelled", "done"]
    assert values(path) == NOVELS

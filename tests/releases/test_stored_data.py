"""What a user stored with a release opens whole: the database, project files and saved models."""

import json
import lzma
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from extraction import Snapshot, apply
from tests.releases.comparing import changed_shapes, changed_values
from tests.releases.server import serving, with_accounts
from tests.support.fairs import as_table
from tests.support.visitor import Visitor

PROJECTS = ["shop", "league", "books", "walks", "applying"]


@pytest.fixture(scope="module")
def stored(release):
    return release.read("stored.json")


@pytest.fixture(scope="module")
def api(release, stored, tmp_path_factory):
    """Today's server, started on the release's data folder, which it migrates."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "webextract.sqlite3").write_bytes(_database(release))
    with serving(with_accounts(folder), stored["token"]) as api:
        yield api


@pytest.fixture(scope="module")
def opened(api, stored):
    """What the server answers before anything is run again. A test that changes a project asks for this."""
    projects = stored["projects"].items()
    answers = {name: {part: api(each["path"] + part) for part in each["answers"]} for name, each in projects}
    models = {
        f"{name}.model.json": api.fetch(f"/api/projects{each['path']}/model.json")
        for name, each in projects
        if each["answers"]["/model"]["state"] == "ready"
    }
    return answers | {"models": models, "feed": api.fetch(stored["feed"]["path"]).decode()}


def _database(release):
    return lzma.decompress((release.folder / "database.sqlite3.xz").read_bytes())


@pytest.mark.parametrize("name", PROJECTS)
def test_a_stored_project_gives_the_answers_that_it_gave(stored, opened, name):
    old = stored["projects"][name]["answers"]
    if old[""]["next_refresh_at"]:
        old = old | {"": old[""] | {"next_refresh_at": "2999-01-01T00:00:00Z"}}
    assert list(changed_values(old, opened[name])) == []


def test_a_stored_table_has_types_before_it_is_run_again(opened):
    run = opened["books"][f"/runs/{opened['books']['']['run']}"]
    years = [row["cells"]["Year"] for row in opened["books"]["/rows"]["items"] if "Year" in row["cells"]]
    assert (run["types"]["Title"], run["types"]["Year"]) == ("text", "number")
    assert {cell["typed"] == cell["value"] for cell in years} == {True}


def test_the_feed_keeps_its_address_and_its_table(stored, opened):
    assert opened["feed"] == stored["feed"]["text"]


def test_a_user_signs_in_and_opens_every_page_of_the_stored_tables(api, stored):
    ada = Visitor(api.url)
    ada.sign_in("ada", stored["password"])
    assert b"Confirmed rows" in ada.get(stored["comparison"])
    for name, project in stored["projects"].items():
        answers, home = project["answers"], f"/projects{project['path']}/"
        row = answers["/rows"]["items"][0]
        source = re.search(rb"/sources/(\d+)/", ada.get(f"{home}sources/"))[1].decode()
        column = answers["/examples"]["columns"][0]
        value = row["cells"][column["name"]]["value"].encode()
        record = answers["/records"]["items"][0]["id"]
        # The last three show the stored pages, which the release had parsed in its own way.
        for part in (
            "",
            f"rows/{row['id']}/{column['id']}/",
            f"records/{record}/",
            f"sources/{source}/text/",
        ):
            assert value in ada.get(home + part), (name, part)
        for part in ("corrections/", "review/", "rules/", "history/", "model/", "edit/"):
            assert answers[""]["name"].encode() in ada.get(home + part), (name, part)


@pytest.mark.usefixtures("opened")
@pytest.mark.parametrize("name", PROJECTS)
def test_a_stored_projects_corrections_apply_when_it_is_run_again(api, stored, name):
    project = stored["projects"][name]
    api(f"{project['path']}/runs", "POST")
    assert_same_table(api, project["path"], project["answers"])


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_file_opens_whole_and_its_corrections_apply(api, release, stored, name):
    file, old = release.folder / f"{name}.webextract", stored["projects"][name]["answers"]
    path = f"/{api.upload('/import', file.name, file.read_bytes())['id']}"
    assert_same_table(api, path, old)
    assert _inputs(lambda part: api(path + part)) == _inputs(old.get)


@pytest.mark.usefixtures("opened")
@pytest.mark.parametrize("is_imported", [False, True])
def test_a_project_of_the_release_matches_no_source_until_it_is_asked_to(api, release, stored, is_imported):
    if is_imported:
        made = api.upload("/import", "books.webextract", (release.folder / "books.webextract").read_bytes())
    else:
        made = api(f"{stored['projects']['books']['path']}/duplicate", "POST")
    path = f"/{made['id']}"
    tales = [
        ["The Paper Moon", "Ada Quill", "1931"],
        ["Salt and Cedar", "Boris Tarn", "1948"],
        ["A Winter of Kites", "Cyril Moss", "1952"],
        ["Lanterns Below", "Diana Vane", "1967"],
        ["The Last Ferry Home", "Edith Rook", "1974"],
    ]
    source = {"name": "tales", "text": as_table(tales, ["Title", "Author", "Year"])}
    api(f"{path}/sources", "POST", {"sources": [source]})
    assert api.finish(path)["sources"][-1]["state"] == "failed"
    assert _rows(api(f"{path}/rows")) == _rows(stored["projects"]["books"]["answers"]["/rows"])

    ada = Visitor(api.url)
    ada.sign_in("ada", stored["password"])
    assert b"Turn matching on" in ada.get(f"/projects{path}/")
    ada.post(f"/projects{path}/matching/")
    assert api.finish(path)["sources"][-1]["origin"] == "matched"


def test_a_run_that_the_release_left_in_the_queue_is_made(api, stored):
    known = [project["path"] for project in stored["projects"].values()]
    oldest = min(each["id"] for each in api("")["items"] if f"/{each['id']}" not in known)
    assert_same_table(api, f"/{oldest}", stored["projects"]["walks"]["answers"])


def assert_same_table(api, path, old):
    """The user had corrected each table until it was right, so a better engine has nothing to change."""
    run = api.finish(path)
    assert run["state"] == "done", run["notes"]
    assert [source["error"] for source in run["sources"] if source["error"]] == []
    corrections, rows = api(f"{path}/corrections"), api(f"{path}/rows")
    assert [(each["kind"], each["subject"]) for each in corrections["items"] if each["is_lost"]] == []
    assert _rows(rows) == _rows(old["/rows"])
    records = api(f"{path}/records")
    assert _record_counts(records) == _record_counts(old["/records"])

    # A project's first run has no changes.
    old_run = {key: value for key, value in old[f"/runs/{old['']['run']}"].items() if key != "changes"}
    shapes = {"run": old_run, "rows": old["/rows"], "records": old["/records"]}
    assert sorted(set(changed_shapes([shapes], {"run": run, "rows": rows, "records": records}))) == []


def _rows(page):
    return sorted(
        (
            sorted((column, cell["value"], cell["origin"]) for column, cell in row["cells"].items()),
            row["sources"],
        )
        for row in page["items"]
    )


def _record_counts(page):
    """Of each row. A rejected repeat of a record shows only here."""
    rows = [record["row"] for record in page["items"] if record["row"]]
    return sorted(map(rows.count, set(rows)))


def _inputs(answer):
    """All that a project file holds, without the ids that an import gives anew."""

    def pick(item, *keys):
        return {key: item[key] for key in keys}

    examples = answer("/examples")
    return {
        "project": pick(answer(""), "name", "rules", "method", "cliques", "strength"),
        "examples": pick(examples, "rows", "key"),
        "columns": [(column["name"], bool(column["link_of"])) for column in examples["columns"]],
        "sources": [
            pick(each, "kind", "name", "taken_at", "max_pages", "page_count", "ending")
            for each in answer("/sources")["items"]
        ],
        "corrections": [
            pick(each, "kind", "subject", "values", "created_at") for each in answer("/corrections")["items"]
        ],
    }


def test_a_backup_is_restored(release, stored, tmp_path):
    (tmp_path / "backup").write_bytes(_database(release))
    command = [sys.executable, "-m", "webextract", "restore", tmp_path / "backup"]
    subprocess.run(command, env=with_accounts(tmp_path), check=True)
    with closing(sqlite3.connect(tmp_path / "webextract.sqlite3")) as database:
        names = {name for (name,) in database.execute("SELECT name FROM projects_project")}
    assert names == {project["answers"][""]["name"] for project in stored["projects"].values()}


@pytest.mark.usefixtures("opened")
def test_the_health_check_keeps_its_keys(api):
    assert json.loads(api.fetch("/health")).keys() >= {"database", "broker", "sweeper"}


def test_a_saved_model_reads_new_pages_of_its_sites(release):
    for page in release.read("new-pages.json"):
        assert_reads((release.folder / page["model"]).read_bytes(), page)


def test_a_model_that_was_saved_in_the_database_reads_them_too(release, opened):
    for page in release.read("new-pages.json"):
        assert_reads(opened["models"][page["model"]], page)


def assert_reads(model, page):
    content_type = "text/html" if page["name"].endswith(".html") else "text/plain"
    table = apply(model, [Snapshot(page["name"], page["text"].encode(), f"{content_type}; charset=utf-8")])
    read = [{column: cell.value for column, cell in row.cells.items()} for row in table.rows]
    assert len(read) == len(page["rows"]), (page["model"], read)
    assert [row for row in page["rows"] if not any(row.items() <= each.items() for each in read)] == []
    assert not table.sources[0].misfit

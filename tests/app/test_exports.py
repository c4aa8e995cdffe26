"""Downloads of the table, the project file, and copies."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from python_calamine import CalamineWorkbook

from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, csv_rows
from webextract.cli import export_projects
from webextract.jobs.scheduling import correct
from webextract.projects import corrections
from webextract.projects.models import Project, Snapshot
from webextract.projects.runs import last_table
from webextract.projects.transfer import archive, exports


@pytest.fixture
def export(client):
    def export(project, extension, **query):
        response = client.get(reverse("export", args=[project.pk, extension]), query)
        assert response.status_code == 200
        return response.getvalue()

    return export


@pytest.fixture
def upload(client):
    return lambda body: client.post(reverse("project-import"), {"file": SimpleUploadedFile("a", body)})


def override(project, position, column, value):
    row, column_id = last_table(project).rows.get(position=position), project.columns.get(name=column).pk
    correct(project, corrections.override(row, column_id, value), seen=None)


def test_every_format_has_the_rows_that_the_filters_leave(project, export, client, monkeypatch):
    monkeypatch.setattr(exports, "ROWS_PER_QUERY", 2)
    query, expected = {"only": "0,1", "sort": "-position"}, NOVELS[5:0:-1]
    assert csv_rows(export(project, "csv", **query)) == [COLUMNS, *expected]
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(export(project, "xlsx", **query)))
    assert workbook.get_sheet_by_index(0).to_python() == [COLUMNS, *expected]
    rows = json.loads(export(project, "json", **query))["rows"]
    assert [[cell["value"] for cell in row["cells"].values()] for row in rows] == expected
    assert [json.loads(line)["cells"] for line in export(project, "jsonl", **query).splitlines()] == [
        row["cells"] for row in rows
    ]
    assert client.get(reverse("export", args=[project.pk, "pdf"])).status_code == 404


def test_confidence_sources_and_edits_are_exported_on_request(project, export, work):
    override(project, 0, "Author", "=1+1")
    override(project, 0, "Year", "")
    work()
    _, row = csv_rows(export(project, "csv", q="emma", confidence=1, sources=1))
    assert row[:3] + row[4:] == ["Emma", "'=1+1", "", "1.0", "", "1", project.sources.first().name]
    cells = json.loads(export(project, "jsonl", q="emma", confidence=1))["cells"]
    assert {name: cell["origin"] for name, cell in cells.items()} == {"Title": "read", "Author": "edited"}


@pytest.mark.parametrize("way", ["file", "duplicate"])
def test_a_copy_has_the_same_table_and_corrections_and_asks_no_site(
    project, client, edit, upload, export, work, site, way
):
    override(project, 3, "Year", "1896")
    override(project, 4, "Author", "Nobody")
    title, _, year = project.columns.values_list("pk", flat=True)
    without_author = [[row[2], row[0]] for row in EXAMPLES]
    changes = {"columns": ["שנה", "Title"], "column_id": [year, title], "examples": without_author}
    warning = edit(project, **changes).context["form"].drop_warning
    edit(project, **changes, key=[title], drop=warning["consent"])
    work()
    table, request_count = export(project, "json", confidence=1, sources=1), len(site.requests)
    taken = sorted(Snapshot.objects.values_list("taken_at", flat=True))
    if way == "file":
        response = upload(client.get(reverse("project-export", args=[project.pk])).getvalue())
    else:
        response = client.post(reverse("project-duplicate", args=[project.pk]))
    project.delete()
    work()

    copy = Project.objects.get()
    assert response.url == copy.get_absolute_url()
    assert export(copy, "json", confidence=1, sources=1) == table
    assert b"1896" in table
    assert last_table(copy).lost_correction_ids == [copy.corrections.last().pk]
    assert [column.is_key for column in copy.columns.all()] == [False, True]
    assert sorted(copy.snapshots.values_list("taken_at", flat=True)) == taken
    assert len(site.requests) == request_count


MOMENT = "2024-01-31T12:00:00Z"
SOURCE = {
    "kind": "upload",
    "name": "a",
    "snapshot": {"content_type": "text/html", "url": "", "taken_at": MOMENT},
}
PROJECT = {
    "name": "N",
    "columns": [{"name": name} for name in COLUMNS],
    "examples": EXAMPLES,
    "sources": [SOURCE],
}


def project_file(version=1, entries=None, method=zipfile.ZIP_DEFLATED, **changes):
    manifest = {"format": "webextract-project", "version": version, "project": PROJECT | changes}
    contents = {"project.json": json.dumps(manifest), "snapshots/0": as_list(NOVELS)} | (entries or {})
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as folder:
        for name, content in contents.items():
            if content is not None:
                folder.writestr(name, content)
    return file.getvalue()


def test_a_file_of_version_1_is_read(upload, work, export):
    assert upload(project_file()).status_code == 302
    work()
    assert csv_rows(export(Project.objects.get(), "csv")) == [COLUMNS, *NOVELS]


def with_false_size():
    body = project_file(entries={"snapshots/0": b" " * 20_000_000})
    return body.replace((20_000_000).to_bytes(4, "little"), (100).to_bytes(4, "little"))


REFUSED = {
    "not a WebExtract project": lambda: b"Title,Author\n",
    "Choose a .webextract file that": lambda: project_file(entries={"project.json": None}),
    "cut short": lambda: project_file()[:-30],
    "damaged, cut": with_false_size,
    "format version 4": lambda: project_file(version=4),
    "at project.json: Invalid JSON": lambda: project_file(entries={"project.json": "[" * 10_000}),
    "snapshots/0 is missing": lambda: project_file(entries={"snapshots/0": None}),
    "unpacks to over 10 MB": lambda: project_file(entries={"snapshots/0": b" " * 10_000_001}),
    "over 31,000 entries": lambda: project_file(entries=dict.fromkeys(map(str, range(31_000)), "")),
    "packed again": lambda: project_file(method=zipfile.ZIP_BZIP2),
    "has 1 cells for 3 columns": lambda: project_file(examples=[["Emma"]]),
    "at most 100 items": lambda: project_file(sources=[SOURCE] * 101),
    "needs its snapshot": lambda: project_file(sources=[SOURCE | {"snapshot": None}]),
    "lacks a part": lambda: project_file(corrections=[{"kind": "join", "created_at": MOMENT}]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_damaged_or_inflating_file_is_refused_and_nothing_is_stored(upload, message):
    response = upload(REFUSED[message]())
    assert response.status_code == 400
    assert message in response.text
    assert not Project.objects.exists()


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES"])
def test_what_could_not_be_imported_is_not_exported(upload, client, monkeypatch, limit):
    upload(project_file())
    monkeypatch.setattr(archive, limit, 100)
    exported = client.get(reverse("project-export", args=[Project.objects.get().pk]))
    for response in (exported, upload(project_file())):
        assert (response.status_code, "which is the limit" in response.text) == (400, True)


def test_a_duplicate_of_a_project_whose_newest_run_failed_has_its_last_table(client, project, edit, work):
    row = client.get(f"/api/projects/{project.pk}/rows").json()["items"][4]["id"]
    typed = {"kind": "override", "row": row, "column": "Year", "value": "1900"}
    client.post(f"/api/projects/{project.pk}/corrections", typed, "application/json")
    work()
    table = client.get(f"/projects/{project.pk}/table.csv").getvalue()
    edit(project, examples=[["Unheard", "Nobody", "1066"]], method="base")
    work()
    assert project.runs.first().state == "failed"

    copy = client.post(f"/projects/{project.pk}/duplicate/").url
    project.delete()
    work()

    assert b"1900" in table
    assert client.get(f"{copy}table.csv").getvalue() == table
    assert "newest run failed" in client.get(copy).text
    second = client.post(f"{copy}duplicate/").url
    work()
    assert client.get(f"{second}table.csv").getvalue() == table


def test_a_cancelled_run_leaves_a_table_that_a_duplicate_has_and_a_move_names(
    client, project, edit, work, tmp_path, capsys
):
    table = client.get(f"/projects/{project.pk}/table.csv").getvalue()
    export_projects._export(tmp_path / "before")
    assert "stays behind" not in capsys.readouterr().err
    edit(project, examples=[["Unheard", "Nobody", "1066"]], method="base")
    client.post(f"/projects/{project.pk}/cancel/")

    export_projects._export(tmp_path / "after")
    copy = client.post(f"/projects/{project.pk}/duplicate/").url
    work()

    assert "the earlier one stays behind" in capsys.readouterr().err
    assert client.get(f"{copy}table.csv").getvalue() == table

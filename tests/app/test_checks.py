"""Alerts, blanks, values outside the text and the sections' column, as the application shows them."""

import json

import pytest

from tests.support.novels import COLUMNS, NOVELS, as_shelves
from tests.support.page_tab import readings_in, text_at
from tests.support.pages import BOOKS, bullets
from tests.support.readings import read_as
from webextract.jobs import steps
from webextract.projects.models import Record
from webextract.projects.runs import last_table
from webextract.projects.transfer.copying import describe, restore

SHELF = BOOKS[:8]


@pytest.fixture
def project_read_as(create, monkeypatch, site, work):
    """A project whose one page is read in a given way."""

    def make(rows, **options):
        table = read_as([(bullets(SHELF), rows)], **options)
        monkeypatch.setattr(steps, "learn_run", lambda *_: type("Finished", (), {"table": table}))
        project = create([site.page("/shelf", bullets(SHELF))], table.columns, SHELF[:3])
        work()
        return project

    return make


@pytest.fixture
def get(client):
    return lambda project, path: client.get(f"/api/projects/{project.pk}/{path}").json()


def test_a_rejected_entry_is_offered_above_the_table(project_read_as, view):
    project = project_read_as([*SHELF[:7], None])
    alerts = view(project).select_one("#alerts")
    assert "1 entry of its list was left out: “Things Fall Apart" in alerts.text
    assert "Things Fall Apart" in view(project, alerts.button["data-dialog"]).select_one(".markable").text
    assert "1 entry of its list was left out" in last_table(project).notes[0]


def test_an_entry_that_is_no_record_is_offered_for_marking(project_read_as, view):
    project = project_read_as(SHELF, skipped={7})
    shown = view(project, view(project).select_one("#alerts a")["href"])
    missed = [text_at(shown, *span) for span in readings_in(shown)["missed"]]
    assert missed == ["Things Fall Apart by Chinua Achebe (1958)"]


def test_a_doubtful_blank_is_marked_found_and_exported(client, evidence, get, project_read_as, view):
    project = project_read_as([*SHELF[:7], (*SHELF[7][:2], "")], blanks=0.55)
    (blank,) = view(project, "?below=90").select("#table .blank.low")
    assert "55%" in blank.text
    assert "55%" in evidence(project, blank.parent).select_one(".scores").text
    assert len(view(project, "?below=90").select("#table tbody tr")) == 1

    row = get(project, "rows?at_least=90")["items"][-1]
    assert (list(row["cells"]), row["blanks"]) == (["title", "author"], {"year": 0.55})
    exported = client.get(f"/projects/{project.pk}/table.json?confidence=1").getvalue()
    assert json.loads(exported)["rows"][-1]["blanks"] == {"year": 0.55}


@pytest.fixture
def titled(create, site, work):
    """The years stand only in an attribute."""
    cards = "".join(
        f'<div><h3><a href="/{n}" title="{year}">{title}</a></h3><p class="by">{author}</p></div>'
        for n, (title, author, year) in enumerate(NOVELS)
    )
    project = create([site.page("/cards", f"<main>{cards}</main>")])
    work()
    return project


def test_the_evidence_and_the_api_say_where_a_value_stands(evidence, get, titled, view):
    cell = view(titled).select("#table tbody tr")[4].select("td")[2]
    panel = evidence(titled, cell)
    assert panel.select_one(".outside").text == "Year: 1901 in the title attribute of a link"
    assert [mark.text for mark in panel.select("blockquote mark")] == ["Kim", "Rudyard Kipling"]
    cells = get(titled, "records")["items"][4]["cells"]
    assert [cells[name]["place"] for name in COLUMNS] == ["", "", "a[title]"]


def test_a_value_outside_the_text_survives_its_records_review_until_it_is_cleared(
    client, rows, titled, view, work
):
    def answer(position, change=lambda spans: spans):
        record = Record.objects.get(source__run=last_table(titled), position=position)
        spans = [each["value"] for each in view(titled, f"records/{record.pk}/").select("[name=span]")]
        fields = {"act": "answer", "record": record.pk, "span": change(spans)}
        assert client.post(f"/projects/{titled.pk}/correct/", fields).json() == {}
        work()

    answer(4)
    answer(5, lambda spans: [spans[0], spans[1].split(":")[0] + ":0:0", spans[2]])
    answer(6, lambda spans: [*spans[:2], spans[2].split(":")[0] + ":0:0"])
    assert rows(titled)[4:7] == [NOVELS[4], [NOVELS[5][0], "", NOVELS[5][2]], [*NOVELS[6][:2], ""]]
    assert last_table(titled).rows.get(position=4).cells.get(value="1901").origin == "confirmed"
    assert not last_table(titled).lost_correction_ids


def test_the_sections_are_added_as_a_column_copied_and_removed(client, create, get, rows, site, view, work):
    project = create([site.page("/shelves", as_shelves())])
    work()
    address = view(project).select_one("#footing form")["action"]
    assert client.post(address, {"act": "add"}).json() == {}
    work()
    assert rows(project) == [[*novel, "Read" if n < 5 else "Lent"] for n, novel in enumerate(NOVELS)]
    assert "already" in client.post(address, {"act": "add"}).json()["error"]
    assert [column["is_section"] for column in get(project, "examples")["columns"]] == [False] * 3 + [True]
    assert restore(*describe(project)).columns.get(is_section=True).name == "Section"

    assert client.delete(f"/api/projects/{project.pk}/section-column").status_code == 202
    work()
    assert rows(project) == NOVELS

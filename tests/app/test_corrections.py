"""Corrections as the pages send them, learned by the real engine."""

import pytest
from bs4 import BeautifulSoup

from tests.support import prize
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, as_table
from webextract.jobs import cache
from webextract.projects.models import Cell
from webextract.projects.refresh import pruning
from webextract.projects.runs import last_table


def table(project):
    run = last_table(project)
    rows = [dict(row.cells.values_list("column_id", "value")) for row in run.rows.all()]
    return [[values.get(column["id"], "") for column in run.columns] for values in rows]


def row(project, title):
    return last_table(project).rows.get(cells__value=title)


def column(project, name):
    return project.columns.get(name=name).pk


def with_year(title, year):
    return [[*novel[:2], year] if novel[0] == title else novel for novel in NOVELS]


@pytest.fixture
def send(client, project):
    """Sends a correction, which waits for `work`. Returns the answer."""
    return lambda act, **fields: client.post(
        f"/projects/{project.pk}/correct/", {"act": act, **fields}
    ).json()


@pytest.fixture
def correct(send, work):
    def correct(act, **fields):
        assert send(act, **fields) == {}
        work()

    return correct


@pytest.fixture
def undo(client, project, work):
    def undo():
        last = project.corrections.last()
        assert client.post(f"/projects/{project.pk}/corrections/{last.pk}/undo/").json() == {}
        work()

    return undo


@pytest.fixture
def set_year(project, send):
    def set_year(title, value, **fields):
        return send(
            "override", row=row(project, title).pk, column=column(project, "Year"), value=value, **fields
        )

    return set_year


def test_a_typed_value_is_marked_shown_as_a_change_and_undone(project, set_year, site, undo, view, work):
    site.requests.clear()
    set_year("Kim", " 1900 ")
    work()
    assert table(project) == with_year("Kim", "1900")
    page = view(project, "?edited=1")
    assert [cell.bdi.text for cell in page.select(".cell:has(.edited)")] == ["1900"]
    assert len(page.select("tbody tr")) == 1
    assert not view(project, "?disputed=1").select("tbody tr")
    assert "1 value changed" in page.select_one("#learning").text
    changes = view(project, page.find("a", string="See what changed")["href"])
    assert (changes.find("del").text, changes.ins.text) == ("1901", "1900")
    undo()
    assert table(project) == NOVELS
    assert site.requests == []


def test_a_reselected_span_becomes_the_value(correct, project):
    record = row(project, "Beloved").records.get()
    start = record.text.index("Morrison")
    correct("reread", record=record.pk, span=f"{column(project, 'Author')}:{start}:{start + 8}")
    assert ["Beloved", "Morrison", "1987"] in table(project)


def test_a_cell_is_emptied_and_a_rejected_record_is_taken_in(
    correct, evidence, project, set_year, view, work
):
    set_year("Kim", "")
    work()
    assert table(project) == with_year("Kim", "")
    assert (
        evidence(project, view(project, "?empty=1").select("td[data-column]")[2])
        .select_one(".rival bdi")
        .text
        == "1901"
    )
    correct("reject", row=row(project, "Beloved").pk)
    record = last_table(project).sources.last().records.get(ref__text__endswith="Beloved")
    start = record.text.index("Beloved")
    correct("reread", record=record.pk, span=f"{column(project, 'Title')}:{start}:{start + 7}")
    assert table(project)[-1][0] == "Beloved"


def test_rows_are_rejected_merged_and_split_and_each_is_undone(correct, project, undo):
    correct("reject", row=row(project, "Kim").pk)
    assert table(project) == [novel for novel in NOVELS if novel[0] != "Kim"]
    assert last_table(project).changes["removed"] == 1
    correct("separate", record=row(project, "Dracula").records.first().pk)
    assert table(project).count(NOVELS[3]) == 2
    correct("join", row=row(project, "Emma").pk, other=row(project, "Beloved").pk)
    assert len(table(project)) == 7
    for _ in range(3):
        undo()
    assert table(project) == NOVELS


def test_a_promoted_row_is_an_example_until_it_is_undone(correct, project, send, undo):
    revision = project.revision
    correct("promote", row=row(project, "Beloved").pk)
    assert last_table(project).examples == [*EXAMPLES, NOVELS[7]]
    assert "already" in send("promote", row=row(project, "Beloved").pk)["error"]
    project.refresh_from_db()
    assert project.revision > revision
    undo()
    assert last_table(project).examples == EXAMPLES


def test_confirming_before_the_table_has_caught_up_keeps_the_typed_value(correct, project, set_year):
    set_year("Kim", "1900", tab="one")
    correct("confirm", row=row(project, "Kim").pk, tab="one")
    assert table(project) == with_year("Kim", "1900")
    assert row(project, "Kim").is_confirmed


def test_a_correction_survives_a_rename_new_examples_and_a_refetch(edit, project, set_year, site, work):
    set_year("Kim", "1900")
    site.page("/list", f"<p>Now with an introduction.</p>{as_list(NOVELS[:6])}")
    edit(project, columns=[*COLUMNS[:2], "Published"], examples=NOVELS[1:4], refetch="on")
    work()
    assert table(project) == with_year("Kim", "1900")


def test_a_correction_moves_to_another_record_when_its_source_is_removed(edit, project, set_year, site, work):
    set_year("Kim", "1900")
    edit(project, urls=[site.url("/table")])
    work()
    assert table(project) == with_year("Kim", "1900")[1:]


def test_a_correction_whose_record_has_gone_is_listed_and_returns(edit, project, set_year, site, view, work):
    set_year("Beloved", "1988")
    site.page("/table", as_table(NOVELS[1:7]))
    edit(project, refetch="on")
    work()
    assert "1 correction is about something that is no longer" in view(project).text
    assert "Beloved" in view(project, "corrections/").select_one("li:has(.lost)").text
    site.page("/table", as_table(NOVELS[1:]))
    edit(project, refetch="on")
    work()
    assert table(project) == with_year("Beloved", "1988")
    assert not view(project, "corrections/").select(".lost")


def test_two_tabs_never_silently_overwrite_each_other(project, send, work):
    stale = {"row": row(project, "Kim").pk, "column": column(project, "Year")}
    assert send("override", **stale, value="1899", tab="one") == {}
    assert send("override", **stale, value="1900", tab="one") == {}
    work()
    assert (
        "1900" in BeautifulSoup(send("override", **stale, value="1902", tab="two")["conflict"], "lxml").text
    )
    assert "conflict" in send("confirm", **stale, tab="two")
    assert "conflict" in send("reject", **stale, tab="two")
    assert (
        send("override", row=stale["row"], column=column(project, "Author"), value="R. K.", tab="two") == {}
    )
    assert send("override", **stale, value="1902", tab="two", overwrite="1") == {}
    work()
    assert ["Kim", "R. K.", "1902"] in table(project)


def test_learning_asks_no_failed_site_again(edit, project, set_year, site, view, work):
    edit(project, urls=[site.url("/list"), site.page("/closed", status=403)])
    work()
    site.requests.clear()
    set_year("Kim", "1900")
    work()
    assert site.requests == []
    assert "403" in view(project).text


def test_an_answered_question_leaves_the_queue_at_once(client, create, site, view, work):
    project = create(prize.serve_all(site), examples=prize.EXAMPLES)
    work()
    before = table(project)

    def asked():
        return [int(field["value"]) for field in view(project, "review/").select("[name=record]")]

    (first,) = asked()
    assert first == last_table(project).questions[0][0]
    client.post(f"/projects/{project.pk}/correct/", {"act": "answer", "record": first})
    assert first not in asked()
    work()
    assert len(table(project)) == len(before)
    assert project.corrections.get().kind == "accept"
    assert last_table(project).lost_correction_ids == []


def test_an_excluded_section_shows_so_at_once_and_can_be_included_again(client, create, site, view, work):
    def toggle():
        form = view(project, "sources/").select(".regions form")[1]
        client.post(form["action"], {field["name"]: field["value"] for field in form.select("[name]")})
        return [
            box.has_attr("checked") for box in view(project, "sources/").select(".regions [type=checkbox]")
        ]

    project = create([site.page("/library", prize.PAGES["/library"])], examples=prize.EXAMPLES)
    work()
    assert toggle() == [True, False]
    work()
    assert table(project) == prize.WINNERS[6:25]
    assert toggle() == [True, True]
    work()
    assert table(project) == prize.WINNERS[6:25] + prize.SHORTLISTED


def test_only_the_newest_tables_are_kept(monkeypatch, project, send, set_year, work):
    monkeypatch.setattr(pruning, "KEPT_TABLES", 2)
    oldest = row(project, "Kim").pk
    for year in ("1", "2"):
        set_year("Kim", year)
        work()
    assert project.runs.count() == 3
    assert Cell.objects.count() == 2 * len(NOVELS) * len(COLUMNS)
    assert "replaced" in send("confirm", row=oldest)["error"]


def test_a_correction_that_makes_no_sense_is_refused_with_a_reason(client, create, project, send):
    emma, year = row(project, "Emma"), column(project, "Year")
    record = emma.records.get().pk
    answers = {
        "no such column": send("override", row=emma.pk, column=0, value="1"),
        "2,000 characters": send("override", row=emma.pk, column=year, value="1" * 2001),
        "another row": send("join", row=emma.pk, other=emma.pk),
        "with no other": send("separate", record=record),
        "not inside": send("reread", record=record, span=f"{year}:5:900"),
        "Nothing has changed": send("reread", record=record, span="nonsense"),
        "no such list": send("exclude", source=last_table(project).sources.first().pk, value="?"),
        "cannot be done": send("dance", row=emma.pk),
        "cannot be read": send("confirm", row="9" * 30),
        "undone already": client.post(f"/projects/{project.pk}/corrections/1/undo/").json(),
    }
    other = create(paste="A page")
    answers["replaced"] = client.post(
        f"/projects/{other.pk}/correct/", {"act": "confirm", "row": emma.pk}
    ).json()
    assert {words: answer for words, answer in answers.items() if words not in answer["error"]} == {}
    assert not project.corrections.exists()


def test_another_worker_learns_a_correction_from_the_checkpoint(monkeypatch, project, set_year, work):
    cache.clear()
    monkeypatch.delattr("extraction.training.objective.minimize")
    set_year("Kim", "1899")
    work()
    assert project.runs.first().state == "done"
    assert Cell.objects.filter(row__run=project.runs.first(), value="1899").exists()

"""The Rules tab and the advanced settings, on the real engine."""

import pytest
from pydantic import ValidationError

from tests.support import shop
from tests.support.novels import EXAMPLES, NOVELS
from webextract.projects.models import Cell, Project, Record
from webextract.projects.runs import last_table
from webextract.projects.transfer.copying import ProjectData, describe, duplicate
from webextract.web.rule_form import KINDS

FIELDS = {
    "column": "Year",
    "other": "Title",
    "least": 1,
    "most": 3,
    "texts": 'a "b"\r\n\r\nc',
    "pattern": "a/b",
}


@pytest.fixture
def send(client, project):
    def send(act, **fields):
        answer = client.post(f"/projects/{project.pk}/rules/change/", {"act": act} | fields).json()
        project.refresh_from_db()
        return answer

    return send


@pytest.fixture
def add(send):
    return lambda kind, **fields: send("add", **FIELDS | {"kind": kind, "firmness": "hard"} | fields)


def test_a_rule_changes_the_table_from_the_stored_pages_until_it_is_removed(project, add, send, work, view):
    years, snapshots = Cell.objects.filter(column_id=project.columns.last().pk), project.snapshots.count()
    assert add("never") == {}
    assert "not in the table yet" in view(project, "rules/").select_one("#rules").text
    work()
    (report,) = last_table(project).rule_reports
    assert report["changed"] > 0
    assert f"changed {report['changed']} records" in view(project, "rules/").select_one("#rules").text
    assert years.filter(row__run=last_table(project)).count() < len(NOVELS)
    assert project.snapshots.count() == snapshots

    assert send("remove", text='"Year" never appears') == {}
    assert "removed already" in send("remove", text='"Year" never appears')["error"]
    work()
    assert years.filter(row__run=last_table(project)).count() == len(NOVELS)


def test_the_form_writes_every_kind_of_rule(project, add):
    assert [add(kind) for kind in KINDS] == [{}] * len(KINDS)
    assert (
        add("year", firmness="learned")
        == add("year", firmness="penalty", penalty="2.5", source="/list")
        == {}
    )
    lines = project.rules.splitlines()
    assert lines[-2:] == ['soft: "Year" is a year', 'soft 2.5 on exactly "/list": "Year" is a year']
    assert {'"Year" is one of "a ""b""", "c"', r'"Year" matches /a\/b/'} < set(lines)


def test_the_form_refuses_what_cannot_be_a_rule(project, add):
    assert "required" in add("one-of", texts=" ")["error"]
    assert "smaller number" in add("length", least=4)["error"]
    assert "different columns" in add("before", other="Year")["error"]
    assert "above 0" in add("year", firmness="penalty", penalty="0")["error"]
    assert all(add(**bad)["error"] for bad in ({"kind": "?"}, {"kind": "pattern", "pattern": "("}))
    assert (project.rules, project.runs.count()) == ("", 1)


def test_the_editor_places_a_mistake_and_spares_another_tabs_rules(project, send):
    answer = send("write", text="# mine\r\nyear is a yeer")
    assert (answer["line"], answer["column"]) == (2, 11)
    assert "Did you mean “year”?" in answer["error"]
    assert send("write", text="# mine\r\nyear is a year\r\n") == {}
    assert "changed while you typed" in send("write", text="", was="")["error"]
    assert project.rules == "# mine\nyear is a year"


def test_a_suggestion_is_accepted_once(project, send, view):
    text = view(project, "rules/").select_one("[value=accept]").parent.input["value"]
    assert send("accept", text=text) == {}
    assert "already" in send("accept", text=text)["error"]
    assert project.rules == text
    assert text not in [
        each.parent.input["value"] for each in view(project, "rules/").select("[value=accept]")
    ]


def test_a_rule_is_not_added_again_in_another_spelling(project, add, send, view):
    assert '"Year" is a year' in view(project, "rules/").select_one("#rules").text
    send("write", text="year is a year")
    assert '"Year" is a year' not in view(project, "rules/").select_one("#rules").text
    assert "already" in add("year")["error"]
    answer = send("write", text='year is a year\n\n"Year" is a year', was=project.rules)
    assert (answer["line"], project.rules) == (3, "year is a year")


def test_no_way_of_saving_takes_a_rule_about_links_images_or_sections(client, create, site, view, work):
    examples = [[*row, site.url(f"/pictures/{n}.jpg")] for n, row in enumerate(shop.EXAMPLES)]
    project = create([shop.serve_cards(site)], [*shop.COLUMNS, "Picture"], examples)
    work()
    url = project.get_absolute_url()
    client.post(f"{url}columns/{project.columns.first().pk}/link/", {"act": "add"})
    client.post(f"{url}section-column/", {"act": "add"})
    for name in ("Product link", "Picture", "Section"):
        text, cause = f'maker requires "{name}"', f"“{name}” holds links"
        for act in ({"act": "write"}, {"act": "accept"}, {"act": "add", "kind": "always", "column": name}):
            answer = client.post(f"{url}rules/change/", act | {"text": text, "firmness": "hard"}).json()
            assert cause in answer["error"]
        answer = client.patch(f"/api/projects/{project.pk}", {"rules": text}, "application/json")
        assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)
    assert Project.objects.get().rules == ""

    # As an earlier release could store them.
    Project.objects.update(rules="picture appears\nprice appears\nsection appears")
    marked = [rule.code.text for rule in view(project, "rules/").select(".rules li") if rule.select(".cause")]
    assert marked == ["picture appears", "section appears"]
    assert duplicate(project).rules.startswith("picture")
    assert [client.post(f"{url}rules/change/", {"act": "remove", "text": t}).json() for t in marked] == [
        {},
        {},
    ]
    work()
    assert last_table(project).rules == "price appears"


def test_records_that_break_rules_are_listed_and_markup_stays_text(project, send, work, view):
    send("write", text='year always appears\nyear is one of "<marquee>"\nsoft 0.1: title has 1 word')
    work()
    page = view(project, "rules/")
    assert "Things Fall Apart" in page.select_one("#broken-3").text
    assert Record.objects.exclude(flag="").first().flag in page.text
    assert "<marquee>" in page.select_one("#rules").text
    assert not page.select("marquee")


def test_rules_follow_renamed_and_swapped_columns(project, send, edit, work):
    send("write", text='year is a year # year\nwords "year" belong to YEAR\ntitle comes before "author"')
    assert edit(project, columns=["Author", "Title", 'The "date"']).status_code == 302
    work()
    assert last_table(project).rules.splitlines() == [
        '"The ""date""" is a year # year',
        'words "year" belong to "The ""date"""',
        '"Author" comes before "Title"',
    ]


def test_a_column_that_a_rule_names_is_not_removed(project, send, edit):
    send("write", text="title always appears\nyear is a year")
    ids = [column.pk for column in project.columns.all()]
    response = edit(
        project, columns=["Title", "Author"], examples=[r[:2] for r in EXAMPLES], column_id=ids[:2]
    )
    assert "line 2, “year is a year”" in response.text
    assert project.columns.count() == 3


def test_advanced_settings_reach_the_engine_and_the_history(project, edit, work, view):
    assert not view(project, "edit/").select_one("#advanced").has_attr("open")
    assert all(edit(project, **bad).status_code == 200 for bad in ({"strength": "nan"}, {"method": "magic"}))
    clusters = []
    for cliques in ("segments", "unigrams"):
        edit(project, method="node", cliques=cliques, strength="0.5")
        work()
        clusters.append(last_table(project).training["cliques_per_record"])
    assert 0 < clusters[0] != clusters[1]
    assert "node, unigrams, λ = 0.5" in view(project, "history/").text
    assert view(project, "edit/").select_one("#advanced[open] #method [selected]").text == "node"


def test_copies_keep_rules_and_settings_and_check_them(project, send, edit):
    send("write", text="year is a year")
    edit(project, method="base", strength="0")
    copy = duplicate(project)
    assert (copy.rules, copy.method, copy.strength) == ("year is a year", "base", 0)
    for bad in ({"rules": "price is a year"}, {"method": "magic"}, {"strength": -1}):
        with pytest.raises(ValidationError):
            ProjectData.model_validate(describe(copy)[0].model_dump() | bad)

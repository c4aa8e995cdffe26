"""Typed columns in the pages: sorting, ranges, summaries, formats, downloads and refreshes."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.db.models import F

from tests.support.market import COLUMNS, GOODS, PRICES, as_page
from tests.support.novels import NOVELS, as_list, as_table, csv_rows
from webextract.jobs import cache
from webextract.projects.models import Cell, Project


def ids(project):
    return dict(project.columns.values_list("name", "pk"))


def shown(page, column="Product"):
    return [value.text for value in page.select(f"td:nth-of-type({COLUMNS.index(column) + 1}) bdi")]


def types(page):
    return [button.text for button in page.select("thead .type")]


@pytest.fixture
def send(client, work):
    """Sends a form of the page, as a click on its button would, and waits for the run."""

    def send(button, learn=True, **fields):
        form = button.find_parent("form")
        given = {each["name"]: each["value"] for each in [*form("input"), button] if each.has_attr("name")}
        assert client.post(form["action"], given | fields).json() == {}
        if learn:
            work()

    return send


def test_the_table_names_types_aligns_numbers_and_marks_what_is_rough_or_text(evidence, market, view):
    page = view(market)
    assert types(page) == ["text", "money", "number", "date", "date"]
    first = page.select_one("tbody tr").select("td[data-column]")
    assert [bool(cell.select(".amount")) for cell in first] == [False, True, True, False, False]
    assert [bool(cell.select(".approximate")) for cell in first] == [False, False, False, False, True]
    assert evidence(market, first[1]).select_one(".typed").text == "As money: 100 €"
    assert [cell.bdi.text for cell in page.select(".cell:has(.unparsed)")][:2] == ["04/03/2031", "05/01/2031"]


def test_columns_sort_by_value_with_what_does_not_parse_last(market, view):
    price, weight = ids(market)["Price"], ids(market)["Weight"]
    assert shown(view(market, f"?sort={price}"), "Price") == [*PRICES, "On request", "On request"]
    assert shown(view(market, f"?sort=-{price}"), "Price") == [*PRICES[::-1], "On request", "On request"]
    assert shown(view(market, f"?sort={weight}"), "Weight")[4:8] == ["900 g", "1.1 kg", "1.25 kg", "1.4 kg"]


def test_ranges_and_the_search_choose_rows(market, view):
    chosen = {
        "range={Price}:100..": ["Copper kettle", "Iron skillet", "Cedar chest"],
        "range={Price}:9,99..18.25": ["Oak stool", "Łódź linen apron"],
        "range={Weight}:..0.3": ["Łódź linen apron", "Bread knife"],
        "range={Weight}:900+g..1.25&range={Price}:..20": ["Oak stool"],
        "range={Product}:a..b&range={Price}:cheap..&range=%00&q=LODZ": ["Łódź linen apron"],
    }
    assert {query: shown(view(market, "?" + query.format(**ids(market)))) for query in chosen} == chosen


def test_the_summary_has_the_spread_and_what_does_not_parse(client, market, view):
    summary = view(market, f"columns/{ids(market)['Price']}/")
    assert "100% filled: 12 of 12 rows · in €" in summary.text
    bars = [bar.text for bar in summary.select("rect title")]
    assert bars == ["9,99 € to 33,10 €: 7 rows", "100 €: 1 row", "140 €: 1 row", "1.299,00 €: 1 row"]
    (unparsed,) = summary.select("#unparsed a")
    assert shown(view(market, unparsed["href"])) == ["Wool blanket", "Brass lantern"]
    listed = view(market, f"columns/{ids(market)['Listed']}/").select("#commonest li")
    assert [(each.bdi.text, each.span.text) for each in listed[:2]] == [
        ("3 days ago", "2"),
        ("2 days ago", "2"),
    ]
    assert client.get(f"/projects/{market.pk}/columns/0/").status_code == 404


def test_a_type_is_changed_and_worked_out_again(client, market, send, view):
    path = f"columns/{ids(market)['Price']}/"
    send(view(market, path).find("button", string="Change"), type="text")
    assert types(view(market))[1] == "text"
    assert not Cell.objects.get(row__run=market.runs.first(), value="100 €").typed
    assert "one of text" in client.post(f"/projects/{market.pk}/{path}type/", {"type": "x"}).json()["error"]
    send(view(market, path).find("button", string="Change"), type="")
    assert types(view(market))[1] == "money"


def test_an_open_format_is_chosen_for_its_source_and_undone(market, rows, send, view):
    page = view(market)
    assert page.text.count("Nothing shows how “04/03/2031” in “Sold on” is meant") == 1
    assert rows(market, "?typed=1")[0][4] == "04/03/2031"
    send(page.find("button", string="Day first"))
    assert not view(market).select("#open-formats")
    assert rows(market, "?typed=1")[0][4] == "2031-03-04"
    in_march = view(market, f"?range={ids(market)['Sold on']}:2031-03-01..2031-03")
    assert shown(in_march) == ["Copper kettle", "Bread knife"]

    send(view(market, f"columns/{ids(market)['Sold on']}/").find("button", string="Month first"))
    assert rows(market, "?typed=1")[0][4] == "2031-04-03"
    for _ in range(2):
        send(view(market, "corrections/").select_one(".corrections button"))
    assert view(market).select("#open-formats")


def test_a_project_file_carries_the_chosen_types_and_formats(client, market, rows, send, view, work):
    send(view(market).find("button", string="Day first"))
    send(view(market, f"columns/{ids(market)['Weight']}/").find("button", string="Change"), type="text")
    file = io.BytesIO(client.get(f"/projects/{market.pk}/export/").getvalue())
    client.post("/projects/import/", {"file": file})
    work()
    copy = Project.objects.exclude(pk=market.pk).get()
    assert rows(copy, "?typed=1") == rows(market, "?typed=1")
    assert rows(copy, "?typed=1")[0][:4] == ["Copper kettle", "100", "1.5 kg", "2031-03-04"]


def test_downloads_and_the_feed_are_typed_on_request(client, market, rows, view):
    assert [each["value"] for each in view(market).select("#download [name=typed][checked]")] == ["1"]
    assert rows(market) == rows(market, "?typed=0") == GOODS
    feed = client.post(f"/api/projects/{market.pk}/feed").json()["url"]
    assert csv_rows(client.get(feed).content)[1:] == GOODS
    for query in ("?typed=1", "?typed=1&raw=1"):
        typed = csv_rows(client.get(feed + query).content)
        assert typed[0][:4] == ["Product", "Price", "Weight", "Weight unit"]
        assert typed[4][:4] == ["Iron skillet", "1299.00", "2", "kg"]
    workbook = zipfile.ZipFile(io.BytesIO(client.get(f"/projects/{market.pk}/table.xlsx?typed=1").getvalue()))
    assert b"<v>9.99</v>" in workbook.read("xl/worksheets/sheet1.xml")


def test_days_ago_count_from_the_fetch_however_late_the_run(client, market, rows, work):
    market.snapshots.update(taken_at=F("taken_at") - timedelta(days=100))
    cache.clear()
    client.post(f"/projects/{market.pk}/run/")
    work()
    day = market.snapshots.get().taken_at.date() - timedelta(days=3)
    assert rows(market, "?typed=1")[0][-1] == day.isoformat()


def test_a_refresh_reports_new_values_and_not_new_spellings(market, refresh, site):
    site.page("/market", as_page() + "<!-- served at 12:01 -->")
    assert refresh(market).state == "unchanged"
    site.page("/market", as_page().replace("140 €", "140,00 €").replace("15 kg", "1.5 kg"))
    changes = refresh(market).changes["items"]
    assert [(each["was"], each["now"]) for each in changes] == [("15 kg", "1.5 kg")]


def test_review_asks_once_about_a_text_that_does_not_parse(market, refresh, rows, send, site, view):
    skipping = view(market, "review/?kind=values").select_one("[data-key=s]")["href"]
    send(view(market, f"review/{skipping}").find("button", string="Day first"), learn=False)
    page = view(market, "review/?kind=values")
    assert not page.select(".up-next")
    question = page.select_one(".question")
    assert question.h2.text == "“On request” doesn’t parse as money"
    send(question.find("button", string="Set"), value="88 €")
    assert [row[1] for row in rows(market, "?typed=1&q=blanket")] == ["88"]

    send(view(market, "review/?kind=values").select_one("[value=keep]"))
    assert not view(market, "review/?kind=values").select(".question")
    assert not market.runs.first().lost_correction_ids
    site.page("/market", as_page().replace("On request", "55 €"))
    refresh(market)
    assert [row[1] for row in rows(market, "?q=lantern")] == ["55 €"]


def test_a_doubtful_pair_is_merged_or_kept_apart_and_either_is_undone(
    client, create, rows, send, site, view, work
):
    retitled = [*NOVELS[:5], ["Dearly Loved", "Toni Morrison", "1987"]]
    project = create([site.page("/a", as_list(NOVELS)), site.page("/b", as_table(retitled))])
    work()

    def question():
        return view(project, "review/?kind=pairs").select_one(".question:has(.pair)")

    assert [mark.text for mark in question()("mark")] == ["Beloved", "Dearly Loved"]
    (pair,) = client.get(f"/api/projects/{project.pk}/duplicates").json()["items"]
    assert pair["other"]["cells"]["Title"]["value"] == "Dearly Loved"
    for answer, count in (("join", 8), ("apart", 9)):
        send(question().select_one(f"[value={answer}]"), learn=False)
        assert not question()
        work()
        assert (question(), len(rows(project)), project.runs.first().lost_correction_ids) == (None, count, [])
        send(view(project, "corrections/").select_one(".corrections button"))
        assert len(rows(project)) == 9
    assert question()


def test_the_vote_adds_up_and_a_near_spelling_counts_as_differing(create, evidence, site, view, work):
    misspelt = as_table(NOVELS).replace("Stevenson", "Stevensen")
    project = create([site.page("/a", as_list(NOVELS)), site.page("/b", misspelt)])
    work()
    page = view(project)
    assert page.select_one(".flag:has(#flag-disputed) .hint").text == "1"
    panel = evidence(project, page.select_one("td:has(.disputed)"))
    shares = [panel.select(".scores dd")[-1].text, panel.select_one(".rival .hint").text]
    assert sum(int(share.strip("(%)")) for share in shares) in (99, 100)

"""The pages that show a result."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from extraction import types
from tests.support.novels import NOVELS, as_list, as_table, csv_rows
from tests.support.page_tab import wanted_in
from webextract.projects.results import store_extraction
from webextract.web.templatetags.display import ago, confidence_level, percent


@pytest.fixture
def store(create):
    """A project whose table has these values in its one column, each read from a line of one page."""

    def store(values, column="Title", rejected=(), **fields):
        project = create(columns=[column], examples=[["Emma"]], paste="A page", **fields)
        text, records, rows = "", [], []
        for position, value in enumerate(values):
            line = f"🙂 {value}!"
            whole = types.Span(len(text), len(text) + len(line))
            span = types.Span(whole.start + 2, whole.end - 1)
            text += f"{line}\n"
            records.append(types.Record(line, (whole,), {column: types.Reading(value, 0.5, span)}))
            cell = types.Cell(value, 0.5, 0.5, 1.0, (types.Mention(0, position, span),))
            rows.append(types.Row({column: cell}, ((0, position),)))
        left_out = tuple(types.RejectedRecord("🙂", (types.Span(0, 1),), reason) for reason in rejected)
        source = types.SourceResult("Pasted page 1", tuple(records), left_out)
        extraction = types.Extraction((column,), tuple(rows), (source,), notes=("A note for the user.",))
        store_extraction(project.runs.get(), extraction, [text])
        return project

    return store


def test_a_cell_shows_its_sources_and_its_rivals(create, evidence, site, view, work):
    misdated = [[title, author, "1899" if title == "Dracula" else year] for title, author, year in NOVELS]
    pages = {"/a": as_list(NOVELS), "/b": as_table(NOVELS[1:]), "/c": as_list(misdated[:5])}
    project = create([site.page(path, page) for path, page in pages.items()])
    work()
    (disputed,) = view(project).select("td:has(.disputed)")
    assert disputed.bdi.text == "1897"
    panel = evidence(project, disputed)
    assert panel.select_one(".rival bdi").text == "1899"
    assert [([mark.text for mark in quote("mark")], quote.a["href"]) for quote in panel("figure")] == [
        (["Dracula", "Bram Stoker", "1899"], site.url("/c")),
        (["Dracula", "Bram Stoker", "1897"], site.url("/a")),
        (["1897", "Bram Stoker", "Dracula"], site.url("/b")),
    ]
    assert "fetched" in panel.figcaption.text
    stored = view(project, panel.find("a", string="On the page")["href"])
    assert wanted_in(stored) == "1899"


def test_a_quote_has_an_ellipsis_only_where_text_is_left_out(create, evidence, view):
    project = create(columns=["Title"], examples=[["Emma"]], paste="A page")
    year, title, author = types.Span(0, 4), types.Span(9, 13), types.Span(14, 20)
    record = types.Record("", (year, title, author), {"Title": types.Reading("Emma", 1.0, title)})
    row = types.Row({"Title": types.Cell("Emma", 1.0, 1.0, 1.0, (types.Mention(0, 0, title),))}, ((0, 0),))
    extraction = types.Extraction(("Title",), (row,), (types.SourceResult("Pasted page 1", (record,)),))
    store_extraction(project.runs.get(), extraction, ["1815\nKim\nEmma\nAusten"])
    quote = evidence(project, view(project).select_one("td")).blockquote
    assert (quote.text, quote.mark.text) == ("1815 … Emma Austen", "Emma")


def test_pages_hold_the_rows_in_order_at_a_constant_number_of_queries(store, view):
    project = store([f"Book {number}" for number in range(1, 204)])
    with CaptureQueriesContext(connection) as full:
        assert len(view(project).select("tbody tr")) == 100
    full_count = len(full)
    with CaptureQueriesContext(connection) as short:
        last = view(project, "?page=3")
    assert [value.text for value in last.select(".cell bdi")] == ["Book 201", "Book 202", "Book 203"]
    assert len(short) == full_count
    assert view(project, "?page=nonsense").select_one(".cell bdi").text == "Book 1"


def shown(page):
    return [value.text for value in page.select("td:first-of-type bdi")]


def test_text_sorts_without_case_or_accents_and_with_its_numbers_by_size(store, view):
    ordered = ["9", "12", "apple", "Émile", "Łódź", "Lyon", "Part 2", "part 10", "Zola"]
    project = store([*ordered[1::2], *ordered[::2]])
    ascending = view(project, view(project).select_one("thead a")["href"])
    assert shown(ascending) == ordered
    assert shown(view(project, ascending.select_one("[aria-sort=ascending] a")["href"])) == ordered[::-1]


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("q=BRONTE+jane", ["Jane Eyre"]),
        ("q=%25", []),
        ("q=%00", []),
        ("disputed=1", ["Dracula"]),
        ("empty=1", ["Beloved"]),
        ("edited=1", []),
        ("source=1&q=i&sort=-position", ["Kim", "Treasure Island"]),
        ("only=0", ["Mrs Dalloway", "Things Fall Apart", "Beloved"]),
        ("below=0", []),
        ("source=x&below=-1&sort=nonsense&only=,&q=emma", ["Emma"]),
    ],
)
def test_filters_choose_the_rows(create, query, site, titles, view, work):
    misdated = [[title, author, "1899" if title == "Dracula" else year] for title, author, year in NOVELS]
    undated = as_list(NOVELS).replace(" (1987)", "")
    project = create([site.page("/a", undated), site.page("/b", as_table(misdated[:5]))])
    work()
    assert shown(view(project, f"?{query}")) == titles


def test_the_threshold_parts_the_rows_as_the_histogram_shows(store, view):
    project = store(["Emma", "Kim"])
    project.runs.get().rows.filter(position=1).update(confidence=1.0)
    bars = [bar.text for bar in view(project).select(".histogram title") if ": 0 rows" not in bar.text]
    assert bars == ["50–55%: 1 row", "95–100%: 1 row"]
    assert (shown(view(project, "?below=55")), shown(view(project, "?at_least=55"))) == (["Emma"], ["Kim"])


def test_each_bar_of_the_overlap_leads_to_its_rows(project, view):
    bars = view(project, "sources/").select(".combination a")
    assert [bar.text for bar in bars] == ["5", "2", "1"]
    assert [shown(view(project, bar["href"])) for bar in bars[1:]] == [
        ["Things Fall Apart", "Beloved"],
        ["Emma"],
    ]


def test_notes_show_beside_a_table(store, view):
    assert "A note for the user." in view(store(["Emma"])).select_one(".notice").text


def test_a_source_shows_what_it_rejected_and_why(store, view):
    project = store(["Emma"], rejected=["Too short.", "Too short."])
    sources = view(project, "sources/")
    assert "2 rejected: Too short." in sources.text
    used, rejected = (view(project, link["href"]) for link in sources.select(".figures a"))
    assert (used.blockquote.text, used.mark.text) == ("🙂 Emma!", "Emma")
    assert [part.text for part in rejected.select(".records li > div > *")] == ["🙂", "Too short."] * 2


def test_markup_stays_text_and_the_highlight_stays_in_place(evidence, store, view):
    markup = "<em id=injected>שלום</em>"
    project = store([markup], column=markup, name=markup, rejected=[markup])
    source = f"sources/{project.runs.get().sources.get().pk}/"
    panel = evidence(project, view(project).td)
    dialogs = [
        each["data-dialog"] for page in (panel, view(project)) for each in page.select("[data-dialog]")
    ]
    paths = ("/", "", "edit/", "delete/", "sources/", source, f"{source}?show=rejected", *dialogs)
    for page in (panel, *(view(project, path) for path in paths)):
        assert not page.select("#injected")
        assert markup in page.text
    assert panel.mark.text == markup


def test_the_download_is_made_for_spreadsheets(client, store):
    project = store(["=1+1", "-5", "Brontë", "a\0b"], name='Prix "Goncourt"/été')
    response = client.get(f"/projects/{project.pk}/table.csv")
    body = response.getvalue()
    assert body.startswith(b"\xef\xbb\xbf")
    assert csv_rows(body) == [["Title"], ["'=1+1"], ["-5"], ["Brontë"], ["a\ufffdb"]]
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''prix-goncourt%C3%A9t%C3%A9.csv"


def test_a_cell_is_found_only_under_its_own_project(client, store):
    project, other = store(["Emma"]), store(["Kim"])
    cell = other.runs.get().rows.get().cells.get()
    for owner, status in ((other, 200), (project, 404)):
        assert client.get(f"/projects/{owner.pk}/rows/{cell.row_id}/{cell.column_id}/").status_code == status


@pytest.mark.parametrize(
    ("confidence", "shown"),
    [(1.0, "100% high"), (0.9, "90% high"), (0.899, "89% medium"), (0.57, "57% low"), (0.0, "0% low")],
)
def test_the_number_and_the_level_agree(confidence, shown):
    assert f"{percent(confidence)} {confidence_level(confidence)}" == shown


@pytest.mark.parametrize(("seconds", "shown"), [(0, "just now"), (150, "2\u00a0minutes ago")])
def test_a_time_is_told_by_its_age(seconds, shown):
    assert ago(timezone.now() - timedelta(seconds=seconds)) == shown

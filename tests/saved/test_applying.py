"""A model that was saved from some pages reads other pages of the same sites."""

import json
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import Examples, InputError, Snapshot, apply, extract
from extraction.corrections import Reject, Reread
from extraction.loading.joining import join_pages
from extraction.loading.reading import read_page
from extraction.saved.apply import apply_model
from extraction.saved.file import read_model
from tests.support.pages import BOOKS, COLUMNS, each, values

SHOP, CLUB = "https://shop.test", "https://club.test"
FORMS = {
    SHOP: '<div class="book"><h3><a href="/book/{2}">{0}</a></h3><p>{1}</p><p>First published {2}</p></div>',
    CLUB: "<li>{1}: <i>{0}</i> ({2})</li>",
}
MENU = (
    '<ul class="menu"><li><a href="/">Home</a><li><a href="/a">About us</a><li><a href="/c">Contact</a></ul>'
)
TAUGHT, NEW = BOOKS[:10], BOOKS[10:]


def page(site, books, form=None, path="/2"):
    return Snapshot(
        site + path, f"{MENU}<main>{each(form or FORMS[site], books)}</main>".encode(), url=site + path
    )


def teach(**options):
    file = BytesIO()
    pages = [page(SHOP, TAUGHT, path="/1"), page(CLUB, TAUGHT[2:], path="/1")]
    extract(Examples(COLUMNS, tuple(BOOKS[:3])), pages, links=["title"], model_file=file, **options)
    return file.getvalue()


@pytest.fixture(scope="module")
def model():
    return teach()


@pytest.mark.parametrize("site", [SHOP, CLUB])
@pytest.mark.parametrize("books", [NEW, NEW[:2]])
def test_a_new_page_is_read_with_no_example_on_it(model, site, books):
    table = apply(model, [page(site, books)])
    assert values(table.rows) == books
    assert (table.method, table.sources[0].misfit) == ("saved", "")


def test_pages_are_merged_and_links_are_read(model):
    table = apply(model, [page(CLUB, NEW[1:]), page(SHOP, NEW)])
    assert sorted(values(table.rows, (*COLUMNS, "title link"))) == sorted(
        (*book, f"{SHOP}/book/{book[2]}") for book in NEW
    )
    assert sorted(len(row.records) for row in table.rows) == [1, 2, 2, 2, 2, 2]


def test_a_list_in_a_new_frame_is_read_with_a_warning(model):
    body = f'{MENU}<main><section id="app">{each(FORMS[SHOP], NEW)}</section></main>'
    table = apply(model, [Snapshot(SHOP, body.encode(), url=SHOP)])
    assert values(table.rows) == NEW
    assert "markup has changed" in table.sources[0].misfit


def test_nothing_is_trained(model, monkeypatch):
    monkeypatch.delattr("extraction.training.objective.minimize")
    with pytest.raises(NameError):
        teach()
    assert values(apply(model, [page(SHOP, NEW)]).rows) == NEW


def test_a_file_of_version_1_still_reads_its_sites():
    """The features' names and values are part of the format."""
    model = (Path(__file__).parent / "version-1.json").read_bytes()
    for site in FORMS:
        table = apply(model, [page(site, NEW)])
        assert values(table.rows) == NEW
        assert not table.sources[0].misfit


def test_the_same_run_gives_the_same_file(model):
    assert teach() == model


@pytest.mark.parametrize(
    ("form", "sign"),
    [
        (FORMS[SHOP].replace("book", "item"), "markup has changed"),
        (FORMS[SHOP].replace("<p>First published {2}</p>", ""), "fit"),
        ("<table><tr><td>{2}<td>{1}<td>{0}</table>", "fit"),
    ],
)
def test_a_page_that_has_changed_is_warned_of(model, form, sign):
    table = apply(model, [page(SHOP, NEW, form), page(CLUB, NEW)])
    changed, same = table.sources
    assert sign in changed.misfit
    assert changed.error or any(changed.misfit in note for note in table.notes)
    assert not same.misfit


def test_another_site_is_warned_of(model):
    (source,) = apply(model, [page("https://other.test", NEW, FORMS[CLUB])]).sources
    assert "not taught on other.test" in source.misfit


def test_corrections_hold_for_their_records(model):
    saved, pages = read_model(model), [read_page(page(CLUB, NEW))]
    first, second, *_ = (record.ref for record in apply_model(saved, pages).sources[0].records)
    table = apply_model(saved, pages, [Reject(first), Reread(second, "author", "Robinson")])
    assert values(table.rows) == [("Housekeeping", "Robinson", "1980"), *NEW[2:]]


def test_a_learned_penalty_stays_with_its_rule_among_new_ones():
    taught = read_model(teach(rules="soft: year is a year\ntitle appears"))
    changed = taught.with_rules('soft 3: author appears\nsoft: "Year" is a year\nyear appears')
    reports = apply_model(changed, [read_page(page(CLUB, NEW[:2]))]).rules
    assert [report.penalty for report in reports] == [3, taught.penalties[0], None]
    with pytest.raises(InputError, match="column of links"):
        taught.with_rules('"title link" appears')


def test_rules_are_saved():
    table = apply(teach(rules="title has at most 3 words"), [page(CLUB, NEW)])
    assert table.rules[0].changed == 1
    assert all(len(title.split()) <= 3 for title, _, _ in values(table.rows))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda body: b"", "not a WebExtract model"),
        (lambda body: body[:-20], "cut short"),
        (lambda body: b"[" * 100_000, "not a WebExtract model"),
        (lambda body: b"\x80\x04cos\nsystem\n", "not a WebExtract model"),
        (lambda body: body.replace(b'"version":2', b'"version":3'), "version 3"),
        (lambda body: body.replace(b'"children":[', b'"children":[9999,', 1), "template"),
        (lambda body: body.replace(b'"changes":[', b'"changes":[1,'), "don't match"),
        (lambda body: body.replace(b'"changes":[', b'"changes":[NaN,'), "not a WebExtract model"),
        (lambda body: body.replace(b'"sites":', b'"places":'), "damaged at “sites”"),
        (lambda body: body + b" " * 50_000_000, "at most 50 MB"),
    ],
)
def test_a_damaged_file_is_refused(model, damage, cause):
    with pytest.raises(InputError, match=cause):
        apply(damage(model), [page(SHOP, NEW)])


def test_a_file_that_an_editor_saved_again_is_read(model):
    body = json.dumps(json.loads(model), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert values(apply(body, [page(SHOP, NEW)]).rows) == NEW


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data(), st.sampled_from([None, 0, -1, 7, 1e300, "", "x", [], [[]], {}, {"a": 1}, True]))
def test_no_changed_value_makes_a_crash(model, data, value):
    holder = document = json.loads(model)
    key = "sites" if data.draw(st.integers(0, 3)) else data.draw(st.sampled_from(list(holder)))
    while holder[key] and isinstance(holder[key], list | dict) and data.draw(st.integers(0, 5)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    holder[key] = value
    try:
        table = apply(json.dumps(document).encode(), [page(SHOP, NEW), page(CLUB, NEW)])
    except InputError:
        return
    assert all(0 <= cell.confidence <= 1 for row in table.rows for cell in row.cells.values())


def test_a_lost_column_of_links_is_a_misfit(model):
    bare = FORMS[SHOP].replace(' href="/book/{2}"', "")
    assert "“title link” is empty" in apply(model, [page(SHOP, NEW, bare)]).sources[0].misfit


def test_a_later_page_that_gives_nothing_is_a_misfit(model):
    pages = [page(SHOP, NEW), page(SHOP, TAUGHT, "<table><tr><td>{0}<td>{1}<td>{2}</table>", "/3")]
    table = apply_model(read_model(model), [join_pages(SHOP, list(map(read_page, pages)))])
    assert values(table.rows) == NEW
    assert "no record was found on page 2" in table.sources[0].misfit

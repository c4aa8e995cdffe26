"""Examples that a site leaves behind: they stay as typed, and the refresh still tells what changed."""

import pytest

from tests.support.sales import STOCK, as_cards, reduced
from tests.support.shop import COLUMNS, PRODUCTS, as_catalogue, serve_catalogue, serve_page
from webextract.jobs.scheduling import correct, start_run
from webextract.projects.editing import example_rows
from webextract.projects.models import Correction, Project
from webextract.projects.refresh.renewed import Renewal, present_rows, renewals_of
from webextract.projects.runs import last_table
from webextract.projects.transfer.archive import import_archive, write_archive

EVERY = range(len(STOCK))


def examples_of(project):
    return example_rows(project, list(project.columns.all()))


def on_cards(create, site, work, style):
    project = create([site.page("/sale", as_cards(style))], COLUMNS, STOCK[:3])
    work()
    return project


@pytest.mark.parametrize(
    ("style", "sales"),
    [
        ("struck before", [(0, 5)]),
        ("everything", [EVERY, ()]),
        ("struck by a style sheet", [EVERY, ()]),
        ("box of offers", [(0, 1, 2), (2, 7)]),
        ("other elements", [EVERY, (4,)]),
    ],
)
def test_a_sale_and_its_end_change_prices_and_nothing_else(create, refresh, rows, sales, site, style, work):
    project, before = on_cards(create, site, work, style), STOCK
    for on_sale in sales:
        site.page("/sale", as_cards(style, on_sale))
        run, now = refresh(project), reduced(on_sale)
        assert (rows(project), run.notes, examples_of(project)) == (now, [], STOCK[:3])
        assert [(item.get("column"), item.get("was"), item.get("now")) for item in run.changes["items"]] == [
            ("Price", old[2], new[2]) for old, new in zip(before, now, strict=True) if old != new
        ]
        before = now


def test_renewed_values_outlive_an_edit_and_travel_with_copies(
    client, create, edit, refresh, rows, site, work
):
    project = on_cards(create, site, work, "del and ins")
    site.page("/sale", as_cards("del and ins", (0, 5)))
    refresh(project)
    edit(project, columns=["Item", *COLUMNS[1:]], examples=STOCK[:4])
    client.post(f"/projects/{project.pk}/duplicate/")
    start_run(import_archive(write_archive(project)))
    work()
    for each in Project.objects.all():
        assert (rows(each), examples_of(each), last_table(each).notes) == (reduced((0, 5)), STOCK[:4], [])


def test_an_example_of_the_struck_price_goes_on_meaning_that(create, refresh, rows, site, work):
    project = create([site.page("/sale", as_cards("del and ins", EVERY))], COLUMNS, STOCK[:3])
    work()
    site.page("/sale", as_cards("del and ins", EVERY).replace("$42.00", "$44.00").replace("$52.40", "$50.00"))
    assert (refresh(project).notes, rows(project)) == ([], [[*STOCK[0][:2], "$44.00"], *STOCK[1:]])


def test_a_sale_on_one_of_two_sources_is_seen(create, refresh, site, work):
    urls = [site.page("/a", as_cards()), site.page("/b", as_catalogue(STOCK))]
    project = create(urls, COLUMNS, STOCK[:3])
    work()
    site.page("/a", as_cards("del and ins", (0, 5)))
    run, price = refresh(project), str(project.columns.last().pk)
    read = [record.cells[price]["value"] for record in run.sources.first().records.all()]
    assert (read, run.row_count, run.notes) == ([row[2] for row in reduced((0, 5))], len(STOCK), [])


def test_a_page_that_is_down_keeps_its_rows_while_another_renews_the_examples(create, refresh, site, work):
    urls = [site.page("/a", as_cards(stock=STOCK[:6])), site.page("/b", as_catalogue(STOCK[1:]))]
    project = create(urls, COLUMNS, STOCK[:3])
    work()
    site.page("/a", as_cards("del and ins", (0,), reduced((0,))[:6]))
    site.page("/b", "<h1>Back soon</h1><ul><li>Contact us<li>Opening hours<li>Terms of sale</ul>")
    run = refresh(project)
    assert ([item.get("now") for item in run.changes["items"]], run.stale_count) == (["$33.60"], 1)


def test_examples_follow_a_site_whose_values_have_all_changed(create_shop, refresh, rows, site, view):
    project = create_shop(serve_catalogue(site), max_pages=5)
    for rise in (1, 2):
        stock = [[name, maker, f"{float(price) * 7 + rise:.2f}"] for name, maker, price in PRODUCTS]
        serve_catalogue(site, stock)
        run = refresh(project)
        assert (rows(project), examples_of(project), run.examples) == (stock, PRODUCTS[:3], stock[:3])
        assert (run.changes["cells"], run.stale_count) == (len(stock), 0)
    assert "Price: 42.00 → 296.00" in view(project, "refresh/").select_one("#renewals").text
    assert refresh(project).state == "unchanged"


def test_examples_that_have_left_the_list_give_way_to_its_rows(create_shop, refresh, rows, site):
    project = create_shop(serve_page(site, "/new", as_catalogue(PRODUCTS[:6])))
    serve_page(site, "/new", as_catalogue(PRODUCTS[7:]))
    run = refresh(project)
    assert (rows(project), examples_of(project), run.notes) == (PRODUCTS[7:], PRODUCTS[:3], [])
    assert [example in PRODUCTS[7:] for example in run.examples] == [True] * 3


def test_an_example_that_has_left_stops_nagging_and_counts_again_when_back(
    client, create_shop, refresh, site, view, work
):
    project = create_shop(serve_page(site, "/new", as_catalogue(PRODUCTS)))
    serve_page(site, "/new", as_catalogue(PRODUCTS[1:]))
    assert refresh(project).notes == []
    client.post(f"/projects/{project.pk}/run/")
    work()
    assert (last_table(project).notes, examples_of(project)) == ([], PRODUCTS[:3])
    assert "3 of 3 examples found" in view(project, "sources/").text
    serve_page(site, "/new", as_catalogue(PRODUCTS))
    assert (refresh(project).examples, Project.objects.get().renewals) == (PRODUCTS[:3], [])


def test_the_rows_that_teach_a_source_stay_as_typed_too(create, refresh, rows, site, work):
    project = on_cards(create, site, work, "del and ins")
    ids = [str(column.pk) for column in project.columns.all()]
    typed = [dict(zip(ids, row, strict=True)) for row in STOCK[4:7]]
    correct(project, Correction(kind=Correction.Kind.TEACH, source=site.url("/sale"), rows=typed), seen=None)
    work()
    site.page("/sale", as_cards("del and ins", (4, 9)))
    refresh(project)
    assert (rows(project), project.corrections.get().rows) == (reduced((4, 9)), typed)


def test_a_column_that_the_site_has_dropped_is_named_and_the_examples_stay(create_shop, refresh, rows, site):
    project = create_shop(serve_page(site, "/new", as_catalogue(PRODUCTS)))
    serve_page(site, "/new", as_catalogue([[name, maker, ""] for name, maker, _ in PRODUCTS]))
    run = refresh(project)
    assert "“Price” is now empty in most records" in run.notes[0]
    assert (rows(project), run.examples) == ([[*row[:2], ""] for row in PRODUCTS], PRODUCTS[:3])


@pytest.mark.parametrize(
    ("row", "is_stand_in", "present"),
    [
        ({"1": "Kettle", "2": "42", "3": "red"}, False, ["Jug", "40", "red"]),
        ({"1": "Kettle", "2": "42", "3": "red"}, True, ["Jug", "40", ""]),
        ({"1": "Kettle"}, False, ["Jug", "", ""]),
        ({"1": "Kettle", "2": "45"}, False, ["Kettle", "45", ""]),
        ({"3": "red"}, False, ["", "", "red"]),
    ],
)
def test_a_renewal_survives_new_columns_but_not_a_retyped_example(is_stand_in, present, row):
    stored = vars(Renewal({"1": "Kettle", "2": "42"}, {"1": "Jug", "2": "40"}, is_stand_in))
    assert present_rows(renewals_of([row], [stored]), [1, 2, 3]) == [present]

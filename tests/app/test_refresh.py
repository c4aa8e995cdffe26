"""Refreshing: what changed, what is stale, the schedule, and what is pruned."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.sales import STOCK, as_cards
from tests.support.shop import COLUMNS, PRODUCTS, as_catalogue, serve_catalogue, serve_page
from webextract.jobs.models import Job
from webextract.jobs.refreshing import refresh_due
from webextract.jobs.scheduling import correct, start_run
from webextract.projects import corrections
from webextract.projects.models import Project, Row, Run, RunSource, Snapshot
from webextract.projects.refresh import pruning
from webextract.projects.refresh.pairing import pair_by_values
from webextract.projects.runs import last_table
from webextract.projects.transfer.archive import import_archive, write_archive

MAINTENANCE = "<h1>Back soon</h1><ul><li>Contact us</li><li>Opening hours</li><li>Terms of sale</li></ul>"


@pytest.fixture
def project(create_shop, site):
    return create_shop(serve_catalogue(site), max_pages=5)


def priced(name, price):
    return [[*product[:2], price] if product[0] == name else product for product in PRODUCTS]


def set_maker(project, name, maker):
    row = last_table(project).rows.get(cells__value=name)
    return correct(project, corrections.override(row, project.columns.get(name="Maker").pk, maker), seen=None)


def stale_names(page):
    return [row.bdi.text for row in page.select("tbody tr") if row.select(".stale")]


def test_a_refresh_shows_the_rows_added_changed_and_gone(project, refresh, rows, site, view):
    stock = [*priced("Glass carafe", "19.00")[:-1], ["Pewter jug", "Harlow Works", "47.30"]]
    serve_catalogue(site, stock)
    run = refresh(project)
    assert rows(project) == stock
    assert [
        (item["kind"], item["row"].split(" · ")[0], item.get("was")) for item in run.changes["items"]
    ] == [
        ("removed", "Marble mortar", None),
        ("changed", "Glass carafe", "21.40"),
        ("added", "Pewter jug", None),
    ]
    assert "1 value changed1 row added1 row removed" in view(project).select_one("#warnings").text
    assert Snapshot.objects.count() == 3 + 2


@pytest.mark.parametrize(
    ("old", "new", "key", "is_same"),
    [
        (["Kettle", "Harlow", "42"], ["Kettle", "Tilbury", "40"], [0], True),
        (["Kettle", "Harlow", "42"], ["Kettle", "Harlow", "40"], [0, 2], True),
        (["Coper kettle", "Harlow", "42"], ["Copper kettle", "Harlow", "42"], [0], True),
        (["Kettle", "Harlow", "42"], ["Skillet", "Harlow", "42"], [0], False),
        (["Copper kettle no. 12", "Harlow", "42"], ["Copper kettle no. 13", "Harlow", "42"], [0], False),
    ],
)
def test_a_reworded_row_is_known_by_its_key(old, new, key, is_same):
    assert pair_by_values({0: dict(enumerate(new))}, {7: dict(enumerate(old))}, [key]) == (
        {0: 7} if is_same else {}
    )


def test_an_unchanged_site_is_asked_conditionally_and_nothing_is_stored_or_learned(
    project, refresh, site, view
):
    table = last_table(project)
    site.requests.clear()
    run = refresh(project)
    assert ["If-None-Match" in each.headers for each in site.requests if "shop" in each.path] == [True] * 3
    assert (run.state, run.jobs.get(kind="learn").attempts, Snapshot.objects.count()) == ("unchanged", 0, 3)
    assert last_table(project) == table
    assert table.sources.get().checked_at > run.created_at
    assert "previous table" not in view(project).text
    assert "12 records used" in view(project, "sources/").text
    assert "12 rows" in view(project, "/").text


def test_a_page_that_differs_only_out_of_sight_is_unchanged(project, refresh, site):
    site.page("/shop/3", as_catalogue(PRODUCTS[8:]) + "<!-- served in 12 ms -->")
    assert (refresh(project).state, Snapshot.objects.count()) == ("unchanged", 3)


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        ("/shop/1", {"status": 500}, "500"),
        ("/shop/2", {"status": 500}, "Page 2 failed"),
        ("/shop/1", {"body": "<p>Back soon."}, "No list"),
        ("/shop/1", {"body": MAINTENANCE}, "no longer shows the list"),
        ("/shop/2", {"body": "<p>Back soon."}, "no longer shows the list"),
        ("/shop/2", {"body": "<body></body>"}, "no longer shows the list"),
    ],
)
def test_a_failed_fetch_keeps_the_last_good_rows_as_stale_until_a_good_one(
    answer, cause, path, project, refresh, rows, site, view
):
    good = project.sources.get().checked_at
    site.page(path, **answer)
    assert refresh(project).state == "unchanged"
    assert rows(project) == PRODUCTS
    page = view(project)
    assert len(stale_names(page)) == len(PRODUCTS)
    for place in (page.select_one("#stale"), view(project, "sources/").select_one("#source-0 .notice")):
        assert cause in place.text
        assert place.time["datetime"] == good.isoformat()
    assert Snapshot.objects.count() == 3

    serve_catalogue(site)
    refresh(project)
    assert not view(project).select(".stale, #stale")
    assert [run.stale_count for run in project.runs.all()] == [0, 1, 0]


@pytest.mark.parametrize("empty_page", ["<body></body>", "<p>No more products."])
def test_a_list_that_has_shrunk_is_not_stale(create_shop, empty_page, refresh, rows, site):
    site.page("/shop/4", empty_page)
    project = create_shop(serve_catalogue(site, after_last="/shop/4"), max_pages=9)
    site.page("/shop/3", empty_page)
    assert refresh(project).sources.get().stale_cause == ""
    assert rows(project) == PRODUCTS[:8]


def test_the_other_sources_are_refreshed_and_the_mark_survives_a_correction(
    create_shop, refresh, rows, site, view, work
):
    project = create_shop(
        site.page("/a", as_catalogue(PRODUCTS[:7])), site.page("/b", as_catalogue(PRODUCTS[1:9]))
    )
    site.page("/a", as_catalogue([*PRODUCTS[:7], PRODUCTS[11]]))
    site.page("/b", status=500)
    assert refresh(project).changes["added"] == 1
    site.requests.clear()
    set_maker(project, "Oak stool", "Fenwick")
    work()
    assert ["Oak stool", "Fenwick", "65.50"] in rows(project)
    assert stale_names(view(project)) == ["Cedar chest", "Clay teapot"]
    assert site.requests == []


def test_a_correction_survives_a_new_price_and_a_move_to_another_page(project, refresh, rows, site, work):
    set_maker(project, "Cedar chest", "Fenwick")
    work()
    serve_catalogue(site, [["Pewter jug", "Harlow Works", "47.30"], *priced("Cedar chest", "125.00")])
    assert refresh(project).lost_correction_ids == []
    assert ["Cedar chest", "Fenwick", "125.00"] in rows(project)


def test_corrections_follow_records_that_are_worded_anew(project, refresh, rows, site, work):
    row = last_table(project).rows.get(cells__value="Clay teapot")
    correct(project, corrections.reject(list(row.records.all())), seen=None)
    price = project.columns.get(name="Price").pk
    row = last_table(project).rows.get(cells__value="Cedar chest")
    correct(project, corrections.override(row, price, "on request"), seen=None)
    work()
    for maker in ("Ashby and Sons", "Ashby Brothers"):
        stock = [
            [name, maker if name[0] == "C" and at else own, cost]
            for at, (name, own, cost) in enumerate(PRODUCTS)
        ]
        serve_catalogue(site, stock)
        assert refresh(project).lost_correction_ids == []
        assert rows(project) == [*PRODUCTS[:7], ["Cedar chest", maker, "on request"], *PRODUCTS[9:]]

    # Another product in its place is not the same record.
    serve_catalogue(
        site, [*stock[:7], ["Pine trunk", maker, "140.00"], ["Clay jug", maker, "33.10"], *stock[9:]]
    )
    assert len(refresh(project).lost_correction_ids) == 2


def test_a_refresh_that_a_correction_interrupts_goes_on_after_it(project, rows, site, work):
    serve_catalogue(site, PRODUCTS[:-1])
    start_run(project, refetch=True, cause=Run.Cause.SCHEDULE)
    set_maker(project, "Oak stool", "Fenwick")
    work()
    assert len(rows(project)) == 12
    for _ in range(2):
        refresh_due()
        work()
    assert len(rows(project)) == 11
    assert [run.cause for run in project.runs.all()] == ["refresh", "correction", "schedule", "save"]


def test_a_schedule_fires_once_for_all_missed_times_and_waits_for_a_users_run(client, project, view, work):
    client.post(f"/projects/{project.pk}/refresh/", {"act": "schedule", "schedule": "hourly"})
    assert "The next refresh is due" in view(project, "refresh/").text
    refresh_due()
    assert project.runs.count() == 1

    missed = timezone.now() - timedelta(hours=5, minutes=30)
    Project.objects.update(next_refresh_at=missed)
    own = start_run(project)
    refresh_due()
    work()
    assert (project.runs.first(), project.runs.first().state) == (own, "done")
    for _ in range(2):
        refresh_due()
        work()
    assert project.runs.filter(cause="schedule").count() == 1
    assert Project.objects.get().next_refresh_at == missed + timedelta(hours=6)

    client.post(f"/projects/{project.pk}/refresh/", {"act": "schedule", "schedule": "never"})
    assert Project.objects.get().next_refresh_at is None
    assert (
        client.post(f"/projects/{project.pk}/refresh/", {"act": "schedule", "schedule": "x"}).status_code
        == 400
    )


def test_what_is_stored_stops_growing_and_all_that_is_kept_still_works(
    monkeypatch, project, refresh, rows, site, view, work
):
    for name, limit in {"KEPT_TABLES": 2, "KEPT_RUNS": 5, "KEPT_UNCHANGED_RUNS": 1}.items():
        monkeypatch.setattr(pruning, name, limit)
    set_maker(project, "Cedar chest", "Fenwick")
    work()
    corrected_on = project.sources.get().later_ids[0]
    sizes = []
    for price in range(131, 136):
        serve_catalogue(site, priced("Cedar chest", f"{price}.00"))
        refresh(project)
        refresh(project)
        sizes.append([model.objects.count() for model in (Snapshot, Run, RunSource, Job, Row)])
    assert sizes[-1] == sizes[-2]
    assert sizes[-1][0] == 3 + 1
    assert not Snapshot.objects.filter(pk=corrected_on).exists()
    assert ["Cedar chest", "Fenwick", "135.00"] in rows(project)
    assert view(project, "history/").select_one("tbody th").text == "12"
    older = project.runs.filter(state="done")[1].sources.get()
    record = next(each for each in older.records.all() if "134.00" in each.text)
    assert "134.00" in view(project, f"sources/{older.pk}/text/?record={record.digest}").text


def test_refreshes_that_change_no_value_do_not_push_tables_out(monkeypatch, project, refresh, site):
    monkeypatch.setattr(pruning, "KEPT_TABLES", 2)
    first = last_table(project)
    for hour in range(3):
        serve_page(site, "/shop/3", f"{as_catalogue(PRODUCTS[8:])}<footer>As of {hour}:00</footer>")
        newest = refresh(project)
    assert list(project.runs.filter(is_dropped=False)) == [newest, first]
    assert Snapshot.objects.count() == 3 + 1


def test_a_failed_refresh_is_not_nothing_new(client, project, refresh, site, view):
    site.page("/shop/1", status=500)
    run = refresh(project)
    for path, place in (("refresh/", ".refreshes li"), ("history/", "tbody tr")):
        said = view(project, path).select_one(place).text
        assert ("Fetch failed" in said, "500" in said, "Nothing new" in said) == (True, True, False)
    (failure,) = client.get(f"/api/projects/{project.pk}/runs/{run.pk}").json()["failures"]
    assert (failure["source"], "500" in failure["cause"]) == (site.url("/shop/1"), True)
    serve_catalogue(site)
    assert refresh(project).failures == []
    assert "Nothing new" in view(project, "refresh/").select_one(".refreshes li").text


def test_a_stale_source_is_read_as_it_is_by_a_rerun_and_by_copies(client, project, refresh, rows, site, work):
    site.page("/shop/2", status=500)
    refresh(project)
    serve_catalogue(site, PRODUCTS[:6])
    site.requests.clear()
    client.post(f"/projects/{project.pk}/run/")
    client.post(f"/projects/{project.pk}/duplicate/")
    start_run(import_archive(write_archive(project)))
    work()
    assert [(rows(each), last_table(each).stale_count) for each in Project.objects.all()] == [
        (PRODUCTS, 1)
    ] * 3
    assert site.requests == []


def test_a_new_example_has_a_page_that_lost_its_list_fetched_again(
    create_shop, edit, refresh, rows, site, work
):
    project = create_shop(site.page("/new", as_catalogue(PRODUCTS[:6])), match_columns="false")
    stock = [[f"Model {n}X", f"Plant {n}", f"{n}99"] for n in range(1, 7)]
    cells = "".join(f"<tr><td>{'<td>'.join(reversed(row))}" for row in stock)
    site.page("/new", f"<table>{cells}</table>")
    assert "add one of its rows" in refresh(project).failures[0]["cause"]
    edit(project, columns=COLUMNS, examples=stock[:3])
    work()
    assert rows(project) == stock


def test_a_renamed_row_is_known_by_its_link(create, refresh, site, work):
    project = create([site.page("/sale", as_cards())], COLUMNS, STOCK[:3])
    work()
    stock = [
        ["Stovetop boiler", *STOCK[0][1:]],
        *STOCK[1:5],
        ["Winter throw", "Calder Mill", "$90.00"],
        *STOCK[6:],
    ]
    # The last product gives way to another, which has a link of its own.
    stock[-1] = ["Granite bowl", *STOCK[-1][1:]]
    site.page("/sale", as_cards(stock=stock).replace("/p/11", "/p/12"))
    run = refresh(project)
    assert [(item["kind"], item.get("was"), item.get("now")) for item in run.changes["items"]] == [
        ("removed", None, None),
        ("changed", "Copper kettle", "Stovetop boiler"),
        ("changed", "Wool blanket", "Winter throw"),
        ("changed", "$88.00", "$90.00"),
        ("added", None, None),
    ]
    assert (run.examples[0], run.notes) == (stock[0], [])


def test_links_that_count_places_in_the_list_name_no_row(create, refresh, site, work):
    project = create([site.page("/sale", as_cards())], COLUMNS, STOCK[:3])
    work()
    site.page("/sale", as_cards(stock=[*reversed(STOCK[:-1]), ["Granite bowl", "Tor Quarry", "$19.00"]]))
    changes = refresh(project).changes
    assert (changes["cells"], changes["added"], changes["removed"]) == (0, 1, 1)


@pytest.mark.parametrize("is_ready", [True, False])
def test_the_saved_model_outlives_a_refresh_but_not_a_correction(
    client, is_ready, project, refresh, site, work
):
    client.post(f"/projects/{project.pk}/model/")
    if is_ready:
        work()
    else:
        Job.objects.filter(kind="teach").update(not_before=timezone.now() + timedelta(hours=1))
    serve_catalogue(site, priced("Copper kettle", "39.00"))
    assert refresh(project).changes["cells"] == 1
    assert client.get(f"/projects/{project.pk}/model.json").status_code == 200
    set_maker(project, "Oak stool", "Fenwick")
    work()
    assert client.get(f"/projects/{project.pk}/model.json").status_code == 404

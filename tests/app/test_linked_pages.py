"""Item pages, linked pages, data and PDFs in the application."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support import pdfs
from tests.support.item_sites import COLUMNS, as_zip, item_page, item_pages, serve_shop, serve_thing, things
from tests.support.page_tab import wanted_in
from webextract.jobs import cache, linked
from webextract.jobs.models import Job
from webextract.jobs.scheduling import cancel_run
from webextract.projects.models import Project
from webextract.projects.transfer.archive import import_archive, write_archive

ROWS = things(8, seed=3)


def tuples(rows):
    return list(map(tuple, rows))


@pytest.fixture
def shop(create, site, work):
    project = create([serve_shop(site, ROWS, 4)], COLUMNS, ROWS[:3], max_pages=5, details="true")
    work()
    site.requests.clear()
    return project


@pytest.fixture
def cell(view):
    return lambda project, row, column: (
        view(project).select("tr[data-row]")[row].select("td[data-column]")[column]
    )


def test_linked_pages_are_offered_with_their_number_and_time(
    create, site, work, view, client, rows, settings
):
    project = create([serve_shop(site, ROWS)], COLUMNS, ROWS[:3])
    work()
    offer = " ".join(view(project).select_one("#details-offer").text.split())
    assert "“Maker”, “Released”, “Weight” and “Colour” are on the pages that the records link to" in offer
    assert "There are 8 such pages. Reading them takes under a minute" in offer
    assert sum(path.startswith("/p/") for path in site.paths) == 1
    run = project.runs.first()
    assert (run.notes, run.sources.get().origin, run.rows.first().blank_confidence) == ([], "taught", 0.7)
    run = client.get(f"/api/projects/{project.pk}/runs/{project.runs.first().pk}").json()
    assert run["details_offer"]["pages"] == len(ROWS)

    client.post(f"/projects/{project.pk}/details/")
    work()
    assert tuples(rows(project)) == ROWS
    assert not view(project).select("#details-offer")
    assert sum(path.startswith("/p/") for path in site.paths) == len(ROWS)


def test_evidence_leads_to_the_page_that_has_the_value(shop, site, cell, evidence, view, client):
    for column, url, marked in ((3, "/p/6.html", ROWS[6][3]), (0, "/list/2", ROWS[6][0])):
        panel = evidence(shop, cell(shop, 6, column))
        assert panel.select_one("figcaption a")["href"] == site.url(url)
        page = view(shop, panel.find("a", string="On the page")["href"])
        assert wanted_in(page) == marked
    row = client.get(f"/api/projects/{shop.pk}/rows/{cell(shop, 6, 0).parent['data-row']}").json()
    assert row["records"][0]["cells"]["Released"]["location"]["page"] == site.url("/p/6.html")


def test_a_refresh_asks_conditionally_and_sees_a_change_behind_an_unchanged_list(shop, site, refresh, rows):
    assert refresh(shop).state == "unchanged"
    asked = [request for request in site.requests if request.path.startswith("/p/")]
    assert [bool(request.headers["If-None-Match"]) for request in asked] == [True] * len(ROWS)

    changed = (*ROWS[5][:3], "May 5, 2005", *ROWS[5][4:])
    serve_thing(site, 5, item_page(changed, ROWS[:4], "terms"))
    assert refresh(shop).changes["cells"] == 1
    assert tuples(rows(shop))[5] == changed


def test_a_refresh_survives_new_values_in_every_example(shop, site, refresh, rows):
    new = [(*row[:3], f"May {n + 1}, 2026", *row[4:]) for n, row in enumerate(ROWS)]
    serve_shop(site, new, 4)
    refresh(shop)
    assert tuples(rows(shop)) == new


def test_a_page_that_fails_in_a_refresh_keeps_its_cells_and_is_named(shop, site, refresh, rows):
    site.page("/p/5.html", status=404)
    assert refresh(shop).notes[0].startswith(f"{site.url('/p/5.html')} is read from an earlier copy.")
    assert tuples(rows(shop)) == ROWS


def test_a_page_that_fails_is_named_and_running_again_asks_for_it_alone(
    create, site, work, view, client, rows
):
    url = serve_shop(site, ROWS)
    good = site.routes.pop("/p/5.html")
    project = create([url], COLUMNS, ROWS[:3], details="true")
    work()
    assert "Nothing was read from 1 of its pages" in view(project).text
    assert "/p/5.html" in view(project, "sources/").select_one(".failed").text
    site.routes["/p/5.html"] = good
    site.requests.clear()
    client.post(f"/api/projects/{project.pk}/runs")
    work()
    assert tuples(rows(project)) == ROWS
    assert site.paths == ["/robots.txt", "/p/5.html"]


def test_a_cancelled_fetch_shows_its_progress_and_keeps_its_pages(
    create, site, work, view, client, rows, monkeypatch
):
    project, fetch, seen = (
        create([serve_shop(site, ROWS)], COLUMNS, ROWS[:3], details="true"),
        linked._fetch,
        [],
    )

    def cancel_at_the_fifth(lease, fetcher, address, old):
        if address.endswith("/5.html") and not seen:
            seen.append(view(project, "progress/").text)
            cancel_run(project)
        fetch(lease, fetcher, address, old)

    monkeypatch.setattr(linked, "_fetch", cancel_at_the_fifth)
    work()
    assert "Linked page 5 of 7." in seen[0]
    assert project.runs.first().state == "cancelled"
    assert not Job.objects.exclude(state="ended").exists()
    client.post(f"/api/projects/{project.pk}/runs")
    work()
    assert tuples(rows(project)) == ROWS
    assert [site.paths.count(f"/p/{n}.html") for n in range(8)] == [1, 1, 1, 1, 1, 2, 1, 1]


def test_a_correction_a_copy_and_a_project_file_ask_no_site(shop, site, client, work, rows, cell):
    record = client.get(f"/api/projects/{shop.pk}/rows/{cell(shop, 6, 0).parent['data-row']}").json()[
        "records"
    ][0]
    end = record["cells"]["Released"]["end"]
    said = {"kind": "reread", "record": record["id"], "spans": {"Released": [end - 4, end]}}
    cache.clear()
    response = client.post(f"/api/projects/{shop.pk}/corrections", said, content_type="application/json")
    assert response.status_code < 300, response.text
    work()
    assert rows(shop)[6][3] == ROWS[6][3][-4:]
    copy = Project.objects.get(pk=client.post(f"/api/projects/{shop.pk}/duplicate").json()["id"])
    imported = import_archive(write_archive(shop))
    client.post(f"/api/projects/{imported.pk}/runs")
    work()
    assert rows(copy) == rows(imported) == rows(shop)
    assert not site.requests
    assert client.delete(f"/api/projects/{shop.pk}").status_code == 204


def test_old_copies_go_with_the_tables_that_read_them(shop, site, refresh, monkeypatch):
    monkeypatch.setattr("webextract.projects.refresh.pruning.KEPT_TABLES", 2)
    for day in range(1, 5):
        serve_thing(site, 5, item_page((*ROWS[5][:3], f"May {day}, 2005", *ROWS[5][4:]), ROWS[:4], "terms"))
        refresh(shop)
    assert shop.snapshots.filter(url=site.url("/p/5.html")).count() == 2


def test_item_pages_are_read_from_addresses_a_zip_file_and_a_file_of_addresses(
    create, site, work, rows, cell, evidence, view
):
    pages = item_pages(ROWS)
    urls = [site.page(f"/{name}", body) for name, body in pages.items()]
    files = {"shop.zip": as_zip(pages), "urls.txt": "\n".join(urls).encode()}
    projects = [create([], COLUMNS, ROWS[:3], uploads=SimpleUploadedFile(*file)) for file in files.items()]
    projects.append(create(urls, COLUMNS, ROWS[:3]))
    work()
    for project in projects:
        assert tuples(rows(project)) == ROWS
        panel = evidence(project, cell(project, 6, 2))
        assert "p6.html" in panel.select_one("figcaption").text
        page = view(project, panel.find("a", string="On the page")["href"])
        assert wanted_in(page) == ROWS[6][2]
        assert "Each page is one record." in view(project, "sources/").text


def test_a_value_from_a_pages_data_is_shown_there(create, site, work, cell, evidence, view):
    wanted = [(row[0], row[3]) for row in ROWS]
    data = json.dumps([{"name": name, "since": date} for name, date in wanted])
    page = (
        "".join(f"<li>{name}</li>" for name, _ in wanted)
        + f'<script type="application/ld+json">{data}</script>'
    )
    project = create([site.page("/", page)], ["Name", "Since"], wanted[:3])
    work()
    panel = evidence(project, cell(project, 6, 1))
    assert "in its data" in panel.text
    shown = view(project, panel.find("a", string="On the page")["href"])
    assert wanted_in(shown) == wanted[6][1]


def test_a_pdfs_evidence_names_the_page_and_shows_the_place(create, work, cell, evidence, client):
    permits = [(pdfs.person(n), f"{120 + 37 * n}.50") for n in range(60)]
    body = pdfs.flowed(pdfs.table(permits, pdfs.GRID, (110, 60), ["Applicant", "Fee"]))
    project = create([], ["Applicant", "Fee"], permits[:3], uploads=SimpleUploadedFile("permits.pdf", body))
    work()
    panel = evidence(project, cell(project, 45, 1))
    assert "page 2" in panel.select_one("figcaption").text
    picture = client.get(panel.select_one("img")["src"])
    assert (picture["Content-Type"], picture.content[:4]) == ("image/png", b"\x89PNG")

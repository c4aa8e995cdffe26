"""The secret address of a project's table."""

import pytest
from bs4 import BeautifulSoup
from django.utils.http import parse_http_date

from tests.support.novels import csv_rows
from tests.support.shop import COLUMNS, PRODUCTS, as_catalogue
from webextract.projects.models import Project


@pytest.fixture
def project(create_shop, site):
    return create_shop(site.page("/shop", as_catalogue(PRODUCTS)))


@pytest.fixture
def issue(client):
    def issue(project):
        page = client.post(f"/projects/{project.pk}/feed/", {"act": "issue"})
        assert "no-store" in page["Cache-Control"]
        return BeautifulSoup(page.text, "lxml").select_one("#feed-address")["value"]

    return issue


def test_it_follows_the_table_and_says_when_that_is_stale(client, issue, project, refresh, site):
    address = issue(project)
    first = client.get(address)
    assert csv_rows(first.content) == [COLUMNS, *PRODUCTS]
    assert (first["WebExtract-Stale"], first["Referrer-Policy"]) == ("false", "no-referrer")

    site.page("/shop", status=500)
    refresh(project)
    same = client.get(address, headers={"If-None-Match": first["ETag"]})
    assert (same.status_code, same.content, same["WebExtract-Stale"]) == (304, b"", "true")
    assert same["WebExtract-Checked"] == first["WebExtract-Checked"]

    site.page("/shop", as_catalogue(PRODUCTS[:-1]))
    refresh(project)
    newer = client.get(address, headers={"If-None-Match": first["ETag"]})
    assert (csv_rows(newer.content), newer["WebExtract-Stale"]) == ([COLUMNS, *PRODUCTS[:-1]], "false")


def test_formulas_are_escaped_unless_raw_values_are_asked_for(client, create, issue, site, work):
    project = create([site.page("/shop", as_catalogue(PRODUCTS))], ["=Product", *COLUMNS[1:]], PRODUCTS[:3])
    address = issue(project)
    assert client.get(address).status_code == 409
    work()
    assert client.get(address).content.startswith("\ufeff'=Product,".encode())
    assert client.get(f"{address}?raw=1").content.startswith(b"=Product,Maker,Price\nCopper kettle,")


def test_renewing_or_revoking_ends_the_old_address(client, issue, project):
    old, new = issue(project), issue(project)
    assert [client.get(address).status_code for address in (old, new)] == [404, 200]
    assert client.post(new).status_code == 405
    client.post(f"/projects/{project.pk}/feed/", {"act": "revoke"})
    assert client.get(new).status_code == 404


def test_the_token_is_not_stored_shown_again_or_copied(client, issue, project, view):
    token = issue(project).rsplit("/", 1)[1].removesuffix(".csv")
    assert len(token) >= 43
    assert token not in str(Project.objects.values().get()) + str(view(project, "refresh/"))
    client.post(f"/projects/{project.pk}/duplicate/")
    assert Project.objects.exclude(feed_digest="").get() == project


def test_it_says_when_runs_fail(client, edit, issue, project, refresh, view, work):
    address = issue(project)
    edit(project, columns=COLUMNS, examples=[["No", "such", "row"]], match_columns="false")
    work()
    assert refresh(project).state == "failed"
    failing = client.get(address)
    assert (csv_rows(failing.content), failing["WebExtract-Stale"]) == ([COLUMNS, *PRODUCTS], "true")
    assert parse_http_date(failing["WebExtract-Failed"]) == int(project.runs.first().finished_at.timestamp())
    assert "The last run failed" in view(project, "refresh/").select_one("#feed").text

    edit(project, columns=COLUMNS, examples=PRODUCTS[:3])
    work()
    mended = client.get(address)
    assert (mended["WebExtract-Stale"], "WebExtract-Failed" in mended) == ("false", False)

"""Next pages, refreshes and the feed, through the API."""

import pytest

from tests.support.novels import csv_rows
from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, serve_catalogue


@pytest.fixture
def shop(api, site, work):
    sources = [{"url": serve_catalogue(site), "max_pages": 2}]
    body = {"name": "Shop", "columns": COLUMNS, "examples": EXAMPLES, "sources": sources, "schedule": "daily"}
    project = api("POST", "", body, 201)
    work()
    return f"/{project['id']}"


@pytest.fixture
def finish(api, shop, work):
    def finish(run):
        work()
        return api("GET", f"{shop}/runs/{run['id']}")

    return finish


def test_more_pages_are_followed_on_request(api, finish, shop, site, values):
    (source,) = finish(api("GET", f"{shop}/runs")["items"][0])["sources"]
    assert (source["page_count"], source["ending"], source["next_url"]) == (2, "cap", site.url("/shop/3"))
    path = f"{shop}/sources/{api('GET', f'{shop}/sources')['items'][0]['id']}"
    assert "max_pages" in api("PATCH", path, {"max_pages": 101}, 422)["detail"]
    (source,) = finish(api("PATCH", path, {"max_pages": 9}, 202))["sources"]
    assert values(shop) == PRODUCTS
    last = api("GET", f"{shop}/records")["items"][-1]
    assert source["sheets"][last["page"]] == {"url": site.url("/shop/3")}
    assert finish(api("PATCH", path, {}, 202))["sources"][0]["max_pages"] == 9


def test_a_pasted_source_cannot_be_fetched(api, path):
    source = api("GET", f"{path}/sources")["items"][0]
    assert "Only a web address" in api("PATCH", f"{path}/sources/{source['id']}", {}, 422)["detail"]


def test_a_refresh_reports_its_changes_and_what_is_stale(api, finish, shop, site):
    serve_catalogue(site, PRODUCTS[:7])
    changes = finish(api("POST", f"{shop}/runs?refetch=1", status=202))["changes"]
    assert (changes["added"], changes["removed"], changes["items"][0]["kind"]) == (0, 1, "removed")
    assert not any(row["is_stale"] for row in api("GET", f"{shop}/rows")["items"])

    site.page("/shop/1", status=500)
    run = finish(api("POST", f"{shop}/runs?refetch=1", status=202))
    assert (run["state"], run["is_active"], run["row_count"], run["changes"]) == ("unchanged", False, 7, None)
    for source in (*run["sources"], *api("GET", f"{shop}/sources")["items"]):
        assert "500" in source["stale_cause"]
        assert source["checked_at"] < run["created_at"]
    assert [row["is_stale"] for row in api("GET", f"{shop}/rows", {"run": run["id"]})["items"]] == [True] * 7


def test_the_schedule_changes_without_a_run(api, shop):
    before = api("GET", shop)
    assert api("PATCH", shop, {"name": "Other"})["next_refresh_at"] == before["next_refresh_at"]
    after = api("PATCH", shop, {"schedule": "hourly"})
    assert (after["schedule"], after["run"]) == ("hourly", before["run"])
    assert after["next_refresh_at"] < before["next_refresh_at"]
    api("PATCH", shop, {"schedule": "often"}, 422)


def test_a_feed_is_made_and_revoked(api, client, shop):
    url = api("POST", f"{shop}/feed", status=201)["url"]
    assert csv_rows(client.get(url).content) == [COLUMNS, *PRODUCTS[:8]]
    api("DELETE", f"{shop}/feed", status=204)
    assert (client.get(url).status_code, api("GET", shop)["feed_created_at"]) == (404, None)

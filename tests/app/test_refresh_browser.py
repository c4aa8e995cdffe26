"""Following next pages, refreshing, feeding a script and announcing to a webhook, in Chromium."""

import json

from playwright.sync_api import expect

from tests.support.browser import (
    PATIENCE,
    assert_accessible,
    cell,
    open_tab,
    shown_rows,
    start_project,
    wait_for_table,
)
from tests.support.novels import csv_rows
from tests.support.sales import STOCK, as_cards, reduced
from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, serve_catalogue


def open_main_tab(page, name):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=name).click()
    page.wait_for_load_state()


def test_a_catalogue_is_followed_refreshed_and_fed(page, site):
    page.get_by_text("Next pages and scripts").click()
    assert_accessible(page)
    start_project(page, [COLUMNS, *EXAMPLES], [serve_catalogue(site)])
    assert_accessible(page)
    page.get_by_label("Read up to").fill("2")
    page.get_by_role("button", name="Follow next pages").click()
    expect(cell(page, "Cedar chest")).to_be_visible(timeout=PATIENCE)

    open_main_tab(page, "Sources")
    page.get_by_text("How it is fetched").click()
    assert_accessible(page)
    page.get_by_label("Follow next pages, up to").fill("5")
    page.get_by_role("button", name="Save and fetch").click()
    expect(page.get_by_text("3 pages read.")).to_be_visible(timeout=PATIENCE)
    wait_for_table(page)

    open_tab(page, "Refresh")
    page.get_by_label("Schedule").select_option("daily")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The next refresh is due")).to_be_visible()
    serve_catalogue(site, PRODUCTS[:-1])
    page.get_by_role("button", name="Refresh now").click()
    expect(page.get_by_role("link", name="1 row removed")).to_be_visible(timeout=PATIENCE)
    site.page("/shop/2", status=500)
    page.get_by_role("button", name="Refresh now").click()
    expect(page.get_by_text("1 source is stale")).to_be_visible(timeout=PATIENCE)

    page.get_by_role("button", name="Make an address").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert_accessible(page)
    address = page.evaluate("navigator.clipboard.readText()")
    assert csv_rows(page.request.get(address).body()) == [COLUMNS, *PRODUCTS[:-1]]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke it").click()
    expect(page.get_by_role("button", name="Make an address")).to_be_visible()
    assert page.request.get(address).status == 404

    open_main_tab(page, "Table")
    assert shown_rows(page) == PRODUCTS[:-1]
    expect(page.locator("#table .stale")).to_have_count(len(PRODUCTS) - 1)
    cell(page, "Cedar chest").click()
    expect(page.locator("#evidence")).to_contain_text("page 2")
    assert_accessible(page)
    open_main_tab(page, "Sources")
    assert_accessible(page)


def test_a_sale_and_a_failure_are_told_and_announced(page, site):
    start_project(page, [COLUMNS, *STOCK[:3]], [site.page("/sale", as_cards())])
    open_tab(page, "Refresh")
    page.get_by_label("The webhook’s address").fill("hooks/1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("starts with http")
    page.get_by_label("The webhook’s address").fill(site.sequence("/hook", {"status": 404}, {"status": 204}))
    page.keyboard.press("Enter")
    for outcome in ("The receiver answered 404", "Delivered"):
        page.get_by_role("button", name="Send a test").click()
        expect(page.locator("#delivery")).to_contain_text(outcome, timeout=PATIENCE)
    assert page.get_by_label("The secret that signs").input_value().startswith("whsec_")
    assert_accessible(page)

    stock = reduced((0, 5))
    stock[4][0] = "Water pitcher"
    site.page("/sale", as_cards("everything", (0, 5), stock))
    page.get_by_role("button", name="Refresh now").click()
    newest = page.locator("#refreshing > .refreshes li").first
    expect(newest).to_contain_text("3 values changed", timeout=PATIENCE)
    expect(newest).to_contain_text("Price: $42.00 → $33.60")
    expect(newest).to_contain_text("Product: Glass carafe → Water pitcher")
    site.page("/sale", status=404)
    page.get_by_role("button", name="Refresh now").click()
    expect(newest).to_contain_text("Fetch failed", timeout=PATIENCE)
    expect(page.locator("#delivery")).to_contain_text("News of a failure", timeout=PATIENCE)
    sent = [json.loads(each.body)["type"] for each in site.requests if each.method == "POST"]
    assert sent == ["test", "test", "table.changed", "refresh.failed"]

    page.get_by_text("Examples that the site has changed").click()
    expect(page.locator("#renewals")).to_contain_text("Price: $42.00 → $33.60")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert_accessible(page)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove the webhook").click()
    expect(page.get_by_role("button", name="Send a test")).to_be_hidden()

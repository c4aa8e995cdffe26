"""Links, images and saved models, in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import (
    PATIENCE,
    assert_accessible,
    cell,
    learn,
    shown_rows,
    start_project,
    wait_for_table,
)
from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, serve_cards


def test_a_link_is_added_and_corrected_and_the_model_reads_another_page(page, site):
    start_project(page, [COLUMNS, *EXAMPLES], [serve_cards(site, products=PRODUCTS[:6])])
    learn(page, page.get_by_role("button", name="Add the links of Product").click)
    address = site.url("/new/items/4")
    expect(page.get_by_role("link", name=f"Open {address}")).to_have_attribute("href", address)
    assert_accessible(page)

    cell(page, address).locator("bdi").click()
    page.get_by_role("button", name="Wrong link…").click()
    page.get_by_label("It has none").check()
    assert_accessible(page)
    learn(page, page.get_by_role("button", name="Save and learn").click)
    assert shown_rows(page)[4][1] == ""

    page.get_by_role("link", name="Model", exact=True).click()
    page.get_by_role("button", name="Save the model").click()
    page.get_by_role("link", name="Apply it to more pages").click(timeout=PATIENCE)
    assert_accessible(page)
    page.get_by_label("Web addresses").fill(serve_cards(site, "/more", PRODUCTS[6:]))
    page.get_by_role("button", name="Extract the table").click()
    wait_for_table(page)
    assert [row[:2] for row in shown_rows(page)] == [
        [row[0], site.url(f"/new/items/{n}")] for n, row in enumerate(PRODUCTS[6:])
    ]

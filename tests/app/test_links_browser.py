"""Links, images, saved models, linked pages and a PDF's picture, in Chromium."""

from playwright.sync_api import expect

from tests.support import item_sites, pdfs
from tests.support.browser import (
    PATIENCE,
    assert_accessible,
    cell,
    learn,
    open_tab,
    shown_rows,
    start_project,
    wait_for_table,
)
from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, serve_cards

ROWS = list(map(list, item_sites.things(7, seed=3)))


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

    open_tab(page, "Model")
    page.get_by_role("button", name="Save the model").click()
    page.get_by_role("link", name="Apply it to more pages").click(timeout=PATIENCE)
    assert_accessible(page)
    page.get_by_label("Web addresses").fill(serve_cards(site, "/more", PRODUCTS[6:]))
    page.get_by_role("button", name="Extract the table").click()
    wait_for_table(page)
    assert [row[:2] for row in shown_rows(page)] == [
        [row[0], site.url(f"/new/items/{n}")] for n, row in enumerate(PRODUCTS[6:])
    ]


def test_linked_pages_are_offered_read_and_shown_as_evidence(page, site):
    start_project(page, [item_sites.COLUMNS, *ROWS[:3]], [item_sites.serve_shop(site, ROWS)])
    expect(page.get_by_role("region", name="Linked pages")).to_contain_text("There are 7 such pages")
    assert_accessible(page)
    page.get_by_role("button", name="Read the linked pages").click()
    expect(cell(page, ROWS[5][3])).to_be_visible(timeout=PATIENCE)
    assert shown_rows(page) == ROWS

    cell(page, ROWS[5][3]).click()
    page.get_by_role("link", name="On the page").click()
    expect(page.locator("mark.picked")).to_have_text(ROWS[5][3])
    expect(page.locator(f'h2 a[href="{site.url("/p/5.html")}"]')).to_be_visible()
    assert_accessible(page)


def test_a_pdfs_evidence_shows_a_picture_of_its_page(page, site):
    permits = [row[::3] for row in pdfs.permits(12)]
    body = pdfs.flowed(pdfs.table(permits, pdfs.GRID, (110, 60), ["Applicant", "Fee"]))
    url = site.page("/permits.pdf", body, content_type="application/pdf")
    start_project(page, [["Applicant", "Fee"], *permits[:3]], [url])
    cell(page, permits[8][1]).click()
    picture = page.get_by_alt_text("Page 1, with the value marked")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    assert_accessible(page)

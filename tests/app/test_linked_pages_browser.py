"""Linked pages and a PDF's picture, in Chromium."""

from playwright.sync_api import expect

from tests.support import pdfs
from tests.support.browser import (
    PATIENCE,
    assert_accessible,
    cell,
    shown_rows,
    start_project,
)
from tests.support.item_sites import COLUMNS, serve_shop, things

ROWS = list(map(list, things(7, seed=3)))


def test_linked_pages_are_offered_read_and_shown_as_evidence(page, site):
    start_project(page, [COLUMNS, *ROWS[:3]], [serve_shop(site, ROWS)])
    expect(page.get_by_role("region", name="Linked pages")).to_contain_text("There are 7 such pages")
    assert_accessible(page)
    page.get_by_role("button", name="Read the linked pages").click()
    expect(cell(page, ROWS[5][3])).to_be_visible(timeout=PATIENCE)
    assert shown_rows(page) == ROWS

    cell(page, ROWS[5][3]).click()
    page.get_by_role("link", name="On the page").click()
    expect(page.locator("mark")).to_have_text(ROWS[5][3])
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

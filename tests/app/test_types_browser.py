"""Typed columns in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible, finished_table, learn, shown_rows, start_project
from tests.support.market import COLUMNS, EXAMPLES, as_page


def test_a_format_is_chosen_a_range_filtered_and_the_typed_table_downloaded(page, site):
    start_project(page, [COLUMNS, *EXAMPLES], [site.page("/market", as_page())])
    learn(page, page.get_by_role("button", name="Day first").click)
    ends = page.locator("td:nth-of-type(2) bdi").evaluate_all(
        "values => values.map(value => Math.round(value.getBoundingClientRect().right))"
    )
    assert len(set(ends)) == 1

    page.get_by_role("button", name="summary of Price").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 cells don’t parse as money")
    assert_accessible(page)
    page.get_by_label("From").fill("99.5")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("#shown")).to_have_text("3 of 12 rows")
    page.get_by_role("link", name="Price", exact=True).click()
    expect(page.locator("[aria-sort=ascending]")).to_contain_text("Price")
    assert [row[1] for row in shown_rows(page)] == ["100 €", "140 €", "1.299,00 €"]
    assert finished_table(page)[3][:5] == ["Iron skillet", "1299.00", "2", "kg", "2031-02-01"]
    page.get_by_label("Price from 99.5").click()
    expect(page.locator("#shown")).to_have_text("12 rows")

    page.get_by_role("button", name="summary of Weight").click()
    page.get_by_label("Type", exact=True).select_option("text")
    learn(page, page.get_by_role("button", name="Change").click)
    expect(page.get_by_role("button", name="summary of Weight")).to_have_text("text")

    page.goto(page.url.partition("?")[0] + "review/?kind=values")
    assert_accessible(page)
    learn(page, lambda: page.keyboard.press("k"))
    expect(page.get_by_text("“On request” doesn’t parse")).to_be_hidden()

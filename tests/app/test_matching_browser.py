"""Matched sources, and a table from an address alone, in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import (
    PATIENCE,
    assert_accessible,
    finished_table,
    learn,
    shown_rows,
    start_project,
    wait_for_table,
)
from tests.support.fairs import (
    COLUMNS,
    NORTH,
    SOUTH,
    WITH_COUNTIES,
    as_reversed_table,
    as_table,
    with_two_lists,
)


def test_an_address_gives_a_table_that_is_shaped_extended_and_downloaded(page, site):
    def button(name):
        return page.get_by_role("button", name=name, exact=True)

    page.goto("/")
    page.get_by_label("The address of a list page").fill(site.page("/fairs", with_two_lists()))
    page.keyboard.press("Enter")
    wait_for_table(page)
    button("Try the next list").click()
    expect(page.locator("#proposal")).to_contain_text("List 2 of")
    button("Back to the list before").click()
    expect(page.locator("#proposal")).to_contain_text("List 1 of")

    button("Rename, split or remove Place").click()
    assert_accessible(page)
    page.get_by_label("Name of the first part").fill("Town")
    learn(page, button("Split").click)
    assert shown_rows(page) == WITH_COUNTIES
    button("Rename, split or remove Place 2").click()
    learn(page, button("Remove the column").click)
    button("Rename, split or remove Fee").click()
    page.get_by_label("Name", exact=True).fill("Price")
    learn(page, button("Rename").click)

    button("Add more addresses").click()
    page.get_by_label("Web addresses").fill(site.page("/south", as_table(SOUTH, ["Fair", "Town", "Price"])))
    button("Add and run").click()
    expect(page.locator("#matched")).to_be_visible(timeout=PATIENCE)
    button("Keep this list").click()
    expect(page.locator("#proposal")).to_be_hidden()
    header, *rows = finished_table(page)
    assert (header, len(rows), rows[-1]) == (
        ["Fair", "Town", "Price"],
        18,
        ["Tall Ship Parade", "Lowick", "14.20"],
    )


def test_names_alone_are_matched_and_each_source_is_answered_once(page, site):
    urls = [site.page("/north", as_table(NORTH)), site.page("/south", as_reversed_table(SOUTH))]
    start_project(page, [COLUMNS], urls)
    assert shown_rows(page) == NORTH + SOUTH
    page.get_by_role("gridcell", name="Garrow").click()
    page.get_by_label("Evidence", exact=True).get_by_role("link", name="Check them").click()
    expect(page.locator(".guess")).to_contain_text("/south")
    assert_accessible(page)

    fair = page.get_by_label("Fair of record 1").input_value()
    for more in page.locator(".guess summary").all():
        more.click()
    page.get_by_role("button", name="Fair: None on this page").click()
    candidate = page.get_by_role("button", name=f"Town: {fair}").first
    candidate.click()
    expect(candidate).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Town of record 1")).to_have_value(fair)
    learn(page, page.get_by_role("button", name="These are right").click)
    expect(page.locator(".guess")).to_contain_text("/north")
    learn(page, lambda: page.keyboard.press("x"))

    page.get_by_role("link", name="Table").first.click()
    wait_for_table(page)
    assert shown_rows(page) == [["", fair, fee] for fair, _, fee in SOUTH]
    page.get_by_role("link", name="Sources").first.click()
    learn(page, page.get_by_role("button", name="Undo that answer").click)
    expect(page.locator("#sources .badge")).to_have_text(["Matched", "Read"])

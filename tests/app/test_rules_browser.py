"""The Rules tab in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible, learn, open_tab, start_project
from tests.support.novels import COLUMNS, EXAMPLES, serve_both


def test_rules_are_added_accepted_written_and_removed(page, site):
    start_project(page, [COLUMNS, *EXAMPLES], serve_both(site))
    open_tab(page, "Rules")
    page.get_by_label("Rule", exact=True).select_option("length")
    page.get_by_label("At most").fill("2")
    page.get_by_label("Firmness").select_option("penalty")
    page.get_by_label("Penalty 1 is").fill("0.1")
    learn(page, page.get_by_role("button", name="Add the rule").click)
    page.get_by_text("still break").click()
    expect(page.locator("#broken-1")).to_contain_text("Things Fall Apart")
    learn(page, page.get_by_role("button", name="Accept").first.click)

    page.get_by_text("Edit as text").click()
    editor = page.locator("#rules-text")
    written = editor.input_value()
    editor.fill(f"{written}\nyear is a numbr")
    page.get_by_role("button", name="Save and run").click()
    expect(page.locator("#editor [data-problem]")).to_contain_text("Line 3, column 11")
    assert_accessible(page)
    page.keyboard.type("number")
    learn(page, page.get_by_role("button", name="Save and run").click)
    learn(page, page.get_by_role("button", name="Remove").first.click)
    # The second half of a double click, on the next rule's button.
    page.get_by_role("button", name="Remove").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert not page.locator("form[aria-busy]").count()
    expect(editor).to_have_value(f"{written.splitlines()[1]}\nyear is a number")

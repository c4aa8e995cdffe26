from playwright.sync_api import expect

from tests.support.browser import (
    PATIENCE,
    assert_accessible,
    cell,
    finished_table,
    learn,
    press,
    start_project,
    wait_for_table,
)
from tests.support.novels import COLUMNS, NOVELS, as_list
from tests.support.page_tab import click_on, drag_across, give_column, lit, picked, rows_beside, settle
from tests.support.pages import bullets, each

# Each record is spread over two lists, so no element of the page holds one whole.
SCATTERED = "<ol><li>{}</ol><ul><li>Author: {}<li>Year: {}</ul>"


def start_marking(page, url):
    page.get_by_label("Web addresses").fill(url)
    page.get_by_role("button", name="Mark examples on the pages").click()
    expect(page.locator("#tally")).to_have_text("The table fills as you mark.", timeout=PATIENCE)


def extract(page):
    page.get_by_role("button", name="Extract the table").click()
    page.wait_for_selector("#table", timeout=PATIENCE)
    return finished_table(page)


def test_the_mouse_marks_records_that_no_element_holds(page, site):
    trap = f'<img src="{site.url("/trap")}" onerror="alert(1)"><script>fetch("{site.url("/trap")}")</script>'
    start_marking(page, site.page("/list", f"<h1>🌳 𝒩ovels &lt;b&gt;</h1>{trap}{each(SCATTERED, NOVELS)}"))
    expect(page.locator("#rebuilt h3")).to_have_text("🌳 𝒩ovels <b>")
    click_on(page, "Eyre")
    expect(picked(page)).to_have_text("Jane Eyre")
    give_column(page, "Title")
    for name, value in zip(COLUMNS[1:], NOVELS[1][1:], strict=True):
        drag_across(page, value)
        give_column(page, name)
    assert lit(page, "Author") == [author for _, author, _ in NOVELS]
    assert rows_beside(page) == NOVELS

    page.get_by_role("button", name="Next example").click()
    for name, value in zip(COLUMNS, NOVELS[4], strict=True):
        drag_across(page, value)
        give_column(page, name)
    page.reload()
    expect(page.locator("#examples .chip")).to_have_text([*NOVELS[1], *NOVELS[4]])
    assert_accessible(page)
    assert extract(page) == [COLUMNS, *NOVELS]
    assert "/trap" not in site.paths


def test_the_keyboard_alone_marks_examples(page, site):
    start_marking(page, site.page("/list", as_list(NOVELS)))
    page.locator("#rebuilt").focus()
    press(page, "ArrowDown", "ArrowDown", "Enter", *"Title", "Enter")
    settle(page)
    press(page, "ArrowRight", "ArrowRight", "Shift+ArrowRight")
    expect(picked(page)).to_have_text("Jane Austen")
    press(page, "Enter", *"Author", "Enter", "ArrowRight", "ArrowRight", "Enter", *"Year", "Enter")
    settle(page)
    press(page, "PageDown", "p")
    expect(page.locator("#examples .chip")).to_have_text([*NOVELS[0], *NOVELS[1]])
    settle(page)
    press(page, "ArrowDown", "ArrowDown", "Delete")
    expect(page.locator("#examples .chip")).to_have_count(5)
    press(page, "ArrowUp", "ArrowDown", "2")
    expect(page.locator("#examples .chip")).to_have_text([*NOVELS[0], *NOVELS[1]])
    assert extract(page) == [COLUMNS, *NOVELS]


def test_a_finger_marks_part_of_a_line_on_a_phone(page, site):
    page.set_viewport_size({"width": 375, "height": 720})
    start_marking(page, site.page("/list", bullets(NOVELS, "{}, by {} ({})")))
    for value in ("Dracula, by Bram Stoker (1897)", "by Bram Stoker"):
        click_on(page, "Stoker")
        expect(picked(page)).to_have_text(value)
    page.get_by_label("Start a word later").click()
    give_column(page, "Author")
    assert rows_beside(page) == [[author] for _, author, _ in NOVELS]
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert_accessible(page)


def test_a_cell_leads_to_its_place_and_a_click_there_corrects_it(page, site):
    start_project(page, [COLUMNS, *NOVELS[:3]], [site.page("/list", as_list(NOVELS))])
    cell(page, "Toni Morrison").click()
    page.get_by_role("link", name="On the page").click()
    expect(page.locator("mark.picked")).to_have_text("Toni Morrison")
    assert lit(page, "Year") == [year for _, _, year in NOVELS]
    assert_accessible(page)

    click_on(page, "Morrison")
    learn(page, lambda: press(page, "2"))
    assert rows_beside(page)[7] == ["Beloved", "Morrison", "1987"]
    learn(page, lambda: press(page, "u"))
    assert rows_beside(page) == NOVELS

    page.locator("#read").get_by_text("Kim").click()
    expect(page.locator("mark.picked")).to_have_text("Kim")
    learn(page, lambda: press(page, "x"))
    expect(page.locator("#rebuilt .rejected").first).to_have_text("Kim")
    assert rows_beside(page) == NOVELS[:4] + NOVELS[5:]
    click_on(page, "Kim")
    learn(page, lambda: give_column(page, "Title"))
    click_on(page, "1958")
    learn(page, page.get_by_role("button", name="Not a value").click)
    page.get_by_role("link", name="Table").click()
    assert finished_table(page)[5:8] == [*NOVELS[4:6], [*NOVELS[6][:2], ""]]


def test_a_click_adds_a_column_to_a_table(page, site):
    start_project(page, [row[:2] for row in (COLUMNS, *NOVELS[:3])], [site.page("/list", as_list(NOVELS))])
    page.get_by_role("link", name="Page", exact=True).click()
    expect(page.locator("#tally")).to_have_text("8 records on this page")
    click_on(page, "1925")
    give_column(page, "Year")
    assert rows_beside(page) == NOVELS
    page.get_by_role("button", name="Save and run").click()
    expect(cell(page, "1987")).to_be_visible(timeout=PATIENCE)
    wait_for_table(page)

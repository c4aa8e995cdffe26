"""Whole jobs in Chromium, on the real server."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support import novels
from tests.support.browser import (
    PATIENCE,
    assert_accessible,
    cell,
    copied,
    drag_over,
    finished_table,
    learn,
    open_tab,
    paste,
    press,
    shown_rows,
    start_project,
    wait_for_table,
)
from tests.support.novels import NOVELS
from tests.support.prize import COLUMNS, EXAMPLES, REFUSED, SHORTLISTED, WINNERS, serve_all


def start_novels(page, site):
    start_project(page, [COLUMNS, *novels.EXAMPLES], novels.serve_both(site))


def test_eight_lists_of_a_prizes_winners_become_one_checked_table(page, site):
    assert_accessible(page)
    start_project(page, [COLUMNS, *EXAMPLES], serve_all(site))
    assert sorted(shown_rows(page)) == sorted(WINNERS[:28] + SHORTLISTED)

    # The site that answers 403 is copied from another tab, and pasted.
    expect(page.locator(".notice.warn")).to_contain_text("403")
    page.get_by_role("link", name="Fix it").click()
    other = page.context.new_page()
    other.set_content(REFUSED)
    press(other, "ControlOrMeta+a", "ControlOrMeta+c")
    other.close()
    box = page.get_by_role("textbox", name="Paste the page")
    box.press("ControlOrMeta+v")
    assert "<li>" in box.input_value()
    assert_accessible(page)
    page.get_by_role("button", name="Use this page").click()
    expect(page.locator("#source-7")).to_contain_text("16 records used", timeout=PATIENCE)

    # The overlap shows rows that one source alone has: its shortlist, which is then left out.
    expect(page.locator(".overlap tr", has_text="/library").locator("td").nth(1)).to_have_text("4")
    page.locator("#source-2").get_by_text("Lists and sections").click()
    expect(learn(page, page.get_by_label("Also in stock").click)).to_contain_text("4 rows removed")
    expect(page.get_by_label("Also in stock")).not_to_be_checked()

    # The sources disagree on one year, and the evidence shows who says what.
    open_tab(page, "Table")
    page.get_by_label("Sources differ").check()
    expect(page.locator("#shown")).to_have_text("1 of 30 rows")
    cell(page, "1998").click()
    expect(page.locator(".rival mark")).to_have_text(["Amsterdam", "Ian McEwan", "1989"])
    expect(page.locator(".rival figcaption")).to_contain_text("/bookshop")
    assert_accessible(page)
    learn(page, page.get_by_role("button", name="Use this: 1989").click)
    assert shown_rows(page) == [["Amsterdam", "Ian McEwan", "1989"]]
    learn(page, page.get_by_role("button", name="Undo").click)
    learn(page, page.get_by_role("button", name="Confirm row").click)
    assert finished_table(page) == [COLUMNS, ["Amsterdam", "Ian McEwan", "1998"]]

    open_tab(page, "Review")
    assert_accessible(page)
    page.get_by_role("application").focus()
    expect(learn(page, lambda: press(page, "Enter"))).to_contain_text("No value changed")
    open_tab(page, "Corrections")
    expect(page.locator(".correction b")).to_have_text(["Read rightly", "Confirmed", "Excluded"])
    page.emulate_media(color_scheme="dark")
    assert_accessible(page)
    open_tab(page, "History")
    assert_accessible(page)

    open_tab(page, "Table")
    page.get_by_role("link", name="Year").click()
    expect(page.locator("[aria-sort=ascending] a")).to_have_text("Year")
    assert finished_table(page) == [COLUMNS, *WINNERS]
    assert site.paths.count("/encyclopedia") == 1


def test_every_correction_is_made_and_undone_from_the_keyboard(page, site):
    def keys(*names):
        return learn(page, lambda: press(page, *names))

    start_novels(page, site)
    page.get_by_label("Search the table").focus()
    press(page, "Enter", "PageDown", "ArrowRight", "r")
    expect(page.get_by_role("application")).to_be_focused()
    assert_accessible(page)
    keys("ArrowRight", "ArrowRight", "ArrowRight", "2", "Enter")
    assert shown_rows(page)[7] == ["Beloved", "Morrison", "1987"]
    keys("u")
    expect(cell(page, "Toni Morrison")).to_be_focused()

    press(page, "ArrowUp", "End", "e")
    expect(page.get_by_label("Type the value")).to_be_focused()
    keys(*"1959", "Enter")
    expect(cell(page, "1959")).to_contain_text("edited")
    keys("c")
    expect(page.get_by_title("You confirmed this row")).to_have_count(1)
    keys("p")
    expect(page.locator("#heading")).to_contain_text("4 examples")

    expect(keys("ArrowUp", "x")).to_contain_text("1 row removed")
    press(page, "ArrowUp", "s")
    expect(page.get_by_role("button", name="Split off").first).to_be_focused()
    keys("Enter")
    assert shown_rows(page).count(NOVELS[4]) == 2
    press(page, "m")
    expect(page.locator("#partners button").first).to_contain_text("Kipling")
    keys("Tab", "Enter")
    assert shown_rows(page).count(NOVELS[4]) == 1

    for _ in range(6):
        keys("ControlOrMeta+z")
    assert shown_rows(page) == NOVELS
    expect(page.locator("#heading")).to_contain_text("3 examples")


def test_a_second_tab_is_asked_before_it_overwrites(page, site):
    def type_year(tab, year):
        cell(tab, "1901").click()
        tab.get_by_label("Type the value").fill(year)
        press(tab, "Enter")

    start_novels(page, site)
    second = page.context.new_page()
    second.goto(page.url)
    learn(page, lambda: type_year(page, "1900"))
    type_year(second, "1902")
    expect(second.get_by_role("dialog")).to_contain_text("Year: 1900")
    learn(second, second.get_by_role("button", name="Apply mine over it").click)
    assert shown_rows(second)[4] == ["Kim", "Rudyard Kipling", "1902"]


def test_markup_emoji_and_right_to_left_text_stay_text_with_highlights_in_place(page, site):
    columns = ["<b>שם</b>", "🙂 Year"]
    names = ["שלום עולם", "<img src=x> tag", "مرحبا بالعالم", "Plain words", "ספר טוב מאוד", "Last one"]
    rows = [[name, str(year)] for year, name in enumerate(names, 1990)]
    items = "".join(f"<li>👨‍👩‍👧 🎉 <i>{name.replace('<', '&lt;')}</i> ({year})" for name, year in rows)
    start_project(page, [columns, *rows[:4]], [site.page("/mixed", f"<ul>{items}</ul>")])
    expect(page.get_by_role("columnheader", name=columns[0])).to_be_visible()
    assert shown_rows(page) == rows
    cell(page, rows[1][0]).click()
    expect(page.locator("#evidence mark")).to_have_text(rows[1])

    cell(page, rows[4][0]).click()
    expect(page.locator("#evidence mark")).to_have_text(rows[4])
    page.get_by_role("button", name="Misread").click()
    expect(page.get_by_role("application").locator("mark")).to_have_text(rows[4])
    drag_over(page.get_by_role("application"), "טוב מאוד")
    page.get_by_role("dialog").get_by_role("button", name=columns[0], exact=True).click()
    learn(page, page.get_by_role("button", name="Save and learn").click)
    expect(page.locator("#evidence mark.current")).to_have_text("טוב מאוד")
    expect(page.locator("main img")).to_have_count(0)


def test_a_run_shows_its_progress_and_is_cancelled(page, site):
    urls = [novels.serve_both(site)[0], site.route("/stalls", lambda _: site.closing.wait())]
    paste(page, "Name of column 1", copied([COLUMNS, *novels.EXAMPLES]))
    page.get_by_label("Web addresses").fill("\n".join(urls))
    page.get_by_role("button", name="Extract the table").click()
    expect(page.locator(".source-states .badge")).to_have_text(["Read", "Reading"], timeout=PATIENCE)
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("This run was cancelled")).to_be_visible()


def test_the_slider_the_search_and_the_project_menu(page, site):
    page.get_by_label("Project name").fill("Shelf")
    start_novels(page, site)
    page.get_by_label("Confidence threshold").press("End")
    expect(page.get_by_text("No row matches")).to_be_visible()
    page.get_by_label("Which side of the threshold").select_option("below")
    page.get_by_label("Search the table").fill("bronte")
    expect(page.locator("#shown")).to_have_text("1 of 8 rows")
    page.reload()
    assert shown_rows(page) == [NOVELS[1]]

    page.get_by_title("More").click()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save as a project file").click()
    with page.expect_navigation():
        page.get_by_role("button", name="Duplicate").click()
    page.goto("/")
    with page.expect_navigation():
        page.get_by_label("Import a project file").set_input_files(Path(saved.value.path()))
    wait_for_table(page)
    assert shown_rows(page) == NOVELS
    page.goto("/")
    page.get_by_label("Search the projects").fill("shelf")
    expect(page.locator(".projects > li")).to_have_count(3)
    assert_accessible(page)

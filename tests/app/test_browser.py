"""The real server, used through Chromium."""

from playwright.sync_api import expect

from tests.support.browser import copied, finished_table, grid, paste
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, as_table, serve_both


def test_from_the_empty_form_to_the_downloaded_csv(page, site):
    paste(page, "Name of column 1", copied([COLUMNS, *EXAMPLES]))
    page.get_by_label("Web addresses").fill("\n".join([*serve_both(site), site.url("/gone")]))
    page.get_by_role("button", name="Extract the table").click()
    assert finished_table(page) == [COLUMNS, *NOVELS]
    expect(page.locator(".notice.warn")).to_contain_text("404")

    page.get_by_role("gridcell", name="Bram Stoker").click()
    expect(page.get_by_label("Evidence", exact=True).locator("mark.current")).to_have_text(
        ["Bram Stoker"] * 2
    )
    page.keyboard.press("Escape")
    expect(page.get_by_label("Evidence", exact=True)).to_be_hidden()

    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Remove column 2").click()
    page.get_by_label("Name of column 1").fill("Book")
    page.get_by_role("button", name="Save and run").click()
    assert finished_table(page) == [["Book", "Year"], *([title, year] for title, _, year in NOVELS)]

    page.get_by_title("More").click()
    page.get_by_role("link", name="Delete project").click()
    page.get_by_role("button", name="Delete project").click()
    expect(page.get_by_role("button", name="Try the sample")).to_be_visible()


def test_an_error_keeps_the_typed_text_and_the_chosen_files(page):
    examples = [["Emma", "", "1815"], ["", "", ""], *EXAMPLES[1:]]
    paste(page, "Name of column 1", copied([["Title", "Title", "Year"], *examples]))
    saved = {"name": "saved.html", "mimeType": "text/html", "buffer": as_list(NOVELS[:6]).encode()}
    page.get_by_label("Saved pages").set_input_files(saved)
    page.get_by_text("Paste a page’s HTML or text").click()
    page.get_by_label("Pasted page").fill(as_table(NOVELS[1:]))
    page.get_by_role("button", name="Extract the table").click()
    expect(page.locator("#verdict")).to_contain_text("Two columns are named “Title”")

    page.get_by_label("Name of column 2").fill("Author")
    page.get_by_role("button", name="Extract the table").click()
    assert finished_table(page) == [COLUMNS, *NOVELS]
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Name of column 1").wait_for()
    assert grid(page) == [COLUMNS, examples[0], *EXAMPLES[1:]]


def test_the_grid_takes_typing_and_grows_and_shrinks(page):
    page.get_by_label("Name of column 1").focus()
    page.keyboard.type("a")
    moves = ["Tab", "Tab", "Tab", "Enter", "Enter", "Enter", "Shift+Enter"]
    for move, letter in zip(moves, "bcdefgh", strict=True):
        page.keyboard.press(move)
        page.keyboard.type(letter)
    assert grid(page) == [["a", "b", "c"], ["d", "", ""], ["e", "", ""], ["h", "", ""], ["g", "", ""]]
    page.get_by_role("button", name="Remove example 2").click()
    page.get_by_role("button", name="Remove column 3").click()
    page.get_by_role("button", name="Column", exact=True).click()
    page.keyboard.type("i")
    assert grid(page) == [["a", "b", "i"], ["d", "", ""], ["h", "", ""], ["g", "", ""]]


def test_the_grid_takes_a_spreadsheets_quoting_and_a_header_pasted_too_low(page):
    paste(page, "Example 1, column 1", 'A\tB\tC\tD\n"two\nlines"\t"say ""hi"""\t\t"Heroes" live\n')
    page.get_by_role("button", name="Use the first row as column names").click()
    assert grid(page)[:2] == [["A", "B", "C", "D"], ["two lines", 'say "hi"', "", '"Heroes" live']]


def test_a_paste_past_the_limit_changes_nothing(page):
    before = grid(page)
    paste(page, "Name of column 1", "x\t" * 40)
    expect(page.locator("#grid-message")).to_contain_text("the limit is 30")
    assert grid(page) == before


def test_an_examples_file_fills_the_grid(page):
    picker = page.get_by_label("Load from CSV")
    picker.set_input_files({"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7"})
    expect(page.locator("#grid-message")).to_contain_text("a.pdf")
    picker.set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"Title,Year\nEmma,1815\n"})
    expect(page.get_by_label("Name of column 1")).to_have_value("Title")
    assert grid(page) == [["Title", "Year"], ["Emma", "1815"]]


def test_columns_move_by_keyboard_and_by_dragging(page):
    paste(page, "Name of column 1", "a\tb\tc\n1\t2\t3")
    page.get_by_role("button", name="Move column 3:").focus()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    assert grid(page)[:2] == [["c", "a", "b"], ["3", "1", "2"]]
    page.get_by_role("button", name="Move column 2:").drag_to(page.get_by_label("Name of column 3"))
    assert grid(page)[:2] == [["c", "b", "a"], ["3", "2", "1"]]

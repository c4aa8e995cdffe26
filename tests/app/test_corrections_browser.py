"""Correcting, reviewing and editing at a typist's speed, in Chromium."""

from playwright.sync_api import expect

from tests.support import novels, prize
from tests.support.abridged import ABRIDGED, serve_abridged
from tests.support.browser import (
    assert_accessible,
    cell,
    copied,
    drag_over,
    grid,
    learn,
    paste,
    press,
    shown_rows,
    start_project,
    wait_for_table,
)
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS
from tests.support.pages import BOOKS

PHONE = {"width": 375, "height": 700}


def kinds(page):
    path = page.url.split("/projects/")[1].split("/")[0]
    return [each["kind"] for each in page.request.get(f"/api/projects/{path}/corrections").json()["items"]]


def load(page, rows):
    body = "".join(",".join(row) + "\n" for row in rows).encode()
    page.locator("#examples-file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": body})


def save(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Save and run").click()
    wait_for_table(page)


def test_a_first_row_that_may_be_an_example_is_asked_about(page):
    note = page.locator("#names-note")
    paste(page, "Name of column 1", copied(EXAMPLES))
    assert grid(page) == [["", "", ""], *EXAMPLES]
    expect(note).to_contain_text("taken as an example")

    worded = [novel[:2] for novel in EXAMPLES]
    load(page, worded)
    expect(note).to_contain_text("has become the columns’ names")
    assert_accessible(page)
    page.get_by_role("button", name="It is an example").click()
    assert grid(page) == [["", ""], *worded]
    page.get_by_role("button", name="Use the first row as column names").click()
    assert grid(page) == worded


def test_a_typed_value_outlasts_edits_and_none_drops_it_unasked(page, site):
    def reordered(rows):
        return [[year, title, author] for title, author, year in rows]

    start_project(page, [COLUMNS, *EXAMPLES], novels.serve_both(site))
    cell(page, "1901").click()
    page.get_by_label("Type the value").fill("1900")
    learn(page, lambda: press(page, "Enter"))
    table = page.url

    page.goto(f"{table}edit/")
    paste(page, "Name of column 1", copied(NOVELS[1:4]))
    assert grid(page)[:4] == [COLUMNS, *NOVELS[1:4]]
    paste(page, "Name of column 1", copied(reordered([COLUMNS, *NOVELS[5:]])))
    save(page)
    assert shown_rows(page)[4] == ["1900", "Kim", "Rudyard Kipling"]
    press(page, "u")
    expect(page.locator("#toast")).to_contain_text("Nothing was undone")

    page.goto(f"{table}edit/")
    load(page, [[name.lower() for name in COLUMNS], *EXAMPLES])
    expect(page.get_by_label("Name of column 1")).to_have_value("title")
    save(page)
    assert shown_rows(page)[4] == ["Kim", "Rudyard Kipling", "1900"]

    page.locator("[data-dialog$='/change/']").last.click()
    page.get_by_role("button", name="Remove the column").click()
    expect(page.locator("#conflict")).to_contain_text("would drop 1 correction")
    assert_accessible(page)
    press(page, "Enter")
    expect(page.locator("dialog[open]")).to_have_count(0)

    page.set_viewport_size(PHONE)
    page.goto(f"{table}edit/")
    paste(page, "Name of column 1", copied([["title", "author", "Pages"], ["Emma", "Jane Austen", "474"]]))
    for number in (2, 3):
        page.get_by_label(f"Example {number}, column 3").fill("")
    page.get_by_role("button", name="Save and run").click()
    expect(page.locator("#verdict")).to_contain_text("year: 1900")
    expect(page.get_by_label("Drop it when I save")).to_be_in_viewport()
    assert_accessible(page)
    page.get_by_label("Drop it when I save").check()
    save(page)
    page.goto(f"{table}corrections/")
    expect(page.locator(".corrections")).to_contain_text("Not applied")


def test_a_correction_shows_what_else_it_changed_and_is_kept_to_its_record(page, site):
    def noted():
        return sum("abridged" in title for title, _, _ in shown_rows(page))

    start_project(page, [COLUMNS, *BOOKS[:3]], [serve_abridged(site)])
    cell(page, ABRIDGED[0][0]).click()
    page.get_by_role("button", name="Misread").click()
    drag_over(page.get_by_role("application"), BOOKS[8][0])
    press(page, "1")
    bar = learn(page, lambda: press(page, "Enter"))
    expect(bar).to_contain_text(f"Also {len(ABRIDGED) - 1} other rows changed")
    assert_accessible(page)
    bar = learn(page, page.get_by_role("button", name="Keep it to this record").click)
    expect(bar).to_contain_text("Kept to its record")
    assert noted() == len(ABRIDGED) - 1
    page.set_viewport_size(PHONE)
    learn(page, page.get_by_role("button", name="Let it teach").click)
    assert noted() == 0
    page.get_by_role("link", name="other rows changed").click()
    expect(page.locator("ins")).to_have_text([title for title, _, _ in BOOKS[9:]])

    page.goto(page.url.split("history/")[0] + "corrections/")
    learn(page, page.get_by_role("button", name="Keep it to its record").click)
    expect(page.locator(".corrections .badge")).to_have_text("Kept to its record")
    assert_accessible(page)


def test_quick_keys_act_on_what_the_user_meant(page, site):
    start_project(page, [prize.COLUMNS, *prize.EXAMPLES], prize.serve_all(site))
    table, count = page.url, len(shown_rows(page))
    page.locator("td[data-column]").nth(30).focus()
    learn(page, lambda: press(page, "c"))
    # Both keys wait for the evidence of the cell, and U for the rejection.
    held = []
    page.route("**/rows/*/*/", lambda route: held.append(route))
    press(page, "Escape", "ArrowDown", "x", "x", "u")
    expect(page.locator("#evidence")).to_be_visible()
    page.unroute("**/rows/*/*/")
    expect(page.locator("#learning")).to_contain_text("Undone")
    assert (kinds(page), len(shown_rows(page))) == (["confirm"], count)

    page.goto(f"{table}review/?kind=records")
    asked = page.locator("#review [name=record]")
    skipped = asked.input_value()
    page.get_by_role("application").focus()
    held = []
    page.route("**/review/?*skip*", lambda route: held.append(route))
    press(page, "s", "Enter", "x")
    assert asked.input_value() == skipped
    page.unroute("**/review/?*skip*")
    expect(asked).not_to_have_value(skipped)
    assert kinds(page) == ["confirm"]
    learn(page, lambda: press(page, "Enter"))
    assert kinds(page) == ["confirm", "accept"]

    def as_viewer(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace("<body>", '<body class="only-views">'))

    page.route(table, as_viewer)
    page.goto(table)
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    page.locator("td[data-column]").first.focus()
    press(page, "r", "m", "x", "u", "Enter")
    expect(page.locator("#evidence")).to_be_focused()
    assert [url for url in sent if "/static/" not in url][1:] == []

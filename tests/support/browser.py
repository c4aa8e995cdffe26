"""What a user does in Chromium, and sees there."""

from contextlib import contextmanager
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from extraction.fetch.rendering.features import DISABLE_FEATURES
from tests.support.novels import csv_rows
from tests.support.processes import PATIENCE_SECONDS, find_program

PATIENCE = PATIENCE_SECONDS * 1000
expect.set_options(timeout=30_000)

_ENDS_OF = """(box, text) => {
  const pointAt = (place) => {
    const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && place >= texts.currentNode.length) place -= texts.currentNode.length;
    const letter = new Range();
    letter.setStart(texts.currentNode, place);
    letter.setEnd(texts.currentNode, place + 1);
    const { x, y, width, height } = letter.getBoundingClientRect();
    return [x + width / 2, y + height / 2].map(Math.round);
  };
  const start = box.textContent.indexOf(text);
  return [pointAt(start + 1), pointAt(start + text.length - 2)];
}"""


@contextmanager
def chromium():
    program = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[DISABLE_FEATURES])


def paste(page, label, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_label(label, exact=True).press("ControlOrMeta+v")


def copied(rows):
    return "".join("\t".join(row) + "\r\n" for row in rows)


def grid(page):
    return page.locator("#grid tr").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('[type=text]')].map(input => input.value))"
    )


def drag_over(box, text):
    """Selects the text with the mouse, a letter short at each end, as people do."""
    box.scroll_into_view_if_needed()
    start, end = box.evaluate(_ENDS_OF, text)
    box.page.mouse.move(*start)
    box.page.mouse.down()
    box.page.mouse.move(*end)
    box.page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def start_project(page, rows, urls):
    paste(page, "Name of column 1", copied(rows))
    page.get_by_label("Web addresses").fill("\n".join(urls))
    page.get_by_role("button", name="Extract the table").click()
    wait_for_table(page)


def wait_for_table(page):
    expect(page.get_by_role("button", name="Run again")).to_be_visible(timeout=PATIENCE)
    page.wait_for_load_state()


def learn(page, act):
    """Does something that starts a run, and waits until the page shows its result."""
    before = page.locator("#learning").evaluate("bar => bar.firstElementChild?.dataset.run ?? ''")
    act()
    done = page.locator(f"#learning [data-run$='-done']:not([data-run='{before}'])")
    expect(done).to_be_visible(timeout=PATIENCE)
    return done


def cell(page, text):
    return page.locator("td[data-column]").filter(has=page.get_by_text(text, exact=True))


def shown_rows(page):
    return page.locator("#table tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('.cell')].map(cell => cell.querySelector('bdi')"
        "?.textContent ?? ''))"
    )


def finished_table(page):
    wait_for_table(page)
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    page.keyboard.press("Escape")
    return csv_rows(Path(download.value.path()).read_bytes())


def assert_accessible(page):
    findings = Axe().run(page).response["violations"]
    serious = [each for each in findings if each["impact"] in ("serious", "critical")]
    assert not serious, [(each["id"], each["nodes"][0]["html"]) for each in serious]


def open_tab(page, name):
    link = page.locator("#tabs").get_by_role("link", name=name)
    if not link.is_visible():  # it is folded away
        page.locator("#tabs summary").click()
    with page.expect_navigation():
        link.click()

"""What a user does in the Page tab, and sees there."""

import json

from playwright.sync_api import expect

_POINTS = """(box, [text, after]) => {
  const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const letters = [];
  while (texts.nextNode()) {
    for (let n = 0; n < texts.currentNode.length; n++) letters.push([texts.currentNode, n]);
  }
  const start = box.textContent.indexOf(text, box.textContent.indexOf(after));
  if (start < 0) throw new Error(`The page lacks ${text}`);
  const rectOf = ([node, n]) => {
    const letter = new Range();
    letter.setStart(node, n);
    letter.setEnd(node, n + 1);
    return letter.getBoundingClientRect();
  };
  box.scrollIntoView({ block: "nearest" });
  const [own, frame] = [rectOf(letters[start]), box.getBoundingClientRect()];
  const isBeside = own.x < frame.x || own.x > frame.right - 150;
  box.scrollBy(isBeside ? own.x - frame.x - 60 : 0, own.y - frame.y - frame.height / 2);
  const ends = [start, start + text.length - 1].map((place) => rectOf(letters[place]));
  return ends.map(({ x, y, width, height }, end) => [x + ((1 + end) * width) / 3, y + height / 2]);
}"""


def points_of(page, text, after=""):
    """Of its first and last letter, where the page first has it from the text `after` on."""
    return page.locator("#rebuilt").evaluate(_POINTS, [text, after])


def click_on(page, text, after=""):
    page.mouse.click(*points_of(page, text, after)[0])


def drag_across(page, text, after=""):
    start, end = points_of(page, text, after)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def picked(page):
    return page.locator("#picked bdi")


def give_column(page, name):
    """An existing one, or else a new one. Waits for the table beside the page."""
    swatch = page.locator("#swatches button").filter(has=page.get_by_text(name, exact=True))
    if swatch.count():
        swatch.click()
    else:
        page.get_by_label("New column’s name").fill(name)
        page.get_by_role("button", name="Add as column").click()
    settle(page)


def settle(page):
    expect(page.locator("#bench[aria-busy]")).to_have_count(0)


def rows_beside(page):
    return page.locator("#read tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.querySelector('bdi')?.textContent ?? ''))"
    )


def lit(page, column):
    """The texts on the page that have the column's colour."""
    return page.locator(f"#rebuilt mark[title='{column}']").all_text_contents()


def readings_in(shown):
    """What a parsed Page tab gives its scripts."""
    return json.loads(shown.select_one("#readings script").text)


def text_at(shown, start, end):
    first = readings_in(shown)["start"]
    return json.loads(shown.select_one("#page-text").text)[start - first : end - first]


def wanted_in(shown):
    """The page's text at the cell that a parsed Page tab was opened for."""
    readings = readings_in(shown)
    (record,) = (each for each in readings["records"] if each["digest"] == readings["wanted"]["digest"])
    (name,) = (each["name"] for each in readings["columns"] if each["id"] == readings["wanted"]["column"])
    return text_at(shown, record["cells"][name]["start"], record["cells"][name]["end"])

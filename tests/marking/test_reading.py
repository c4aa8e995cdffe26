import pytest

from extraction.loading.reading import read_page
from extraction.marking.missed import missed_entries
from extraction.marking.reading import read_like
from extraction.records.outline import Outline
from extraction.types import Span
from tests.support.novels import COLUMNS, NOVELS
from tests.support.pages import bullets, each, grid, snapshots

CARD = '<article><h2>{}</h2><p class="by">{}</p><p>First printed in {}</p><button>Borrow</button></article>'


def page_with(html):
    return read_page(snapshots([html])[0])


def span_of(page, text, after=""):
    start = page.text.index(text, page.text.index(after))
    return Span(start, start + len(text))


def marks_of(page, row):
    return {column: span_of(page, value, row[0]) for column, value in enumerate(row) if value}


def read(page, marked, typed=(), within=None):
    return read_like(Outline(page), COLUMNS, marked, typed, within or Span(0, len(page.text)))


def rows_of(reading):
    return [[record.cells.get(c, ("",))[0] for c in range(len(COLUMNS))] for record in reading.records]


@pytest.mark.parametrize(
    "html",
    [
        grid([COLUMNS, *NOVELS]).replace("<td>", "<th>", 3),
        each(CARD, NOVELS),
        bullets(NOVELS, "<i>{}</i> by {} ({})"),
        bullets(NOVELS, "{}, {}, {}"),
        each("<ul><li>{}</ul><ul><li>Author: {}<li>Year: {}</ul>", NOVELS),
        f"<pre>{each('{} - {} [{}]' + chr(10), NOVELS)}</pre>",
    ],
)
def test_two_marked_records_give_the_table(html):
    page = page_with(f"<nav><a href=/>Home</a></nav><h1>Novels</h1>{html}")
    reading = read(page, [marks_of(page, NOVELS[1]), marks_of(page, NOVELS[4])])
    assert (rows_of(reading), reading.count, reading.strays, reading.repeats) == (NOVELS, 8, [], [])
    assert [record.example for record in reading.records] == [None, 0, None, None, 1, None, None, None]
    assert all(
        page.quote(span) == value for record in reading.records for value, span in record.cells.values()
    )


@pytest.mark.parametrize("html", [grid(NOVELS), each(CARD, NOVELS), bullets(NOVELS, "{}, {}, {}")])
def test_one_marked_value_lights_its_place_in_every_record(html):
    page = page_with(html)
    reading = read(page, [{1: span_of(page, "Bram Stoker")}])
    assert rows_of(reading) == [["", author, ""] for _, author, _ in NOVELS]


def test_typed_examples_fill_the_columns_that_are_not_marked():
    page = page_with(grid(NOVELS))
    marked = [{0: span_of(page, "Kim"), 2: span_of(page, "1901")}]
    assert rows_of(read(page, marked, [("emma", "Jane Austen", "")])) == NOVELS


def test_only_the_records_in_sight_are_read():
    page = page_with(grid(NOVELS))
    reading = read(page, [marks_of(page, NOVELS[0])], within=Span(page.text.index("Things"), len(page.text)))
    assert (rows_of(reading), reading.count) == (NOVELS[6:], 8)


def test_the_rows_of_a_tall_cell_are_one_record():
    form = "<tr><td rowspan=2>{}<td rowspan=2>{}<td rowspan=2>{}<td>hardback<tr><td>paperback"
    page = page_with(f"<table>{each(form, NOVELS)}</table>")
    assert rows_of(read(page, [marks_of(page, NOVELS[1]), marks_of(page, NOVELS[4])])) == NOVELS


def test_a_value_that_its_record_has_twice_is_read_and_reported_with_its_place():
    rows = [(title, year, year.replace("0", "6") + "5" * (title != "Dracula")) for title, _, year in NOVELS]
    page = page_with(grid(rows))
    second = page.text.rindex("1897")
    reading = read(page, [{0: span_of(page, "Dracula"), 2: Span(second, second + 4)}])
    assert rows_of(reading) == [[title, "", last] for title, _, last in rows]
    (repeat,) = reading.repeats
    assert (repeat.record.text, *repeat[1:]) == ("Dracula 1897 1897", 2, "1897", 1)


def test_a_mark_in_another_record_is_reported():
    page = page_with(grid(NOVELS))
    mixed = marks_of(page, NOVELS[2]) | {2: span_of(page, "1987")}
    assert read(page, [marks_of(page, NOVELS[0]), marks_of(page, NOVELS[1]), mixed]).strays == [(2, 2)]


@pytest.mark.parametrize("marked", [[], [{}], [{0: Span(0, 3)}]])
def test_marks_with_no_word_read_nothing(marked):
    assert read(page_with(f"<p>***</p>{grid(NOVELS)}"), marked).records == []


def test_an_entry_that_stands_like_the_records_is_missed():
    page = page_with(f"<div class=top><p>Novels</p></div>{each(CARD, NOVELS[:4])}")
    cards = [Span(element.start, element.end) for element in page.elements if element.tag == "article"]
    assert missed_entries(page, cards[:2], cards[3:]) == cards[2:3]

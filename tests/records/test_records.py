"""Records as people write them."""

import pytest

from extraction.loading.reading import read_page
from tests.support.pages import BOOKS, bullets, each, grid, rows_of, run, snapshots, values

LAYOUTS = {
    "cards": each('<div class="card"><h3>{}</h3><p>{}</p><span>{}</span><a>Buy now</a></div>', BOOKS),
    "terms": f"<dl>{each('<dt>{}</dt><dd>{}, {}</dd>', BOOKS)}</dl>",
    "paragraphs": each("<p>{1}: <i>{0}</i>, {2}</p>", BOOKS),
    "breaks": f"<p>{each('{} – {} – {}<br>', BOOKS)}</p>",
    "aligned text": "<pre>" + each("{:30}{:32}{}\n", BOOKS) + "</pre>",
    "captioned lines": "<pre>" + each("Title: {}\nAuthor: {}\nYear: {}\n\n", BOOKS) + "</pre>",
    "captioned cards": each("<h3>{}</h3><ul><li>Written by: {}</li><li>First printed: {}</li></ul>", BOOKS),
    "two rows each": f"<table>{each('<tr><td><b>{}</b></td></tr><tr><td>{} | {}</td></tr>', BOOKS)}</table>",
    "several containers": "".join(f"<h2>Shelf {n}</h2>{bullets(BOOKS[n : n + 4])}" for n in range(0, 16, 4)),
    "one paragraph": f"<p>{'; '.join('{} by {} ({})'.format(*book) for book in BOOKS)}.</p>",
    "two in each line": bullets(
        [a + b for a, b in zip(BOOKS[::2], BOOKS[1::2], strict=True)], "{} by {} ({}); {} by {} ({})"
    ),
    "header row": grid(BOOKS).replace("<table>", "<table><tr><th>Work<th>Writer<th>Date"),
    "plain header row": grid([("Title", "Author", "Year"), *BOOKS]),
    "unwanted columns": grid([(n, *book, f"{200 + 7 * n} pages") for n, book in enumerate(BOOKS, 1)]),
    "title line": "<pre>Books that we have read\n\n" + each("{1}: {0}, {2}\n", BOOKS) + "</pre>",
    "look-alike list": bullets(BOOKS)
    + "<h2>Links</h2><ul><li>About us<li>Write to the editor<li>Privacy</ul>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_record_is_found_and_nothing_else(layout):
    assert rows_of(LAYOUTS[layout]) == BOOKS


def test_a_style_that_changes_mid_page_is_followed():
    page = bullets(BOOKS[:8]) + grid([(year, title, author) for title, author, year in BOOKS[8:]])
    assert rows_of(page, examples=[BOOKS[0], BOOKS[1], BOOKS[9]]) == BOOKS


SHELVES = {
    "Jane Austen": ["Emma", "Persuasion", "Mansfield Park"],
    "Charles Dickens": ["Bleak House", "Hard Times"],
    "Virginia Woolf": ["Orlando", "The Waves", "Mrs Dalloway", "To the Lighthouse"],
    "Albert Camus": ["The Plague"],
    "Franz Kafka": ["The Trial", "The Castle"],
}
SHELVED = [(title, author) for author, titles in SHELVES.items() for title in titles]
SHELF_OPTIONS = {"examples": [SHELVED[1], SHELVED[3], SHELVED[9]], "columns": ("title", "author")}


@pytest.mark.parametrize(
    "form", ["<h2>{}</h2><ul>{}</ul>", "<li>{}<ul>{}</ul></li>"], ids=["heading", "bullet"]
)
def test_a_value_stated_above_its_records_is_filled_down_and_points_there(form):
    page = "".join(form.format(a, each("<li>{}</li>", zip(titles))) for a, titles in SHELVES.items())
    table = run(page, **SHELF_OPTIONS)
    assert values(table.rows, table.columns) == SHELVED
    span = table.rows[2].cells["author"].mentions[0].span
    assert span == table.rows[0].cells["author"].mentions[0].span
    assert read_page(snapshots([page])[0]).text[span.start : span.end] == "Jane Austen"


def test_a_line_that_gives_one_author_several_books_makes_a_row_for_each():
    lines = [(author, ", ".join(f"<i>{title}</i>" for title in titles)) for author, titles in SHELVES.items()]
    lines += [(author, f"<i>{title}</i>") for title, author, _ in BOOKS[:2] + BOOKS[10:]]
    expected = SHELVED + [book[:2] for book in BOOKS[:2] + BOOKS[10:]]
    assert rows_of(bullets(lines, "{}: {}"), **SHELF_OPTIONS) == expected


def test_a_cell_that_spans_two_columns_fills_both():
    films = [(t, a, f"{a.split()[0]} Miller") for t, a, _ in BOOKS]
    page = grid(films).replace("<td>Jean Rhys</td><td>Jean Miller</td>", '<td colspan="2">Jean Rhys</td>')
    rows = rows_of(page, examples=films[:3], columns=("film", "director", "producer"))
    assert rows[3] == ("Wide Sargasso Sea", "Jean Rhys", "Jean Rhys")


def test_every_entry_of_the_list_is_used_or_rejected_with_a_reason():
    source = run(bullets(BOOKS).replace("</ul>", "<li>and more to come soon, we hope</li></ul>")).sources[0]
    assert len(source.records) == len(BOOKS)
    assert [(r.text, bool(r.reason)) for r in source.rejected] == [("and more to come soon, we hope", True)]

"""Small pages, and the table that the engine makes of them."""

from extraction import Examples, Snapshot, extract
from extraction.pages.parse import parse

COLUMNS = ("title", "author", "year")
BOOKS = [
    ("Middlemarch", "George Eliot", "1871"),
    ("Song of Solomon", "Toni Morrison", "1977"),
    ("The Trial", "Franz Kafka", "1925"),
    ("Wide Sargasso Sea", "Jean Rhys", "1966"),
    ("Mrs Dalloway", "Virginia Woolf", "1925"),
    ("Invisible Man", "Ralph Ellison", "1952"),
    ("Persuasion", "Jane Austen", "1817"),
    ("Things Fall Apart", "Chinua Achebe", "1958"),
    ("Bleak House", "Charles Dickens", "1853"),
    ("The Plague", "Albert Camus", "1947"),
    ("Pale Fire", "Vladimir Nabokov", "1962"),
    ("Housekeeping", "Marilynne Robinson", "1980"),
    ("The Name of the Rose", "Umberto Eco", "1980"),
    ("Nostromo", "Joseph Conrad", "1904"),
    ("Dead Souls", "Nikolai Gogol", "1842"),
    ("The Leopard", "Giuseppe Tomasi di Lampedusa", "1958"),
]


def each(form, rows):
    return "".join(form.format(*row) for row in rows)


def bullets(rows, form="{} by {} ({})"):
    return f"<ul>{each(f'<li>{form}</li>', rows)}</ul>"


def grid(rows):
    return (
        "<table>" + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows) + "</table>"
    )


def snapshots(pages):
    return [
        Snapshot(f"page {n}", page.encode(), "text/html; charset=utf-8") for n, page in enumerate(pages, 1)
    ]


def run(*pages, examples=BOOKS[:3], columns=COLUMNS, **options):
    return extract(Examples(tuple(columns), tuple(map(tuple, examples))), snapshots(pages), **options)


def values(holders, columns=COLUMNS):
    return [tuple(h.cells[c].value if c in h.cells else "" for c in columns) for h in holders]


def rows_of(*pages, **options):
    table = run(*pages, **options)
    return values(table.rows, table.columns)


def page_of(html):
    return parse(Snapshot("page", html.encode(), "text/html; charset=utf-8"))

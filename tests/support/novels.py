"""Two small overlapping lists, and the project form that asks for their table."""

import csv
import io
from itertools import chain

COLUMNS = ["Title", "Author", "Year"]
NOVELS = [
    ["Emma", "Jane Austen", "1815"],
    ["Jane Eyre", "Charlotte Brontë", "1847"],
    ["Treasure Island", "Robert Louis Stevenson", "1883"],
    ["Dracula", "Bram Stoker", "1897"],
    ["Kim", "Rudyard Kipling", "1901"],
    ["Mrs Dalloway", "Virginia Woolf", "1925"],
    ["Things Fall Apart", "Chinua Achebe", "1958"],
    ["Beloved", "Toni Morrison", "1987"],
]
EXAMPLES = NOVELS[:3]


def as_list(novels, heading="Novels"):
    items = "".join(f"<li><i>{title}</i> by {author} ({year})</li>" for title, author, year in novels)
    return f"<h1>{heading}</h1><ul>{items}</ul>"


def as_table(novels):
    rows = "".join(f"<tr><td>{year}<td>{author}<td>{title}" for title, author, year in novels)
    return f"<table><tr><th>Year<th>Writer<th>Work{rows}</table>"


def serve_both(site):
    """The URLs of two pages that hold all of NOVELS between them."""
    return [site.page("/list", as_list(NOVELS[:6])), site.page("/table", as_table(NOVELS[1:]))]


def form_fields(urls=(), columns=COLUMNS, examples=EXAMPLES, **others):
    fields = {
        "name": "Novels",
        "column_name": columns,
        "cell": list(chain(*examples)),
        "urls": "\n".join(urls),
    }
    return fields | others


def csv_rows(body):
    return list(csv.reader(io.StringIO(body.decode("utf-8-sig"))))


def as_shelves():
    return as_list(NOVELS[:5], "Read") + as_list(NOVELS[5:], "Lent")

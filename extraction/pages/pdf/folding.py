"""A narrow table that is printed in panels side by side, to save paper."""

from dataclasses import replace
from itertools import groupby, pairwise

from extraction.pages.pdf.model import Row, Table, page_of

_IN_ORDER = 0.9
"""The share of neighbours that are in order, if the list is sorted. Alphabets differ from code points."""


def stack_panels(table: Table) -> None:
    """Only if the header repeats and the first column counts on: a match has two teams and two scores too."""
    if table.header_count != 1 or len(table.rows) < 3 or any(len(row) < table.width for row in table.rows):
        return
    header, *body = table.rows
    names = [cell.text for cell in header]
    if not names[0] or names[0] not in names[2:]:
        return
    width = names.index(names[0], 2)
    if any(name != names[column % width] for column, name in enumerate(names)):
        return
    stacked: list[Row] = []
    for rows in (list(own) for _, own in groupby(body, page_of)):
        panels = (row[start : start + width] for start in range(0, table.width, width) for row in rows)
        stacked += [
            [replace(c, column=n) for n, c in enumerate(own)] for own in panels if any(c.lines for c in own)
        ]
    keys = [_sort_key(row[0].text) for row in stacked if row[0].lines]
    # Two sorted panels that don't continue each other have only one pair out of order.
    tops = [_sort_key(cell.text) for cell in body[0][::width] if cell.lines]
    bottom = _sort_key([row for row in body if page_of(row) == page_of(body[0])][-1][0].text)
    is_sorted = sum(a <= b for a, b in pairwise(keys)) >= _IN_ORDER * (len(keys) - 1)
    if is_sorted and len(tops) > 1 and tops[0] < bottom <= tops[1]:
        table.rows, table.edges = [header[:width], *stacked], table.edges[: width + 1]


def _sort_key(text: str) -> tuple[int, str]:
    """Numbers sort by their length first."""
    return len(text) * text[:1].isdigit(), text.casefold()

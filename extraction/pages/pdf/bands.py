"""Many tables rule their columns, but their rows only under the header or between groups."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import inf

from extraction.pages.pdf.columns import Column
from extraction.pages.pdf.lines import lines_of
from extraction.pages.pdf.model import Row, Ruling, Table
from extraction.pages.pdf.rows import group_rows
from extraction.pages.pdf.wrapping import is_number

_LEAST_ROWS, _LEAST_NUMBERS = 6, 3
"""So many rows of text between two rulings, or so many with numbers, are not one row's wrapped lines."""


def split_bands(tables: Iterable[Table]) -> None:
    """Tables with the same columns are judged together, since a last page may hold only two rows."""
    by_width: dict[int, list[Table]] = defaultdict(list)
    for table in tables:
        by_width[table.width].append(table)
    for alike in by_width.values():
        splits = [[_split(row, table.edges) for row in table.rows] for table in alike]
        in_bands = sum(_height(row) for own in splits for split in own if _is_many(split) for row in split)
        if 2 * in_bands > sum(_height(row) for table in alike for row in table.rows):
            for table, own in zip(alike, splits, strict=True):
                if len(own) > 1 and not _is_many(own[0]):  # the header
                    own[0] = [table.rows[0]]
                table.rows = [row for split in own for row in split]


def _height(row: Row) -> int:
    return max((len(cell.lines) for cell in row), default=0)


def _split(row: Row, edges: list[float]) -> list[Row]:
    is_plain = len(row) == len(edges) - 1 and all(cell.rowspan == 1 for cell in row)
    if not is_plain or sum(len(cell.lines) > 1 for cell in row) < 2:
        return [row]
    columns = [
        Column(
            max(left, min(line.left for line in cell.lines)),
            min(right, max(line.right for line in cell.lines)),
        )
        if cell.lines
        else Column(left, right)
        for cell, (left, right) in zip(row, pairwise(edges), strict=True)
    ]
    words = (word for cell in row for line in cell.lines for word in line.words)
    return group_rows(lines_of(words, [Ruling(x, -inf, inf) for x in edges]), columns)


def _is_many(rows: list[Row]) -> bool:
    full = [row for row in rows if sum(bool(cell.lines) for cell in row) > max(1, len(row) / 2)]
    numbers = (sum(is_number(cell.text) for cell in column) for column in zip(*full, strict=True))
    return len(full) >= _LEAST_ROWS or max(numbers, default=0) >= _LEAST_NUMBERS

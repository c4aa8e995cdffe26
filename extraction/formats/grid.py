"""Finds the column names and the examples in a grid of cells, among titles and empty rows and columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from extraction.errors import InputError

MAX_ROWS = 50_000

Rows = tuple[tuple[str, ...], ...]

_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
# As in “# Exported: 1 May”. The sign alone won't do: “# of votes” is a name.
_COMMENT = re.compile(r"#[^:]+: .+")


@dataclass(frozen=True)
class GridRow:
    """A row that holds something."""

    number: int
    """Its line or row number in the file, from 1."""
    cells: dict[int, str]
    """By position; an empty cell is absent."""

    @property
    def is_comment(self) -> bool:
        return all(map(_COMMENT.fullmatch, self.cells.values()))

    @property
    def could_be_names(self) -> bool:
        return not any(_NUMBER.fullmatch(cell) for cell in self.cells.values())


def add_row(grid: list[GridRow], number: int, cells: Sequence[str]) -> None:
    """Append the row, its white space folded, unless it is empty."""
    folded = (" ".join(cell.replace("\ufeff", "").split()) for cell in cells)
    if filled := {position: cell for position, cell in enumerate(folded) if cell}:
        grid.append(GridRow(number, filled))
    if len(grid) > MAX_ROWS:
        raise InputError(f"There are over {MAX_ROWS:,} rows, which is the limit.")


def table_from_grid(grid: Sequence[GridRow]) -> tuple[tuple[str, ...], Rows]:
    """The column names, and the rows below them."""
    if not grid:
        raise InputError("The file is empty. Give a row of column names, then a few example rows.")
    header, *rows = grid[_header_position(grid) :]
    for row in rows:
        for position, cell in row.cells.items():
            if position not in header.cells:
                raise InputError(
                    f"Row {row.number} has “{cell[:60]}” in column {position + 1}, which has no name in row "
                    f"{header.number}. Name the column, or put quotes around a value that holds a separator."
                )
    return (
        tuple(header.cells.values()),
        tuple(
            tuple(row.cells.get(position, "") for position in header.cells)
            for row in rows
            if row.cells != header.cells
        ),
    )


def _header_position(grid: Sequence[GridRow]) -> int:
    """The first row of several cells, unless an empty row parts it from a wider table below."""
    first = next((index for index, row in enumerate(grid) if len(row.cells) > 1), None)
    if first is None:
        first = next((index for index, row in enumerate(grid) if not row.is_comment), 0)
        _refuse_title_of_one_column(grid[first:])
        return first
    for index, (above, row) in enumerate(pairwise(grid[first:]), first + 1):
        if len(row.cells) > len(grid[first].cells):
            opens_table = row.could_be_names and any(max(row.cells) in r.cells for r in grid[index + 1 :])
            return index if opens_table and row.number > above.number + 1 else first
    return first


def _refuse_title_of_one_column(grid: Sequence[GridRow]) -> None:
    """With one column, nothing tells a title that stands apart from a name that does."""
    if len(grid) > 2 and grid[0].number + 1 < grid[1].number == grid[2].number - 1:
        raise InputError(
            f"The column's name could be in row {grid[0].number} or row {grid[1].number}. "
            "Put it in the first row, with the examples right below it."
        )

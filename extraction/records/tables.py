"""Table rows as records, with each spanning cell repeated in the rows and columns that it covers."""

from collections import defaultdict

from extraction.pages.model import Page, Part, Parts
from extraction.types import SourceError

MAX_TABLE_CELLS = 1_000_000
"""Of a page, with each spanning cell counted wherever it reaches."""
_MAX_REPEATS = 3


def table_rows(page: Page) -> dict[int, Parts]:
    """The parts of each `tr` element that has text of its own."""
    cells_of: dict[int, list[int]] = defaultdict(list)
    rows_of: dict[int, list[int]] = defaultdict(list)
    for index, element in enumerate(page.elements):
        if element.tag == "tr":
            rows_of[element.parent].append(index)
        elif element.tag in ("td", "th"):
            cells_of[element.parent].append(index)
    found, size = {}, 0
    for rows in rows_of.values():
        hanging: dict[int, tuple[int, int]] = {}  # column -> (cell, rows that it still covers)
        for row in rows:
            grid = {column: cell for column, (cell, _) in hanging.items()}
            hanging = {column: (cell, left - 1) for column, (cell, left) in hanging.items() if left > 1}
            column = 0
            for cell in cells_of[row]:
                while column in grid:
                    column += 1
                for _ in range(page.elements[cell].colspan):
                    grid[column] = cell
                    if page.elements[cell].rowspan > 1:
                        hanging[column] = (cell, page.elements[cell].rowspan - 1)
                    column += 1
                if size + len(grid) > MAX_TABLE_CELLS:
                    break
            if (size := size + len(grid)) > MAX_TABLE_CELLS:
                raise SourceError(
                    f"The page's tables span over {MAX_TABLE_CELLS:,} cells, which is the limit."
                )
            parts = _row_parts(page, row, grid)
            if not all(part.borrowed for part in parts):
                found[row] = parts
    return found


def _row_parts(page: Page, row: int, grid: dict[int, int]) -> Parts:
    parts = []
    is_banner = len(set(grid.values())) == 1
    for column, index in sorted(grid.items()):
        cell = page.elements[index]
        repeated = grid.get(column - 1) == index
        if cell.first == cell.last or (repeated and (is_banner or cell.colspan > _MAX_REPEATS)):
            continue
        parts.append(Part(cell.first, cell.last, f"column {column}", repeated or cell.parent != row))
    return tuple(parts)

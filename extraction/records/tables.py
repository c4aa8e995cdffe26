"""A page's tables as grids, and their rows and columns as records."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from weakref import WeakKeyDictionary, proxy

from extraction.errors import SourceError
from extraction.pages.model import Page, Part, Parts

MAX_TABLE_CELLS = 1_000_000
"""Of a page, with each spanning cell counted wherever it reaches."""
TURNED = "table column"
"""The family of the lists whose records are the columns of a table."""
SIDE_BY_SIDE = "part of tr"
"""The family of the lists that have several records in each row of a table."""
_MAX_REPEATS = 3
_MAX_TURNED_ROWS = 100
_LEAST_NUMBERS = 3

Grid = dict[int, int]
"""A row's cells by column. A spanning cell stands in every row and column that it covers."""


@dataclass(frozen=True, eq=False)
class Table:
    page: Page
    rows: dict[int, Grid]
    """By `tr` element."""

    def text(self, cell: int) -> str:
        element = self.page.elements[cell]
        return self.page.text[element.start : element.end]

    def headers_among(self, grids: dict[int, Grid]) -> list[int]:
        """The first rows, or columns, if they name the rest: by markup, or as words above numbers."""
        elements = self.page.elements

        def is_marked(row: int) -> bool:
            has_data = any(elements[cell].tag == "td" and self.text(cell) for cell in grids[row].values())
            return not has_data or elements[elements[row].parent].tag == "thead"

        def is_bold(row: int) -> bool:
            cells = (elements[cell] for cell in grids[row].values())
            tokens = (token for cell in cells for token in range(cell.first, cell.last))
            return all(elements[self.page.tokens.elements[token]].tag in ("b", "strong") for token in tokens)

        marked, top = list(takewhile(is_marked, grids)), list(islice(grids, _LEAST_NUMBERS + 1))
        if not marked and [*map(is_bold, top)] == [True] + [False] * _LEAST_NUMBERS:
            marked = top[:1]
        if marked or len(grids) <= _LEAST_NUMBERS:
            return marked if len(marked) < len(grids) else []
        first, *others = ({c: self.text(cell) for c, cell in grid.items()} for grid in grids.values())
        for column, name in () if any(map(_has_digit, first.values())) else first.items():
            values = [row[column] for row in others if row.get(column) not in (None, "", name)]
            if (
                len(values) >= _LEAST_NUMBERS
                and all(map(_has_digit, values))
                and sum(map(str.isalpha, name)) > 2
            ):
                return list(grids)[:1]
        return []

    @cached_property
    def header_cells(self) -> Grid:
        """The cell that names each column. A banner across the table names none."""
        grids = map(self.rows.__getitem__, self.headers_among(self.rows))
        return {c: cell for grid in grids if len(set(grid.values())) > 1 for c, cell in grid.items()}

    @cached_property
    def header(self) -> dict[int, str]:
        return {c: " ".join(self.text(cell).casefold().split()) for c, cell in self.header_cells.items()}

    def row_parts(self, row: int) -> Parts:
        """Nothing if the row has no words of its own."""
        return self._parts(row, self.rows[row])

    @cached_property
    def period(self) -> int:
        """After how many columns the header starts again, as in "Code, Name, Code, Name"; else 0."""
        names = [self.header.get(column, "") for column in range(max(self.header, default=0) + 1)]
        periods = (n for n in range(2, len(names) - 1) if names[n:] == names[:-n] and len(set(names)) > 1)
        return next((n for n in periods if set(names[n:]) | {""} == set(names) | {""}), 0)

    def periods_of(self, row: int) -> list[Grid]:
        """The row's cells, cut wherever the header starts again. Each piece numbers its columns from 0."""
        grids: dict[int, Grid] = defaultdict(dict)
        for column, cell in sorted(self.rows[row].items()):
            grids[column // self.period][column % self.period] = cell
        return list(grids.values()) if len(set(self.rows[row].values())) > 1 else []

    def side_by_side(self) -> list[Parts]:
        rows = (row for row in self.rows if self.period)
        return [parts for row in rows for grid in self.periods_of(row) if (parts := self._parts(row, grid))]

    def _parts(self, row: int, grid: Grid) -> Parts:
        parts, is_banner = [], len(set(grid.values())) == 1
        for column, index in sorted(grid.items()):
            cell = self.page.elements[index]
            repeated = grid.get(column - 1) == index
            if cell.first < cell.last and not (repeated and (is_banner or cell.colspan > _MAX_REPEATS)):
                parts.append(Part(cell.first, cell.last, f"column {column}", repeated or cell.parent != row))
        return () if all(part.borrowed for part in parts) else tuple(parts)

    @cached_property
    def columns(self) -> dict[int, Grid]:
        """The table turned on its side: by each cell of the top row, the cells of its column."""
        grids = [grid for grid in self.rows.values() if len(set(grid.values())) > 2]
        if not 2 <= len(grids) <= _MAX_TURNED_ROWS:
            return {}
        return {top: {n: g[c] for n, g in enumerate(grids) if c in g} for c, top in sorted(grids[0].items())}

    def column_parts(self, top: int) -> Parts:
        """Records may not overlap, so all but the top cell count as borrowed."""
        cells = ((n, self.page.elements[cell]) for n, cell in self.columns[top].items())
        parts = tuple(Part(e.first, e.last, f"column {n}", n > 0) for n, e in cells if e.first < e.last)
        return parts if parts and not parts[0].borrowed else ()


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


_TABLES: WeakKeyDictionary[Page, dict[int, Table]] = WeakKeyDictionary()


def tables_of(page: Page) -> dict[int, Table]:
    """The table of each `tr` element."""
    if page not in _TABLES:
        _TABLES[page] = _read_tables(page)
    return _TABLES[page]


def place_of(page: Page, parts: Parts) -> tuple[Table, int, int] | None:
    """The table, the row and the first own cell of a record that is a table's row or column."""
    own = next(part for part in parts if not part.borrowed)
    cell = page.tokens.elements[own.first] if own.role and not own.is_keyed else -1
    while cell >= 0:
        element = page.elements[cell]
        if element.last >= own.last and (table := tables_of(page).get(element.parent)):
            return table, element.parent, cell
        cell = element.parent
    return None


def headers_over(page: Page, parts: Parts, tokens: Sequence[int]) -> list[tuple[int, str]]:
    """The number and the name of each column in which a table's row has one of these tokens."""
    table, row, _ = place_of(page, parts) or (None, 0, 0)
    cells = ((column, page.elements[cell]) for column, cell in table.rows[row].items()) if table else ()
    held = (column for column, cell in cells if any(cell.first <= token < cell.last for token in tokens))
    return [(column, table.header[column]) for column in held if table and table.header.get(column)]


def _read_tables(page: Page) -> dict[int, Table]:
    cells_of: dict[int, list[int]] = defaultdict(list)
    rows_of: dict[int, list[int]] = defaultdict(list)
    for index, element in enumerate(page.elements):
        if element.tag == "tr":
            rows_of[element.parent].append(index)
        elif element.tag in ("td", "th"):
            cells_of[element.parent].append(index)
    grids: dict[int, dict[int, Grid]] = defaultdict(dict)
    size = 0
    for group, rows in rows_of.items():
        table = group if page.elements[group].tag == "table" else page.elements[group].parent
        hanging: dict[int, tuple[int, int]] = {}  # column -> (cell, rows that it still covers)
        for row in rows:
            grid = grids[table][row] = {column: cell for column, (cell, _) in hanging.items()}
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
    # A strong reference to the page would keep it in the cache for ever.
    tables = [Table(proxy(page), rows) for rows in grids.values()]
    return {row: table for table in tables for row in table.rows}

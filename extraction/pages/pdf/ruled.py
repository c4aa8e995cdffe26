"""Tables whose cells are drawn: lines that meet make a grid, and a missing line makes a cell span."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, product

from extraction.pages.pdf.columns import columns_under, find_columns
from extraction.pages.pdf.lines import lines_of
from extraction.pages.pdf.model import Cell, Phrase, Row, Ruling, Rulings, Table, TextLine, Word
from extraction.pages.pdf.rulings import TOUCHING

_MAX_SQUARES = 50_000
"""A finer grid is a chart's or a map's."""


class _Grid:
    def __init__(self, level: list[Ruling], upright: list[Ruling]) -> None:
        self.xs, self.ys = _tracks(upright, level), _tracks(level, upright)
        self.level: dict[float, list[Ruling]] = defaultdict(list)
        self.upright: dict[float, list[Ruling]] = defaultdict(list)
        for ruling in level:
            self.level[ruling.at].append(ruling)
        for ruling in upright:
            self.upright[ruling.at].append(ruling)

    def holds(self, word: Word) -> bool:
        return self.xs[0] < _anchor(word) < self.xs[-1] and self.ys[0] < word.middle < self.ys[-1]

    def square_of(self, word: Word) -> tuple[int, int]:
        return bisect_left(self.ys, word.middle) - 1, bisect_left(self.xs, _anchor(word)) - 1

    def _has_left_wall(self, row: int, column: int) -> bool:
        y = (self.ys[row] + self.ys[row + 1]) / 2
        return any(ruling.start < y < ruling.end for ruling in self.upright[self.xs[column]])

    def _has_ceiling(self, row: int, column: int) -> bool:
        x = (self.xs[column] + self.xs[column + 1]) / 2
        return any(ruling.start < x < ruling.end for ruling in self.level[self.ys[row]])

    def cells(self) -> tuple[list[Row], dict[tuple[int, int], Cell]]:
        """The empty cells by the row that they start in, and the cell of each square."""
        height, width = len(self.ys) - 1, len(self.xs) - 1
        rows: list[Row] = [[] for _ in range(height)]
        owners: dict[tuple[int, int], Cell] = {}
        for top, left in product(range(height), range(width)):
            if (top, left) in owners:
                continue
            right, bottom = left + 1, top + 1
            while right < width and (top, right) not in owners and not self._has_left_wall(top, right):
                right += 1
            while bottom < height and not any(
                self._has_ceiling(bottom, column) or (column > left and self._has_left_wall(bottom, column))
                for column in range(left, right)
            ):
                bottom += 1
            rows[top].append(cell := Cell(left, [], right - left, bottom - top))
            owners |= dict.fromkeys(product(range(top, bottom), range(left, right)), cell)
        return rows, owners


def find_ruled_tables(words: list[Word], turned: list[Word], rulings: Rulings) -> list[Table]:
    tables: list[Table] = []
    taken: set[Word] = set()
    grids = [_Grid(level, upright) for level, upright in _meshes(rulings)]
    # The smaller first, since a frame may be drawn around tables.
    for grid in sorted(grids, key=lambda grid: (grid.xs[-1] - grid.xs[0]) * (grid.ys[-1] - grid.ys[0])):
        if len(grid.xs) > 2 and len(grid.xs) * len(grid.ys) <= _MAX_SQUARES:
            level, upright = ([w for w in own if grid.holds(w) and w not in taken] for own in (words, turned))
            if level and (table := _table(grid, level, upright, rulings)):
                tables.append(table)
                taken.update(table.words)
    return tables


def _anchor(word: Word) -> float:
    """Near its start, since a long word may run out of its cell."""
    return min((word.left + word.right) / 2, word.left + word.style.size)


def _meshes(rulings: Rulings) -> Iterator[tuple[list[Ruling], list[Ruling]]]:
    """The groups of level and upright rulings that meet."""
    heights = [ruling.at for ruling in rulings.level]
    meshes: list[tuple[set[int], list[Ruling]]] = []
    for wall in rulings.upright:
        beside = range(
            bisect_left(heights, wall.start - TOUCHING), bisect_right(heights, wall.end + TOUCHING)
        )
        met = {
            n
            for n in beside
            if rulings.level[n].start - TOUCHING <= wall.at <= rulings.level[n].end + TOUCHING
        }
        if met:
            joined = [mesh for mesh in meshes if not met.isdisjoint(mesh[0])]
            meshes = [mesh for mesh in meshes if met.isdisjoint(mesh[0])]
            walls = [wall, *(own for _, walls in joined for own in walls)]
            meshes.append((met.union(*(level for level, _ in joined)), walls))
    for level, upright in meshes:
        yield [rulings.level[number] for number in level], upright


def _tracks(rulings: list[Ruling], across: list[Ruling]) -> list[float]:
    """Where the rulings lie, and the table's sides where it has no border."""
    places = sorted({ruling.at for ruling in rulings})
    start, end = min(ruling.start for ruling in across), max(ruling.end for ruling in across)
    return [start] * (start < places[0] - 2 * TOUCHING) + places + [end] * (end > places[-1] + 2 * TOUCHING)


def _fill(grid: _Grid, words: list[Word]) -> tuple[list[Row], dict[Word, Cell]]:
    """The empty cells, and the one that each word belongs to. Text that overflows stays in its own cell."""
    rows, owners = grid.cells()
    cell_of = {word: owners[grid.square_of(word)] for word in words}
    for before, word in pairwise(words):
        cell = cell_of[before]
        overflows = before.right > grid.xs[cell.column + cell.colspan] + 1
        if (
            overflows
            and word.baseline == before.baseline
            and abs(word.left - before.right - before.space) < 1
        ):
            cell_of[word] = cell
    return rows, cell_of


def _table(grid: _Grid, words: list[Word], turned: list[Word], rulings: Rulings) -> Table | None:
    rows, cell_of = _fill(grid, [*words, *turned])
    # A stray wall in a row or two would give this page's part of the table one more column.
    walls = Counter(cell.column for row in rows for cell in row)
    used = {0, len(grid.xs) - 1} | {cell.column for cell in cell_of.values()}
    if len(xs := [x for n, x in enumerate(grid.xs) if n in used or 2 * walls[n] >= len(rows)]) < len(grid.xs):
        grid.xs = xs
        rows, cell_of = _fill(grid, [*words, *turned])
    lines = lines_of(words, rulings.upright)
    if (
        len(grid.xs) < 3
        or (len(set(cell_of.values())) < 2 and len(rows) > 1)
        or _hides_columns(lines, cell_of)
    ):
        return None
    held: dict[Cell, list[Word]] = defaultdict(list)
    for word in words:
        held[cell_of[word]].append(word)
    for cell, own in held.items():
        cell.lines = lines_of(own)
    for word in turned:
        cell_of[word].lines.append(TextLine([Phrase([word])]))
    for cell in held:
        left, right = grid.xs[cell.column], grid.xs[cell.column + cell.colspan]
        padding = min(min(line.left - left, right - line.right) for line in cell.lines)
        cell.room = right - left - 2 * max(padding, 0)
    return Table(rows, grid.xs, is_ruled=True)


def _hides_columns(lines: list[TextLine], cell_of: dict[Word, Cell]) -> bool:
    """Whether most lines have a gutter inside a cell: the rulings then frame groups of columns."""
    lines = [line for line in lines if len(line.phrases) > 1]
    shared = [
        [(a, b) for a, b in pairwise(line.phrases) if cell_of[a.words[-1]] is cell_of[b.words[0]]]
        for line in lines
    ]
    if 2 * sum(map(bool, shared)) <= len(lines):
        return False
    columns = find_columns([line.phrases for line in lines])
    parted = (
        any(columns_under(a, columns)[-1] < columns_under(b, columns)[0] for a, b in own) for own in shared
    )
    return 2 * sum(parted) > len(lines)

"""The rows of a table that are not its data: headers, and rows that their look sets apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from extraction.pages.pdf.model import Cell, Row, Table
from extraction.pages.pdf.wrapping import is_number

MAX_HEADER_ROWS = 5
_NUMERIC = 0.7
"""The share of a column's cells that are numbers, if it is a column of numbers."""
_RARE = 0.2
"""The share of the rows below which a background marks them. Stripes colour half."""


class Body:
    """What the usual row of some tables with the same columns is like."""

    def __init__(self, tables: Sequence[Table]) -> None:
        rows = [row for table in tables for row in table.rows]
        lower = rows[min(len(rows) // 2, MAX_HEADER_ROWS) :]
        cells: dict[int, list[Cell]] = defaultdict(list)
        for cell in (cell for row in lower for cell in _filled(row) if cell.colspan == 1):
            cells[cell.column].append(cell)
        self.styles = {
            c: Counter(cell.lines[0].style for cell in own).most_common(1)[0][0] for c, own in cells.items()
        }
        self.numeric = {
            column
            for column, own in cells.items()
            if len(own) > 2 and sum(is_number(cell.text) for cell in own) >= _NUMERIC * len(own)
        }
        shades = Counter(map(_shade, lower))
        self.shades = {0} | {shade for shade, count in shades.items() if count >= _RARE * len(lower)}
        self.is_long = len(lower) * _RARE >= 1

    def sets_apart(self, row: Row) -> bool:
        styles = [(c.lines[0].style, self.styles[c.column]) for c in _filled(row) if c.column in self.styles]
        apart = sum(own.stands_out_from(usual) or own.colour != usual.colour for own, usual in styles)
        return 2 * apart > len(styles) or (self.is_long and _shade(row) not in self.shades)

    def count_header_rows(self, table: Table) -> int:
        top = table.rows[:MAX_HEADER_ROWS]
        count = len(list(takewhile(lambda row: self.sets_apart(row) and not self._has_values(row), top)))
        # One "unknown" in the only column of numbers does not make a header.
        if not count and len(self.numeric) > 1:
            count = len(list(takewhile(self._names_numbers, top)))
        while count and len(_filled(top[count - 1])) == 1 and _filled(top[count - 1])[0].column == 0:
            count -= 1  # a section's title
        return count

    def _has_values(self, row: Row) -> bool:
        """A highlighted row has numbers where the others have. Years may head columns, though."""
        numbers = [cell.text for cell in row if cell.column in self.numeric and is_number(cell.text)]
        return any(not (len(text) == 4 and text.startswith(("19", "20"))) for text in numbers)

    def _names_numbers(self, row: Row) -> bool:
        over = [
            c.text for c in _filled(row) if not self.numeric.isdisjoint(range(c.column, c.column + c.colspan))
        ]
        return len(set(over)) > 1 and not any(map(is_number, over))


def _filled(row: Row) -> list[Cell]:
    return [cell for cell in row if cell.lines]


def _shade(row: Row) -> int:
    """The background of most of the row."""
    return Counter(cell.lines[0].words[0].shade for cell in _filled(row)).most_common(1)[0][0]

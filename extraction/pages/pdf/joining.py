"""A table that runs over pages as one table, with its header once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from extraction.pages.pdf.folding import stack_panels
from extraction.pages.pdf.headers import Body
from extraction.pages.pdf.model import Block, Cell, Row, Table, page_of
from extraction.pages.pdf.wrapping import is_number, is_wrapped

_UNMARKED_HEADER_ROWS = 3
"""So many first rows may turn out to be a header in plain type, by being repeated."""
_NEARLY_ALL = 0.9
"""A column that this share of the rows fill is one that a whole row has."""


def join_tables(blocks: Iterable[Block]) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        if isinstance(block, Table):
            block.rows = _without_blank_rows(block.rows)
            if joined and isinstance(last := joined[-1], Table) and _goes_on(last, block):
                last.rows += block.rows
                continue
        joined.append(block)
    by_width: dict[int, list[Table]] = {}
    for table in (block for block in joined if isinstance(block, Table)):
        by_width.setdefault(table.width, []).append(table)
    for tables in by_width.values():
        body = Body(tables)
        for table in tables:
            table.header_count = body.count_header_rows(table)
        _drop_repeated_headers(tables)
        for table in tables:
            _mend_breaks(table)
            stack_panels(table)
            _span_repeats(table)
            table.rows_apart = {number for number, row in enumerate(table.rows) if body.sets_apart(row)}
    return [block for block in joined if not isinstance(block, Table) or block.rows]


def _text(row: Row) -> str:
    return "".join("".join(cell.text for cell in row).split())


def _without_blank_rows(rows: list[Row]) -> list[Row]:
    is_kept = [any(cell.lines for cell in row) for row in rows]
    for number, row in enumerate(rows):
        for cell in row:
            cell.rowspan = sum(is_kept[number : number + cell.rowspan])
    return [row for row, kept in zip(rows, is_kept, strict=True) if kept]


def _goes_on(table: Table, later: Table) -> bool:
    if table.width != later.width:
        return False
    # A header, or each row, may have a box of its own.
    if _text(table.rows[0]) == _text(later.rows[0]) or 1 in (len(table.rows), len(later.rows)):
        return True
    has_own_header = Body([later]).count_header_rows(later) > 0
    return page_of(later.rows[0]) > page_of(table.rows[-1], -1) and not has_own_header


def _drop_repeated_headers(tables: list[Table]) -> None:
    """Rows at the top of a page that repeat a table's first rows. That also shows them to be its header."""
    firsts: dict[str, tuple[Table, int]] = {}
    page, is_at_top = 0, False
    for table in tables:
        kept: list[Row] = []
        for number, row in enumerate(table.rows):
            is_at_top, page = is_at_top or page_of(row) > page, page_of(row, -1)
            owner, place = firsts.get(_text(row), (None, 0))
            is_wordy = len(row) > 1 and not any(is_number(cell.text) for cell in row)
            is_header = owner is not None and place < owner.header_count
            if owner and (is_header or is_wordy) and (is_at_top or (is_header and owner is table)):
                owner.header_count = max(owner.header_count, place + 1)
                table.header_count -= owner is not table and len(kept) < table.header_count
                continue
            if number < max(table.header_count, _UNMARKED_HEADER_ROWS):
                firsts.setdefault(_text(row), (table, len(kept)))
            kept.append(row)
            is_at_top = False
        table.rows = kept


def _mend_breaks(table: Table) -> None:
    """Join the halves of a row that a page break cut, and let a cut cell span on."""
    body = table.rows[table.header_count :]
    counts = Counter(cell.column for row in body for cell in row if cell.lines)
    spanning = {cell.column for row in body for cell in row if cell.rowspan > 1 and cell.lines}
    above: dict[int, Cell] = {}
    kept: list[Row] = []
    breaks = len({page_of(row) for row in body}) - 1
    required = {column for column, count in counts.items() if count >= _NEARLY_ALL * (len(body) - breaks)}
    for row in body:
        if kept and page_of(row) > page_of(kept[-1], -1):
            if _is_rest_of(above, row, required):
                for cell in row:
                    above[cell.column].lines += cell.lines
                    above[cell.column].rowspan += cell.rowspan - 1
                continue
            for cell in list(_cut_spans(above, row, spanning)):
                above[cell.column].rowspan += cell.rowspan
                row.remove(cell)
        above |= {column: cell for cell in row for column in range(cell.column, cell.column + cell.colspan)}
        kept.append(row)
    table.rows[table.header_count :] = kept


def _span_repeats(table: Table) -> None:
    """Without a grid, a name that is printed once for several rows has only blanks below it to show that."""
    rows = table.rows[table.header_count :]
    if table.is_ruled or table.width < 3 or any(len(row) < table.width for row in rows):
        return
    names = [row[0].text for row in rows]
    given = list(filter(None, names))
    groups = sum(bool(name) and not below for name, below in pairwise(names))
    # Codes, and flags that recur, are rather values that some rows lack.
    if groups < 2 or not names[0] or len(set(given)) < len(given) or any(map(str.isdigit, "".join(given))):
        return
    owner = None
    for row in rows:
        if row[0].lines or not row[1].lines:
            owner = row[0] if row[0].lines else None
        elif owner:
            owner.rowspan += 1
            del row[0]


def _matches(above: dict[int, Cell], cell: Cell) -> bool:
    other = above.get(cell.column)
    return other is not None and (other.column, other.colspan) == (cell.column, cell.colspan)


def _cut_spans(above: dict[int, Cell], row: Row, spanning: set[int]) -> Iterator[Cell]:
    return (cell for cell in row if cell.column in spanning and not cell.lines and _matches(above, cell))


def _is_rest_of(above: dict[int, Cell], row: Row, required: set[int]) -> bool:
    """Whether the row lacks what all others have, and holds only text that the cells above could end with."""
    if not all(_matches(above, cell) for cell in row):
        return False
    pairs = [(above[cell.column], cell) for cell in row if cell.lines]
    lacking = required - {cell.column for _, cell in pairs}
    if not lacking or any(
        not head.lines or (is_number(head.text) and is_number(c.text)) for head, c in pairs
    ):
        return False
    wrapped = [is_wrapped(head.lines[-1], cell.lines[0], head.room) for head, cell in pairs]
    return all(wrapped) or (min(required) in lacking and len(lacking) >= len(pairs))

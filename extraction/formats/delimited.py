"""CSV or TSV text -> a grid, with the separator worked out from the rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from extraction.errors import InputError
from extraction.formats.formulas import unescape_formula
from extraction.formats.grid import GridRow, add_row

# A tie goes to the earlier one, which is less likely to stand inside a value.
_SEPARATORS = "\t;|,"
_NO_SEPARATOR = "\x00"
_DECLARATION = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
# The fence around a table copied from Markdown, and the rule below its column names.
_DECORATION = re.compile(r"```\w*\s*|(?=.*\|)(?=.*---)[-|: ]+\n")
_LINES_TO_JUDGE_BY = 500


def read_delimited(text: str) -> list[GridRow]:
    declared = _DECLARATION.match(text)
    # The last, empty line shows a quote that is still open at the end as a row of several lines.
    lines = io.StringIO(text[declared.end() if declared else 0 :] + "\n\n", newline=None).readlines()
    lines = ["\n" if _DECORATION.fullmatch(line) else line for line in lines]
    if declared:
        return _grid(lines, declared[1])
    filled = list(islice(filter(str.strip, lines), _LINES_TO_JUDGE_BY))
    separator = max(_SEPARATORS, key=lambda candidate: _fit(filled, candidate))
    grid = _grid(lines, separator)
    return _grid(lines, _NO_SEPARATOR) if _is_one_column(grid, lines, separator) else grid


def _fit(lines: Sequence[str], separator: str) -> tuple[int, int, int]:
    """How many rows the separator splits, how many of them equally, and how many it only pads.

    csv.Sniffer is no help here: titles, short rows and decimal commas all mislead it.
    """
    widths: Counter[int] = Counter()
    padded = 0
    with suppress(csv.Error):
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if sum(bool(cell.strip()) for cell in row) > 1:
                widths[len(row)] += 1
            elif len(row) > 1:
                padded += 1
    return widths.total(), max(widths.values(), default=0), padded


def _grid(lines: Sequence[str], separator: str) -> list[GridRow]:
    grid: list[GridRow] = []
    for number, cells in _rows(lines, separator):
        if any(cells):
            add_row(grid, number, [unescape_formula(cell) for cell in cells])
    return grid


def _rows(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                # A loose quote is harmless within a line, but across lines it swallows rows.
                spanned = lines[start : reader.line_num]
                next(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
            yield start + 1, cells
            start = reader.line_num
    except csv.Error:
        raise InputError(
            f"Row {start + 1} has a quote that is never closed, or a value that is far too long."
        ) from None


def _is_one_column(grid: Sequence[GridRow], lines: Sequence[str], separator: str) -> bool:
    """Whether the separator is only part of some values, as in “4,50”, below a lone column name.

    The other reading is a title above a wider table.
    """
    first = next((index for index, row in enumerate(grid) if len(row.cells) > 1), None)
    if first is None:
        # Empty columns beside the values pad the name too.
        return bool(grid) and separator not in lines[grid[0].number - 1]
    if all(row.is_comment for row in grid[:first]):
        return False
    above, split, below = grid[first - 1], grid[first], grid[first + 1 :]
    # A spreadsheet pads its title with separators, and a person leaves a line free below it.
    if separator in lines[above.number - 1] or split.number > above.number + 1:
        return False
    split_below = sum(len(row.cells) > 1 for row in below)
    # A tab inside a value is rare, so it takes more to believe in one.
    if (below and not split_below) if separator == "\t" else 2 * split_below <= len(below):
        return True
    if separator == "," and all(
        re.fullmatch(r"[-+\d., ]+\s*", lines[row.number - 1]) for row in grid[first:]
    ):
        return True
    if not split.could_be_names or (separator != "\t" and f"{separator} " in lines[split.number - 1]):
        raise InputError(
            f"Row {split.number} could be the column names or one value. Remove the title above it, "
            f"or put quotes around each value that holds “{separator}”."
        )
    return False

"""The table as a workbook. Text goes in text cells, so a spreadsheet neither runs nor reformats it."""

import io
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import NamedTuple

from extraction.errors import InputError
from extraction.formats.python_rows import native
from extraction.formats.table import Entry, Table
from extraction.values.typed import Typed

# Excel's own limits.
MAX_ROWS = 1_048_575
MAX_TEXT_LENGTH = 32_767
_MAX_DIGITS = 15
# Excel has no earlier year, and other spreadsheets don't share its 29 February 1900.
_FIRST_DAY = "1900-03-01"

_NARROWEST, _WIDEST = 8, 60
_FILTER_BUTTON_WIDTH = 3
# This format keeps 007 and =1+1 as they are when someone edits the cell.
_TEXT = "@"


class _SheetCell(NamedTuple):
    value: str | float | Decimal | date | time
    number_format: str
    width: int


def write_xlsx(table: Table) -> bytes:
    """Raises InputError for a table that a sheet cannot hold."""
    # Imported here, to spare every other run the time.
    from xlsxwriter import Workbook

    file, header = io.BytesIO(), table.header()
    widths = [_NARROWEST] * len(header)
    with Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Table")
        style_of = cache(lambda number_format: workbook.add_format({"num_format": number_format}))
        bold = workbook.add_format({"num_format": _TEXT, "bold": True, "bottom": 1})
        lines: Iterable[Sequence[Entry]] = chain([header], table.entries())
        for row, line in enumerate(lines):
            if row > MAX_ROWS:
                raise InputError(f"A sheet holds {MAX_ROWS:,} rows. Export this table as CSV.")
            for column, (value, number_format, width) in enumerate(map(_sheet_cell, line)):
                style = style_of(number_format) if row else bold
                widths[column] = max(widths[column], width)
                if isinstance(value, date | time):
                    sheet.write_datetime(row, column, value, style)
                elif not isinstance(value, str):
                    sheet.write_number(row, column, value, style)
                elif len(value) > MAX_TEXT_LENGTH:
                    raise InputError(
                        f"Row {row} has a cell of over {MAX_TEXT_LENGTH:,} characters, which a sheet "
                        "cannot hold. Export this table as CSV."
                    )
                elif value.startswith("<r>") and value.endswith("</r>"):
                    # XlsxWriter would take this for its own markup, unless it comes in pieces.
                    sheet.write_rich_string(row, column, value[0], value[1], value[2:], style)
                elif value:
                    sheet.write_string(row, column, value, style)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(width, _WIDEST) + _FILTER_BUTTON_WIDTH)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, row, len(header) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return file.getvalue()


def _sheet_cell(entry: Entry) -> _SheetCell:
    if isinstance(entry, Typed):
        return _typed_cell(entry) or _sheet_cell(entry.form)
    if not isinstance(entry, str):
        return _SheetCell(entry, "General", 0)
    text = entry.encode("utf-8", "replace").decode()
    return _SheetCell(text, _TEXT, _width_of(text[:_WIDEST]))


def _typed_cell(typed: Typed) -> _SheetCell | None:
    """None for a value that a sheet would change."""
    value = native(typed)
    if isinstance(value, Decimal):
        return _number_cell(value, typed) if len(value.as_tuple().digits) <= _MAX_DIGITS else None
    if isinstance(value, str) or (isinstance(value, date) and typed.form < _FIRST_DAY):
        return None
    parts = ["yyyy-mm-dd"] if isinstance(value, date) else []
    if isinstance(value, time | datetime):
        parts.append("hh:mm:ss" if value.second else "hh:mm")
    return _SheetCell(value, " ".join(parts), len(typed.form))


def _number_cell(value: Decimal, typed: Typed) -> _SheetCell:
    """It shows the page's decimals and its unit. Only money is grouped, since a number may be a year."""
    decimals = len(typed.form.partition(".")[2])
    digits = ("#,##0" if typed.type == "money" else "0") + f".{'0' * decimals}" * bool(decimals)
    unit = typed.unit.replace('"', "″")  # a quote would end the format's text
    return _SheetCell(value, digits + f'" {unit}"' * bool(unit), _width_of(f"{value:,f} {unit}"))


def _width_of(text: str) -> int:
    """An ideograph is as wide as two letters."""
    return len(text) + (0 if text.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in text))

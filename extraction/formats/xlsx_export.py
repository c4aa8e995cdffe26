"""The table as a workbook. Values are text cells, so a spreadsheet neither runs nor reformats them."""

import io
from collections.abc import Iterable, Sequence
from itertools import chain

from extraction.formats.table import Table
from extraction.types import InputError

# Excel's own limits.
MAX_ROWS = 1_048_575
MAX_TEXT_LENGTH = 32_767

_NARROWEST, _WIDEST = 8, 60


def write_xlsx(table: Table) -> bytes:
    """Raises InputError for a table that a sheet cannot hold."""
    # Imported here, to spare every other run the time.
    from xlsxwriter import Workbook

    file, header = io.BytesIO(), table.header()
    widths = [_NARROWEST] * len(header)
    with Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Table")
        # The text format keeps 007 and =1+1 as they are when someone edits the cell.
        plain = workbook.add_format({"num_format": "@"})
        bold = workbook.add_format({"num_format": "@", "bold": True, "bottom": 1})
        lines: Iterable[Sequence[str | float]] = chain([header], table.lines())
        for row, line in enumerate(lines):
            if row > MAX_ROWS:
                raise InputError(f"A sheet holds {MAX_ROWS:,} rows. Export this table as CSV.")
            style = plain if row else bold
            for column, value in enumerate(line):
                if not isinstance(value, str):
                    sheet.write_number(row, column, value)
                    continue
                if len(value) > MAX_TEXT_LENGTH:
                    raise InputError(
                        f"Row {row} has a cell of over {MAX_TEXT_LENGTH:,} characters, which a sheet "
                        "cannot hold. Export this table as CSV."
                    )
                text = value.encode("utf-8", "replace").decode()
                widths[column] = max(widths[column], len(text))
                if text.startswith("<r>") and text.endswith("</r>"):
                    # XlsxWriter would take this for its own markup, unless it comes in pieces.
                    sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
                elif text:
                    sheet.write_string(row, column, text, style)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(width, _WIDEST) + 3)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, row, len(header) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return file.getvalue()

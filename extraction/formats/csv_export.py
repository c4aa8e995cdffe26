"""The table's values as CSV or TSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain

from extraction.formats.formulas import escape_formula


def write_csv(
    columns: Sequence[str],
    rows: Iterable[Sequence[str | float]],
    *,
    for_spreadsheet: bool,
    separator: str = ",",
) -> bytes:
    """UTF-8: for a spreadsheet with a byte-order mark, CRLF and formulas escaped; for a program, raw."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\r\n" if for_spreadsheet else "\n")
    for row in chain([columns], rows):
        writer.writerow([escape_formula(str(value)) for value in row] if for_spreadsheet else row)
    return text.getvalue().encode("utf-8-sig" if for_spreadsheet else "utf-8", "replace")

"""An example file -> the user's columns and example rows."""

import re

from extraction.errors import InputError
from extraction.formats.delimited import read_delimited
from extraction.formats.encoding import decode_text
from extraction.formats.grid import Rows, table_from_grid
from extraction.formats.workbook import read_workbook
from extraction.types import Examples

MAX_EXAMPLE_FILE_BYTES = 5_000_000

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMAT = re.compile(r'\s*(%PDF-|\{\\rtf|<(!doctype|html|table|\?xml)|(\[\s*)?\{\s*")', re.IGNORECASE)


def read_examples(name: str, body: bytes) -> Examples:
    """Read CSV, TSV or XLSX. The content tells which, since extensions often lie.

    Raises InputError, with `name` and the cause, for a file that is damaged, ambiguous or too large.
    """
    try:
        return Examples(*_read(body))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_answers(name: str, body: bytes) -> tuple[tuple[str, ...], Rows]:
    """The columns and rows of a table of right answers, which is a longer file of the same kind."""
    try:
        columns, rows = _read(body)
        Examples(columns, rows[:1])
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return columns, rows


def _read(body: bytes) -> tuple[tuple[str, ...], Rows]:
    if len(body) > MAX_EXAMPLE_FILE_BYTES:
        raise InputError(f"The file is over {MAX_EXAMPLE_FILE_BYTES / 1e6:g} MB, which is the limit.")
    if body.startswith(_ZIP):
        return table_from_grid(read_workbook(body))
    if body.startswith(_OLD_OFFICE):
        raise InputError("This is an old or password-protected Office file. Save it as plain XLSX or CSV.")
    text = decode_text(body)
    if _OTHER_FORMAT.match(text):
        raise InputError("This is a document, a web page or JSON. The examples go in CSV, TSV or XLSX.")
    if "\x00" in text:
        raise InputError("The file holds NUL bytes, so it is binary or damaged. Save it as “CSV UTF-8”.")
    return table_from_grid(read_delimited(text))

"""Example files in, exports out."""

from extraction.formats.csv_export import write_csv
from extraction.formats.examples import MAX_EXAMPLE_FILE_BYTES, read_answers, read_examples
from extraction.formats.files import FILE_FORMATS, write_extraction
from extraction.formats.python_rows import typed_rows
from extraction.formats.table import Table, TableCell, TableRow

__all__ = [
    "FILE_FORMATS",
    "MAX_EXAMPLE_FILE_BYTES",
    "Table",
    "TableCell",
    "TableRow",
    "read_answers",
    "read_examples",
    "typed_rows",
    "write_csv",
    "write_extraction",
]

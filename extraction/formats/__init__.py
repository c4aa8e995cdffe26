"""Example files in, exports out."""

from extraction.formats.csv_export import table_values, write_csv
from extraction.formats.examples import MAX_EXAMPLE_FILE_BYTES, read_examples
from extraction.formats.files import FILE_WRITERS
from extraction.formats.json_export import from_json, to_json

__all__ = [
    "FILE_WRITERS",
    "MAX_EXAMPLE_FILE_BYTES",
    "from_json",
    "read_examples",
    "table_values",
    "to_json",
    "write_csv",
]

"""The files that an extraction can be saved as."""

import json
from collections.abc import Callable, Mapping
from functools import partial

from extraction.formats.csv_export import table_values, write_csv
from extraction.formats.json_export import to_json
from extraction.types import Extraction


def _delimited_file(extraction: Extraction, separator: str) -> bytes:
    return write_csv(extraction.columns, table_values(extraction), for_spreadsheet=True, separator=separator)


def _json_file(extraction: Extraction) -> bytes:
    # A file name that is not valid Unicode cannot be encoded, but its escape is valid JSON.
    return json.dumps(to_json(extraction), ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"


FILE_WRITERS: Mapping[str, Callable[[Extraction], bytes]] = {
    ".csv": partial(_delimited_file, separator=","),
    ".tsv": partial(_delimited_file, separator="\t"),
    ".json": _json_file,
}
"""By file extension."""

"""The files that a table can be saved as."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from extraction.formats.csv_export import write_csv
from extraction.formats.json_export import write_whole
from extraction.formats.json_rows import write_json, write_json_lines
from extraction.formats.table import Table
from extraction.formats.xlsx_export import write_xlsx
from extraction.types import Extraction


@dataclass(frozen=True)
class FileFormat:
    media_type: str
    write: Callable[[Table], bytes]


def _write_delimited(table: Table, separator: str) -> bytes:
    return write_csv(table.header(), table.lines(), for_spreadsheet=True, separator=separator)


FILE_FORMATS: Mapping[str, FileFormat] = {
    "csv": FileFormat("text/csv; charset=utf-8", partial(_write_delimited, separator=",")),
    "tsv": FileFormat("text/tab-separated-values; charset=utf-8", partial(_write_delimited, separator="\t")),
    "xlsx": FileFormat("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write_xlsx),
    "json": FileFormat("application/json", write_json),
    "jsonl": FileFormat("application/jsonl", write_json_lines),
}
"""By file extension."""


def write_extraction(
    extraction: Extraction,
    extension: str,
    *,
    with_confidence: bool = False,
    with_sources: bool = False,
    is_typed: bool = False,
) -> bytes:
    """A file in one of FILE_FORMATS. JSON holds the whole extraction, whatever the options."""
    if extension == "json":
        return write_whole(extraction)
    table = Table.of(
        extraction, with_confidence=with_confidence, with_sources=with_sources, is_typed=is_typed
    )
    return FILE_FORMATS[extension].write(table)

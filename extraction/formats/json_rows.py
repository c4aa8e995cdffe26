"""The table's rows as JSON or JSON Lines. A row has the shape that it has in a whole extraction."""

import json
from collections.abc import Callable
from typing import Any

from extraction.formats.table import Table, TableCell, TableRow

VERSION = 1


def write_json(table: Table) -> bytes:
    rows = [_row(table, row) for row in table.rows]
    types = {"types": dict(table.types)} if table.is_typed else {}
    return json_line({"version": VERSION, "columns": list(table.columns), **types, "rows": rows})


def write_json_lines(table: Table) -> bytes:
    """Each line has the version, so that it stands alone when the file is split or joined."""
    return b"".join(json_line({"version": VERSION, **_row(table, row)}) for row in table.rows)


def json_line(data: dict[str, Any], default: Callable[[Any], Any] | None = None) -> bytes:
    text = json.dumps(data, ensure_ascii=False, default=default)
    # Some readers end a line at these.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    # A file name that is not valid Unicode cannot be encoded, but its escape is valid JSON.
    return text.encode("utf-8", "backslashreplace") + b"\n"


def _row(table: Table, row: TableRow) -> dict[str, Any]:
    cells = {name: _cell(table, row.cells[name]) for name in table.columns if name in row.cells}
    blanks = {"blanks": dict(row.blanks)} if table.with_confidence else {}
    return {"cells": cells, **blanks, **({"sources": list(row.sources)} if table.with_sources else {})}


def _cell(table: Table, cell: TableCell) -> dict[str, Any]:
    keys: dict[str, Any] = {"value": cell.value}
    if table.is_typed:
        keys |= {"typed": cell.typed, "unit": cell.unit, "is_approximate": cell.is_approximate}
    if table.with_confidence:
        keys |= {"confidence": cell.confidence, "origin": cell.origin}
    return keys

"""The typed table as Python's own numbers, dates and times."""

from datetime import date, datetime, time
from decimal import Decimal

from extraction.formats.table import Table
from extraction.types import Extraction
from extraction.values.typed import Typed

Native = str | Decimal | date | time | datetime


def typed_rows(extraction: Extraction) -> list[dict[str, Native | None]]:
    """Each row by column name, as `--typed` writes it. An empty cell is None; what doesn't parse is text."""
    table = Table.of(extraction, is_typed=True)
    header = table.header()
    return [
        {
            name: native(entry) if isinstance(entry, Typed) else str(entry) or None
            for name, entry in zip(header, line, strict=True)
        }
        for line in table.entries()
    ]


def native(typed: Typed) -> Native:
    """A month or a year stays text, since a date would need a day made up."""
    if typed.type in ("number", "money"):
        return Decimal(typed.form)
    if typed.type == "time":
        return time.fromisoformat(typed.form)
    if typed.type in ("date", "datetime") and typed.form.count("-") == 2:
        return (datetime if "T" in typed.form else date).fromisoformat(typed.form)
    return typed.form

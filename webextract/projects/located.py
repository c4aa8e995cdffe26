"""The page that a value was read from, where that is not simply its source's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from extraction.types import Span
from webextract.projects.models import Record
from webextract.projects.stored_page import StoredPage


@dataclass(frozen=True)
class Located:
    """A reading's `location`, with the stored page."""

    stored: StoredPage
    span: Span
    page_number: int

    @classmethod
    def of(cls, record: Record, wanted: str) -> "Located | None":
        """Of that column's value or, if the record is all on another page or in data, of its first."""
        readings: Mapping[str, Mapping[str, Any]] = record.cells
        is_elsewhere = all("location" in reading for reading in readings.values())
        reading = readings.get(wanted) or (next(iter(readings.values()), {}) if is_elsewhere else {})
        if not (at := reading.get("location")):
            return None
        number = record.page if record.page < record.source.page_count else 0
        stored = StoredPage.of(record.source, number, at["page"], is_data=at["is_data"])
        return cls(stored, Span(at["start"], at["end"]), at["page_number"]) if stored else None

"""What was read on a page, as the Page tab's scripts take it. Offsets count code points of its text."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from extraction.marking.missed import missed_entries
from extraction.marking.reading import QuickReading
from extraction.types import Span
from webextract.projects.placed_records import PlacedRecord, with_cells
from webextract.web.page_place import PagePlace


def as_read(place: PagePlace, columns: Sequence[tuple[int, str]]) -> dict[str, Any]:
    """By the run. `columns` are the project's ids and names."""
    part, placed = place.part, place.records
    shown = with_cells([each for each in placed if part.start <= each.own_span.start < part.end])
    used, rejected = (
        [p.own_span for p in placed if bool(p.record.rejection) == own] for own in (False, True)
    )
    missed = [] if place.source.layout == "items" else missed_entries(place.stored.page, used, rejected)
    return {
        "page": f"{place.stored.snapshot.pk}&{place.query()}",
        "run": place.source.run_id,
        "start": part.start,
        "opensAt": _opening(place, used),
        "columns": [{"id": pk, "name": name} for pk, name in columns],
        "records": [_record(place, each, columns) for each in shown],
        "count": len(used),
        "missed": [[span.start, span.end] for span in missed if part.start <= span.start < part.end],
        "wanted": place.record and {"digest": place.record.digest, "column": place.column_id},
    }


def as_previewed(reading: QuickReading, columns: Sequence[str]) -> dict[str, Any]:
    records = [
        {
            "stretches": [[span.start, span.end - span.start] for span in record.spans],
            "example": record.example,
            "cells": {
                columns[column]: {"value": value, "start": span.start, "end": span.end}
                for column, (value, span) in record.cells.items()
            },
        }
        for record in reading.records
    ]
    return {"records": records, "count": reading.count, "strays": reading.strays}


def _opening(place: PagePlace, used: Sequence[Span]) -> int:
    """Where the page is scrolled to: its first record or, before any is read, its title."""
    titles = (
        each.start for each in place.stored.page.elements if each.tag == "h1" and not each.in_navigation
    )
    starts = [span.start for span in used] or titles
    return next((start for start in starts if place.part.start <= start < place.part.end), place.part.start)


def _record(place: PagePlace, placed: PlacedRecord, columns: Sequence[tuple[int, str]]) -> dict[str, Any]:
    record, cells = placed.record, {}
    for pk, name in columns:
        if reading := record.cells.get(str(pk)):
            cell = cells[name] = {"value": reading["value"], "confidence": reading["confidence"]}
            if span := placed.span_of(reading):
                cell |= {"start": span.start, "end": span.end}
            elif not reading.get("place"):
                elsewhere = {"source": place.source.position, "record": record.digest, "column": pk}
                cell["url"] = f"?{urlencode(elsewhere)}"
    return {
        "id": record.pk,
        "digest": record.digest,
        "stretches": placed.stretches,
        "rejection": record.rejection,
        "cells": cells,
    }

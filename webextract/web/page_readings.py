"""What was read on a page, as the Page tab's scripts take it. Offsets count code points of its text."""

from collections.abc import Sequence
from typing import Any

from django.utils.http import urlencode

from extraction.marking.missed import missed_entries
from extraction.marking.reading import QuickReading
from extraction.records.regions import other_lists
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
    """Where the page is scrolled to: its first record or, before any is read, its likeliest list."""
    if used or place.asked_part:
        return next((span.start for span in used if span.start >= place.part.start), place.part.start)
    page, lists = place.stored.page, other_lists(place.stored.outline, (), 1).values()
    return next((page.tokens.starts[records[0].parts[0].first] for records in lists), 0)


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

"""Where each value stands, if that is not simply in its source's visible text."""

from dataclasses import replace

from extraction.pages import Page
from extraction.types import Location, Reading, SourceResult, Span


def with_locations(page: Page, result: SourceResult) -> SourceResult:
    if not page.copies and not page.boxes:
        return result
    records = (
        replace(record, cells={name: _located(page, own) for name, own in record.cells.items()})
        for record in result.records
    )
    return replace(result, records=tuple(records))


def _located(page: Page, reading: Reading) -> Reading:
    span = reading.span
    if copy := page.copy_at(span.start):
        shift = copy.offset - copy.start
        moved = Span(span.start + shift, min(span.end, copy.end) + shift)
        return replace(reading, location=Location(copy.sheet, moved, copy.is_data, copy.page_number))
    if boxes := page.boxes_in(span):
        sheet = page.sheet_at(span.start)
        moved = Span(span.start - sheet.start, span.end - sheet.start)
        return replace(reading, location=Location(sheet.url or page.name, moved, page_number=boxes[0].page))
    return reading

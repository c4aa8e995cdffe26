"""The values of copied fields and of PDFs, each with where it stands on its own page."""

import re
from dataclasses import replace

from extraction.pages import Page
from extraction.pages.model import Copy
from extraction.types import Location, Reading, Record, SourceResult, Span

_CAPTION = re.compile(r"[^:：]*[:：]\s*")
_BY_CAPTION = 0.8
"""Likely right, but not sure: nothing shows how much of the field is wanted."""


def with_locations(page: Page, result: SourceResult) -> SourceResult:
    if not page.copies and not page.boxes:
        return result
    records = (
        replace(record, cells={name: _located(page, own) for name, own in record.cells.items()})
        for record in (_with_named_fields(page, record) for record in result.records)
    )
    return replace(result, records=tuple(records))


def _with_named_fields(page: Page, record: Record) -> Record:
    """No example teaches these columns, so each holds all of its field but the caption."""
    cells = dict(record.cells)
    for span in record.spans:
        if (copy := page.copy_at(span.start)) and copy.column in record.blanks.keys() - cells.keys():
            caption = _CAPTION.match(page.text, span.start, span.end)
            has_own = caption and not page.elements[page.field_of(page.token_at(span.start))].name
            own = Span(caption.end(), span.end) if caption and has_own else span
            cells[copy.column] = Reading(page.quote(own), _BY_CAPTION, own)
    blanks = {name: share for name, share in record.blanks.items() if name not in cells}
    return replace(record, cells=cells, blanks=blanks)


def _located(page: Page, reading: Reading) -> Reading:
    span, copy = reading.span, page.copy_at(reading.span.start)
    number = next((box.page for box in page.boxes_in(span)), 0)
    if not copy and not number:
        return reading
    sheet = page.sheet_at(span.start)
    copy = copy or Copy(sheet.start, span.end, sheet.url or page.name, 0)
    return replace(
        reading, location=Location(copy.sheet, copy.origin_of(span), copy.is_data, number or copy.page_number)
    )

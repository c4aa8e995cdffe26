"""A finished table's spans, moved from the page that was put together back to the pages that gave it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from extraction.arranging.mentions import with_mentions
from extraction.pages import Page
from extraction.types import (
    Extraction,
    FailedSource,
    Mention,
    Reading,
    Record,
    RejectedRecord,
    SourceResult,
    Span,
)

Entry = TypeVar("Entry", Record, RejectedRecord)
Placed = TypeVar("Placed", Reading, Mention)


def in_own_pages(pages: Sequence[Page | FailedSource], table: Extraction) -> Extraction:
    """Callers have the sources, and not the text that was put together from them."""
    arranged = {
        number: page
        for number, page in enumerate(pages)
        if isinstance(page, Page) and page.layout and page.layout.kind != "data"
    }

    def moved(mention: Mention) -> Mention:
        return _placed(arranged[mention.source], mention) if mention.source in arranged else mention

    rows = (with_mentions(row, moved) for row in table.rows)
    sources = (_source(arranged[n], own) if n in arranged else own for n, own in enumerate(table.sources))
    return replace(table, rows=tuple(rows), sources=tuple(sources)) if arranged else table


def _source(page: Page, source: SourceResult) -> SourceResult:
    def entry(own: Entry) -> Entry:
        spans = (span for span in own.spans if page.is_items or not page.is_copied(span))
        return replace(own, spans=tuple(_span(page, span) for span in spans))

    records = (
        replace(entry(record), cells={name: _placed(page, own) for name, own in record.cells.items()})
        for record in source.records
    )
    sheets = (
        replace(own, start=0 if page.is_items else own.start - page.sheets[0].start) for own in source.sheets
    )
    return replace(
        source, records=tuple(records), rejected=tuple(map(entry, source.rejected)), sheets=tuple(sheets)
    )


def _placed(page: Page, placed: Placed) -> Placed:
    return replace(placed, span=_span(page, placed.span))


def _span(page: Page, span: Span) -> Span:
    if copy := page.copy_at(span.start):
        return copy.origin_of(span)
    return Span(span.start - page.sheets[0].start, span.end - page.sheets[0].start)

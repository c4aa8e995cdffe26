"""The cells that are in doubt because of how their record was put together from other pages."""

from collections import Counter
from collections.abc import Iterator

from extraction.checks.alerts import Address
from extraction.pages import Page
from extraction.types import SourceResult

_USUAL = 0.8
"""A field that this share of the records have may have been missed where it is lacking."""


def doubted_copies(page: Page, source: int, result: SourceResult) -> Iterator[Address]:
    if not page.layout or page.layout.kind == "data":
        return
    copied = Counter(name for record in result.records for name, own in record.cells.items() if own.location)
    for position, record in enumerate(result.records):
        for name, reading in record.cells.items():
            if (copy := page.copy_at(reading.span.start)) and copy.is_doubtful:
                yield source, position, name
        is_bare = not any(page.copy_at(span.start) for span in record.spans)
        for name in copied.keys() - record.cells.keys():
            if is_bare or copied[name] >= _USUAL * len(result.records):
                yield source, position, name

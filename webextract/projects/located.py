"""The page that a value was read from, where that is not simply its source's."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from extraction import types
from extraction.fetch.content import PDF, ZIP
from extraction.fetch.sets import Archive
from extraction.loading.item_pages import read_item
from extraction.pages import Page
from extraction.pages.data.documents import data_page
from webextract.projects import linked_pages
from webextract.projects.models import Record, RunSource, Snapshot
from webextract.projects.paging import parsed_item


@dataclass(frozen=True)
class Located:
    """A reading's `location`, with the stored page."""

    name: str
    span: types.Span
    is_data: bool
    page_number: int
    snapshot: Snapshot
    """For a file in a ZIP file, the ZIP file's."""

    @classmethod
    def of(cls, record: Record, column_id: str) -> "Located | None":
        location: Mapping[str, Any] = record.cells.get(column_id, {}).get("location", {})
        if not location or not (snapshot := _snapshot_of(record.source, location["page"], record.page)):
            return None
        span = types.Span(location["start"], location["end"])
        return cls(location["page"], span, location["is_data"], location["page_number"], snapshot)

    @cached_property
    def _content(self) -> types.Snapshot:
        if self.snapshot.content_type == ZIP:
            return Archive(bytes(self.snapshot.body)).snapshot(self.name)
        return self.snapshot.for_engine(self.name)

    @cached_property
    def _page(self) -> Page:
        if self.snapshot.content_type == ZIP:
            return read_item(self._content)
        return parsed_item(self.snapshot.pk, self.name)

    def text(self) -> str:
        """Which `span` points into. Raises SourceError, as `picture` does."""
        data = data_page(self._page) if self.is_data else None
        return (data or self._page).text

    def picture(self) -> bytes | None:
        """Of the PDF's page, as a PNG with the place marked."""
        if not self.page_number or self._content.content_type != PDF:
            return None
        # Imported here, since few projects need it.
        from extraction.pages.pdf import picture_of

        boxes = [box for box in self._page.boxes_in(self.span) if box.page == self.page_number]
        return picture_of(self._content.body, self.page_number, boxes)


def _snapshot_of(source: RunSource, name: str, page: int) -> Snapshot | None:
    snapshots = Snapshot.objects.only("taken_at", "url", "content_type")
    own = snapshots.filter(pk__in=source.snapshot_ids[page:][:1] or source.snapshot_ids[:1]).first()
    if own and name in (source.name, own.url):
        return own
    if linked := linked_pages.read_by(source.run).filter(address=name).first():
        return snapshots.filter(pk=linked.snapshot_id or 0).first()
    return own

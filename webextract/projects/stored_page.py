"""One of the pages that a source is read from: its own, an item page, a linked page, or the data of one."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from extraction import types
from extraction.fetch.content import PDF, ZIP
from extraction.fetch.sets import Archive
from extraction.loading.item_pages import read_item
from extraction.pages import Page
from extraction.pages.data.documents import data_page
from extraction.records.candidates import candidate_lists
from extraction.records.outline import Outline
from webextract.projects import linked_pages
from webextract.projects.models import RunSource, Snapshot
from webextract.projects.paging import parsed, parsed_item

_CACHED_PAGES = 3
"""Marking asks for the same page at each click. One may take tens of megabytes."""


@dataclass(frozen=True)
class StoredPage:
    name: str
    snapshot: Snapshot
    """For a file in a ZIP file, the ZIP file's."""
    number: int | None
    """Which of the source's own pages it is, from 0."""
    is_data: bool = False

    @classmethod
    def of(
        cls, source: RunSource, number: int, name: str = "", *, is_data: bool = False
    ) -> "StoredPage | None":
        """The source's page of that number or, with a name, a page that it leads to."""
        snapshots = Snapshot.objects.only("taken_at", "url", "content_type")
        own = snapshots.filter(pk__in=source.snapshot_ids[number:][:1]).first()
        if own and name in ("", source.name, own.url):
            return cls(name or source.name, own, number, is_data)
        if linked := linked_pages.read_by(source.run).filter(address=name).first():
            own = snapshots.filter(pk=linked.snapshot_id or 0).first()
        elif own and own.content_type != ZIP:
            return None
        return cls(name, own, None, is_data) if own else None

    @property
    def outline(self) -> Outline:
        """Raises SourceError, as `page` and `picture` do."""
        # The time tells this snapshot from one that had its id before a restore.
        return _outline(self, self.snapshot.taken_at)

    @property
    def page(self) -> Page:
        return self.outline.page

    @cached_property
    def content(self) -> types.Snapshot:
        if self.snapshot.content_type == ZIP and self.number is None:
            return Archive(bytes(self.snapshot.body)).snapshot(self.name)
        return self.snapshot.for_engine(self.name)

    def picture(self, page_number: int, span: types.Span) -> bytes | None:
        """Of that page of a PDF, as a PNG with the place marked."""
        if not page_number or self.content.content_type != PDF:
            return None
        # Imported here, since few projects need it.
        from extraction.pages.pdf import picture_of

        boxes = [box for box in self.page.boxes_in(span) if box.page == page_number]
        return picture_of(self.content.body, page_number, boxes)


@lru_cache(maxsize=_CACHED_PAGES)
def _outline(stored: StoredPage, _taken_at: object) -> Outline:
    if stored.number is not None:
        snapshot = Snapshot.objects.defer("body").get(pk=stored.snapshot.pk)
        page = replace(parsed(snapshot, stored.name, stored.number), name=stored.name)
    elif stored.snapshot.content_type == ZIP:
        page = read_item(stored.content)
    else:
        page = parsed_item(stored.snapshot.pk, stored.name)
    if stored.is_data and (data := data_page(page)):
        page = replace(data, lists=candidate_lists(data))
    return Outline(page)

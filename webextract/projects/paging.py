"""The pages that make a source."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pydantic import BaseModel, ConfigDict, Field

from extraction import types
from extraction.limits import MAX_PAGES
from extraction.loading.item_pages import read_item
from extraction.loading.reading import read_page
from extraction.pages import Page, dump_page, load_page
from webextract.projects.models import Snapshot


class FetchOptions(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    max_pages: int = Field(default=1, ge=1, le=MAX_PAGES)
    """Next pages are followed until there are this many, the first included."""
    always_render: bool = False
    """Read it in a browser, although it does not look as if scripts build it."""


def parsed(snapshot: Snapshot, name: str, position: int = 0) -> Page:
    """One of a source's own pages. Raises SourceError."""
    return _cached(snapshot, name, partial(read_page, is_next=position > 0))


def parsed_item(snapshot_id: int, address: str) -> Page:
    """An item page or a linked page. Raises SourceError."""
    return _cached(Snapshot.objects.defer("body").get(pk=snapshot_id), address, read_item)


def _cached(snapshot: Snapshot, name: str, read: Callable[[types.Snapshot], Page]) -> Page:
    """From the cache, unless that is empty or of another version of the engine."""
    if snapshot.page and (page := load_page(bytes(snapshot.page))):
        return replace(page, fetched_at=snapshot.fetched_at)
    page = read(snapshot.for_engine(name))
    Snapshot.objects.filter(pk=snapshot.pk).update(page=cache_of(page))
    return page


def cache_of(page: Page) -> bytes:
    """Without the time, which the snapshot has, so that two fetches that read the same compare equal."""
    return dump_page(replace(page, fetched_at=None))

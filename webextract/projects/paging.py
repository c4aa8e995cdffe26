"""The pages that make a source."""

from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field

from extraction.loading.reading import read_page
from extraction.pages import Page, dump_page, load_page
from extraction.types import MAX_PAGES
from webextract.projects.models import Snapshot


class FetchOptions(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    max_pages: int = Field(default=1, ge=1, le=MAX_PAGES)
    """Next pages are followed until there are this many, the first included."""
    always_render: bool = False
    """Read it in a browser, although it does not look as if scripts build it."""


def parsed(snapshot: Snapshot, name: str, position: int = 0) -> Page:
    """From the cache, unless that is empty or of another version of the engine. Raises SourceError."""
    if snapshot.page and (page := load_page(bytes(snapshot.page))):
        return replace(page, fetched_at=snapshot.fetched_at)
    page = read_page(snapshot.for_engine(name), is_next=position > 0)
    Snapshot.objects.filter(pk=snapshot.pk).update(page=cache_of(page))
    return page


def cache_of(page: Page) -> bytes:
    """Without the time, which the snapshot has, so that two fetches that read the same compare equal."""
    return dump_page(replace(page, fetched_at=None))

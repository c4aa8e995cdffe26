"""Snapshot to text with markup and offsets, and to all candidate lists of records."""

from dataclasses import replace

from extraction.pages.lists import candidate_lists
from extraction.pages.model import Page
from extraction.pages.parse import parse
from extraction.pages.storage import dump_page, load_page
from extraction.types import Snapshot, SourceError

__all__ = ["Page", "dump_page", "load_page", "read_page"]


def read_page(snapshot: Snapshot) -> Page:
    """Raises SourceError where the page has no text, or no list."""
    page = parse(snapshot)
    if not page.tokens:
        raise SourceError(
            "The page shows no text. If scripts build it, open it in a browser and paste its content."
        )
    lists = candidate_lists(page)
    if not any(len(candidate.records) > 1 or candidate.family in ("li", "tr") for candidate in lists):
        raise SourceError("No list was found on the page.")
    return replace(page, lists=lists)

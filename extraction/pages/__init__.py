"""Snapshot to text with markup and offsets."""

from extraction.pages.model import Page
from extraction.pages.storage import dump_page, load_page

__all__ = ["Page", "dump_page", "load_page"]

"""A page as plain data, so that one worker can read it and another learn from it."""

import json
import zlib
from datetime import datetime

from extraction.pages.model import Box, Break, CandidateList, Element, Line, Link, Page, Part, Tokens
from extraction.types import Sheet

# Raise this whenever parsing or list finding changes: stored pages are then read again.
FORMAT_VERSION = 12


def dump_page(page: Page) -> bytes:
    data = {
        "version": FORMAT_VERSION,
        "name": page.name,
        "text": page.text,
        "elements": page.elements,
        "lines": page.lines,
        "tokens": list(page.tokens),
        "lists": [(candidate.family, candidate.records) for candidate in page.lists],
        "links": page.links,
        "sheets": [(sheet.url, sheet.start) for sheet in page.sheets],
        "next_url": page.next_url,
        "may_be_shell": page.may_be_shell,
        "note": page.note,
        "language": page.language,
        "fetched_at": page.fetched_at and page.fetched_at.isoformat(),
        "page_count": page.page_count,
        "goes_on": page.goes_on,
        "boxes": page.boxes,
        "can_render": page.can_render,
        "data": page.data,
        "members": page.members,
    }
    return zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 1)


def load_page(stored: bytes) -> Page | None:
    """Return None for a page of another version, which must be read again from its snapshot."""
    data = json.loads(zlib.decompress(stored))
    if data["version"] != FORMAT_VERSION:
        return None
    return Page(
        data["name"],
        data["text"],
        tuple(
            Element._make((*rest, tuple(map(tuple, pairs)), name)) for *rest, pairs, name in data["elements"]
        ),
        tuple(Line(block, Break(before), *rest) for block, before, *rest in data["lines"]),
        Tokens.of(data["tokens"]),
        tuple(
            CandidateList(family, tuple(tuple(Part(*part) for part in parts) for parts in records))
            for family, records in data["lists"]
        ),
        tuple(Link._make((*link, tuple(written))) for *link, written in data["links"]),
        tuple(Sheet(*sheet) for sheet in data["sheets"]),
        data["next_url"],
        data["may_be_shell"],
        data["note"],
        data["language"],
        datetime.fromisoformat(data["fetched_at"]) if data["fetched_at"] else None,
        data["page_count"],
        data["goes_on"],
        tuple(map(Box._make, data["boxes"])),
        data["can_render"],
        tuple(data["data"]),
        tuple(data["members"]),
    )

"""The pages that each record of a list links to, and which of a record's links is like a known one."""

import posixpath
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote, urldefrag, urlsplit

from extraction.pages import Page
from extraction.pages.links import IMAGE_FILE, is_web_address
from extraction.pages.model import Element, Link, Parts, own_bounds
from extraction.records.choose import Chosen

_STEPS = 3
_LONGEST_LABEL = 3
_WEIGHTS = {"path": 3, "column": 3, "folder": 3, "form": 2, "label": 2, "rank": 1}
_REQUIRED = ("column", "label")
"""A record that lacks “View” may have “Similar”, which leads to another thing's page."""
_LEAST_SHARE = 0.55
"""Of the known link's weight. Under it, a record's best link is to something else, such as its author."""


class RecordLink(NamedTuple):
    address: str
    """For a file, its path."""
    traits: tuple[str, ...]


def links_of(page: Page, records: Sequence[Chosen]) -> list[list[RecordLink]]:
    bounds = [own_bounds(record.parts) for record in records]
    firsts, lasts = [first for first, _ in bounds], [last for _, last in bounds]
    found: list[list[RecordLink]] = [[] for _ in records]
    for link in page.links:
        element = page.elements[link.element]
        # A picture's link has no words, so the element around it tells whose it is.
        while element.first == element.last and element.parent > 0:
            element = page.elements[element.parent]
        held = range(bisect_right(lasts, element.first), bisect_left(firsts, element.last))
        if len(held) == 1 and not link.is_image and (address := address_of(page, link, element)):
            own = found[held[0]]
            rank = len({each.address for each in own} - {address})
            own.append(RecordLink(address, _traits(page, link, records[held[0]].parts, address, rank)))
    return found


def link_like(links: Sequence[RecordLink], known: Sequence[str]) -> str:
    """Its address, or "" if the record has no such link."""

    def weight(traits: Sequence[str]) -> int:
        return sum(_WEIGHTS.get(trait.partition(" ")[0], 0) for trait in traits if trait in known)

    required = {trait for trait in known if trait.startswith(_REQUIRED)}
    links = [link for link in links if required.issubset(link.traits)]
    best = max(links, key=lambda link: weight(link.traits), default=None)
    return best.address if best and weight(best.traits) >= _LEAST_SHARE * weight(known) else ""


def address_of(page: Page, link: Link, element: Element) -> str:
    """Empty unless it leads to another page."""
    sheet = page.sheet_at(element.start).url or page.name
    try:
        address = urldefrag(link.addresses[0]).url if "#/" not in link.addresses[0] else link.addresses[0]
        parts = urlsplit(address)
    except ValueError:
        return ""
    if not parts.scheme and not parts.netloc and parts.path:
        address = posixpath.normpath(posixpath.join(posixpath.dirname(sheet), unquote(parts.path)))
    elif not is_web_address(address):
        return ""
    return "" if address == sheet or IMAGE_FILE.search(address) else address


def _traits(page: Page, link: Link, parts: Parts, address: str, rank: int) -> tuple[str, ...]:
    element = step = page.elements[link.element]
    steps: list[str] = []
    while len(steps) < _STEPS and step.parent > 0 and step.tag not in ("tr", "li"):  # rows are often striped
        steps.append(f"{step.tag}.{step.style}")
        step = page.elements[step.parent]
    written = urlsplit(address if is_web_address(address) else link.written[0].strip())
    folders = written.path.strip("/").split("/")
    keys = sorted(pair.partition("=")[0] for pair in written.query.split("&"))
    traits = [
        f"path {' '.join(steps)}",
        f"folder {written.netloc} {folders[0] if len(folders) > 1 or written.query else ''}",
        f"form {len(folders)} {posixpath.splitext(folders[-1])[1][:6]} {' '.join(keys)}",
        f"rank {rank}",
        *(f"column {part.role}" for part in parts if part.role and part.first <= element.first < part.last),
    ]
    if element.last - element.first <= _LONGEST_LABEL:
        traits.append(f"label {' '.join(page.words[element.first : element.last])}")
    return tuple(traits)

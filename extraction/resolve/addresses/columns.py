"""Which columns hold addresses, and the examples that are left for reading text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from extraction.errors import InputError
from extraction.pages import Page
from extraction.pages.links import IMAGE_FILE
from extraction.pages.model import Link, Part
from extraction.types import AddressKind, Examples

_ABSOLUTE = re.compile(r"(https?://|mailto:|tel:)\S", re.IGNORECASE)
_PATH = re.compile(r"\S*(/|\?\w+=|\.[a-z]{3,4}$)\S*", re.IGNORECASE)
_ORIGIN = re.compile(r"(?:https?:)?(?://)?(?:www\.)?([^/?#]*)", re.IGNORECASE)
# What advertisers and mailers add to a link to learn where it was clicked.
_TRACKING = re.compile(
    r"(?:utm_\w+|[fgd]clid|fbclid|msclkid|yclid|[gw]braid|igshid|mc_[ce]id|_ga|_gl|_hs\w+|pk_\w+|mtm_\w+)=",
    re.IGNORECASE,
)
_LONGEST_TEXT = 40


@dataclass(frozen=True)
class AddressColumn:
    name: str
    kind: AddressKind
    examples: tuple[str, ...] = ()
    link_of: str = ""
    """The text column whose link it holds, in place of examples."""


def split_columns(examples: Examples, pages: Sequence[Page]) -> tuple[Examples, tuple[AddressColumn, ...]]:
    """The examples' text columns, and the others."""
    linked = dict(examples.link_columns)
    values = dict(zip(examples.columns, zip(*examples.rows, strict=True), strict=True))
    found = (
        AddressColumn(name, "link", link_of=linked[name])
        if name in linked
        else _taught_column(name, tuple(filter(None, own)), pages)
        for name, own in values.items()
    )
    addresses = tuple(filter(None, found))
    if not addresses:
        return examples, ()
    text = {name: own for name, own in values.items() if all(name != other.name for other in addresses)}
    if not examples.has_values:
        return Examples(tuple(text), tuple(zip(*text.values(), strict=True))), addresses
    if not any(map(any, text.values())):
        text["".join(examples.columns) + " text"] = tuple(_text_beside(row, pages) for row in examples.rows)
    if not any(map(any, text.values())):
        raise InputError("No page has a link or an image with one of the examples' addresses.")
    return Examples(tuple(text), tuple(zip(*text.values(), strict=True))), addresses


def _taught_column(name: str, values: tuple[str, ...], pages: Sequence[Page]) -> AddressColumn | None:
    """An address that the pages show as text is read as text."""
    unseen = [value for value in values if may_be_address(value) and not any(value in p.text for p in pages)]
    if 2 * len(unseen) <= len(values):
        return None
    links = [link for value in unseen[:5] for page in pages for link in _links_to(page, value)]
    if not links and not all(map(_ABSOLUTE.match, unseen)):
        return None
    is_image = any(link.is_image for link in links) if links else bool(IMAGE_FILE.search(unseen[0]))
    return AddressColumn(name, "image" if is_image else "link", values)


def _links_to(page: Page, typed: str) -> Iterator[Link]:
    return (link for link in page.links if any(is_address(typed, own) for own in link.addresses))


def _text_beside(row: Sequence[str], pages: Sequence[Page]) -> str:
    """Records are found by their text, so a row of addresses alone borrows the line of its link."""
    for page, link in ((p, link) for value in row if value for p in pages for link in _links_to(p, value)):
        element = page.elements[link.element]
        while element.first == element.last and element.parent >= 0:
            element = page.elements[element.parent]
        line = page.lines[page.tokens.lines[element.first]]
        # On a long line, the link's own text is the record's.
        if line.last - line.first > _LONGEST_TEXT:
            line = line._replace(first=element.first, last=element.last)
        first = line.first
        return page.quote(page.span_of(Part(first, min(line.last, first + _LONGEST_TEXT))))
    return ""


def may_be_address(value: str) -> bool:
    return bool(_ABSOLUTE.match(value) or _PATH.fullmatch(value))


def is_address(typed: str, address: str) -> bool:
    """Either may be relative: people copy from a page's source, and a saved page may not know its site."""
    short, long = sorted((plain_address(typed), plain_address(address)), key=len)
    return short == long or (
        len(short) > 3
        and long.endswith(f"/{short}")
        and not (_ABSOLUTE.match(typed) and _ABSOLUTE.match(address))
    )


def plain_address(address: str) -> str:
    """Without what varies between spellings of one address."""
    origin = _ORIGIN.match(address)
    assert origin
    rest, hash_sign, fragment = address[origin.end() :].partition("#")
    path, _, query = rest.partition("?")
    if kept := [part for part in query.split("&") if part and not _TRACKING.match(part)]:
        path += "?" + "&".join(kept)
    return unquote(origin[1].lower() + path + hash_sign + fragment).strip("./")


def host_of(address: str) -> str:
    return plain_address(address).partition("/")[0] if "//" in address[:8] else ""

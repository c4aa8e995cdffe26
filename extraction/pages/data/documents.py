"""A JSON or XML snapshot to a page."""

import html
import json
import re
from dataclasses import replace
from typing import Any

from extraction.errors import SourceError
from extraction.fetch.content import JSON
from extraction.pages.data.onward import next_url_in
from extraction.pages.data.writing import write_data
from extraction.pages.model import Page
from extraction.types import Snapshot

# Numbers stay as they are written: 1.50 keeps its zero, and a long id all its digits.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_SPACE = re.compile(r"[\s\x1e]*")
_DOCTYPE = re.compile(r"<!DOCTYPE[^\[>]{0,1000}(?:\[.{0,100000}?\]\s*)?>", re.DOTALL)
_DEFINITION = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(["'])([^"'<]{0,100})\2""")
_REFERENCE = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:#?[\w.-]{1,40};)?", re.DOTALL)
_TOO_DEEP = "The data is nested too deeply to be read."


def parse_data(snapshot: Snapshot, text: str) -> Page:
    try:
        data = _json(text) if snapshot.content_type.startswith(JSON) else _xml(text)
        page = write_data(data, snapshot.name, snapshot.url)
        next_url = next_url_in(data, snapshot) if snapshot.url else ""
    except RecursionError:
        raise SourceError(_TOO_DEEP) from None
    return replace(page, next_url=next_url, fetched_at=snapshot.fetched_at)


def _json(text: str) -> Any:
    """One value, or the values of JSON Lines as an array."""
    values, position = [], 0
    try:
        while (gap := _SPACE.match(text, position)) and gap.end() < len(text):
            value, position = DECODER.raw_decode(text, gap.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise SourceError(
            f"The JSON is damaged or cut short at line {error.lineno}, column {error.colno}."
        ) from None
    return values[0] if len(values) == 1 else values


def _with_entities_filled(text: str) -> str:
    """Feeds have HTML's entities and bare ampersands, after which the parser would drop text in silence."""
    defined = {name: value for name, _, value in _DEFINITION.findall(text)}

    def filled(found: re.Match[str]) -> str:
        if found[0].startswith("<"):
            return found[0]
        # By number, since after any other fault it drops even &amp;.
        meant = html.unescape(defined.get(found[0][1:-1], found[0]))
        return "".join(f"&#{ord(mark)};" if mark in "&<>\"'" else mark for mark in meant)

    return _REFERENCE.sub(filled, _DOCTYPE.sub("", text, 1))


def _xml(text: str) -> Any:
    # Imported here, since it is slow to load.
    from bs4 import BeautifulSoup, Tag

    def survey(tag: Tag, path: tuple[str, ...]) -> None:
        seen = set()
        for child in tag.find_all(recursive=False):
            if (own := (*path, child.name)) in seen:
                repeated.add(own)
            seen.add(own)
            survey(child, own)

    def convert(tag: Tag, path: tuple[str, ...]) -> Any:
        fields: dict[str, Any] = {
            name: str(value) for name, value in tag.attrs.items() if "xmlns" not in name
        }
        children = tag.find_all(recursive=False)
        has_text = any(text.strip() for text in tag.find_all(string=True, recursive=False) if text.get_text())
        if has_text or not children or tag.get("type") == "xhtml":
            return {"": tag.get_text(), **fields} if fields else tag.get_text()
        for child in children:
            name, own = child.name, (*path, child.name)
            if name in tag.attrs:
                name += " element"
            if own in repeated:
                fields.setdefault(name, []).append(convert(child, own))
            else:
                fields[name] = convert(child, own)
        return fields

    repeated: set[tuple[str, ...]] = set()
    soup = BeautifulSoup(_with_entities_filled(text.lstrip()), "xml")
    if not (root := soup.find()):
        raise SourceError("The XML is damaged: it has no element.")
    if not re.search(rf"(?:</(?:[\w.-]+:)?{re.escape(root.name)}\s*|/|--)>\s*$", text[-1000:]):
        raise SourceError("The XML is cut short: its first element never ends.")
    # An element that repeats anywhere is an array everywhere, so that all records have the same keys.
    survey(root, ())
    return convert(root, ())


def data_page(page: Page, sheet: int = 0) -> Page | None:
    """The data in the scripts of one of a page's sheets, as a page."""
    if sheet >= len(page.data) or not page.data[sheet]:
        return None
    try:
        written = write_data(DECODER.decode(page.data[sheet]), page.name, page.sheets[sheet].url)
    except (RecursionError, SourceError):
        return None
    return replace(written, language=page.language, fetched_at=page.fetched_at)

"""Data to a page: an element for each array, object and plain value, which carries its key."""

import html
import re
from collections import Counter
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from extraction.pages.limits import check_markup
from extraction.pages.links import IMAGE_FILE
from extraction.pages.model import ARRAY, FIELD, OBJECT, Link, Page
from extraction.pages.writer import PageWriter

_TYPE_KEYS = ("@type", "__typename")
_MARKUP = re.compile(r"</\w+>|<(?:br|p|img)\b[^<>]*>", re.IGNORECASE)
_ENDS_LINE = re.compile(r"<(?=/?(?:br|p|div|li|tr|td|h\d)\b)", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_ADDRESS = re.compile(r"(?:https?://|/)[^\s<>]{1,2000}")
_LEAST_MEMBERS = 3
_MAX_KEY_LENGTH = 100


def write_data(data: Any, name: str, url: str) -> Page:
    """A field's name is its key path from the nearest array's member, as in `area.county`."""
    writer = PageWriter()

    def write(value: Any, path: str) -> None:
        value = _as_array(value)
        if isinstance(value, dict):
            for key, own in value.items():
                write(own, ".".join(filter(None, (path, str(key)[:_MAX_KEY_LENGTH]))))
        elif isinstance(value, list) and any(isinstance(own, dict | list) for own in value):
            writer.open(ARRAY, classes=_class_of(path), name=path)
            for member in filter(None, value):
                write_object(member)
            writer.close()
        elif texts := [
            text for own in (value if isinstance(value, list) else [value]) if (text := _text(own))
        ]:
            writer.open(FIELD, classes=_class_of(path), name=path)
            if _ADDRESS.fullmatch(texts[0]):
                is_image = bool(IMAGE_FILE.search(texts[0]))
                writer.links.append(Link(len(writer.elements) - 1, is_image, False, url, (texts[0],)))
            writer.write(", ".join(texts))
            writer.close()

    def write_object(member: Any) -> None:
        if isinstance(member, list) and not all(isinstance(own, dict | list) for own in member):  # a row
            member = {str(number): own for number, own in enumerate(member, 1)}
        kinds = (member.get(key) for key in _TYPE_KEYS) if isinstance(member, dict) else ()
        writer.open(OBJECT, name=next((kind for kind in kinds if isinstance(kind, str)), ""))
        write(member, "")
        writer.close()

    if isinstance(data, dict):
        write_object(data)
    else:
        write(data, "")
    return writer.finish(name, url)


def _class_of(path: str) -> str:
    return "-".join(path.split())


def _as_array(value: Any) -> Any:
    """Records also come as an object that has one under each id, or that has an array for each column."""
    if not isinstance(value, dict):
        return value
    members = list(value.values())
    if len(members) >= _LEAST_MEMBERS and all(isinstance(own, dict) for own in members):
        keys = Counter(key for own in members for key in own)
        is_alike = 2 * sum(count for count in keys.values() if 2 * count > len(members)) > keys.total()
        if is_alike or 2 * keys["__typename"] > len(members):
            return [{"key": key, **own} for key, own in value.items()]
    if len(members) > 1 and all(isinstance(own, list) and len(own) == len(members[0]) for own in members):
        is_plain = not any(isinstance(cell, dict | list) for own in members for cell in own)
        if is_plain and len(members[0]) >= _LEAST_MEMBERS:
            return [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
    return value


def _text(value: Any) -> str:
    """A string of markup, as feeds have, gives the text that it would show."""
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    if _MARKUP.search(text):
        check_markup(text)
        tree = LexborHTMLParser(_ENDS_LINE.sub(" <", text))
        tree.strip_tags(["script", "style"])
        text = tree.text()
    elif not _ADDRESS.fullmatch(text):
        text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    return " ".join(text.split())

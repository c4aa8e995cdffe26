"""What markup and inline styles say of an element: whether it shows, and the values it holds unseen."""

import re
from collections.abc import Mapping
from itertools import islice
from sys import intern

from extraction.pages.nodes import Node, attribute

# First, the colour codes in a terminal's output.
INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*[mK]|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)
_UNSEEN = {
    "annotation", "annotation-xml", "audio", "canvas", "datalist", "iframe", "noembed", "noframes",
    "noscript", "object", "rp", "rt", "script", "style", "template", "title", "video",
}  # fmt: skip
_SCREEN_READER_CLASSES = {"sr-only", "visually-hidden", "screen-reader-text"}
_QUOTED_CSS = re.compile(r"""/\*.*?(?:\*/|\Z)|"[^"]*"?|'[^']*'?|\([^)]*\)?""", re.DOTALL)
# Style sheets are not read, but these class names say what theirs does.
_STRUCK_CLASS = re.compile(
    r"(?:.*__|text-(?:decoration-)?)?(?:line-through|strike(?:-?through)?|(?:old|was|former)[-_]?price"
    r"|price[-_]+(?:old|was|compare)|compare[-_]at(?:[-_]price)?)",
    re.IGNORECASE,
)
_FOOTNOTE_MARK = re.compile(r"\s*(\[[^\]]{1,20}\]\s*|[*†‡§]+\s*)+")
_MAX_MARK_NODES = 60
_VALUE_ATTRIBUTES = {"alt", "aria-label", "content", "datetime", "itemprop", "scope", "title"}
_MAX_VALUE_LENGTH = 2_000


def _declared(attributes: Mapping[str, str], name: str) -> str:
    """A property's value in the inline style, or "". A rendered page has the computed value there."""
    style = attributes.get("style", "").lower()
    if name not in style:
        return ""
    pairs = (each.partition(":") for each in _QUOTED_CSS.sub("", style).split(";"))
    values = [value for key, _, value in pairs if key.strip() in (name, f"{name}-line")]
    return max(reversed(values), key=lambda value: "!" in value, default="").partition("!")[0].strip()


def is_hidden(node: Node, attributes: Mapping[str, str]) -> bool:
    """Whether it is left out, with all that it holds."""
    tag = node.tag
    if tag in _UNSEEN or (tag == "sup" and _is_footnote_mark(node)):
        return True
    if tag in ("html", "body"):  # pages hide the body until their scripts have run
        return False
    is_for_ears = not _SCREEN_READER_CLASSES.isdisjoint(attributes.get("class", "").split())
    if is_for_ears and _declared(attributes, "position") not in ("static", "relative"):
        return True
    if display := _declared(attributes, "display"):
        return display == "none"
    is_closed = tag == "dialog" and "open" not in attributes
    return is_closed or attributes.get("hidden", "until-found") != "until-found"


def is_visible(tag: str, attributes: Mapping[str, str], *, inherited: bool) -> bool:
    """By `visibility`, under which an element keeps its place, and a child may show again."""
    value = "" if tag in ("html", "body") else _declared(attributes, "visibility")
    return value in ("visible", "initial") or (inherited and value not in ("hidden", "collapse"))


def is_struck(tag: str, attributes: Mapping[str, str]) -> bool:
    decoration = _declared(attributes, "text-decoration")
    if decoration:
        return "line-through" in decoration
    return tag in ("del", "s", "strike") or any(
        map(_STRUCK_CLASS.fullmatch, attributes.get("class", "").split())
    )


def _is_footnote_mark(node: Node) -> bool:
    if any(islice(node.traverse(include_text=True), _MAX_MARK_NODES, None)):
        return False
    text = node.text()
    if _FOOTNOTE_MARK.fullmatch(text):
        return True
    link = node.css_first("a") or node.parent
    return len(text) <= 6 and link is not None and attribute(link, "href").startswith("#")


def unseen_values(node: Node, attributes: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """What the element says outside the visible text."""
    tag = node.tag
    found = {n: value for n, value in attributes.items() if n in _VALUE_ATTRIBUTES or n.startswith("data-")}
    if tag in ("data", "input", "meter", "progress"):
        is_secret = attributes.get("type", "").lower() in ("hidden", "password")
        found["value"] = "" if is_secret else attributes.get("value", "")
    elif tag == "textarea":
        found["value"] = node.text()
    elif tag == "select" and (
        options := node.css("option[selected]")[-1:] or node.css("option:not([disabled])")
    ):
        found["selected"] = options[0].text()
    elif tag == "svg" and (title := node.css_first("title")):
        found["title"] = title.text()
    folded = ((name, " ".join(INVISIBLE.sub("", value).split())) for name, value in found.items())
    return tuple((intern(name), value[:_MAX_VALUE_LENGTH].rstrip()) for name, value in folded if value)

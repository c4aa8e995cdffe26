"""What an element of a pager, be it a link or a button, says of itself."""

import re
from collections.abc import Iterator
from itertools import islice

from extraction.pages.nodes import Node, ancestors, attribute, attributes_of
from extraction.pages.pager_words import MAX_LABEL_LENGTH

_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
NEXT_NAME = re.compile(r"next(?!js|gen|cloud)|(?:chevron|angle|arrow|caret)[-_]?right", re.IGNORECASE)
PAGER_NAME = re.compile(r"pagina|pager|paging|page-?(?:nav|num|link|list|item)|\bpages\b", re.IGNORECASE)
_OFF = {"disabled", "inactive", "unavailable"}
_CURRENT = {"active", "current", "selected", "cur", "curr", "on"}
WIDGETS = {"carousel", "slider", "slick", "swiper", "slideshow", "lightbox", "owl", "calendar", "datepicker"}


def inside(node: Node) -> Iterator[Node]:
    return islice(node.traverse(include_text=True), 1, 21)


def labels_of(node: Node) -> list[str]:
    """What it is called, for eyes and for screen readers."""
    texts = ["".join(each.text_content or "" for each in inside(node))]
    for each in map(attributes_of, (node, *inside(node))):
        texts += [each[name] for name in ("aria-label", "title", "alt") if name in each]
    return [text for text in texts if len(text.strip()) < MAX_LABEL_LENGTH]


def naming(node: Node) -> str:
    return " ".join(attribute(node, name)[:300] for name in ("class", "id", "aria-label"))


def names_of(*nodes: Node) -> set[str]:
    """The words in the elements' classes and ids. A class like `disabled:opacity-50` states no fact."""
    names = (name for node in nodes for name in naming(node).split() if ":" not in name)
    return {part.lower() for name in names for part in _NAME_PARTS.findall(name)}


def is_off(node: Node) -> bool:
    around = [node, *(each for each in islice(ancestors(node), 1) if each.tag not in ("body", "html"))]
    is_disabled = any(
        "disabled" in each.attrs or attribute(each, "aria-disabled") == "true" for each in around
    )
    return is_disabled or bool(names_of(*around) & _OFF)


def is_marked_current(*nodes: Node) -> bool:
    is_stated = any(each.attrs.get("aria-current", "false") != "false" for each in nodes)
    return is_stated or bool(names_of(*nodes) & _CURRENT)

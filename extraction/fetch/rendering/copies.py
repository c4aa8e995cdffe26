"""A page as it showed at one moment, and how it differs from the moment before."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from extraction.fetch.buttons import CONTROL

DIGITS = re.compile(r"\d+")
# Enough to tell a record's field from the frame, and few enough to outlast a new wrapper around the list.
_PLACE_DEPTH = 3

Key = tuple[str, str]
"""The tags down to an element, and its name: the same in each copy, whatever its siblings do."""


@dataclass(eq=False, slots=True)
class Branch:
    """A node, and the values `first:last` of its copy that lie in it."""

    node: LexborNode
    parent: "Branch | None"
    key: Key
    first: int
    last: int = 0
    children: list["Branch"] = field(default_factory=list)


class Copy:
    """Its values are its texts and its links' addresses."""

    def __init__(self, html: str) -> None:
        self.html = html
        self.tree = LexborHTMLParser(html, scripting=True)
        self.values: list[str] = []
        self.places: list[Key] = []
        """Where each value stands. The same field of all records has one place."""
        self.branches: list[Branch] = []
        """The elements, outermost first."""
        if body := self.tree.body:
            # Images load late and change their address, so they count only where little else does.
            self._walk(body, has_images=len(body.css("img")) > len(body.text(separator=" ").split()))

    def _walk(self, body: LexborNode, *, has_images: bool) -> None:
        pending: list[tuple[LexborNode | None, Branch | None]] = [(body, None)]
        while pending:
            node, parent = pending.pop()
            if node is None:
                assert parent
                parent.last = len(self.values)
                continue
            path = f"{parent.key[0] if parent else ''}/{node.tag}"[-1000:]
            branch = Branch(node, parent, (path, _name(node) if parent else ""), len(self.values))
            if value := _value(node, has_images=has_images):
                self.values.append(value)
                holder = parent.key[1] if parent and node.is_text_node else branch.key[1]
                self.places.append(("/".join(path.rsplit("/", _PLACE_DEPTH + 1)[1:]), holder))
            branch.last = len(self.values)
            if parent:
                parent.children.append(branch)
            if node.is_element_node and node.tag != "script":
                self.branches.append(branch)
                pending.append((None, branch))
                pending += [(child, branch) for child in reversed(list(node.iter(include_text=True)))]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.values)

    @cached_property
    def listed(self) -> set[Key]:
        """The places that hold several values, as those of records do."""
        return {place for place, count in Counter(self.places).items() if count > 1}

    def beyond(self, counts: Counter[str]) -> list[int]:
        """The values that it has more often than `counts` does."""
        return [n for n, value in enumerate(self.values) if self.counts[value] > counts[value]]

    def values_of(self, branch: Branch) -> tuple[str, ...]:
        return tuple(self.values[branch.first : branch.last])


def _name(node: LexborNode) -> str:
    """Its first class, since the later ones often state a passing condition."""
    if node.tag == "td" and "colspan" in node.attrs:
        return "colspan"  # a notice such as "No more rows" stands where no field does
    classes = node.attrs.sget("class").split() if node.is_element_node else ()
    return DIGITS.sub("", classes[0]) if classes else ""


def _value(node: LexborNode, *, has_images: bool) -> str:
    if node.is_text_node:
        text = " ".join((node.text_content or "").split())
        # A pager's numbers move along, whether or not records come.
        is_pager = text.isdecimal() and node.parent and _is_button(node.parent)
        return "" if is_pager else text
    if node.tag == "a":
        address = node.attrs.sget("href")
        return "" if address.startswith(("#", "javascript:")) else address
    if node.tag == "img" and has_images:
        return node.attrs.sget("data-src") or node.attrs.sget("src")
    return ""


def _is_button(node: LexborNode) -> bool:
    return node.tag in ("a", "button") and CONTROL in node.attrs

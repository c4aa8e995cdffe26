"""Ways to move about in a parsed tree."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from selectolax.lexbor import LexborNode

Node: TypeAlias = LexborNode


def attribute(node: Node, name: str) -> str:
    return node.attrs.sget(name)


def attributes_of(node: Node) -> dict[str, str]:
    return {name: value or "" for name, value in node.attributes.items()}


def ancestors(node: Node) -> Iterator[Node]:
    while (parent := node.parent) and parent.is_element_node:
        yield (node := parent)


def siblings(node: Node, side: Literal["prev", "next"]) -> Iterator[Node]:
    """The nearest first, with text and comments."""
    while node := getattr(node, side):
        yield node


def contents(nodes: Iterator[Node]) -> Iterator[Node]:
    """Without comments and white space."""
    return (node for node in nodes if node.is_element_node or (node.text_content or "").strip())

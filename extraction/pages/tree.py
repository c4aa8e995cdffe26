"""Markup to the tree that a browser builds of it, with records that lack their end tags set side by side."""

import re
from collections import defaultdict
from itertools import islice

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from extraction.pages.appearance import is_hidden
from extraction.pages.limits import VOID, check_markup
from extraction.pages.nodes import Node, ancestors, attribute, attributes_of, contents, siblings

_BARE_ROWS = re.compile(r"\s*(<meta[^<>]*>\s*)?<(tbody|thead|tr|td|th)[\s>]", re.IGNORECASE)
_XHTML = re.compile(r"\s*<\?xml")
_SELF_CLOSED = re.compile(rf"<(?!(?:{'|'.join(VOID)})[\s/])([a-z][\w:-]*+)([^<>]*)/>")
_SELF_CLOSED_ANCHOR = re.compile(r"""<(a)(\s+(?:name|id)=["'][^"'<>]*["']\s*)/>""")
_CONTAINERS = ("article", "div", "section")
_TBODY = re.compile("<tbody", re.IGNORECASE)
_STREAMED = re.compile(r'\$R([CRS])\("([^"]+)","([^"]+)"')
_MIN_RECORDS = 3
_MAX_LEFT_OPEN = 3
"""The tags that one record may leave open."""
_BEYOND_LAYOUTS = 10
"""No layout nests so many like elements. A copy that a browser made has all end tags, so only this tells."""


def build_tree(markup: str, content_type: str) -> Node:
    """The `html` element. Raises SourceError for markup past the limits."""
    # By HTML's rules, <script/> would swallow the page, and <a name="top"/> wrap the records after it.
    is_xhtml = "xhtml" in content_type or _XHTML.match(markup)
    markup = (_SELF_CLOSED if is_xhtml else _SELF_CLOSED_ANCHOR).sub(r"<\1\2></\1>", markup)
    if _BARE_ROWS.match(markup):  # outside a table, pasted cells would run together
        markup = f"<table>{markup}"
    unended = check_markup(markup)
    options = LexborDocumentOptions.WO_EVENTS
    root = LexborHTMLParser(f"<!doctype html>{markup}", options=options, scripting=True).root
    assert root is not None
    if not _TBODY.search(markup):  # saved models count the levels from a heading to its records
        root.unwrap_tags(["tbody"])
    _place_streamed(root)
    _end_records(root, missing_ends=sum(unended[tag] for tag in _CONTAINERS))
    return root


def _place_streamed(root: Node) -> None:
    """React sends late content in a hidden element, and a script that names the place where it belongs."""
    late = {attribute(node, "id"): node for node in root.css('[hidden][id*="S:"], [hidden] [id*="S:"]')}
    places = {attribute(node, "id"): node for node in root.css("template[id]")} if late else {}
    for script in root.css("script") if places else ():
        for kind, one, other in _STREAMED.findall(script.text()):
            place_name, name = (other, one) if kind == "S" else (one, other)
            if (place := places.pop(place_name, None)) and (content := late.pop(name, None)):
                if any(outer.mem_id == content.mem_id for outer in ancestors(place)):
                    continue
                fallback = _fallback_after(place) if kind != "S" else []
                for node in list(content.iter(include_text=True)):
                    place.insert_before(node, move=True)
                for node in fallback:  # out of sight, where the content was
                    content.insert_child(node, move=True)


def _fallback_after(place: Node) -> list[Node]:
    """What shows until the content has come. A comment marks its end."""
    found, depth = list[Node](), 1
    for node in siblings(place, "next"):
        mark = (node.comment_content or "") if node.is_comment_node else ""
        if not (depth := depth + mark.startswith("$") - (mark == "/$")):
            return found
        found.append(node)
    return []


def _end_records(root: Node, missing_ends: int) -> None:
    """Where like elements stand each inside the one before, end each where the next begins."""
    places: dict[int, tuple[Node, int]] = {}  # each one's outermost twin, and how deep it lies in that
    chains: dict[int, list[Node]] = defaultdict(list)
    for node in root.css(", ".join(_CONTAINERS)):
        if way := _way_to_twin(node):
            outermost, depth = places.get(way[-1].mem_id, (way[-1], 1))
            places[node.mem_id] = outermost, depth + 1
            chains[outermost.mem_id].append(node)
    for inner in chains.values():
        outermost, depth = max((places[node.mem_id] for node in inner), key=lambda place: place[1])
        is_list = len(inner) + 1 >= _MIN_RECORDS and _opening(outermost) in map(_opening, inner)
        if depth >= _BEYOND_LAYOUTS or (is_list and depth - 1 <= missing_ends):
            for *left, twin in filter(None, map(_way_to_twin, inner)):
                following = [node for each in left for node in siblings(each, "next")]
                for node in reversed([left[0], *following]):
                    twin.insert_after(node, move=True)


def _way_to_twin(node: Node) -> list[Node]:
    """The node and its ancestors up to a like element that has content before it; empty without one."""
    way = [node]
    for outer in islice(ancestors(node), _MAX_LEFT_OPEN):
        if outer.tag in ("li", "td", "dd"):
            break
        if outer.tag == node.tag and _kind(outer) == _kind(node):
            follows_content = any(any(contents(siblings(each, "prev"))) for each in way)
            is_shown = not any(is_hidden(each, attributes_of(each)) for each in (*way[1:], outer))
            return [*way, outer] if follows_content and is_shown else []
        way.append(outer)
    return []


def _kind(node: Node) -> object:
    return attribute(node, "class").split()[:1] or _opening(node)[:1]


def _opening(node: Node) -> list[str | None]:
    """The tags of the first few nodes inside it: enough to tell a record from a layout's box."""
    return [each.tag for each in islice(contents(node.traverse(include_text=True)), 1, 5)]

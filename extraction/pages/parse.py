"""Snapshot to page: a walk over its tree that writes down what a browser shows."""

import re
from dataclasses import replace

from w3lib.encoding import html_to_unicode

from extraction.fetch.content import JSON, PDF, XML, ZIP
from extraction.fetch.sets import Archive
from extraction.fetch.shortfall import shortfall_of
from extraction.pages import appearance, links
from extraction.pages.addresses import addresses_in
from extraction.pages.buttons import has_more_button
from extraction.pages.data.documents import parse_data
from extraction.pages.data.scripts import data_in_scripts
from extraction.pages.model import Break, Link, Page
from extraction.pages.nodes import Node, attributes_of
from extraction.pages.pager import find_next_url
from extraction.pages.scrolling import grows_by_scrolling
from extraction.pages.shell import has_scripts, looks_like_shell
from extraction.pages.tree import build_tree
from extraction.pages.writer import PageWriter
from extraction.types import Snapshot

_NAVIGATION_ROLES = {"navigation", "menu", "menubar", "contentinfo", "banner"}
_WITHOUT_TEXT = {"select", "svg", "textarea"}
_PLAIN = {"b", "code", "dd", "div", "dt", "em", "i", "li", "p", "span", "strong", "td", "th", "tr", "ul"}
"""Without attributes, nothing else need be asked of these."""
_MAX_COLSPAN = 50
_MAX_NAME_LENGTH = 60


def parse(snapshot: Snapshot) -> Page:
    if snapshot.content_type == PDF:
        # Imported here, since few sources need it.
        from extraction.pages.pdf import read_pdf

        return read_pdf(snapshot)
    if snapshot.content_type == ZIP:
        return page_of_set(snapshot.name, Archive(snapshot.body).names)
    encoding, markup = html_to_unicode(snapshot.content_type, snapshot.body, auto_detect_fun=None)
    if snapshot.content_type.startswith((JSON, XML)):
        return parse_data(snapshot, markup)
    writer = PageWriter()
    if snapshot.content_type.lower().startswith("text/plain"):
        writer.open("pre")
        writer.write(markup)
        writer.close()
        page = writer.finish(snapshot.name, snapshot.url)
        members, note = addresses_in(markup)
        return replace(page, fetched_at=snapshot.fetched_at, members=members, note=note)
    root = build_tree(markup, snapshot.content_type)
    links.encode_queries(root, encoding)
    # A page that was pasted in place of a failed fetch is still named by its address.
    url = snapshot.url or (
        snapshot.name if links.is_web_address(snapshot.name) else links.stated_address(root)
    )
    base = links.base_of(root, url)
    anchors = _walk(root, base, writer)
    page, shortfall = writer.finish(snapshot.name, snapshot.url), shortfall_of(snapshot)
    next_url = find_next_url(root, page, anchors, url, base)
    return replace(
        page,
        next_url=next_url,
        may_be_shell=not snapshot.is_rendered and looks_like_shell(root, page),
        note=shortfall.note,
        page_count=shortfall.page_count,
        goes_on=shortfall.goes_on or (not next_url and _waits_for_reader(snapshot, root)),
        language=(attributes_of(root).get("lang") or attributes_of(root).get("xml:lang", "")).strip()[:20],
        fetched_at=snapshot.fetched_at,
        can_render=bool(snapshot.url) and not snapshot.is_rendered and has_scripts(root),
        data=(data_in_scripts(root),),
    )


def page_of_set(name: str, members: tuple[str, ...]) -> Page:
    """Stands for a folder or a ZIP file until its pages are read."""
    return replace(PageWriter().finish(name, ""), members=members)


def _waits_for_reader(snapshot: Snapshot, root: Node) -> bool:
    """Whether scripts that were not run would bring more of the list, at a press or a scroll."""
    if snapshot.is_rendered or not root.css_first("script, [onclick]"):
        return False
    # A saved page may have been scrolled to its end.
    return has_more_button(root) or (bool(snapshot.url) and grows_by_scrolling(root))


def _walk(root: Node, base: str, writer: PageWriter) -> dict[int, Node]:
    """Write all that is visible, and return the links' nodes by their elements."""
    anchors, fallbacks = {}, links.Fallbacks(root.css("noscript"))
    # A stack of its own, because unclosed tags nest deeper than Python recurses. None ends an element.
    stack: list[tuple[Node | None, bool]] = [(root, True)]
    while stack:
        node, is_visible = stack.pop()
        if node is None:
            writer.close()
        elif not node.is_element_node:
            writer.write(node.text_content or "" if is_visible else "")
        elif (tag := node.tag or "") in _PLAIN and not node.attributes:
            writer.open(tag)
            stack.append((None, False))
            stack += [(child, is_visible) for child in _last_first(node)]
        elif tag == "br":
            writer.end_line(Break.LINE)
        elif tag == "noscript":
            # It is no element of the page, so its image is its parent's, as a background would be.
            element, written = writer.open_elements[-1], fallbacks.of(node)
            if written and is_visible and writer.elements[element].tag not in ("head", "body"):
                writer.links.append(Link(element, True, writer.line is not None, base, written))
        elif tag == "template" and "shadowrootmode" in node.attrs:  # it shows in its parent's place
            stack += [(c, is_visible) for each in node.template_fragments()[:1] for c in _last_first(each)]
        elif not appearance.is_hidden(node, attributes := attributes_of(node)):
            is_visible = appearance.is_visible(tag, attributes, inherited=is_visible)
            writer.open(
                tag,
                classes=" ".join(attributes.get("class", "").split()),
                navigation=tag == "nav" or attributes.get("role") in _NAVIGATION_ROLES,
                spans=(_span(attributes.get("rowspan")), min(_span(attributes.get("colspan")), _MAX_COLSPAN)),
                struck=appearance.is_struck(tag, attributes),
                attributes=appearance.unseen_values(node, attributes) if is_visible else (),
                name=attributes.get("id", "")[:_MAX_NAME_LENGTH],
            )
            element, follows_text = len(writer.elements) - 1, writer.line is not None
            if is_visible and tag == "a" and (written := links.link_addresses(node)):
                anchors[element] = node
                writer.links.append(Link(element, False, follows_text, base, written))
            if is_visible and (written := links.image_addresses(node, attributes, fallbacks.of(node))):
                writer.links.append(Link(element, True, follows_text, base, written))
            stack.append((None, False))
            stack += [] if tag in _WITHOUT_TEXT else [(child, is_visible) for child in _last_first(node)]
    return anchors


def _last_first(parent: Node) -> list[Node]:
    return list(parent.iter(include_text=True))[::-1]


def _span(written: str | None) -> int:
    """Read `rowspan` as browsers do: the leading digits count, so "2;" is 2."""
    digits = re.match(r"\s*(\d{1,5})", written) if written else None
    return max(int(digits[1]), 1) if digits else 1

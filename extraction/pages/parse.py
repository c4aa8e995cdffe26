"""Snapshot to visible text, with the elements, lines and tokens that lie over it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from sys import intern

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString
from w3lib.encoding import html_to_unicode

from extraction.fetch.shortfall import shortfall_of
from extraction.pages.links import (
    Fallbacks,
    base_of,
    image_addresses,
    is_web_address,
    link_addresses,
    may_show_image,
    stated_address,
)
from extraction.pages.model import HEADINGS, Break, Element, Line, Link, Page, Token, Tokens
from extraction.pages.pager import find_next_url
from extraction.pages.shell import looks_like_shell
from extraction.types import Sheet, Snapshot, SourceError
from extraction.values.words import SYMBOLS, find_tokens

MAX_TOKENS = 1_000_000
MAX_TAGS = 300_000
MAX_DEPTH = 10_000
"""A list whose every entry leaves a tag open nests as deep as it is long."""

_BLOCKS = HEADINGS | {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog",
    "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "html",
    "legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "ul",
}  # fmt: skip
_UNSEEN = {
    "audio", "canvas", "datalist", "iframe", "noscript", "object", "rp", "rt", "script", "style", "template",
    "title", "video",
}  # fmt: skip
_WITHOUT_TEXT = {"select", "svg", "textarea"}
_STRUCK = {"del", "s", "strike"}
_STRIKING_STYLE = re.compile(r"(?<![\w-])text-decoration(-line)?\s*:[^;]*line-through", re.IGNORECASE)
_VALUE_ATTRIBUTES = {"alt", "aria-label", "content", "datetime", "itemprop", "scope", "title"}
_MAX_VALUE_LENGTH = 2_000
_SPECIAL = _UNSEEN | _WITHOUT_TEXT | _STRUCK | {"img", "nav", "sup"}
_NAVIGATION_ROLES = {"navigation", "menu", "menubar", "contentinfo", "banner"}
_SCREEN_READER_CLASSES = {"sr-only", "visually-hidden", "screen-reader-text"}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"\s*(\[[^\]]{1,20}\]\s*|[*†‡§]+\s*)+")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_PAGE_END = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
_TAG = re.compile("<[A-Za-z]")
_NOSCRIPT = re.compile("<noscript", re.IGNORECASE)
_NEWLINE = re.compile(r"\r\n?|\n")
_WIDE_SPACES = re.compile(r"\s{2,}|\t")
_MAX_COLSPAN = 50
_MAX_MARK_NODES = 60


def parse(snapshot: Snapshot) -> Page:
    _, markup = html_to_unicode(snapshot.content_type, snapshot.body, auto_detect_fun=None)
    writer = _PageWriter()
    if snapshot.content_type.lower().startswith("text/plain"):
        writer.open("pre")
        writer.write(markup)
        writer.close()
        return writer.finish(snapshot.name, snapshot.url)
    if markup.count("<") > MAX_TAGS and next(islice(_TAG.finditer(markup), MAX_TAGS, None), None):
        raise SourceError(f"The page has more than {MAX_TAGS:,} elements, which is the limit.")
    markup = _PAGE_END.sub("", markup)  # browsers carry on in the same element past these
    root = BeautifulSoup(f"<!doctype html>{markup}", "lxml", multi_valued_attributes=None)
    # A page that was pasted in place of a failed fetch is still named by its address.
    url = snapshot.url or (snapshot.name if is_web_address(snapshot.name) else stated_address(root))
    base = base_of(root, url)
    fallbacks = Fallbacks(root.find_all("noscript") if _NOSCRIPT.search(markup) else ())
    anchors = _walk(root, base, fallbacks, writer)
    page = writer.finish(snapshot.name, snapshot.url)
    return replace(
        page,
        next_url=find_next_url(root, page, anchors, url, base),
        may_be_shell=not snapshot.is_rendered and looks_like_shell(root, page),
        note=shortfall_of(snapshot).note,
    )


def _walk(root: Tag, base: str, fallbacks: Fallbacks, writer: "_PageWriter") -> dict[int, Tag]:
    """Write all that is visible, and return the links' tags by their elements."""
    anchors = {}
    # A stack of its own, because unclosed tags nest deeper than Python recurses.
    stack: list[Iterator[PageElement]] = [iter(root.contents)]
    while stack:
        node = next(stack[-1], None)
        if node is None:
            stack.pop()
            if stack:
                writer.close()
        elif isinstance(node, NavigableString):
            if not isinstance(node, PreformattedString):
                writer.write(node)
        elif isinstance(node, Tag) and node.name == "br":
            writer.end_line(Break.LINE)
        elif isinstance(node, Tag) and node.name == "noscript":
            # It is no element of the page, so its image is its parent's, as a background would be.
            element = writer.open_elements[-1]
            if (written := fallbacks.of(node)) and writer.elements[element].tag not in ("head", "body"):
                writer.links.append(Link(element, True, writer.line is not None, base, written))
        elif isinstance(node, Tag) and not node.attrs and node.name not in _SPECIAL:
            writer.open(node.name)
            stack.append(iter(node.contents))
        elif isinstance(node, Tag) and not _is_hidden(node):
            writer.open(
                node.name,
                classes=" ".join(str(node.get("class", "")).split()),
                navigation=node.name == "nav" or node.get("role") in _NAVIGATION_ROLES,
                spans=(_span(node, "rowspan"), min(_span(node, "colspan"), _MAX_COLSPAN)),
                struck=node.name in _STRUCK or bool(_STRIKING_STYLE.search(str(node.get("style", "")))),
                attributes=_values(node),
            )
            element, follows_text = len(writer.elements) - 1, writer.line is not None
            if node.name == "a" and (written := link_addresses(node)):
                anchors[element] = node
                writer.links.append(Link(element, False, follows_text, base, written))
            if may_show_image(node) and (written := image_addresses(node, fallbacks.of(node))):
                writer.links.append(Link(element, True, follows_text, base, written))
            stack.append(iter(() if node.name in _WITHOUT_TEXT else node.contents))
    return anchors


def _values(tag: Tag) -> tuple[tuple[str, str], ...]:
    """What the element says outside the visible text."""
    found = {n: str(v) for n, v in tag.attrs.items() if n in _VALUE_ATTRIBUTES or n.startswith("data-")}
    is_secret = str(tag.get("type", "")).lower() in ("hidden", "password")
    if tag.name in ("data", "input", "meter", "progress") and not is_secret:
        found["value"] = str(tag.get("value", ""))
    elif tag.name == "textarea":
        found["value"] = tag.get_text()
    elif tag.name == "select" and (options := tag.find_all("option")):
        found["selected"] = next((o for o in options[::-1] if o.has_attr("selected")), options[0]).get_text()
    elif tag.name == "svg" and (title := tag.find("title")):
        found["title"] = title.get_text()
    folded = ((name, " ".join(_INVISIBLE.sub("", value).split())) for name, value in found.items())
    return tuple((intern(name), value[:_MAX_VALUE_LENGTH].rstrip()) for name, value in folded if value)


def _is_hidden(tag: Tag) -> bool:
    if tag.name in _UNSEEN or (tag.name == "sup" and _is_footnote_mark(tag)):
        return True
    if not tag.attrs or tag.name in ("html", "body"):  # pages hide the body until their scripts have run
        return False
    return (
        tag.get("hidden", "until-found") != "until-found"
        or bool(_HIDING_STYLE.search(str(tag.get("style", ""))))
        or not _SCREEN_READER_CLASSES.isdisjoint(str(tag.get("class", "")).split())
    )


def _is_footnote_mark(tag: Tag) -> bool:
    if next(islice(tag.descendants, _MAX_MARK_NODES, None), None) is not None:
        return False
    text = tag.get_text()
    if _FOOTNOTE_MARK.fullmatch(text):
        return True
    link = tag.find("a") or tag.parent
    return len(text) <= 6 and isinstance(link, Tag) and str(link.get("href", "")).startswith("#")


def _span(tag: Tag, attribute: str) -> int:
    """Read `rowspan` as browsers do: the leading digits count, so "2;" is 2."""
    digits = re.match(r"\s*(\d{1,5})", str(tag.get(attribute, ""))) if attribute in tag.attrs else None
    return max(int(digits[1]), 1) if digits else 1


class _PageWriter:
    """Folds white space as text arrives, and notes where each element, line and token falls."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.elements = [Element("", "", -1, True, False, 0, 0)]
        self.lines: list[Line] = []
        self.tokens: list[Token] = []
        self.links: list[Link] = []
        self.open_elements = [0]
        self.open_blocks = [0]
        self.pre_depth = 0
        self.line: Line | None = None
        self.line_symbols: list[Token] = []
        self.next_break = Break.BLOCK
        self.next_space = ""
        self.next_indent = 0

    def open(
        self,
        tag: str,
        classes: str = "",
        navigation: bool = False,
        spans: tuple[int, int] = (1, 1),
        struck: bool = False,
        attributes: tuple[tuple[str, str], ...] = (),
    ) -> None:
        if len(self.open_elements) > MAX_DEPTH:
            raise SourceError(f"The page nests its elements over {MAX_DEPTH:,} deep, which is the limit.")
        is_block = tag in _BLOCKS
        if is_block:
            self.end_line(Break.BLOCK)
            self.open_blocks.append(len(self.elements))
        parent = self.open_elements[-1]
        above, first = self.elements[parent], len(self.tokens)
        style = intern(re.sub(r"\d{3,}", "", classes.partition(" ")[0])) if classes else ""
        self.open_elements.append(len(self.elements))
        self.elements.append(
            Element(
                intern(tag), style, parent, is_block, navigation or above.in_navigation, first, first, *spans,
                self.length, self.length, intern(classes), struck or above.is_struck, attributes,
            )
        )  # fmt: skip
        self.pre_depth += tag == "pre"

    def close(self) -> None:
        index = self.open_elements.pop()
        element = self.elements[index]
        if element.is_block:
            self.end_line(Break.BLOCK)
            self.open_blocks.pop()
        self.elements[index] = element._replace(last=len(self.tokens), end=self.length)
        self.pre_depth -= element.tag == "pre"

    def write(self, text: str) -> None:
        if text.isprintable() and text:
            self._write_in_line(text)
            return
        for number, piece in enumerate(_NEWLINE.split(_INVISIBLE.sub("", text))):
            if number:
                self.end_line(Break.LINE if self.pre_depth else Break.SOFT)
            if piece:
                self._write_in_line(piece)

    def _write_in_line(self, piece: str) -> None:
        content = piece.strip()
        leading = piece[: len(piece) - len(piece.lstrip())]
        self._note_space(leading)
        if not content:
            return
        if self.line is None:
            if self.length:
                self._append(" " if self.next_break == Break.SOFT else "\n")
            first = len(self.tokens)
            self.line = Line(
                self.open_blocks[-1], self.next_break, self.next_indent, first, 0, self.length, 0
            )
        else:
            self._append(self.next_space)
        if self.pre_depth:
            content = "\t".join(" ".join(stretch.split()) for stretch in _WIDE_SPACES.split(content))
        else:
            content = " ".join(content.split())
        start, element, line = self.length, self.open_elements[-1], len(self.lines)
        found = islice(find_tokens(content), MAX_TOKENS + 1)
        self.tokens += [Token(start + m.start(), start + m.end(), element, line) for m in found]
        if self.line.first == len(self.tokens):
            symbols = SYMBOLS.finditer(content)
            self.line_symbols += [Token(start + m.start(), start + m.end(), element, line) for m in symbols]
        if len(self.tokens) > MAX_TOKENS:
            raise SourceError(f"The page has more than {MAX_TOKENS:,} words, which is the limit.")
        self._append(content)
        self.next_space = ""
        self._note_space(piece[len(piece.rstrip()) :])

    def _note_space(self, space: str) -> None:
        if self.pre_depth and self.line is None:
            self.next_indent += len(space)
        elif space:
            self.next_space = "\t" if self.pre_depth and _WIDE_SPACES.match(space) else " "

    def _append(self, text: str) -> None:
        self.pieces.append(text)
        self.length += len(text)

    def end_line(self, kind: Break) -> None:
        self.next_indent = 0
        if self.line is None:
            twice = kind == self.next_break == Break.LINE
            self.next_break = max(self.next_break, Break.BLANK if twice else kind)
            return
        line, self.line = self.line, None
        if line.first == len(self.tokens) and self.elements[line.block].tag == "td":
            # A cell of stars or ticks alone is a value; beside words they are ornaments.
            self.tokens += [symbol._replace(element=line.block) for symbol in self.line_symbols]
        self.line_symbols = []
        self.next_break = kind
        if line.first < len(self.tokens):
            self.lines.append(line._replace(last=len(self.tokens), end=self.length))
        else:  # a rule of dashes parts its neighbours as a blank line does
            ruled = min(line.before, kind) >= Break.LINE
            self.next_break = max(line.before, kind, Break.BLANK if ruled else kind)

    def finish(self, name: str, url: str) -> Page:
        self.end_line(Break.BLOCK)
        text, elements = "".join(self.pieces), self.elements
        elements[0] = elements[0]._replace(last=len(self.tokens), end=len(text))
        for index, element in enumerate(elements):
            # The space before an element's first word is written after the element has opened.
            if element.start < element.end and text[element.start].isspace():
                elements[index] = element._replace(start=element.start + 1)
            elif element.start < (start := elements[max(element.parent, 0)].start):
                elements[index] = element._replace(start=start, end=start)
        return Page(
            name,
            text,
            tuple(self.elements),
            tuple(self.lines),
            Tokens.of(self.tokens),
            links=tuple(self.links),
            sheets=(Sheet(url, 0),),
        )

"""Builds a page's text, with the elements, lines and tokens that lie over it."""

import re
from itertools import islice
from sys import intern

from extraction.errors import SourceError
from extraction.pages.appearance import INVISIBLE
from extraction.pages.limits import MAX_DEPTH, MAX_TOKENS, TOO_DEEP
from extraction.pages.model import (
    ARRAY,
    FIELD,
    HEADINGS,
    OBJECT,
    Break,
    Element,
    Line,
    Link,
    Page,
    Token,
    Tokens,
)
from extraction.pages.reflow import continuations
from extraction.types import Sheet
from extraction.values.words import SYMBOLS, find_tokens

_BLOCKS = HEADINGS | {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog",
    "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "html",
    "legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "ul", ARRAY, OBJECT, FIELD,
}  # fmt: skip
_NEWLINE = re.compile(r"\r\n?|\n")
_WIDE_SPACES = re.compile(r"\s{2,}|\t")
_SERIAL_NUMBER = re.compile(r"\d{3,}")


class PageWriter:
    """Folds white space as text arrives, and notes where each element, line and token falls."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.elements = [Element("", "", -1, True, False, 0, 0)]
        self.lines: list[Line] = []
        self.tokens: list[tuple[int, int, int, int]] = []
        """With the fields of a Token."""
        self.links: list[Link] = []
        self.open_elements = [0]
        self.open_blocks = [0]
        self.pre_depth = 0
        self.line: Line | None = None
        self.line_symbols: list[Token] = []
        self.next_break = Break.BLOCK
        self.next_space = ""
        self.next_indent = 0
        self.column = 0
        self.widths: dict[int, int] = {}
        """Of the preformatted lines, whose white space counts as it was typed."""

    def open(
        self,
        tag: str,
        classes: str = "",
        navigation: bool = False,
        spans: tuple[int, int] = (1, 1),
        struck: bool = False,
        attributes: tuple[tuple[str, str], ...] = (),
        name: str = "",
    ) -> None:
        if len(self.open_elements) > MAX_DEPTH:
            raise SourceError(TOO_DEEP)
        is_block = tag in _BLOCKS
        if is_block:
            self.end_line(Break.BLOCK)
            self.open_blocks.append(len(self.elements))
        parent = self.open_elements[-1]
        above, first = self.elements[parent], len(self.tokens)
        style = intern(_SERIAL_NUMBER.sub("", classes.partition(" ")[0])) if classes else ""
        self.open_elements.append(len(self.elements))
        self.elements.append(
            Element(
                intern(tag), style, parent, is_block, navigation or above.in_navigation, first, first, *spans,
                self.length, self.length, intern(classes), struck or above.is_struck, attributes, name,
            )
        )  # fmt: skip
        self.pre_depth += tag == "pre"

    def close(self) -> None:
        index = self.open_elements.pop()
        element = self.elements[index]
        if element.is_block:
            self.end_line(Break.BLOCK)
            self.open_blocks.pop()
        # As `_replace` would, in about half its time.
        self.elements[index] = Element._make(
            (*element[:6], len(self.tokens), *element[7:10], self.length, *element[11:])
        )
        self.pre_depth -= element.tag == "pre"

    def write(self, text: str) -> None:
        if text.isprintable() and text:
            self._write_in_line(text)
            return
        for number, piece in enumerate(_NEWLINE.split(INVISIBLE.sub("", text))):
            if number:
                self.end_line(Break.LINE if self.pre_depth else Break.SOFT)
            if piece:
                self._write_in_line(piece)

    def _write_in_line(self, piece: str) -> None:
        content = piece.strip()
        leading = piece[: len(piece) - len(piece.lstrip())]
        self._note_space(leading)
        self.column += len(piece)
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
            self.widths[len(self.lines)] = self.column - len(piece) + len(piece.rstrip())
            content = "\t".join(" ".join(stretch.split()) for stretch in _WIDE_SPACES.split(content))
        else:
            content = " ".join(content.split())
        start, element, line = self.length, self.open_elements[-1], len(self.lines)
        found = islice(find_tokens(content), MAX_TOKENS + 1)
        self.tokens += [(start + m.start(), start + m.end(), element, line) for m in found]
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
        self.next_indent = self.column = 0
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
            self.lines.append(Line(*line[:4], len(self.tokens), line.start, self.length))
        else:  # a rule of dashes parts its neighbours as a blank line does
            self.widths.pop(len(self.lines), None)
            ruled = min(line.before, kind) >= Break.LINE
            self.next_break = max(line.before, kind, Break.BLANK if ruled else kind)

    def _reflowed(self, text: str) -> str:
        """A line that was only wrapped goes on after a space, as one in the HTML source does."""
        pieces, passed = [], 0
        for number in sorted(set(continuations(text, self.lines, self.widths))):
            line = self.lines[number] = self.lines[number]._replace(before=Break.SOFT, indent=0)
            pieces.append(text[passed : line.start - 1])
            passed = line.start
        return " ".join([*pieces, text[passed:]])

    def finish(self, name: str, url: str) -> Page:
        self.end_line(Break.BLOCK)
        text, elements = self._reflowed("".join(self.pieces)), self.elements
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

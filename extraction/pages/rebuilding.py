"""A page as HTML again, made anew from its text and a few harmless tags. Nothing of its markup is copied.

Each stretch of text between two tags is a `<span data-at>`, which gives its offset in the page's text.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from html import escape

from extraction.pages.model import FIELD, HEADINGS, OBJECT, Break, Element, Page
from extraction.types import Span

PART_LENGTH = 60_000
"""So many characters are shown at once. A phone still lays that out without a pause."""
_LEAST_ENTRIES = 3
_MAX_INDENT = 40
_KEPT = {"blockquote", "caption", "pre", "table", "tbody", "td", "tfoot", "th", "thead", "tr"}
_KEPT_INLINE = {"b": "b", "strong": "b", "i": "i", "em": "i", "cite": "i", "code": "code"} | {
    tag: tag for tag in ("small", "sub", "sup")
}
_NAMED_BLOCKS = {"p", "dt", "dd", "li"}
_LISTS = {"ul", "ol", "menu", "dir"}
_PIECE = re.compile(r"\n|[^\S\n]+|\S(?:[^\n\t]*\S)?")


def part_count(page: Page) -> int:
    return max(-(-len(page.text) // PART_LENGTH), 1)


def part_of(page: Page, number: int) -> Span:
    """From 0."""
    return Span(_cut_near(page, number * PART_LENGTH), _cut_near(page, (number + 1) * PART_LENGTH))


def part_with(page: Page, offset: int) -> int:
    number = min(offset // PART_LENGTH, part_count(page) - 1)
    return number + (number + 1 < part_count(page) and offset >= part_of(page, number).end)


def _cut_near(page: Page, offset: int) -> int:
    """A little earlier, before the row, the item or the line that has it."""
    if not 0 < offset < len(page.text):
        return min(offset, len(page.text))
    around = (e.start for e in page.elements if e.start <= offset <= e.end <= e.start + PART_LENGTH // 10)
    return next(around, page.text.rfind("\n", offset - PART_LENGTH // 10, offset) + 1 or offset)


def rebuild(page: Page, part: Span) -> str:
    return _Builder(page, part).markup()


class _Builder:
    def __init__(self, page: Page, part: Span) -> None:
        self._page, self._part, self._done = page, part, part.start
        self._out: list[str] = []
        self._is_line_open = False
        self._children: dict[int, list[int]] = defaultdict(list)
        shown = {0}
        for number, element in enumerate(page.elements):
            has_text = max(element.start, part.start) < min(element.end, part.end)
            if element.parent in shown and (has_text or element.tag in ("td", "th")):
                shown.add(number)
                self._children[element.parent].append(number)
        self._kinds = Counter(_kind_of(page.elements[number]) for number in shown)
        self._lists = {number for number in shown if self._is_plain_list(number)}

    def markup(self) -> str:
        # A stack of its own, because pages nest deeper than Python recurses.
        stack: list[tuple[int, str | None]] = [(child, None) for child in reversed(self._children[0])]
        while stack:
            number, closing = stack.pop()
            element = self._page.elements[number]
            self._write_up_to(element.start if closing is None else element.end)
            self._is_line_open &= not element.is_block
            if closing is None:
                tag, attributes = self._tag_of(element, number)
                self._out.append(f"<{tag}{attributes}>" * bool(tag))
                if element.tag == FIELD and element.name:
                    self._out.append(f'<span class="key">{escape(element.name)}</span> ')
                stack.append((number, f"</{tag}>" * bool(tag)))
                stack += [(child, None) for child in reversed(self._children[number])]
            else:
                self._out.append(closing)
        self._write_up_to(self._part.end)
        return "".join(self._out)

    def _tag_of(self, element: Element, number: int) -> tuple[str, str]:
        tag, above = element.tag, self._page.elements[element.parent]
        classes = ["struck"] * (element.is_struck and not above.is_struck)
        classes += ["aside"] * (element.in_navigation and not above.in_navigation)
        classes += ["entry"] * self._is_entry(element)
        attributes = ' dir="auto"' * element.is_block
        if not element.is_block:
            classes += ["anchor"] * (tag == "a")
            own = _KEPT_INLINE.get(tag, "span" * bool(classes))
        elif tag in HEADINGS:
            own = f"h{min(int(tag[1]) + 2, 6)}"  # below the application's own
        elif tag in _KEPT:
            own, spans = tag, {"rowspan": element.rowspan, "colspan": element.colspan}
            attributes += "".join(f' {name}="{size}"' for name, size in spans.items() if size > 1)
        elif number in self._lists or element.parent in self._lists:
            own = "li" if tag == "li" else "ul"
        else:
            own = "div"
            classes += [tag] * (tag in _NAMED_BLOCKS)
        return own, attributes + (f' class="{" ".join(classes)}"' if classes else "")

    def _is_entry(self, element: Element) -> bool:
        """One of several alike, each of more than a line. Only the site's styles kept those apart."""
        is_repeated = element.is_block and self._kinds[_kind_of(element)] >= _LEAST_ENTRIES
        has_lines = self._page.text.find("\n", element.start, element.end) >= 0
        is_box = element.tag in ("article", "li") or (element.tag == "div" and bool(element.style))
        return element.tag == OBJECT or (is_repeated and has_lines and is_box)

    def _is_plain_list(self, number: int) -> bool:
        """Screen readers make sense only of a list that holds nothing but items."""
        elements, text = self._page.elements, self._page.text
        own, items = elements[number], [elements[child] for child in self._children[number]]
        if own.tag not in _LISTS or any(item.tag != "li" for item in items):
            return False
        ends = [max(own.start, self._part.start), *(item.end for item in items)]
        starts = [*(item.start for item in items), min(own.end, self._part.end)]
        return not any(text[end:start].strip() for end, start in zip(ends, starts, strict=True))

    def _write_up_to(self, end: int) -> None:
        end = min(end, self._part.end)
        for piece in _PIECE.finditer(self._page.text, self._done, max(end, self._done)):
            if piece[0] == "\n":
                self._out.append(self._line_break(piece.end()) * self._is_line_open)
            elif piece[0].isspace():
                self._out.append(piece[0] * self._is_line_open)
            else:
                self._out.append(f'{self._indent(piece.start())}<span data-at="{piece.start()}">')
                self._out.append(f"{escape(piece[0])}</span>")
                self._is_line_open = True
        self._done = max(end, self._done)

    def _line_break(self, offset: int) -> str:
        lines = self._page.lines
        at = bisect_right(lines, offset, key=lambda line: line.start) - 1
        before = lines[at].before if at >= 0 and lines[at].start == offset else Break.LINE
        return "" if before == Break.BLOCK else "<br>" * (1 + (before == Break.BLANK))

    def _indent(self, offset: int) -> str:
        lines = self._page.lines
        at = bisect_left(lines, offset, key=lambda line: line.start)
        return (
            " " * min(lines[at].indent, _MAX_INDENT) if at < len(lines) and lines[at].start == offset else ""
        )


def _kind_of(element: Element) -> tuple[int, str, str]:
    return element.parent, element.tag, element.style

"""A list's pages as one page, so that the engine reads them as one source."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from extraction.errors import SourceError
from extraction.pages.limits import MAX_TOKENS
from extraction.pages.model import Box, Copy, Element, Line, Link, Page, Token, Tokens
from extraction.records.candidates import candidate_lists
from extraction.types import Record, RejectedRecord, Sheet


def join_pages(name: str, pages: Sequence[Page]) -> Page:
    """Raises SourceError past MAX_TOKENS words in all, which a Trail never lets happen."""
    if len(pages) == 1:
        return replace(pages[0], name=name)
    if sum(len(page.tokens) for page in pages) > MAX_TOKENS:
        raise SourceError(f"The pages have more than {MAX_TOKENS:,} words together, which is the limit.")
    joined = concatenate(name, pages)
    # Found anew, since a page's only record is part of no list until it stands beside the others.
    return replace(joined, lists=candidate_lists(joined))


def concatenate(name: str, pages: Sequence[Page]) -> Page:
    """All pages hang from one root, so that what stands alike on each has the same path."""
    elements: list[Element] = [pages[0].elements[0]]
    lines: list[Line] = []
    tokens: list[Token] = []
    links: list[Link] = []
    sheets: list[Sheet] = []
    boxes: list[Box] = []
    copies: list[Copy] = []
    offset = 0
    for page in pages:
        element, line, token = len(elements) - 1, len(lines), len(tokens)
        elements += [_moved(each, element, token, offset) for each in page.elements[1:]]
        lines += [
            Line(block + element, before, indent, first + token, last + token, start + offset, end + offset)
            for block, before, indent, first, last, start, end in page.lines
        ]
        tokens += [
            Token(t.start + offset, t.end + offset, t.element + element, t.line + line) for t in page.tokens
        ]
        links += [link._replace(element=link.element + element) for link in page.links]
        sheets += [Sheet(sheet.url, sheet.start + offset) for sheet in page.sheets]
        boxes += [box._replace(start=box.start + offset, end=box.end + offset) for box in page.boxes]
        copies += [own._replace(start=own.start + offset, end=own.end + offset) for own in page.copies]
        offset += len(page.text) + 1
    elements[0] = elements[0]._replace(last=len(tokens), end=offset - 1)
    return Page(
        name,
        "\n".join(page.text for page in pages),
        tuple(elements),
        tuple(lines),
        Tokens.of(tokens),
        links=tuple(links),
        sheets=tuple(sheets),
        next_url=pages[-1].next_url,
        may_be_shell=pages[0].may_be_shell,
        note=" ".join(dict.fromkeys(page.note for page in pages if page.note)),
        language=pages[0].language,
        fetched_at=pages[0].fetched_at,
        page_count=sum(page.page_count for page in pages),
        goes_on=pages[-1].goes_on,
        boxes=tuple(boxes),
        can_render=pages[0].can_render,
        data=tuple(own for page in pages for own in page.data or [""] * len(page.sheets)),
        copies=tuple(copies),
    )


def _moved(element: Element, elements: int, tokens: int, characters: int) -> Element:
    """The element as it stands after so many of each on earlier pages."""
    if element.tag in ("html", "body"):  # their classes often name the page's number
        element = element._replace(style="", classes="")
    return element._replace(
        parent=element.parent and element.parent + elements,
        first=element.first + tokens,
        last=element.last + tokens,
        start=element.start + characters,
        end=element.end + characters,
    )


def page_of(record: Record | RejectedRecord, sheets: Sequence[Sheet]) -> int:
    """Which of a source's pages has the record, from 0."""
    start = max((span.start for span in record.spans), default=0)
    return max(bisect_right(sheets, start, key=lambda sheet: sheet.start) - 1, 0)

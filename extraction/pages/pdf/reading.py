"""An open PDF to a page: the stages in their order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import pypdfium2 as pdfium

from extraction.pages.model import Page
from extraction.pages.pdf.bands import split_bands
from extraction.pages.pdf.document import check_length
from extraction.pages.pdf.frames import read_in_order
from extraction.pages.pdf.gutters import Gutters
from extraction.pages.pdf.joining import join_tables
from extraction.pages.pdf.lines import lines_of
from extraction.pages.pdf.margins import running_words
from extraction.pages.pdf.model import Block, Paragraph, Rulings, Style, Table, TextLine, usual_style
from extraction.pages.pdf.omissions import Flaw, flaw_of, note_on, refusal
from extraction.pages.pdf.paragraphs import read_paragraphs
from extraction.pages.pdf.ruled import find_ruled_tables
from extraction.pages.pdf.rulings import note_shades, read_rulings, with_bullets
from extraction.pages.pdf.unruled import find_unruled_tables
from extraction.pages.pdf.words import PageText, read_words
from extraction.pages.pdf.writing import write_blocks


def read_document(document: pdfium.PdfDocument) -> Page:
    check_length(document)
    pages, flaws = _read_pages(document)
    if not pages:
        raise refusal(flaws)
    body = usual_style(word for text, _ in pages for word in text.words)
    tables = [find_ruled_tables(text.words, text.turned, rulings) for text, rulings in pages]
    split_bands(table for own in tables for table in own)
    taken = {word for own in tables for table in own for word in table.words}
    running = running_words([(lines_of(text.words), text.view.height) for text, _ in pages], body)
    flow: list[TextLine | Table] = []
    gutters = None
    for (text, rulings), own in zip(pages, tables, strict=True):
        free = [word for word in text.words if word not in taken and word not in running]
        # A running header may be drawn as a grid.
        kept = [table for table in own if not running.issuperset(table.words)]
        gutters = Gutters(rulings.upright, gutters)
        flow += read_in_order(free, kept, rulings, gutters, text.view.width)
    blocks = join_tables(_blocks(flow, body))
    asides = ([word for word in text.turned if word not in taken] for text, _ in pages)
    blocks += [Paragraph([[words]]) for words in asides if words]
    return replace(write_blocks(blocks, body), note=note_on(flaws))


def _read_pages(document: pdfium.PdfDocument) -> tuple[list[tuple[PageText, Rulings]], dict[int, Flaw]]:
    pages, flaws = [], {}
    for number in range(1, len(document) + 1):
        try:
            page = document[number - 1]
            text = read_words(page, number)
            if flaw := flaw_of(page, text):
                flaws[number] = flaw
            if text.words and flaw in (None, Flaw.RECOGNISED):
                rulings = read_rulings(page, text.view)
                text.words = with_bullets(text.words, rulings.dots)
                note_shades(text.words + text.turned, rulings)
                pages.append((text, rulings))
            page.close()
        except pdfium.PdfiumError:
            flaws[number] = Flaw.DAMAGED
    if flaws.get(len(document)) is Flaw.BLANK:  # word processors often add one
        del flaws[len(document)]
    return pages, flaws


def _blocks(flow: list[TextLine | Table], body: Style) -> Iterator[Block]:
    with_unruled = (
        item
        for own in _stretches(flow)
        for item in (find_unruled_tables(own) if isinstance(own, list) else [own])
    )
    for own in _stretches(list(with_unruled)):
        yield from read_paragraphs(own, body) if isinstance(own, list) else [own]


def _stretches(flow: list[TextLine | Table]) -> Iterator[list[TextLine] | Table]:
    """The tables, and the lines between them as lists."""
    for _, run in groupby(flow, type):
        items = list(run)
        lines = [item for item in items if isinstance(item, TextLine)]
        yield from [lines] if lines else [item for item in items if isinstance(item, Table)]

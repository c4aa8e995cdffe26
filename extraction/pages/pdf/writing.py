"""Blocks to a page, with the elements that HTML would have and a box for each word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from extraction.pages.appearance import INVISIBLE
from extraction.pages.model import Box, Break, Page
from extraction.pages.pdf.hyphens import Hyphenation
from extraction.pages.pdf.model import Block, Cell, Heading, Paragraph, Passage, Style, Table, Word
from extraction.pages.pdf.wrapping import passages_in_column
from extraction.pages.writer import PageWriter

_LOWEST_HEADING = 6


def write_blocks(blocks: Sequence[Block], body: Style) -> Page:
    cells = {cell: own for block in blocks if isinstance(block, Table) for cell, own in _cell_passages(block)}
    passages = [passage for own in cells.values() for passage in own]
    passages += [passage for block in blocks if isinstance(block, Paragraph) for passage in block.passages]
    writer = _Writer(Hyphenation(passages), body)
    styles = (block.style for block in blocks if isinstance(block, Heading))
    # Of two kinds of heading in one size, the one that comes first stands over the other.
    ranks = sorted(dict.fromkeys(styles), key=lambda style: -round(style.size))
    writer.open("body")
    for is_list, run in groupby(blocks, lambda block: isinstance(block, Paragraph) and block.is_item):
        if is_list:
            writer.open("ul")
        for block in run:
            if isinstance(block, Table):
                writer.write_table(block, cells)
            elif isinstance(block, Heading):
                writer.write_block(f"h{min(ranks.index(block.style) + 1, _LOWEST_HEADING)}", [block.passage])
            else:
                writer.write_block("li" if is_list else "p", block.passages)
        if is_list:
            writer.close()
    writer.close()
    return replace(writer.finish("", ""), boxes=tuple(writer.boxes))


def _cell_passages(table: Table) -> list[tuple[Cell, list[Passage]]]:
    columns: dict[tuple[int, int], list[Cell]] = defaultdict(list)
    for cell in (cell for row in table.rows for cell in row):
        columns[cell.column, cell.colspan].append(cell)
    return [pair for cells in columns.values() for pair in passages_in_column(cells)]


class _Writer(PageWriter):
    def __init__(self, hyphenation: Hyphenation, body: Style) -> None:
        super().__init__()
        self.hyphenation = hyphenation
        self.body = body
        self.boxes: list[Box] = []

    def write_table(self, table: Table, passages: dict[Cell, list[Passage]]) -> None:
        self.open("table", f"of-{table.width}")  # tables of other widths are other lists
        for number, row in enumerate(table.rows):
            self.open("tr", "apart" if number in table.rows_apart else "")
            for cell in row:
                tag = "th" if number < table.header_count else "td"
                self.write_block(tag, passages[cell], (cell.rowspan, cell.colspan))
            self.close()
        self.close()

    def write_block(self, tag: str, passages: list[Passage], spans: tuple[int, int] = (1, 1)) -> None:
        self.open(tag, spans=spans)
        for passage in passages:
            spelled = self._spelled(passage)
            for markup, run in groupby(
                spelled, lambda own: self._markup(own[0]) if tag in ("p", "li", "td") else None
            ):
                if markup:
                    self.open(*markup)
                self._write_words(list(run))
                if markup:
                    self.close()
            self.end_line(Break.LINE)
        self.close()

    def _spelled(self, passage: Passage) -> list[tuple[Word, str]]:
        """Each word with its text, which ends in a space if one follows."""
        spelled: list[tuple[Word, str]] = []
        for line in passage:
            if spelled:
                last = spelled[-1][0]
                spelled[-1] = (last, self.hyphenation.join(last.text, line[0].text))
            for word, after in zip(line, [*line[1:], None], strict=True):
                spelled.append((word, word.text if after and after.is_attached else f"{word.text} "))
        return spelled

    def _markup(self, word: Word) -> tuple[str, str] | None:
        """The tag and class that set the word apart from the usual text, as a web page would."""
        style = word.style
        tag = "sup" if word.is_attached and self.body.is_larger_than(style) else "span"
        tag = "b" if style.is_bold else "i" if style.is_italic else tag
        colour = "".join(chr(ord("a") + int(digit, 16)) for digit in f"{style.colour:06x}")
        classes = "" if style.colour == self.body.colour else colour
        return (tag, classes) if classes or tag != "span" else None

    def _write_words(self, spelled: list[tuple[Word, str]]) -> None:
        """All at once, so that the halves of a hyphenated word make one token."""
        texts = [(word, INVISIBLE.sub("", text)) for word, text in spelled]
        whole = "".join(text for _, text in texts)
        self.write(whole)
        written = " ".join(whole.split())
        offset, at = self.length - len(written), 0
        for word, text in texts:
            if text := " ".join(text.split()):
                at = written.index(text, at)
                left, top, right, bottom = (round(side, 1) for side in word.shown_at)
                self.boxes.append(
                    Box(offset + at, offset + at + len(text), word.page, left, top, right, bottom)
                )
                at += len(text)

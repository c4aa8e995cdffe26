"""Which lines of a table make one row, where no grid says so.

The order of drawing tells most surely. Rules or spacing come next, and last what the text would have fitted.
"""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, pairwise

from extraction.pages.pdf.columns import ALIGNED, Column, place
from extraction.pages.pdf.model import Cell, Row, TextLine
from extraction.pages.pdf.wrapping import is_number, is_wrapped, may_break

_INTERLOCKED = -0.15
"""In ems, the gap at which lines overlap: their cells are centred on one row."""
_LOOSER = 0.15
"""In ems, how much wider than the tightest gap between lines a gap must be to be meant."""
_MAX_LEADING = 0.75
"""In ems, the widest gap between the lines of one cell."""
_MAX_ROW_LINES = 12
"""On average. If more lines are drawn together, they are drawn column by column."""
_MOSTLY = 0.85
"""The share of the lines that lack a column that must read as wrapped, for that column to mark the rows."""

Placed = dict[int, TextLine]
"""A line's text by column."""


def group_rows(
    lines: Sequence[TextLine], columns: Sequence[Column], openers: Container[TextLine] = ()
) -> list[Row]:
    """`openers` are lines that are known to start a row."""
    layout = _Layout(lines, columns, openers)
    rows: list[Row] = []
    for is_start, texts in zip(layout.starts(), layout.placed, strict=True):
        if is_start:
            rows.append([Cell(column, [], room=width) for column, width in enumerate(layout.widths)])
        for column, text in texts.items():
            rows[-1][column].lines.append(text)
    return rows


class _Layout:
    def __init__(
        self, lines: Sequence[TextLine], columns: Sequence[Column], openers: Container[TextLine]
    ) -> None:
        self.lines = lines
        self.widths = [column.right - column.left for column in columns]
        self.placed = [place(line, columns) for line in lines]
        self.gaps = {
            number: line.gap_below(above)
            for number, (above, line) in enumerate(pairwise(lines), 1)
            if line.frame == above.frame
        }
        self.known = {0: True} | self._known_by_drawing()
        self.known |= {number: False for number, gap in self.gaps.items() if gap < _INTERLOCKED}
        self.known |= {
            n: True for n, line in enumerate(lines) if not n or line.has_rule_above or line in openers
        }
        self.gaps = {number: gap for number, gap in self.gaps.items() if lines[number] not in openers}
        self.breakable = {c for texts in self.placed for c, text in texts.items() if may_break(text)}

    def starts(self) -> list[bool]:
        """For each line, whether it starts a row."""
        by_text = list(self._starts_by_text())
        tightest = min((gap for gap in self.gaps.values() if gap > _INTERLOCKED), default=0.0)
        by_rules = {number for number in self.gaps if self.lines[number].has_rule_above}
        by_spacing = {n for n, gap in self.gaps.items() if gap > min(tightest + _LOOSER, _MAX_LEADING)}
        for marked in (by_rules, by_spacing):
            # Rules under the header and the total, or gaps between groups of rows, mark too few.
            if len(marked) > max(1, sum(by_text[number] for number in self.gaps.keys() - marked)):
                return [
                    self.known.get(number, number in marked or (start and not self._is_marked_as_one(number)))
                    for number, start in enumerate(by_text)
                ]
        return by_text

    def _is_marked_as_one(self, number: int) -> bool:
        """Whether the lack of a mark above a line settles it, as it does unless numbers stack."""
        above, texts = self.placed[number - 1], self.placed[number]
        return number in self.gaps and not (len(texts) >= len(above) > 1 and _stacked_numbers(above, texts))

    def _known_by_drawing(self) -> dict[int, bool]:
        """If cells are drawn whole, a row's lines are drawn among each other, and the next row after them."""
        turns = [[(line.frame[:2], word.order) for word in line.words] for line in self.lines]
        latest = list(accumulate(map(max, turns), max))
        earliest = list(accumulate(map(min, reversed(turns)), min))[::-1]
        mixed = {number for number in self.gaps if latest[number - 1] > earliest[number]}
        stacked = {n for n in mixed if _stacked_numbers(self.placed[n - 1], self.placed[n])}
        apart = [number for number in self.gaps if number not in mixed]
        if len(apart) * _MAX_ROW_LINES < len(self.gaps) or len(stacked) > len(apart) + len(self.lines) - len(
            self.gaps
        ):
            return {}
        known = {number: False for number in mixed if self.gaps[number] < _MAX_LEADING}
        if len(known) > 1:
            column_of = {
                (line.frame[:2], word.order): column
                for line, texts in zip(self.lines, self.placed, strict=True)
                for column, text in texts.items()
                for word in text.words
            }
            known |= {n: True for n in apart if column_of[earliest[n]] < column_of[latest[n - 1]]}
        return known

    def _starts_by_text(self) -> Iterator[bool]:
        keys, row = self._key_columns(), self.placed[0]
        for number, texts in enumerate(self.placed):
            is_start = self.known.get(number)
            if is_start is None:
                is_start = self.gaps.get(number, 0) > _MAX_LEADING or not self._continues(row, number, keys)
            row = texts if is_start else row | texts
            yield is_start

    def _is_wrapped(self, above: Placed, texts: Placed) -> bool:
        return all(
            c in above and c in self.breakable and is_wrapped(above[c], text, self.widths[c])
            for c, text in texts.items()
        )

    def _key_columns(self) -> set[int]:
        """The columns that only wrapped lines lack, unlike those that some rows leave empty."""
        lacking: Counter[int] = Counter()
        wrapped: Counter[int] = Counter()
        for number, (above, texts) in enumerate(pairwise(self.placed), 1):
            if number not in self.known:
                absent = [column for column in range(len(self.widths)) if column not in texts]
                lacking.update(absent)
                wrapped.update(absent if self._is_wrapped(above, texts) else ())
        return {column for column, count in lacking.items() if wrapped[column] >= _MOSTLY * count}

    def _opens_label(self, number: int) -> bool:
        """Whether a lone first cell is the start of the next row's, which goes on in lower case."""
        texts, below = self.placed[number], self.placed[min(number + 1, len(self.placed) - 1)]
        if texts.keys() != {0} or len(below) < 2 or 0 not in below:
            return False
        return texts[0].text[0].isupper() and below[0].text[0].islower()

    def _continues(self, row: Placed, number: int, keys: set[int]) -> bool:
        """Whether a line goes on from `row`, which holds the last line of each of its cells."""
        texts, later = self.placed[number], number + 1
        # The first line of a row whose cells are centred is sparse, so it is judged with those tied to it.
        while self.known.get(later) is False:
            texts, later = self.placed[later] | texts, later + 1
        if len(row) == 1:  # a label, whose values may stand beside its last line
            ((column, label),) = row.items()
            return (
                column in texts
                and not label.text.endswith(":")
                and self._is_wrapped(row, {column: texts[column]})
            )
        if self._opens_label(number) or _stacked_numbers(row, texts) or row.keys() <= texts.keys():
            return False
        is_sparse = 2 * len(texts) <= len(self.widths)
        if texts.keys() == {0} and 0 in row and not texts[0].text[0].islower():
            # It may be a section's title, in the type of the rows.
            is_further_out = texts[0].left < row[0].left - ALIGNED and texts[0].right < row[0].right - ALIGNED
            return self._is_wrapped(row, texts) and bool(keys) and not is_further_out
        if self._is_wrapped(row, texts):
            return is_sparse or bool(keys & row.keys() - texts.keys())
        return is_sparse and min(texts) > min(row) and not row.keys().isdisjoint(texts)


def _stacked_numbers(above: Placed, texts: Placed) -> bool:
    """Whether a number stands under a whole number, as no wrapped cell has them."""
    pairs = ((above[column].text, text.text) for column, text in texts.items() if column in above)
    return any(is_number(upper) and is_number(lower) and upper[-1] not in "-/," for upper, lower in pairs)

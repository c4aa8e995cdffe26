"""Which lines of a table make one row, where no grid says so."""

from collections.abc import Container, Sequence
from itertools import accumulate, pairwise

from extraction.pages.pdf.columns import Column, place
from extraction.pages.pdf.model import Cell, Row, TextLine
from extraction.pages.pdf.wrapping import is_number, is_wrapped

_INTERLOCKED = -0.15
"""In ems, the gap at which lines overlap: their cells are centred on one row."""
_LOOSER = 0.15
"""In ems, how much wider than the tightest gap between lines a gap must be to be meant."""
_MAX_LEADING = 0.75
"""In ems, the widest gap between the lines of one cell."""
_MAX_ROW_LINES = 25

Placed = dict[int, TextLine]


def group_rows(
    lines: Sequence[TextLine], columns: Sequence[Column], openers: Container[TextLine] = ()
) -> list[Row]:
    """Rules or spacing part the rows if they agree with the text on the whole. Otherwise the text does.

    `openers` are lines that are known to start a row.
    """
    placed = [place(line, columns) for line in lines]
    gaps = [
        line.gap_below(above) if line.frame == above.frame and line not in openers else None
        for above, line in pairwise(lines)
    ]
    is_tied = _ties(lines, gaps)
    by_text = _starts_by_text(lines, placed, gaps, is_tied, columns, openers)
    tightest = min((gap for gap in gaps if gap is not None and gap > _INTERLOCKED), default=0.0)
    by_rules = [line.has_rule_above for line in lines[1:]]
    by_spacing = [gap is not None and gap > min(tightest + _LOOSER, _MAX_LEADING) for gap in gaps]
    starts = by_text
    for marks in (by_rules, by_spacing):
        compared = [(m, t) for m, t, gap in zip(marks, by_text, gaps, strict=True) if gap is not None]
        # Rules under the header and the total, or gaps between groups of rows, mark too few.
        if sum(mark for mark, _ in compared) > max(1, sum(text and not mark for mark, text in compared)):
            starts = [
                not tied and (text if gap is None else mark or (text and _repeats_numbers(*pair)))
                for mark, text, tied, gap, pair in zip(marks, by_text, is_tied, gaps, pairwise(placed), strict=True)
            ]
            break
    rows: list[Row] = []
    for is_start, texts in zip([True, *starts], placed, strict=True):
        if is_start:
            rows.append([Cell(column, []) for column in range(len(columns))])
        for column, text in texts.items():
            rows[-1][column].lines.append(text)
    return rows


def _ties(lines: Sequence[TextLine], gaps: list[float | None]) -> list[bool]:
    """For each line but the first, whether it overlaps the one above, or was drawn as part of its cells."""
    turns = [[(word.page, word.order) for word in line.words] for line in lines]
    latest = list(accumulate(map(max, turns), max))
    earliest = list(accumulate(map(min, reversed(turns)), min))[::-1]
    mixed = [before > after for before, after in zip(latest, earliest[1:], strict=False)]
    # A table that was drawn column by column mixes all its lines.
    is_by_cell = mixed.count(False) > max(len(mixed) / _MAX_ROW_LINES, gaps.count(None) + 1)
    return [
        gap is not None
        and not line.has_rule_above
        and (gap < _INTERLOCKED or (is_by_cell and is_mixed and gap < _MAX_LEADING and not _is_all_numbers(line)))
        for line, gap, is_mixed in zip(lines[1:], gaps, mixed, strict=True)
    ]


def _is_all_numbers(line: TextLine) -> bool:
    return sum(is_number(phrase.text) for phrase in line.phrases) > 2


def _starts_by_text(
    lines: Sequence[TextLine],
    placed: list[Placed],
    gaps: list[float | None],
    is_tied: list[bool],
    columns: Sequence[Column],
    openers: Container[TextLine],
) -> list[bool]:
    starts: list[bool] = []
    row = dict(placed[0])
    for number, (texts, gap, tied) in enumerate(zip(placed[1:], gaps, is_tied, strict=True), 1):
        is_apart = lines[number].has_rule_above or lines[number] in openers or (gap or 0) > _MAX_LEADING
        # The first line of a row whose cells are centred is sparse, so it is judged with those tied to it.
        whole = dict(texts)
        for later in range(number + 1, len(placed)):
            if tied or not is_tied[later - 1]:
                break
            whole = placed[later] | whole
        starts.append(not tied and (is_apart or not continues(row, whole, columns)))
        row = dict(texts) if starts[-1] else row | texts
    return starts


def _repeats_numbers(above: Placed, texts: Placed) -> bool:
    """Whether most of the cells above hold a number and have another below them."""
    return 2 * _count_stacked_numbers(above, texts) >= len(above) > 1 and len(texts) >= len(above)


def _count_stacked_numbers(above: Placed, texts: Placed) -> int:
    return sum(c in above and is_number(above[c].text) and is_number(text.text) for c, text in texts.items())


def continues(row: Placed, texts: Placed, columns: Sequence[Column]) -> bool:
    """Whether the texts go on from the last lines of a row's cells."""
    if _count_stacked_numbers(row, texts) or row.keys() == texts.keys() and len(row) > 1:
        return False
    shared = [column for column in texts if column in row]
    wrapped = [is_wrapped(row[c], texts[c], columns[c].right - columns[c].left) for c in shared]
    if len(row) > 1 and len(shared) == len(row):
        return False
    if shared and all(wrapped):
        return True
    return min(texts) > min(row) and 2 * len(texts) <= len(columns) and bool(shared)

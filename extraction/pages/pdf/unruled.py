"""Tables that only the alignment of their text shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from extraction.pages.pdf.columns import ALIGNED, Column, columns_under, find_columns
from extraction.pages.pdf.model import Cell, Phrase, Row, Style, Table, TextLine, Word, usual_style
from extraction.pages.pdf.paragraphs import is_marker
from extraction.pages.pdf.rows import group_rows
from extraction.pages.pdf.wrapping import would_not_fit

_MAX_CROSSING_LINES = 3
"""More lines in a row that run across the columns are prose, and end the table."""
_SET_OFF = 1.5
"""In ems, the gap after which a line has to line up with the table to be part of it."""
_CLOSE = 0.6
"""In ems, the gap within which a line of one phrase at a table's end belongs to the row next to it."""
_PROSE_PER_LOOSE_LINE = 1.3
"""In justified prose, lines without wide gaps stand among those with them."""
_LEAST_LINES = 3
_MAX_HEADER_LINES = 3


class _Run:
    """Lines of several phrases that keep to the same columns."""

    def __init__(self, line: TextLine) -> None:
        self.lines: list[TextLine] = []
        self.columns: list[Column] = []
        self.edges: set[tuple[int, int]] = set()
        self.add(line)

    def add(self, line: TextLine) -> None:
        self.lines.append(line)
        for phrase in line.phrases:
            self.edges.update(_edges(phrase))
            under = [column for column in self.columns if column.overlap(phrase) > 0]
            if len(under) < 2 and not any(sum(c.overlap(p) > 0 for p in line.phrases) > 1 for c in under):
                left, right = under[0] if under else (phrase.left, phrase.right)
                grown = Column(min(left, phrase.left), max(right, phrase.right))
                self.columns = sorted({*self.columns, grown}.difference(set(under) - {grown}))

    def is_crossed_by(self, phrase: Phrase) -> bool:
        return sum(column.overlap(phrase) > 0 for column in self.columns) > 1

    def takes(self, line: TextLine, *, is_set_off: bool) -> bool:
        aligned = sum(
            any((kind, at + step) in self.edges for kind, at in _edges(phrase) for step in (-1, 0, 1))
            for phrase in line.phrases
        )
        if aligned == len(line.phrases):
            return True
        if is_set_off and len(self.lines) >= _LEAST_LINES and 3 * aligned < 2 * len(line.phrases):
            return False
        under = [[c for c in self.columns if c.overlap(phrase) > 0] for phrase in line.phrases]
        misfits = sum(len(own) > 1 for own in under) + sum(bool(a) and a == b for a, b in pairwise(under))
        return 3 * misfits <= len(line.phrases) and (any(under) or not is_set_off)


def _edges(phrase: Phrase) -> list[tuple[int, int]]:
    return list(enumerate(round(at / ALIGNED) for at in (phrase.left, phrase.centre, phrase.right)))


def find_unruled_tables(lines: Sequence[TextLine]) -> Iterator[Table | TextLine]:
    """The tables, and the lines that are in none, in order."""
    done = start = 0
    while start < len(lines):
        if len(lines[start].phrases) < 2:
            start += 1
            continue
        run, end = _grow(lines, start)
        columns = _without_header_columns(find_columns([line.phrases for line in run.lines]), run.lines)
        if not _is_table(run.lines, columns) or _is_justified(run.lines, end - start):
            start = end if len(run.lines) >= _LEAST_LINES else start + 1
            continue
        start, end = _with_outer_lines(lines, done, start, end, columns)
        yield from lines[done:start]
        yield from _sections(lines[start:end], columns)
        done = start = end
    yield from lines[done:]


def _grow(lines: Sequence[TextLine], start: int) -> tuple[_Run, int]:
    run, end, crossing, is_set_off = _Run(lines[start]), start + 1, 0, False
    for number in range(start + 1, len(lines)):
        line, above = lines[number], lines[number - 1]
        is_set_off |= line.frame != above.frame or line.gap_below(above) > _SET_OFF
        if len(line.phrases) == 1:
            crossing += run.is_crossed_by(line.phrases[0])
            if crossing > _MAX_CROSSING_LINES:
                break
        elif run.takes(line, is_set_off=is_set_off or crossing > 0):
            run.add(line)
            end, crossing, is_set_off = number + 1, 0, False
        else:
            break
    return run, end


def _without_header_columns(columns: list[Column], lines: list[TextLine]) -> list[Column]:
    """A header at the left of its column may not overlap the numbers at the right."""
    filled: list[set[int]] = [set() for _ in columns]
    for number, line in enumerate(lines):
        for phrase in line.phrases:
            filled[columns_under(phrase, columns)[0]].add(number)
    headers = {line.text for line in lines[:_MAX_HEADER_LINES]}
    for at in reversed(range(len(columns)) if len(lines) > _MAX_HEADER_LINES else ()):
        if all(lines[number].text in headers for number in filled[at]):
            free = [n for n in (at + 1, at - 1) if 0 <= n < len(columns) and filled[n].isdisjoint(filled[at])]
            if free := [n for n in free if min(filled[n], default=0) > min(filled[at], default=0)]:
                first = min(at, free[0])
                columns[first : first + 2] = [Column(columns[first].left, columns[first + 1].right)]
                filled[first : first + 2] = [filled[first] | filled[first + 1]]
    return columns


def _is_table(lines: list[TextLine], columns: list[Column]) -> bool:
    if len(columns) < 2 or len(lines) < (_LEAST_LINES if len(columns) == 2 else 2):
        return False
    is_list = len(columns) == 2 and all(is_marker(line.phrases[0].text) for line in lines)
    return not is_list


def _is_justified(lines: list[TextLine], count: int) -> bool:
    """Whether these are the loosest of `count` lines of prose: last words line up only at the right."""
    lasts = [line.phrases[-1] for line in lines]
    if len(lines) > _LEAST_LINES and count < _PROSE_PER_LOOSE_LINE * len(lines):
        return False
    lefts, _, rights = (max(Counter(own).values()) for own in zip(*map(_edges, lasts), strict=True))
    return (
        2 * sum(phrase.text[0].isalpha() for phrase in lasts) > len(lasts)
        and lefts < rights >= len(lasts) - 1
    )


def _with_outer_lines(
    lines: Sequence[TextLine], least: int, start: int, end: int, columns: list[Column]
) -> tuple[int, int]:
    """The first and last rows may have lines of one phrase."""
    inner = [line for line in lines[start:end] if len(line.phrases) == 1]
    has_notes = _LEAST_LINES * sum(_crosses(line, columns) for line in inner) > end - start - len(inner)

    def is_close(number: int) -> bool:
        return _is_close(lines[number - 1], lines[number])

    def fits(line: TextLine) -> bool:
        return all(len(columns_under(phrase, columns)) == 1 for phrase in line.phrases)

    while (
        end < len(lines)
        and len(lines[end].phrases) == 1
        and is_close(end)
        and (has_notes or fits(lines[end]))
    ):
        end += 1
    while start > least and is_close(start) and fits(line := lines[start - 1]):
        is_title = len(line.phrases) == 1 and columns_under(line.phrases[0], columns) == [0]
        if is_title and lines[start].gap_below(line) > 0:
            break
        start -= 1
    return start, end


def _is_close(above: TextLine, line: TextLine) -> bool:
    return above.frame == line.frame and line.gap_below(above) < _CLOSE and not line.has_rule_above


def _crosses(line: TextLine, columns: list[Column]) -> bool:
    return len(line.phrases) == 1 and len(columns_under(line.phrases[0], columns)) > 1


def _sections(lines: Sequence[TextLine], columns: list[Column]) -> Iterator[Table | TextLine]:
    """Headings among the rows cut the table into several with the same columns."""
    styles = _column_styles(lines, columns)
    headings = _headings(lines, columns, styles)
    notes = _notes([line for line in lines if line not in headings], columns, styles)
    openers = {
        line for above, line in pairwise(lines) if above in headings or (above in notes) != (line in notes)
    }
    rows = group_rows([line for line in lines if line not in headings], columns, openers)
    row_of = {word: row for row in rows for cell in row for line in cell.lines for word in line.words}
    edges = [columns[0].left, *((a.right + b.left) / 2 for a, b in pairwise(columns)), columns[-1].right]
    across = {line.words[0] for line in notes}
    for is_heading, own in groupby(lines, headings.__contains__):
        if is_heading:
            yield from own
        else:
            section = groupby(row_of[line.words[0]] for line in own)
            yield Table([_as_banner(row, across) or row for row, _ in section], edges)


def _notes(lines: list[TextLine], columns: list[Column], styles: dict[int, Style]) -> set[TextLine]:
    """The lines that run across the columns, such as a dish's description, and shorter ones of their kind."""
    own_styles = {line.style for line in lines if _crosses(line, columns)} - set(styles.values())
    notes: set[TextLine] = set()
    for above, line in pairwise([lines[0], *lines]):
        is_wrapped = above in notes and would_not_fit(line, columns[-1].right - above.right)
        if _crosses(line, columns) or (len(line.phrases) == 1 and (line.style in own_styles or is_wrapped)):
            notes.add(line)
    return notes


def _as_banner(row: Row, across: set[Word]) -> Row | None:
    filled = [cell for cell in row if cell.lines]
    is_banner = len(filled) == 1 and filled[0].lines[0].words[0] in across
    return [Cell(0, filled[0].lines, len(row))] if is_banner else None


def _column_styles(lines: Sequence[TextLine], columns: list[Column]) -> dict[int, Style]:
    phrases: dict[int, list[Phrase]] = {}
    for line in lines:
        for phrase in line.phrases if len(line.phrases) > 1 else ():
            phrases.setdefault(columns_under(phrase, columns)[0], []).append(phrase)
    return {column: usual_style(w for phrase in own for w in phrase.words) for column, own in phrases.items()}


def _headings(lines: Sequence[TextLine], columns: list[Column], styles: dict[int, Style]) -> set[TextLine]:
    headings = set()
    for line in lines:
        column = columns_under(line.phrases[0], columns)[0]
        if len(line.phrases) == 1 and column in styles and line.stands_out_from(styles[column]):
            headings.add(line)
    # The lines of a wrapped header are as bold as headings. They hang on to its line of several phrases.
    pairs = [(a, b) for a, b in pairwise(lines) if a.style == b.style and _is_close(a, b)]
    for above, line in pairs:
        first = columns[0]
        may_wrap = line.left > first.right or would_not_fit(line, first.right - above.phrases[0].right)
        if above not in headings and may_wrap and not _crosses(line, columns):
            headings.discard(line)
    for above, line in reversed(pairs):
        if line not in headings and not _crosses(above, columns):
            headings.discard(above)
    return headings

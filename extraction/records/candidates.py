"""Every plausible way to cut a page into records. The examples choose among them later."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, groupby, pairwise
from statistics import median

from extraction.pages.model import HEADINGS, Break, CandidateList, Line, Page, Part, Parts
from extraction.records.keyed import is_data, keyed_lists
from extraction.records.tables import SIDE_BY_SIDE, TURNED, tables_of
from extraction.values.words import shape_of

MAX_RECORD_TOKENS = 600
# How often each must stand in a line for that line to be a list. At 0, lines without it are records too.
_SEPARATORS = dict.fromkeys(";；|•", 0) | dict.fromkeys(("·", ",", "，", "、", "/", ". ", "。"), 3)
_TITLED = 0.9
_PERIODS = (2, 3, 4)

Range = tuple[int, int]


def length_hint(page: Page) -> str:
    """For a page on which no list was found, if that may be why."""
    has_long_line = any(line.last - line.first > MAX_RECORD_TOKENS for line in page.lines)
    return f" A record may have {MAX_RECORD_TOKENS} words at most." * has_long_line


def candidate_lists(page: Page) -> tuple[CandidateList, ...]:
    if is_data(page):
        return keyed_lists(page)
    found: dict[tuple[Parts, ...], CandidateList] = {}
    for family, records in (*_element_lists(page), *_line_lists(page)):
        fitting = tuple([parts for parts in records if _is_short(parts)])
        if fitting and 2 * len(fitting) > len(records):
            found.setdefault(fitting, CandidateList(family, fitting))
    return tuple(found.values())


def _is_short(parts: Parts) -> bool:
    if len(parts) == 1:
        return parts[0].last - parts[0].first <= MAX_RECORD_TOKENS
    return sum([part.last - part.first for part in parts]) <= MAX_RECORD_TOKENS


def _plain(ranges: Iterable[Range]) -> list[Parts]:
    return [(Part(first, last),) for first, last in ranges if first < last]


def _element_lists(page: Page) -> Iterator[tuple[str, list[Parts]]]:
    """Elements that stand alike, each alone and each with the siblings that follow it."""
    tables = tables_of(page)
    rows = {row: table.row_parts(row) for row, table in tables.items()}
    groups: dict[Hashable, list[int]] = defaultdict(list)
    cells_seen: Counter[int] = Counter()
    for index, element in enumerate(page.elements):
        if element.tag == "td":
            cells_seen[element.parent] += 1
            groups["cell", page.styled_paths[index], cells_seen[element.parent]].append(index)
        if index and element.first < element.last and not page.is_wrapper(element):
            groups[page.paths[index]].append(index)
            groups["styled", page.styled_paths[index]].append(index)
            if element.style:
                groups[page.paths[index], element.style].append(index)
            if element.style and element.is_block:
                anywhere = groups["anywhere", element.tag, element.style]
                if anywhere and page.elements[anywhere[-1]].last > element.first:
                    anywhere.pop()  # of two that nest, the inner one
                anywhere.append(index)
    for members in dict.fromkeys(map(tuple, groups.values())):
        members = tuple(index for index in members if page.elements[index].first < page.elements[index].last)
        elements = [page.elements[index] for index in members]
        if not elements:
            continue
        tag = elements[0].tag
        if len(members) < 2 and tag not in ("li", "tr"):
            continue
        yield tag, [rows.get(i) or (Part(e.first, e.last),) for i, e in zip(members, elements, strict=True)]
        if len(members) > 1 and tag not in ("td", "th"):
            yield f"{tag} onward", _plain(_element_runs(page, members))
    periodic: dict[Hashable, list[Parts]] = defaultdict(list)
    for table in dict.fromkeys(tables.values()):
        yield "tr", [rows[row] for row in table.rows if rows[row]] if table.header else []
        periodic[tuple(table.header.values())] += table.side_by_side()
        yield TURNED, list(filter(None, map(table.column_parts, table.columns)))
    yield from ((SIDE_BY_SIDE, records) for records in periodic.values())


def _element_runs(page: Page, members: tuple[int, ...]) -> list[Range]:
    """From each element to the next, within the nearest container that holds several of them."""
    firsts = [page.elements[index].first for index in members]
    bounds = []
    for position, index in enumerate(members):
        neighbours = firsts[max(position - 1, 0) : position] + firsts[position + 1 : position + 2]
        scope = page.elements[page.elements[index].parent]
        for _ in range(3):
            if scope.parent < 0 or any(scope.first <= first < scope.last for first in neighbours):
                break
            scope = page.elements[scope.parent]
        bounds.append(min([scope.last, *firsts[position + 1 : position + 2]]))
    return _runs(page, list(zip(firsts, bounds, strict=True)))


def _runs(page: Page, reaches: list[Range]) -> list[Range]:
    """Cut each run where a heading above its rank begins, or where it grows far past the others."""
    lines = [(page.tokens.lines[first], page.tokens.lines[last - 1] + 1) for first, last in reaches]
    usual = median(end - start for start, end in lines)
    line_tags = page.line_tags
    tags = [HEADINGS.intersection(line_tags[start + 1 : min(end, start + 9)]) for start, end in lines]
    # A heading that most runs have is each one's title.
    titles = {
        tag for tag, count in Counter(chain(*tags)).items() if count > _TITLED * len(tags) and len(tags) > 2
    }
    runs = []
    for (first, last), (start, end) in zip(reaches, lines, strict=True):
        longest = int(usual if (first, last) == reaches[-1] else usual * 2) + 2
        own_tag = line_tags[start]
        for number in range(start + 1, end):
            tag = line_tags[number]
            outranks = tag in HEADINGS and tag not in titles and (own_tag not in HEADINGS or tag < own_tag)
            if outranks or number - start >= longest:
                last = page.lines[number].first
                break
        runs.append((first, min(last, first + MAX_RECORD_TOKENS)))
    return runs


def _line_lists(page: Page) -> Iterator[tuple[str, list[Parts]]]:
    """The lines of blocks that stand alike: singly, joined in groups, and split at separators."""
    groups: dict[str, list[Line]] = defaultdict(list)
    for line in page.lines:
        groups[page.paths[line.block]].append(line)
    items = [
        line
        for line, tag in zip(page.lines, page.line_tags, strict=True)
        if tag in ("li", "p") and page.block_tag(line) == "li"
    ]
    yield "li", _plain((line.first, line.last) for line in _join(items, Break.BLOCK))
    for lines in groups.values():
        tag = page.block_tag(lines[0])
        # A strength that parts no further lines would give the same list again.
        breaks = {line.before for line in lines} | {Break.BLOCK}
        for strength in sorted(breaks - {Break.NONE}, reverse=True):
            joined = _join(lines, strength)
            family = tag if strength == Break.BLOCK else f"{strength.name.lower()} in {tag}"
            yield family, _plain((line.first, line.last) for line in joined)
        for joined in [_join_rows(page, lines)] if tag == "td" else (_join(lines, Break.LINE), lines):
            if len(joined) >= 6:
                yield from _grouped_lines(page, joined)
        yield from _split_lines(page, _join(lines, Break.LINE))


def _join(lines: list[Line], strength: Break) -> list[Line]:
    """Join neighbouring lines that a break weaker than `strength` parts."""
    joined: list[Line] = []
    for line in lines:
        if joined and line.before < strength and joined[-1].last == line.first:
            joined[-1] = joined[-1]._replace(last=line.last, end=line.end)
        else:
            joined.append(line)
    return joined


def _join_rows(page: Page, lines: list[Line]) -> list[Line]:
    """A line per table row. A table of few rows only lays the page out, and keeps its lines."""

    def row_of(line: Line) -> int:
        block = page.elements[line.block]
        return page.elements[block.parent].parent if page.is_wrapper(block) else block.parent

    rows = [list(row) for _, row in groupby(lines, row_of)]
    if len(rows) < 6:
        return _join(lines, Break.LINE)
    return [row[0]._replace(last=row[-1].last, end=row[-1].end) for row in rows]


def _grouped_lines(page: Page, lines: list[Line]) -> Iterator[tuple[str, list[Parts]]]:
    """Records of several lines: opened or closed by one kind of line, or of a fixed number of lines."""
    stretches = [[lines[0]]]
    for before, line in pairwise(lines):
        if before.last == line.first:
            stretches[-1].append(line)
        else:
            stretches.append([line])
    if len(stretches) * 3 > len(lines):
        return
    by_lead: dict[Hashable, list[tuple[list[Line], int]]] = defaultdict(list)
    for stretch in stretches:
        for position, line in enumerate(stretch):
            for lead in _leads(page, line):
                by_lead[lead].append((stretch, position))
    for marked in by_lead.values():
        if not max(3, len(lines) / 20) <= len(marked) <= len(lines) * 0.6:
            continue
        opened, closed, unbroken = [], [], []
        for number, (stretch, position) in enumerate(marked):
            after = marked[number + 1] if number + 1 < len(marked) else None
            end = after[1] if after and after[0] is stretch else len(stretch)
            opened.append((stretch[position].first, stretch[end - 1].last))
            stop = next((i for i in range(position + 1, end) if stretch[i].before >= Break.BLANK), end)
            unbroken.append((stretch[position].first, stretch[stop - 1].last))
            start = marked[number - 1][1] + 1 if number and marked[number - 1][0] is stretch else 0
            closed.append((stretch[start].first, stretch[position].last))
        yield "opened lines", _plain(_runs(page, opened))
        yield "opened lines", _plain(unbroken)
        yield "closed lines", _plain(closed)
    for period in _PERIODS:
        for phase in range(period):
            starts = [(s, i) for s in stretches for i in range(phase, len(s) - period + 1, period)]
            yield "counted lines", _plain((s[i].first, s[i + period - 1].last) for s, i in starts)


def _leads(page: Page, line: Line) -> list[Hashable]:
    """What a line opens with: its indent, bullet and markup, its kind of word, the word itself."""
    bullet = page.text[line.start : page.tokens.starts[line.first]].strip()
    element = page.elements[page.tokens.elements[line.first]]
    opening = (line.indent, bullet, "" if element.is_block else element.tag)
    is_number = shape_of(page.words[line.first])[0] == "9"
    return [opening, (opening, is_number), (opening, page.words[line.first])]


def _split_lines(page: Page, lines: list[Line]) -> Iterator[tuple[str, list[Parts]]]:
    """Lines that hold many records, with one separator between them."""
    pieces: dict[str, list[Range]] = defaultdict(list)
    for separator, least in _SEPARATORS.items():
        if page.text.find(separator, lines[0].start, lines[-1].end) < 0:
            continue
        counts = [page.text.count(separator, line.start, line.end) for line in lines]
        for line, count in zip(lines, counts, strict=True) if max(counts) >= max(least, 1) else ():
            if count >= least:
                pieces[separator] += pairwise(
                    [line.first, *(_cuts(page, line, separator) if count else ()), line.last]
                )
    for ranges in pieces.values():
        yield "split line", _plain(ranges)


def _cuts(page: Page, line: Line, separator: str) -> Iterator[int]:
    """The tokens that follow the separator, outside brackets. A full stop after an initial is none."""
    depth = 0
    for index in range(line.first + 1, line.last):
        gap = page.text[page.tokens.ends[index - 1] : page.tokens.starts[index]]
        depth = max(depth - gap.count(")") - gap.count("）"), 0)
        if separator in gap and not depth and not (gap == ". " and len(page.words[index - 1]) == 1):
            yield index
        depth += gap.count("(") + gap.count("（")

"""Every slot of a list, and every part of a slot, that might be a column.

A part lies between two anchors. An anchor is a place that most records have: the edge of an element, the
second comma, the end of the first date, or a word of the template.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, groupby

import numpy as np

from extraction.arrays import Ints, T
from extraction.pages.model import Break, CandidateList, Page, Parts
from extraction.records.choose import Chosen
from extraction.records.outline import Heading, Outline
from extraction.records.slots import Alignment
from extraction.records.trees import TEXT, Node
from extraction.values.parse import Context
from extraction.values.scan import scan

_LEAST_FILLED = 0.12
_LEAST_ANCHORED = 0.4
"""Of the records that have a line, the share in which an anchor must be found."""
_LEAST_ORDERED = 0.7
_TEMPLATE_WORD = 0.6
_MAX_ANCHORS = 22
_MAX_SPLIT_TOKENS = 110
"""A longer line is prose, of which no part is a value."""
_MAX_HEADING_KINDS = 4
_ORDINALS, _FROM_THE_END = 3, 2
_MARK = re.compile(r"[^\w\s'’&*†‡+#%$€£¥₹]|\t")
_QUOTES = str.maketrans("“”„«»–—（）：，", '"""""--():,')

Range = tuple[int, int]
Anchors = dict[Hashable, int]


def slot_parts(outline: Outline, candidate: CandidateList, records: Sequence[Parts]) -> Ints:
    """Shape (parts, records, 2): the first and last token of each value, or (0, 0). All parts differ."""
    page = outline.page
    alignment = Alignment(page, [Chosen(parts, 0, 1.0, candidate.family) for parts in records])
    whole: dict[Hashable, dict[int, Range]] = defaultdict(dict)
    scopes: dict[Hashable, dict[int, tuple[Range, Anchors]]] = defaultdict(dict)
    for record, parts in enumerate(records):
        nodes = [(n, own) for n in alignment.tree(record).walk() if (own := _tokens(page, n.start, n.end))]
        for key, bounds in _whole_values(page, parts, nodes):
            whole[key].setdefault(record, bounds)
        for key, bounds, anchors in _scopes(page, nodes):
            scopes[key].setdefault(record, (bounds, anchors))
    for kind, lines in _headings(outline, candidate, records).items():
        scopes[kind] = {record: (bounds, {}) for record, bounds in lines.items()}
    found = [_as_array(own, len(records)) for own in whole.values()]
    for scope in scopes.values():
        if len(scope) >= _LEAST_FILLED * len(records):
            found += _parts_within(page, scope, len(records))
    spans = np.array(found, np.int64).reshape(-1, len(records), 2)
    filled = (spans[:, :, 1] > 0).sum(axis=1)
    return np.unique(spans[filled >= max(_LEAST_FILLED * len(records), min(2, len(records) - 1), 1)], axis=0)


def _tokens(page: Page, start: int, end: int) -> Range | None:
    first, last = bisect_left(page.tokens.starts, start), bisect_left(page.tokens.starts, end)
    return (first, last) if first < last else None


def _as_array(values: dict[int, Range], size: int) -> Ints:
    return np.array([values.get(record, (0, 0)) for record in range(size)], np.int64)


def _whole_values(
    page: Page, parts: Parts, nodes: Sequence[tuple[Node, Range]]
) -> Iterator[tuple[Hashable, Range]]:
    """Each slot; each kind of element wherever it stands; and the record's first and last of each type."""
    inner = dict(nodes)
    for node, (first, last) in nodes:
        if node.slot >= 0:
            yield node.slot, (first, last)
        element = page.elements[node.element]
        if node.tag != TEXT and node.slot:
            yield (node.tag, element.style), (first, last)
        shown = [inner[child] for child in node.children if child in inner]
        if len(shown) > 2 and node.slot >= 0:
            rests = {"but the first": (shown[1][0], last), "but the last": (first, shown[-2][1])}
            # What a record borrows stands outside it.
            yield from (((node.slot, name), own) for name, own in rests.items() if own[0] < own[1])
    typed = [each for part in parts for line in _lines(page, *part[:2]) for each in _typed(page, *line)]
    yield from _ordinals(
        [
            ((kind, page.elements[page.tokens.elements[bounds[0]]].is_struck), bounds)
            for kind, bounds in typed
            if kind in ("date", "time", "money", "year")
        ]
    )


def _lines(page: Page, first: int, last: int) -> Iterator[Range]:
    """As a browser shows them."""
    start = first
    for line in page.lines[page.tokens.lines[first] + 1 : page.tokens.lines[last - 1] + 1]:
        if line.before >= Break.LINE:
            yield start, line.first
            start = line.first
    yield start, last


def _typed(page: Page, first: int, last: int) -> list[tuple[str, Range]]:
    """Sought in the whole line and within each element, since markup may part a value or set it off."""
    if last - first > _MAX_SPLIT_TOKENS:
        last = first + _MAX_SPLIT_TOKENS
    runs = [[*run] for _, run in groupby(range(first, last), page.tokens.elements.__getitem__)]
    found: dict[tuple[str, int], tuple[str, Range]] = {}
    languages = Context(page.language).languages
    for start, end in dict.fromkeys([(first, last), *((run[0], run[-1] + 1) for run in runs)]):
        left, right = (
            page.tokens.ends[start - 1] if start else 0,
            page.tokens.starts[end] if end < len(page.tokens) else len(page.text),
        )
        for kind, a, b in scan(page.text[left:right], languages):
            if bounds := _tokens(page, left + a, left + b):
                found.setdefault((kind, bounds[0]), (kind, bounds))
    return sorted(found.values(), key=lambda each: each[1])


def _ordinals(items: Sequence[tuple[Hashable, T]]) -> Iterator[tuple[tuple[Hashable, int], T]]:
    """The first few of each kind, counted from either end."""
    by_kind = defaultdict(list)
    for kind, item in items:
        by_kind[kind].append(item)
    for kind, own in by_kind.items():
        for position in range(-min(len(own), _FROM_THE_END), min(len(own), _ORDINALS)):
            yield (kind, position), own[position]


def _scopes(page: Page, nodes: Sequence[tuple[Node, Range]]) -> Iterator[tuple[Hashable, Range, Anchors]]:
    """The stretches that are split: lines, with the edges of their elements, and the texts within them."""
    seen: Counter[int] = Counter()
    texts = sorted(bounds for node, bounds in nodes if node.tag == TEXT)
    runs: list[Range] = []
    for first, last in texts:
        is_joined = runs and runs[-1][1] == first and len([*_lines(page, first - 1, first + 1)]) == 1
        runs[len(runs) - bool(is_joined) :] = [(runs[-1][0] if is_joined else first, last)]
    blocks = [
        (n, own) for n, own in nodes if not n.slot or (n.tag != TEXT and page.elements[n.element].is_block)
    ]
    for first, last in runs:
        slot = next((node.slot for node, (a, b) in reversed(blocks) if a <= first and last <= b), 0)
        inside = [(node, own) for node, own in nodes if first <= own[0] and own[1] <= last and node.slot > 0]
        edges: Anchors = {(node.slot, side): own[side] for node, own in inside for side in (0, 1)}
        yield ("line", slot, seen[slot]), (first, last), edges
        seen[slot] += 1
        for node, own in inside:
            if node.tag == TEXT and own != (first, last) and own[1] - own[0] > 1:
                yield node.slot, own, {}


def _headings(
    outline: Outline, candidate: CandidateList, records: Sequence[Parts]
) -> dict[Hashable, dict[int, Range]]:
    """By kind of line that stands between the records, the one that is nearest above each."""
    page, bounds = outline.page, candidate.bounds.tolist()
    lines = page.tokens.lines
    between = [
        (number, record)
        for record, (start, end) in enumerate(zip([0, *(last for _, last in bounds)], bounds, strict=False))
        if start < end[0]
        for number in range(max(lines[start], lines[end[0]] - 2), lines[end[0]])
        if page.lines[number].first >= start
    ]
    counts = Counter(outline.kinds[number][0] for number, _ in between)
    found: dict[Hashable, dict[int, Range]] = {}
    for kind, count in counts.most_common(_MAX_HEADING_KINDS):
        number, record = next(each for each in between if outline.kinds[each[0]][0] == kind)
        heading = outline.heading_for(page.lines[number].first, candidate.records[record])
        if count > 1 and heading:
            above = (outline.line_above(Heading(kind, heading.reach), parts) for parts in records)
            found[kind] = {n: page.lines[at][3:5] for n, at in enumerate(above) if at is not None}
    return found


def _parts_within(page: Page, scope: dict[int, tuple[Range, Anchors]], size: int) -> list[Ints]:
    bounds = _as_array({record: own for record, (own, _) in scope.items()}, size)
    if np.median(np.diff(bounds)[list(scope)]) > _MAX_SPLIT_TOKENS:
        return [bounds]
    words = Counter(word for (first, last), _ in scope.values() for word in set(page.words[first:last]))
    common = {w for w, count in words.items() if count >= max(_TEMPLATE_WORD * len(scope), 2) and w.isalpha()}
    places: dict[Hashable, Ints] = defaultdict(lambda: np.full(size, -1))
    typed: dict[Hashable, dict[int, Range]] = defaultdict(dict)
    for record, ((first, last), edges) in scope.items():
        anchors = edges | dict(_ordinals(list(_separators(page, first, last, common))))
        for key, value in _ordinals(_typed(page, first, last)):
            typed[key][record] = value
            if key[1] in (0, -1) and key[0] != "measure":
                anchors[key, 0], anchors[key, 1] = value
        for anchor, place in anchors.items():
            places[anchor][record] = place
    least, (firsts, lasts) = _LEAST_ANCHORED * len(scope), bounds.T
    inner = {own.tobytes(): own for own in places.values() if ((firsts < own) & (own < lasts)).any()}
    usual = sorted((own for own in inner.values() if (own >= 0).sum() >= least), key=lambda a: (a < 0).sum())
    found = [bounds, *(_as_array(own, size) for own in typed.values() if len(own) >= least)]
    for one, other in combinations([firsts, lasts, *usual[:_MAX_ANCHORS]], 2):
        for start, end in ((one, other), (other, one)):
            is_value = (start >= 0) & (start < end)
            if is_value.sum() >= max(least, _LEAST_ORDERED * ((start >= 0) & (end > 0)).sum()):
                found.append(np.column_stack((start, end)) * is_value[:, None])
    # A remark or a badge that only some records have at one end.
    for own in list(inner.values())[: 3 * _MAX_ANCHORS]:
        if 0 < (own >= 0).sum() < len(scope):
            is_inner = (firsts < own) & (own < lasts)
            found += [np.column_stack((firsts, np.where(is_inner, own, lasts)))]
            found += [np.column_stack((np.where(is_inner, own, firsts), lasts))]
    return found


def _separators(page: Page, first: int, last: int, common: set[str]) -> Iterator[tuple[Hashable, int]]:
    """The marks between its words, and the two sides of each word of the template."""
    starts, ends, text = page.tokens.starts, page.tokens.ends, page.text
    for token in range(first, min(last, first + _MAX_SPLIT_TOKENS)):
        if page.words[token] in common:
            yield ("before", page.words[token]), token
            yield ("after", page.words[token]), token + 1
        gap = text[ends[token - 1] : starts[token]] if token > first else ""
        if len(gap) > 1 or (gap and (gap in "()[|\t;" or not gap.isascii())):
            is_initial = ends[token - 1] - starts[token - 1] == 1 and text[starts[token - 1]].isupper()
            marks = _MARK.findall(gap.translate(_QUOTES))
            if is_initial and marks[:1] == ["."]:
                marks[0] = "initial"
            yield from ((mark, token) for mark in dict.fromkeys(marks))
            if marks and marks != ["initial"]:
                yield "any", token

"""What the CRF sees of each token and of each gap between tokens."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from extraction.crf.habits import Habits, mark_of
from extraction.pages.entries import Entry
from extraction.pages.gaps import GapKind


class Template(NamedTuple):
    """The prior's standard deviation for a source's own weights, and for those that all sources share."""

    name: str
    own: float
    shared: float


def _chunk_templates(level: str) -> list[Template]:
    return [
        Template(f"{level} left", 0.7, 0.2),
        Template(f"{level} right", 0.7, 0.2),
        Template(f"{level} between", 0.7, 0.1),
        Template(f"{level} position", 0.7, 0.1),
        Template(f"{level} position from end", 0.5, 0.1),
        Template(f"{level} length", 0.2, 0.4),
        Template(f"{level} pattern", 0.2, 0.35),
    ]


TOKEN_TEMPLATES = (
    Template("bias", 0.5, 0.3),
    Template("word", 0.35, 0.55),
    Template("shape", 0.35, 0.5),
    Template("commonness", 0.7, 0.5),
    Template("block", 1.4, 0.1),
    Template("inline", 1.4, 0.2),
    Template("role", 2.0, 0.0),
    Template("line", 1.2, 0.0),
    Template("line from end", 0.4, 0.0),
    Template("line lead", 1.0, 0.0),
    Template("enclosure", 0.8, 0.4),
    Template("landmark before", 0.7, 0.1),
    Template("landmark after", 0.5, 0.1),
    Template("word position", 0.4, 0.0),
    *(Template(f"delimiter {rank}", 0.7, 0.0) for rank in range(3)),
    *_chunk_templates("phrase"),
    *_chunk_templates("segment"),
)
GAP_TEMPLATES = (
    Template("kind", 0.5, 0.5),
    Template("text", 1.0, 0.4),
    Template("markup", 0.7, 0.2),
    Template("first mark", 0.5, 0.3),
    Template("last mark", 0.5, 0.3),
    Template("repeat", 1.0, 0.0),
    Template("shapes", 0.7, 0.4),
    Template("shape before", 0.4, 0.4),
    Template("shape after", 0.4, 0.4),
    Template("word before", 0.8, 0.6),
    Template("word after", 0.8, 0.6),
    Template("commonness", 0.5, 0.5),
)


Columns = list[list[Hashable]]


def token_values(entry: Entry, habits: Habits) -> Columns:
    """One list per token template, with one value per token."""
    size = len(entry)
    commonness = [habits.commonness[word] for word in entry.words]
    marks = [mark_of(gap) for gap in entry.gaps]
    lines = list(pairwise(i for i, gap in enumerate(entry.gaps) if gap.kind >= GapKind.LINE))
    landmarks = [
        word if common >= 2 and shape[0] != "9" else ""
        for word, common, shape in zip(entry.words, commonness, entry.shapes, strict=True)
    ]
    line_columns: Columns = [[] for _ in range(7 + 3)]
    numbers = _numbers_within_role(entry, lines)
    for (first, last), (number, from_end) in zip(lines, numbers, strict=True):
        length, role = last - first, entry.roles[first]
        lead = (marks[first].rpartition("\n")[2], landmarks[first])
        before = accumulate(landmarks[first : last - 1], lambda held, word: word or held, initial="")
        after = accumulate(landmarks[last - 1 : first : -1], lambda held, word: word or held, initial="")
        spaced = accumulate(
            (" " in g.text or "\t" in g.text for g in entry.gaps[first + 1 : last]), initial=0
        )
        values: list[Sequence[Hashable]] = [
            [(role, min(number, 8))] * length,
            [(role, min(from_end, 4))] * length,
            [lead] * length,
            [brackets[-1:] for brackets in entry.brackets[first:last]],
            list(before),
            list(after)[::-1],
            [min(position, 8) for position in spaced],
        ]
        for rank in range(3):
            delimiter = habits.delimiters[rank] if rank < len(habits.delimiters) else None
            passed = list(accumulate((mark == delimiter for mark in marks[first + 1 : last]), initial=0))
            values.append([(min(count, 4), count == passed[-1]) for count in passed])
        for column, value in zip(line_columns, values, strict=True):
            column.extend(value)
    plain: list[Sequence[Hashable]] = [
        [0] * size, entry.words, entry.shapes, commonness, entry.blocks, entry.inlines, entry.roles
    ]  # fmt: skip
    return [
        *map(list, plain),
        *line_columns,
        *_chunk_values(entry, marks, lines, GapKind.SOFT_LINE),
        *_chunk_values(entry, marks, lines, GapKind.BRACKET),
    ]


def _numbers_within_role(entry: Entry, lines: list[tuple[int, int]]) -> list[tuple[int, int]]:
    totals = Counter(entry.roles[first] for first, _ in lines)
    seen: Counter[str] = Counter()
    numbers = []
    for first, _ in lines:
        role = entry.roles[first]
        numbers.append((seen[role], totals[role] - seen[role] - 1))
        seen[role] += 1
    return numbers


def _chunk_values(entry: Entry, marks: list[str], lines: list[tuple[int, int]], weakest: GapKind) -> Columns:
    """Describe the stretch around each token that no gap of kind `weakest` or above interrupts."""
    rows: list[tuple[Hashable, ...]] = []
    for first, last in lines:
        cuts = [i for i in range(first, last + 1) if entry.gaps[i].kind >= weakest]
        for number, (start, end) in enumerate(pairwise(cuts)):
            left, right = marks[start].rpartition("\n")[2], marks[end].partition("\n")[0]
            shapes = entry.shapes[start:end]
            pattern = tuple(shapes) if end - start <= 3 else tuple(sorted(set(shapes)))
            position, from_end = min(number, 6), min(len(cuts) - 2 - number, 4)
            length = (end - start) if end - start < 4 else 1 + (end - start).bit_length()
            rows += [(left, right, (left, right), position, from_end, length, pattern)] * (end - start)
    return list(map(list, zip(*rows, strict=True)))


def gap_values(entry: Entry, habits: Habits) -> Columns:
    """One list per gap template, with one value per gap."""
    words = ["", *entry.words, ""]
    shapes = ["", *entry.shapes, ""]
    common = [-1, *(habits.commonness[word] for word in entry.words), -1]
    seen: Counter[str] = Counter()
    rows = []
    for i, gap in enumerate(entry.gaps):
        mark, bare = mark_of(gap), gap.text.strip(" ")
        if gap.kind >= GapKind.BLOCK:
            seen.clear()
        seen[mark] += 1
        is_break = gap.kind >= GapKind.SOFT_LINE
        rows.append(
            (
                gap.kind,
                gap.text + gap.markup,
                gap.markup,
                bare[:1],
                bare[-1:],
                (mark, min(seen[mark], 4)),
                (shapes[i], mark, shapes[i + 1]),
                (shapes[i], is_break),
                (shapes[i + 1], is_break),
                words[i],
                words[i + 1],
                (common[i] >= 2, is_break, common[i + 1] >= 2),
            )
        )
    return list(map(list, zip(*rows, strict=True)))

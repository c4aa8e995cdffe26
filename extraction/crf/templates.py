"""What the CRF sees of each token and of each gap between tokens."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from extraction.arrays import Ints, Mask, offsets_of
from extraction.crf.series import Series, ranks, together
from extraction.records.delimiter_stats import DelimiterStats, mark_of
from extraction.records.entries import Entry
from extraction.records.gaps import GapKind

_SPELLED_OUT = 3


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


class _Stretches:
    """The tokens, cut wherever `opens` is true."""

    def __init__(self, opens: Mask) -> None:
        self.firsts = np.flatnonzero(opens)
        self.lasts = np.append(self.firsts[1:], len(opens))
        self.of_token = np.cumsum(opens) - 1

    def count(self, flags: Mask) -> tuple[Ints, Ints]:
        """For each token, the flags after its stretch's first token and up to it, and up to the last."""
        passed = np.cumsum(flags)
        start = passed[self.firsts]
        return passed - start[self.of_token], (passed[self.lasts - 1] - start)[self.of_token]


class Text:
    """A source's records, end to end."""

    def __init__(self, entries: Sequence[Entry], stats: DelimiterStats) -> None:
        def series(name: str) -> Series:
            return Series.of(chain.from_iterable(getattr(entry, name) for entry in entries))

        self.words, self.shapes, self.gaps = series("words"), series("shapes"), series("gaps")
        self.blocks, self.inlines, self.roles = series("blocks"), series("inlines"), series("roles")
        self.brackets = series("brackets")
        lengths = [len(entry) for entry in entries]
        self.records = np.repeat(np.arange(len(entries)), lengths)
        self.tokens = np.arange(offsets_of(lengths)[-1])
        self.gap_before = self.tokens + self.records
        self.commonness = self.words.array(lambda word: stats.commonness.get(word, 0))
        self.kinds = self.gaps.array(lambda gap: gap.kind)
        self.marks = self.gaps.map(mark_of)
        self.delimiters = stats.delimiters


def token_values(text: Text) -> Iterator[Series]:
    """In the order of the token templates."""
    yield Series([0], np.zeros_like(text.tokens))
    yield from (
        text.words,
        text.shapes,
        Series.of_counts(text.commonness, 3),
        text.blocks,
        text.inlines,
        text.roles,
    )
    lines = _Stretches(text.kinds[text.gap_before] >= GapKind.LINE)
    line, roles = lines.of_token, text.roles[lines.firsts]
    number, from_end = ranks(text.records[lines.firsts] * len(roles.values) + roles.codes)
    yield together(roles, Series.of_counts(number, 8))[line]
    yield together(roles, Series.of_counts(from_end, 4))[line]

    lefts = text.marks.map(lambda mark: mark.rpartition("\n")[2])[text.gap_before]
    rights = text.marks.map(lambda mark: mark.partition("\n")[0])[text.gap_before + 1]
    is_landmark = (text.commonness >= 2) & text.shapes.array(lambda shape: shape[0] != "9")
    landmarks = np.where(is_landmark, text.tokens, -1)
    yield together(lefts[lines.firsts], text.words.at(landmarks[lines.firsts], ""))[line]
    yield text.brackets.map(lambda opened: opened[-1:])
    before = np.append(-1, np.maximum.accumulate(landmarks)[:-1])
    yield text.words.at(np.where(before >= lines.firsts[line], before, -1), "")
    end = len(text.tokens)
    after = np.append(np.minimum.accumulate(np.where(is_landmark, text.tokens, end)[::-1])[::-1][1:], end)
    yield text.words.at(np.where(after < lines.lasts[line], after, -1), "")

    is_spaced = text.gaps.array(lambda gap: " " in gap.text or "\t" in gap.text)
    yield Series.of_counts(lines.count(is_spaced[text.gap_before])[0], 8)
    rank_of = text.marks.array(lambda mark: text.delimiters.index(mark) if mark in text.delimiters else -1)
    for rank in range(3):
        passed, total = lines.count(rank_of[text.gap_before] == rank)
        yield together(Series.of_counts(passed, 4), Series.of_flags(passed == total))
    for weakest in (GapKind.SOFT_LINE, GapKind.BRACKET):
        chunks = _Stretches(text.kinds[text.gap_before] >= weakest)
        left, right = lefts[chunks.firsts], rights[chunks.lasts - 1]
        position, from_end = ranks(line[chunks.firsts])
        length = chunks.lasts - chunks.firsts
        for values in (
            left,
            right,
            together(left, right),
            Series.of_counts(position, 6),
            Series.of_counts(from_end, 4),
            Series.of_counts(np.where(length < 4, length, 1 + np.frexp(length)[1]), 20),
            _patterns(text.shapes, chunks),
        ):
            yield values[chunks.of_token]


def _patterns(shapes: Series, chunks: _Stretches) -> Series:
    """A short chunk's shapes in order, and a long one's as a set."""
    length, base = chunks.lasts - chunks.firsts, len(shapes.values) + 1
    padded = np.append(shapes.codes, [0] * _SPELLED_OUT)
    spelled = sum((padded[chunks.firsts + n] + 1) * (n < length) * base**n for n in range(_SPELLED_OUT))
    bits = np.bitwise_or.reduceat(1 << shapes.codes, chunks.firsts)
    keys, codes = np.unique(np.where(length <= _SPELLED_OUT, spelled, -bits), return_inverse=True)

    def pattern(key: int) -> tuple[str, ...]:
        if key < 0:
            return tuple(sorted(shape for n, shape in enumerate(shapes.values) if -key >> n & 1))
        return tuple(
            shapes.values[digit - 1] for n in range(_SPELLED_OUT) if (digit := key // base**n % base)
        )

    return Series(keys.tolist(), codes).map(pattern)


def gap_values(text: Text) -> Iterator[Series]:
    """In the order of the gap templates."""
    yield text.gaps.map(lambda gap: int(gap.kind))
    yield text.gaps.map(lambda gap: gap.text + gap.markup)
    yield text.gaps.map(lambda gap: gap.markup)
    yield text.gaps.map(lambda gap: gap.text.strip(" ")[:1])
    yield text.gaps.map(lambda gap: gap.text.strip(" ")[-1:])
    blocks = np.cumsum(text.kinds >= GapKind.BLOCK)
    earlier, _ = ranks(blocks * len(text.marks.values) + text.marks.codes)
    yield together(text.marks, Series.of_counts(earlier + 1, 4))

    before, after = np.full((2, len(text.kinds)), -1)
    before[text.gap_before + 1] = after[text.gap_before] = text.tokens
    left, right = text.shapes.at(before, ""), text.shapes.at(after, "")
    is_break = Series.of_flags(text.kinds >= GapKind.SOFT_LINE)
    yield together(left, text.marks, right)
    yield together(left, is_break)
    yield together(right, is_break)
    yield text.words.at(before, "")
    yield text.words.at(after, "")
    is_common = np.append(text.commonness >= 2, False)
    yield together(Series.of_flags(is_common[before]), is_break, Series.of_flags(is_common[after]))

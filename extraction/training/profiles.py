"""What the values of each column look like, on whichever source: their words, shapes and punctuation.

A profile is a small language model. Its odds against the sources' text at large are added to the CRF's
scores, so that a column is recognised where no label points to it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Floats, Ints, ranges
from extraction.crf.chain import Scores
from extraction.labels.fields import Fields
from extraction.pages.model import Break
from extraction.records.gaps import GapKind, describe_gap
from extraction.training.problem import Problem
from extraction.values.words import SYMBOLS, TOKEN, bulk_of, fold, script_of, shape_of

_TOKEN_WEIGHT = 0.25
_GAP_WEIGHT = 0.25
_PRESENCE = 0.5
# People put first the column that every row has.
_FIRST_PRESENCE = 1.5
_FOREIGN = -0.5
_PHRASE_LENGTH = 3
_LEAST_PROBABILITY = 0.6
_VALUES_PER_SOURCE = 15
_OPENS = 0
"""Stands for the gap before a value's first token."""


@dataclass(frozen=True)
class _Text:
    """Tokens as numbers: each one's word, its shape, and the kind of punctuation before it."""

    words: Ints
    shapes: Ints
    gaps: Ints

    @property
    def starts(self) -> Ints:
        """Of its values."""
        return np.flatnonzero(self.gaps == _OPENS)


class Odds(NamedTuple):
    """Log-odds by token and column: of the token, and of a value running on through the gap before it."""

    inside: NDArray[np.float32]
    run_on: NDArray[np.float32]

    def added_to(self, scores: Scores) -> Scores:
        token, start = scores.token.copy(), scores.start.copy()
        token[:, 1:] += _TOKEN_WEIGHT * self.inside + _GAP_WEIGHT * self.run_on
        start[:, 1:] += _PRESENCE - _GAP_WEIGHT * self.run_on
        start[:, 1] += _FIRST_PRESENCE
        return scores._replace(token=token, start=start)


class Profiles:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._words: dict[str, int] = {}
        self._shapes: dict[str, int] = {}
        self.text = self._number(
            (entry.words, entry.shapes, [gap.text for gap in entry.gaps[:-1]]) for entry in problem.entries
        )
        self.examples = [
            self._number(_split(value) for value in values if value)
            for values in zip(*problem.examples.rows, strict=True)
        ]
        self.sizes = (len(self._words), len(self._shapes), len(GapKind) + 1)
        counts = self._count(self.text, np.ones(len(self.text.words)))
        self.background = [(count + 0.5) / (count + 0.5).sum() for count in counts]
        self.bulks = np.fromiter(map(bulk_of, self._words), float)
        self.magnitudes = np.array([log10(int(w[:18]) + 1) if w.isdecimal() else -1 for w in self._words])
        """Like `bulks`, by word: a number's logarithm, or -1."""
        names, scripts = np.unique([script_of(word[0]) for word in self._words], return_inverse=True)
        is_used = np.array([np.isin(np.arange(len(names)), scripts[own.words]) for own in self.examples]).T
        is_letter = names != ""
        self.is_foreign = (~is_used & is_letter[:, None] & is_used[is_letter].any(axis=0))[scripts]
        """By word and column: whether the column's examples are words, but none in this one's script."""

    def _number(self, texts: Iterable[tuple[list[str], list[str], list[str]]]) -> _Text:
        words: list[int] = []
        shapes: list[int] = []
        gaps: list[int] = []
        for own_words, own_shapes, own_gaps in texts:
            words += [self._words.setdefault(word, len(self._words)) for word in own_words]
            shapes += [self._shapes.setdefault(shape, len(self._shapes)) for shape in own_shapes]
            gaps += [_OPENS] * bool(own_words)
            gaps += [
                describe_gap(text, "", Break.NONE, *sides).kind
                for text, sides in zip(own_gaps[1:], pairwise(own_shapes), strict=True)
            ]
        return _Text(*(np.array(numbers, dtype=np.int64) for numbers in (words, shapes, gaps)))

    def _count(self, text: _Text, weights: Floats) -> list[Floats]:
        numbers = (text.words, text.shapes, text.gaps)
        return [
            np.bincount(n, weights, size).astype(float) for n, size in zip(numbers, self.sizes, strict=True)
        ]

    def _values(self, fields: Fields, column: int, records: range) -> tuple[list[Floats], float]:
        """The counts in one source's confident values of a column, and how many values there are."""
        own = np.arange(records.start, records.stop)
        own = own[fields.filled[own, column] & (fields.probabilities[own, column] >= _LEAST_PROBABILITY)]
        firsts, lasts = (self.problem.offsets[own] + fields.spans[own, column, i] for i in (0, 1))
        tokens = ranges(firsts, lasts)
        gaps = np.where(np.isin(tokens, firsts), _OPENS, self.text.gaps[tokens])
        text = _Text(self.text.words[tokens], self.text.shapes[tokens], gaps)
        return self._count(text, np.ones(len(tokens))), len(own)

    def odds(self, fields: Fields | None, *, with_rare_words: bool) -> Odds:
        """Each source is judged by the examples and by the other sources' `fields`, never by its own.

        Training leaves rare words out: they would explain the labelled records, and the layout go unlearned.
        """
        problem = self.problem
        odds = Odds(*np.zeros((2, len(self.text.words), len(self.examples)), np.float32))
        offsets = problem.offsets
        for column, example in enumerate(self.examples):
            taught = self._count(example, np.ones(len(example.words)))
            read = [self._values(fields, column, records) for records in problem.records_of] if fields else []
            # A long source says more about the words, but no more about the form, than a short one.
            capped = [
                [words, shapes * share, gaps * share]
                for (words, shapes, gaps), count in read
                for share in [min(1, _VALUES_PER_SOURCE / max(count, 1))]
            ]
            totals = [sum(parts, start=first) for first, *parts in zip(taught, *capped, strict=True)]
            for source, records in enumerate(problem.records_of):
                counts = [t - own for t, own in zip(totals, capped[source], strict=True)] if read else totals
                tokens = slice(offsets[records.start], offsets[records.stop])
                discount = 0 if with_rare_words else len(capped) // 2 + 1
                odds.inside[tokens, column], odds.run_on[tokens, column] = self._odds(
                    counts, tokens, discount
                )
        # A translation is unlike the examples in every word, which says little against it.
        np.maximum(odds.inside, _FOREIGN, out=odds.inside, where=self.is_foreign[self.text.words])
        return odds

    def _odds(self, counts: list[Floats], tokens: slice, discount: int) -> tuple[Floats, Floats]:
        """Log-odds of each token in the column, and of the column running on through the gap before it."""
        words, shapes, gaps = (np.maximum(count, 0) for count in counts)
        known = np.maximum(words - discount, 0) / (words.sum() + np.count_nonzero(words) + 1)
        shape_odds = max(1 - known.sum(), 0.2) * _smoothed_odds(shapes, self.background[1])
        inside = (known / self.background[0])[self.text.words[tokens]] + shape_odds[self.text.shapes[tokens]]
        gap_odds = _smoothed_odds(gaps, self.background[2])
        if gaps.sum() >= _PHRASE_LENGTH * gaps[_OPENS]:  # any phrase may go on in a subtitle
            gap_odds[GapKind.COLON] = max(gap_odds[GapKind.COLON], 1.0)
        run_on = gap_odds[self.text.gaps[tokens]]
        return np.clip(np.log(inside), -4, 4), np.clip(np.log(run_on), -4, 2)


def _smoothed_odds(counts: Floats, background: Floats) -> Floats:
    """Witten-Bell: the more kinds were seen, the likelier is one more."""
    novelty = np.count_nonzero(counts > 0.05) + 0.5
    return np.asarray((counts / background + novelty) / (counts.sum() + novelty))


def _split(value: str) -> tuple[list[str], list[str], list[str]]:
    tokens = list(TOKEN.finditer(value)) or list(SYMBOLS.finditer(value))
    gaps = [value[before.end() : token.start()] for before, token in pairwise(tokens)]
    return [fold(t[0]) for t in tokens], [shape_of(t[0]) for t in tokens], ["", *gaps]

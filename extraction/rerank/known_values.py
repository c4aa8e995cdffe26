"""Whether a candidate's letters are a value that an example or another source has."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Ints, offsets_of
from extraction.compiled import kernel
from extraction.labels.fields import Fields
from extraction.rerank.candidates import Candidates
from extraction.training.problem import Problem
from extraction.values.words import TOKEN, shape_of, words_of

Hashes = NDArray[np.int64]

_SURE = 0.5
_BASE = 0x9E3779B97F4A7C15
_EXAMPLES = -1
"""Stands for their source."""


class KnownValues:
    def __init__(self, problem: Problem, current: Fields) -> None:
        rows, width = problem.examples.rows, len(problem.examples.columns)
        typed = ["".join(words_of(text)) for row in (problem.examples.columns, *rows) for text in row]
        hasher = _Hasher([*(word for entry in problem.entries for word in entry.words), *typed])
        offsets = problem.offsets
        places = offsets[-1] + np.arange(len(typed))
        self._names, examples = np.split(hasher.of(places, places + 1), [width])

        records, columns = np.nonzero(current.probabilities * current.filled >= _SURE)
        read = hasher.of(*(offsets[records] + current.spans[records, columns].T))
        self._values, numbers = np.unique(np.concatenate((read, examples)), return_inverse=True)
        columns = np.concatenate((columns, np.tile(np.arange(width), len(rows))))
        sources = np.concatenate((problem.sources[records], np.full(len(examples), _EXAMPLES))) + 1
        self._forms = KnownForms(problem, current)
        self._problem, self._hasher, self._source_count = problem, hasher, len(problem.listings) + 1
        self._holdings = np.unique((numbers * self._source_count + sources) * width + columns)
        cells = self._holdings // (self._source_count * width) * width + self._holdings % width
        self._holders = np.bincount(cells, minlength=len(self._values) * width).reshape(-1, width)

    def features(self, candidates: Candidates) -> Iterator[tuple[str, np.ndarray]]:
        layout, width = self._problem.chains.layout, self._holders.shape[1]
        starts = layout.offsets[candidates.records]
        asked = self._hasher.of(starts + candidates.firsts, starts + candidates.lasts)
        number = np.searchsorted(self._values, asked).clip(max=len(self._values) - 1)
        known = np.flatnonzero(self._values[number] == asked)
        number, column = number[known], candidates.columns[known]
        own = (number * self._source_count + layout.sources[candidates.records[known]] + 1) * width
        in_column = self._holders[number, column] - _count(self._holdings, own + column, 1)
        anywhere = self._holders.sum(axis=1)[number] - _count(self._holdings, own, width)
        features = np.zeros((2, len(asked)), np.float32)
        features[:, known] = np.minimum(in_column, 2), anywhere > in_column
        yield from zip(("known value", "known in a rival"), features, strict=True)
        yield "names a column", np.isin(asked, self._names)
        yield from self._forms.features(candidates)


class KnownForms:
    """Whether a candidate's tokens have the shapes, in order, of an example or of the values read so far."""

    def __init__(self, problem: Problem, current: Fields) -> None:
        rows, offsets = problem.examples.rows, problem.offsets
        typed = [
            "".join(f"{shape_of(token)} " for token in TOKEN.findall(text)) for row in rows for text in row
        ]
        hasher = _Hasher([*(f"{shape} " for entry in problem.entries for shape in entry.shapes), *typed])
        places, width = offsets[-1] + np.arange(len(typed)), len(problem.examples.columns)
        examples, is_typed = (
            hasher.of(places, places + 1).reshape(-1, width),
            np.reshape(typed, (-1, width)) != "",
        )
        records, columns = np.nonzero(current.probabilities * current.filled >= _SURE)
        read = hasher.of(*(offsets[records] + current.spans[records, columns].T))
        self._hasher, self._offsets = hasher, offsets
        self._known = [
            (np.sort(examples[is_typed[:, c], c]), np.sort(read[columns == c])) for c in range(width)
        ]

    def features(self, candidates: Candidates) -> Iterator[tuple[str, np.ndarray]]:
        starts = self._offsets[candidates.records]
        asked = self._hasher.of(starts + candidates.firsts, starts + candidates.lasts)
        found = np.zeros((4, len(asked)), np.float32)
        for column, both in enumerate(self._known):
            own = candidates.columns == column
            for row, forms in enumerate(both):
                strictness = np.unique(forms, return_counts=True)[1].max(initial=0) / (len(forms) + 1)
                found[row, own] = share = _count(forms, asked[own], 1) / (len(forms) + 1)
                found[row + 2, own] = np.maximum(strictness**2 - share, 0)
        yield from zip(
            ("form of examples", "form of values", "breaks examples' form", "breaks values' form"),
            found,
            strict=True,
        )


def _count(ordered: Ints, starts: Ints, length: int) -> Ints:
    return np.searchsorted(ordered, starts + length) - np.searchsorted(ordered, starts)


class _Hasher:
    """A number for the letters of any run of words, whatever their cuts: a polynomial modulo 2⁶⁴."""

    def __init__(self, words: Sequence[str]) -> None:
        letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
        starts = offsets_of(list(map(len, words)))
        base, inverse = np.uint64(_BASE), np.uint64(pow(_BASE, -1, 2**64))
        self._sums, self._inverses = _running_sums(letters, starts, base, inverse)

    def of(self, firsts: Ints, lasts: Ints) -> Hashes:
        return np.asarray((self._sums[lasts] - self._sums[firsts]) * self._inverses[firsts]).view(np.int64)


@kernel
def _running_sums(
    letters: NDArray[np.uint32], starts: Ints, base: np.uint64, inverse: np.uint64
) -> NDArray[np.uint64]:
    """At each start: the polynomial of all letters before it, and the inverse of its first letter's power."""
    found = np.empty((2, len(starts)), np.uint64)
    total, power, back = np.uint64(0), np.uint64(1), np.uint64(1)
    for word in range(len(starts)):
        for letter in letters[starts[max(word - 1, 0)] : starts[word]]:
            total, power, back = total + np.uint64(letter) * power, power * base, back * inverse
        found[0, word], found[1, word] = total, back
    return found

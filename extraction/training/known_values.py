"""Whether a candidate's letters are a value that an example or another source has."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Ints, offsets_of
from extraction.training.candidates import Candidates
from extraction.training.problem import Fields, Problem
from extraction.words import words_of

Hashes = NDArray[np.int64]

_SURE = 0.5
_BASE = 0x9E3779B97F4A7C15
_EXAMPLES = -1
"""Stands for their source."""


def known_value_clues(
    problem: Problem, current: Fields, candidates: Candidates
) -> Iterator[tuple[str, np.ndarray]]:
    rows, width = problem.examples.rows, len(problem.examples.columns)
    typed = ["".join(words_of(text)) for row in (problem.examples.columns, *rows) for text in row]
    hasher = _Hasher([*(word for entry in problem.entries for word in entry.words), *typed])
    offsets = problem.chains.layout.offsets
    places = offsets[-1] + np.arange(len(typed))
    names, examples = np.split(hasher.of(places, places + 1), [width])

    records, columns = np.nonzero(current.probabilities * current.filled >= _SURE)
    read = hasher.of(*(offsets[records] + current.spans[records, columns].T))
    values, numbers = np.unique(np.concatenate((read, examples)), return_inverse=True)
    columns = np.concatenate((columns, np.tile(np.arange(width), len(rows))))
    sources = np.concatenate((problem.sources[records], np.full(len(examples), _EXAMPLES))) + 1
    source_count = len(problem.listings) + 1
    holdings = np.unique((numbers * source_count + sources) * width + columns)

    starts = offsets[candidates.records]
    asked = hasher.of(starts + candidates.firsts, starts + candidates.lasts)
    number = np.searchsorted(values, asked).clip(max=len(values) - 1)
    known = np.flatnonzero(values[number] == asked)
    number, column = number[known], candidates.columns[known]
    own = (number * source_count + problem.sources[candidates.records[known]] + 1) * width
    cells = holdings // (source_count * width) * width + holdings % width
    holders = np.bincount(cells, minlength=len(values) * width).reshape(-1, width)
    in_column = holders[number, column] - _count(holdings, own + column, 1)
    anywhere = holders.sum(axis=1)[number] - _count(holdings, own, width)
    clues = np.zeros((2, len(asked)), np.float32)
    clues[:, known] = np.minimum(in_column, 2), anywhere > in_column
    yield from zip(("known value", "known in a rival"), clues, strict=True)
    yield "names a column", np.isin(asked, names)


def _count(ordered: Ints, starts: Ints, length: int) -> Ints:
    return np.searchsorted(ordered, starts + length) - np.searchsorted(ordered, starts)


class _Hasher:
    """A number for the letters of any run of words, whatever their cuts: a polynomial modulo 2⁶⁴."""

    def __init__(self, words: Sequence[str]) -> None:
        letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
        starts = offsets_of(list(map(len, words)))
        powers, inverses = (
            np.cumprod(np.full(len(letters) + 1, base, np.uint64)) for base in (_BASE, pow(_BASE, -1, 2**64))
        )
        sums = np.zeros_like(powers)
        np.cumsum(letters * powers[:-1], out=sums[1:])
        self._sums, self._inverses = sums[starts], inverses[starts]

    def of(self, firsts: Ints, lasts: Ints) -> Hashes:
        return ((self._sums[lasts] - self._sums[firsts]) * self._inverses[firsts]).view(np.int64)

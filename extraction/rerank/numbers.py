"""Whether a candidate has digits and letters as its column's examples do, and a number of their size."""

from collections.abc import Iterator

import numpy as np

from extraction.arrays import running_sums
from extraction.rerank.candidates import Candidates
from extraction.rerank.slot_features import Feature
from extraction.training.rounds import Round

_MARGIN = 0.3
"""In powers of ten. Three examples show no more of a column's range."""


class NumberForms:
    def __init__(self, last: Round) -> None:
        profiles, self._offsets = last.profiles, last.problem.chains.layout.offsets
        self._magnitudes = profiles.magnitudes[profiles.text.words]
        self._numbers = running_sums(self._magnitudes >= 0)
        limits = []
        for column in profiles.examples:
            magnitudes, starts = profiles.magnitudes[column.words], column.starts
            is_number = magnitudes >= 0
            counts = (
                [np.add.reduceat(own, starts, dtype=int) for own in (is_number, ~is_number)]
                if len(starts)
                else []
            )
            numbers, words = counts or np.array([[0, 99], [0, 99]])
            firsts = magnitudes[starts]
            low, high = (firsts.min(), firsts.max()) if len(firsts) and firsts.min() >= 0 else (-1, 99)
            limits.append((numbers.min(), numbers.max(), words.min(), words.max(), low, high))
        self._limits = np.array(limits)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        records, columns, firsts, lasts = candidates
        firsts, lasts = firsts + self._offsets[records], lasts + self._offsets[records]
        fewest, most, fewest_words, most_words, low, high = self._limits[columns].T
        numbers = self._numbers[lasts] - self._numbers[firsts]
        words, is_numeric = lasts - firsts - numbers, (fewest > 0) & (most_words <= 1)
        yield "column of numbers", is_numeric
        yield "lacks a number", (numbers == 0) & (fewest > 0)
        yield "lacks a word", (words == 0) & (fewest_words > 0)
        yield "has a number, unlike the examples", (numbers > 0) & (most == 0)
        yield "has a word, unlike the examples", (words > 0) & (most_words == 0)
        yield "has more numbers", is_numeric & (numbers > most)
        size = self._magnitudes[firsts]
        # Years lie so close together that any other number is far from them.
        beyond = np.maximum(low - size, size - high).clip(0) / np.minimum(high - low + 0.02, _MARGIN)
        yield "number of another size", np.log1p(beyond * (size >= 0)).clip(max=4) / 2

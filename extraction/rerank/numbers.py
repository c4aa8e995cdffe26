"""Whether a candidate has digits and letters as its column's examples do, and a number of their size."""

from collections.abc import Iterator

import numpy as np

from extraction.arrays import Floats, Ints, running_sums
from extraction.labels.fields import Fields
from extraction.rerank.candidates import Candidates
from extraction.rerank.slot_features import Feature
from extraction.training.rounds import Round

_ANY = 99
_SURE, _OUTLIERS = 0.8, 0.02
_MARGIN = 0.3
"""In powers of ten. Three examples show no more of a column's range."""


class NumberForms:
    def __init__(self, last: Round, current: Fields) -> None:
        profiles, self._offsets = last.profiles, last.problem.offsets
        self._magnitudes = profiles.magnitudes[profiles.text.words]
        self._numbers = running_sums(self._magnitudes >= 0)
        self._limits = np.array(
            [_limits(profiles.magnitudes[own.words], own.starts) for own in profiles.examples]
        )
        self._sources = last.problem.sources
        # By source and column: how much that form holds in the examples and the other sources, and its range.
        firsts, lasts = (self._offsets[:-1, None] + current.spans[..., side] for side in (0, 1))
        is_read = current.filled & (current.probabilities >= _SURE)
        is_number = is_read & (lasts - firsts == 1) & (self._magnitudes[firsts] >= 0)
        starts = np.array([own.start for own in last.problem.records_of])
        read, numbers = (np.add.reduceat(own, starts, dtype=int) for own in (is_read, is_number))
        is_typed = (self._limits[:, 1] == 1) & (self._limits[:, 3] == 0)
        self._strictness = (
            is_typed * ((numbers.sum(axis=0) - numbers + 3) / (read.sum(axis=0) - read + 5)) ** 4
        )
        self._ranges = np.tile(self._limits[:, 4:], (len(starts), 1, 1))
        for column in np.flatnonzero(is_typed):
            sizes, sources = self._magnitudes[firsts[:, column]], self._sources
            for source, limit in enumerate(self._ranges[:, column]):
                known = np.append(sizes[is_number[:, column] & (sources != source)], limit)
                limit[:] = np.quantile(known, (_OUTLIERS, 1 - _OUTLIERS))

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        records, columns, firsts, lasts = candidates
        firsts, lasts = firsts + self._offsets[records], lasts + self._offsets[records]
        fewest, most, fewest_words, most_words = self._limits[columns, :4].T
        low, high = self._ranges[self._sources[records], columns].T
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
        oddness = np.log1p(beyond * (size >= 0)).clip(max=4) / 2
        yield "number of another size", oddness
        is_one_number = (lasts - firsts == 1) & (size >= 0)
        strictness = self._strictness[self._sources[records], columns]
        yield (
            "unlike the other sources' numbers",
            2 * strictness * np.where(is_one_number, oddness.clip(max=1), 1),
        )


def _limits(magnitudes: Floats, starts: Ints) -> tuple[float, ...]:
    """The examples' fewest and most numbers, the same for words, and the range of their first numbers."""
    if not len(starts):
        return 0, _ANY, 0, _ANY, -1, _ANY
    numbers, words = (np.add.reduceat(own, starts, dtype=int) for own in (magnitudes >= 0, magnitudes < 0))
    firsts = magnitudes[starts]
    low, high = (firsts.min(), firsts.max()) if firsts.min() >= 0 else (-1, _ANY)
    return numbers.min(), numbers.max(), words.min(), words.max(), low, high

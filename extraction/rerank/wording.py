"""What tells a column's value where no other source has its words, as when it is translated.

It is about as long as the column's other values, varies as they do, and is what the other columns leave over.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from extraction.arrays import Floats, Ints, Mask, ranges, running_sums
from extraction.labels.fields import Fields
from extraction.records.gaps import GapKind
from extraction.rerank.candidates import Candidates
from extraction.rerank.slot_features import Feature
from extraction.training.rounds import Round
from extraction.values.words import bulk_of, words_of

_READ = 0.5
_HAS_COLUMN = 0.3
_HABITUAL = 0.5
"""A word in this share of a source's records is its template's."""
_OFFERED = 2
_EXAMPLES_WEIGHT = 5


class Wording:
    def __init__(self, last: Round, current: Fields) -> None:
        problem, words = last.problem, last.profiles.text.words
        self._problem, self._offsets = problem, problem.offsets
        self._record_of = np.repeat(np.arange(len(problem.entries)), np.diff(self._offsets))
        self._starts = [own.start for own in problem.records_of]
        is_read = current.filled & (current.probabilities >= _READ)
        self._spans = self._offsets[:-1, None, None] + current.spans * is_read[..., None]
        self._is_read = np.zeros(len(words), bool)
        self._is_read[ranges(*self._spans.reshape(-1, 2).T)] = True
        self._habits = self._shares_of_records(words)
        bulks = last.profiles.bulks[words]
        self._is_spare = ~self._is_read & (self._habits < _HABITUAL) & ~last.trained.separators
        self._bulks, self._spare = running_sums(bulks), running_sums(bulks * self._is_spare)
        self._foreign = running_sums(last.profiles.is_foreign[words] * bulks[:, None])
        bounds = self._offsets[[*self._starts, -1]]
        self._foreign_shares = np.diff(self._foreign[bounds], axis=0) / np.diff(self._bulks[bounds])[:, None]
        self._habit_sums = running_sums(self._habits)
        self._usual_bulks = self._elsewhere(is_read)
        table = last.label_table
        table_found, table_stated = (
            np.add.reduceat(a, self._starts) for a in (table.qualities**4, table.stated)
        )
        sizes = np.diff([*self._starts, len(is_read)])[:, None]
        has_column = np.add.reduceat(is_read, self._starts, dtype=int) > _HAS_COLUMN * sizes
        found, stated = table_found * has_column, table_stated * has_column
        self._verbatim = (found.sum(axis=0) - found + 0.5) / (stated.sum(axis=0) - stated + 1)
        self._unfound = np.asarray((table_stated - table_found) / (table_stated + 3))
        # How habitual a column's words are: as a category's, or as little as a name's.
        habits = np.diff(self._habit_sums[self._spans])[..., 0] / np.diff(self._spans)[..., 0].clip(1)
        totals, counts = (np.add.reduceat(own, self._starts, dtype=float) for own in (habits, is_read))
        means, has = totals / counts.clip(1), counts > 0
        typed = np.array([_repetition(values) for values in zip(*problem.examples.rows, strict=True)])
        self._usual_habits = (means.sum(axis=0) - means + typed) / (has.sum(axis=0) - has + 1)

    def _shares_of_records(self, words: Ints) -> Floats:
        """For each token, the share of its source's other records that have its word."""
        sources, size = self._problem.sources, int(words.max()) + 1
        pairs, pair_of = np.unique(self._record_of * size + words, return_inverse=True)
        _, kinds, counts = np.unique(
            sources[pairs // size] * size + pairs % size, return_inverse=True, return_counts=True
        )
        return np.asarray((counts[kinds[pair_of]] - 1) / (np.bincount(sources) + 1)[sources[self._record_of]])

    def _elsewhere(self, is_read: Mask) -> Floats:
        """By source and column, the mean log length of the examples' and the other sources' values."""
        typed = [
            np.log([bulk_of("".join(words_of(value))) + 1 for value in values if value] or [10]).mean()
            for values in zip(*self._problem.examples.rows, strict=True)
        ]
        logs = np.log1p(np.diff(self._bulks[self._spans])[..., 0])
        totals, counts = (np.add.reduceat(own, self._starts, dtype=float) for own in (logs, is_read))
        weights = counts.clip(max=_EXAMPLES_WEIGHT)
        totals *= weights / counts.clip(1)
        others = totals.sum(axis=0) - totals + _EXAMPLES_WEIGHT * np.array(typed)
        return np.asarray(others / (weights.sum(axis=0) - weights + _EXAMPLES_WEIGHT))

    def spare_stretches(self) -> Ints:
        """Shape (records, stretches, 2): the longest that no column has, whole and between delimiters."""
        kinds = self._problem.gaps.kinds[np.arange(len(self._record_of)) + self._record_of]
        is_edge, spare = self._is_read != np.roll(self._is_read, 1), np.flatnonzero(self._is_spare)
        found = np.zeros((len(self._offsets) - 1, 2, _OFFERED, 2), np.int64)
        for level, weakest in enumerate((GapKind.LINE, GapKind.BRACKET)):
            pieces = np.cumsum((kinds >= weakest) | is_edge)[spare]
            firsts, lasts = spare[np.diff(pieces, prepend=-1) > 0], spare[np.diff(pieces, append=-1) != 0] + 1
            records = self._record_of[firsts]
            order = np.lexsort((self._spare[firsts] - self._spare[lasts], records))
            ranks = np.arange(len(order)) - np.searchsorted(records, records)
            kept, ranks = order[ranks < _OFFERED], ranks[ranks < _OFFERED]
            spans = np.column_stack((firsts, lasts))[kept] - self._offsets[records[kept], None]
            found[records[kept], level, ranks] = spans
        return found.reshape(len(found), -1, 2)

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        records, columns, firsts, lasts = candidates
        start, end, sources = (
            self._offsets[records],
            self._offsets[records + 1],
            self._problem.sources[records],
        )
        firsts, lasts = firsts + start, lasts + start
        bulk = self._bulks[lasts] - self._bulks[firsts]
        excess = np.log1p(bulk) - self._usual_bulks[sources, columns]
        yield "more letters than elsewhere", excess.clip(0, 3)
        yield "fewer letters than elsewhere", (-excess).clip(0, 3)
        foreign = (self._foreign[lasts, columns] - self._foreign[firsts, columns]) / bulk
        yield "in another script", foreign
        yield "mixes scripts", 4 * foreign * (1 - foreign)
        yield "source in another script", np.sqrt(self._foreign_shares[sources, columns])
        yield "verbatim in other sources", self._verbatim[sources, columns]
        yield "should have been found", (self._verbatim * self._unfound)[sources, columns] * (1 - foreign)

        # What the column has now is spare too.
        own = self._spans[records, columns].T
        inner = np.maximum(own[0], firsts), np.minimum(own[1], lasts)
        held = (
            self._spare[lasts] - self._spare[firsts] + (self._bulks[inner[1]] - self._bulks[inner[0]]).clip(0)
        )
        spare = self._spare[end] - self._spare[start] + self._bulks[own[1]] - self._bulks[own[0]]
        yield "is spare", held / bulk
        yield "share of the spare", held / (spare + 1)
        yield "spare besides", np.log1p(spare - held)
        for side, token, is_edge in (("before", firsts - 1, firsts == start), ("after", lasts, lasts == end)):
            token = token % len(self._habits)
            is_own = (own[0] <= token) & (token < own[1])
            yield f"spare word {side}", ~is_edge & (self._is_spare[token] | is_own)
            yield f"habitual word {side}", ~is_edge * self._habits[token]
        habits = (self._habit_sums[lasts] - self._habit_sums[firsts]) / (lasts - firsts)
        yield "habitual words", habits
        yield "more habitual than elsewhere", 2 * (habits - self._usual_habits[sources, columns]).clip(0) ** 2
        yield "habitual first word", self._habits[firsts]
        yield "habitual last word", self._habits[lasts - 1]


def _repetition(values: Sequence[str]) -> float:
    """The share of their words that another of the values has too."""
    counts = Counter(word for value in values for word in set(words_of(value)))
    return sum(n * (n - 1) for n in counts.values()) / max(counts.total() * (len(values) - 1), 1)

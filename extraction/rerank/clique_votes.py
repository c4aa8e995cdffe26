"""Clique agreement once more, for the reranker: how the other members of its cliques read a stretch."""

from collections.abc import Iterator

import numpy as np

from extraction.arrays import Floats, Ints, offsets_of, ranges, running_sums
from extraction.labels.fields import Fields
from extraction.rerank.candidates import Candidates
from extraction.rerank.slot_features import Feature
from extraction.training.problem import Problem


class CliqueVotes:
    """A token's mates are those that stand in its place in the other members of its cliques."""

    def __init__(self, problem: Problem, current: Fields) -> None:
        self._offsets, self._sources = problem.offsets, problem.sources
        size, width = int(self._offsets[-1]), current.filled.shape[1]
        numbers, records, starts, lengths = problem.clique_members
        starts = starts + self._offsets[records]
        tokens = ranges(starts, starts + lengths)
        # Mates share a place: their clique's first, plus how far into it they stand.
        firsts = offsets_of(lengths[np.diff(numbers, prepend=-1) > 0])[numbers]
        places = tokens + np.repeat(firsts - starts, lengths)
        mates = np.bincount(tokens, np.bincount(places)[places] - 1, size)

        def votes(own: Floats) -> Floats:
            held = own[tokens]
            return np.asarray(
                np.bincount(tokens, np.bincount(places, held)[places] - held, size) / mates.clip(1)
            )

        self._inside, self._opens, self._closes = np.zeros((3, size, width), np.float32)
        agreed, asked = np.zeros((2, len(problem.listings), width))
        source_of = np.repeat(problem.sources, np.diff(self._offsets))
        for column in range(width) if len(tokens) else ():
            is_filled = current.filled[:, column]
            first, last = (self._offsets[:-1, None] + current.spans[:, column])[is_filled].T
            inside, opens, closes = np.zeros((3, size))
            opens[first] = closes[last - 1] = current.probabilities[is_filled, column]
            inside[ranges(first, last)] = np.repeat(opens[first], last - first)
            self._inside[:, column] = theirs = votes(inside)
            self._opens[:, column], self._closes[:, column] = votes(opens), votes(closes)
            agreed[:, column] = np.bincount(source_of, np.minimum(inside, theirs))
            asked[:, column] = np.bincount(source_of, np.maximum(inside * (mates > 0), theirs))
        self._dissent = (asked - agreed) / (asked + 2)
        self._inside_sums, self._read_sums = (
            running_sums(self._inside),
            running_sums(self._inside.sum(axis=1)),
        )
        self._shared_sums = running_sums(mates > 0)
        self._starts, self._ends, self._runs_on = np.zeros((3, size + 1), bool)
        self._starts[starts] = self._ends[starts + lengths] = True
        self._runs_on[ranges(starts + 1, starts + lengths)] = True

    def features(self, candidates: Candidates) -> Iterator[Feature]:
        records, columns, firsts, lasts = candidates
        start, end, lengths = self._offsets[records], self._offsets[records + 1], lasts - firsts
        firsts, lasts = firsts + start, lasts + start

        def mean(sums: Floats, *column: Ints) -> Floats:
            return np.asarray((sums[(lasts, *column)] - sums[(firsts, *column)]) / lengths)

        same, read = mean(self._inside_sums, columns), mean(self._read_sums)
        yield "mates have it in the column", same
        yield "mates have it in another", read - same
        yield "mates leave it out", mean(self._shared_sums) - read
        totals = self._inside_sums[end, columns] - self._inside_sums[start, columns]
        yield "mates have more", np.log1p((totals - same * lengths).clip(0))
        yield "mates open there", self._opens[firsts, columns]
        yield "mates close there", self._closes[lasts - 1, columns]
        yield "mates open earlier", self._inside[firsts - 1, columns] * (firsts > start)
        yield "mates close later", self._inside[lasts % len(self._inside), columns] * (lasts < end)
        yield "opens a clique", self._starts[firsts]
        yield "closes a clique", self._ends[lasts]
        yield "cuts a clique", self._runs_on[firsts] | self._runs_on[lasts]
        yield "source dissents", self._dissent[self._sources[records], columns]

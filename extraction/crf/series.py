"""A value for each token or gap, held as numbers, so that Python touches only the distinct values."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from extraction.arrays import Ints


@dataclass(frozen=True)
class Series:
    values: list[Any]
    """All different."""
    codes: Ints
    """Positions in `values`."""

    @classmethod
    def of(cls, items: Iterable[Hashable]) -> "Series":
        items = list(items)
        values = list(dict.fromkeys(items))
        numbers = dict(zip(values, range(len(values)), strict=True))
        return cls(values, np.fromiter(map(numbers.__getitem__, items), np.int64, len(items)))

    @classmethod
    def of_counts(cls, counts: np.ndarray, most: int) -> "Series":
        """Whole numbers from 0, of which any above `most` counts as that."""
        return cls(list(range(most + 1)), np.minimum(counts, most).astype(np.int64))

    @classmethod
    def of_flags(cls, flags: np.ndarray) -> "Series":
        return cls([False, True], flags.astype(np.int64))

    def __getitem__(self, positions: Ints) -> "Series":
        return Series(self.values, self.codes[positions])

    def map(self, function: Callable[[Any], Hashable]) -> "Series":
        return Series.of(map(function, self.values))[self.codes]

    def array(self, function: Callable[[Any], object]) -> np.ndarray:
        return np.array(list(map(function, self.values)))[self.codes]

    def at(self, positions: Ints, otherwise: Hashable) -> "Series":
        """The values at `positions`, and `otherwise` where one is -1."""
        values = self.values if otherwise in self.values else [*self.values, otherwise]
        return Series(values, np.append(self.codes, values.index(otherwise))[positions])

    def compact(self) -> "Series":
        """Without the values that never occur."""
        occurs = np.bincount(self.codes, minlength=len(self.values)) > 0
        if occurs.all():
            return self
        return Series(
            [self.values[n] for n in np.flatnonzero(occurs).tolist()], (np.cumsum(occurs) - 1)[self.codes]
        )


def together(*parts: Series) -> Series:
    """Tuples of the parts' values."""
    sizes = [len(part.values) for part in parts]
    keys, codes = np.unique(np.ravel_multi_index([part.codes for part in parts], sizes), return_inverse=True)
    columns = (
        map(part.values.__getitem__, own.tolist())
        for part, own in zip(parts, np.unravel_index(keys, sizes), strict=True)
    )
    return Series(list(zip(*columns, strict=True)), codes)


def ranks(groups: Ints) -> tuple[Ints, Ints]:
    """For each item, how many of its group come before it, and how many after."""
    order = np.argsort(groups, kind="stable")
    ordered, places = groups[order], np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups))
    return places - np.searchsorted(ordered, groups), np.searchsorted(ordered, groups, "right") - 1 - places

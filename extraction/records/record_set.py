"""The chosen records of all sources, numbered in one run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from extraction.arrays import Ints, offsets_of
from extraction.limits import check_records
from extraction.records.entries import Entry
from extraction.records.listing import TYPICAL, Listing
from extraction.types import Examples

Records = TypeVar("Records", bound="RecordSet")
T = TypeVar("T")


def memoized(method: Callable[[Records], T]) -> Callable[[Records], T]:
    """For what depends on the records alone. Copies that differ in their labels then work it out once."""

    @wraps(method)
    def get(self: Records) -> T:
        if method.__name__ not in self.memo:
            self.memo[method.__name__] = method(self)
        return cast(T, self.memo[method.__name__])

    return get


@dataclass(frozen=True, eq=False)
class RecordSet:
    examples: Examples
    listings: Sequence[Listing]
    memo: dict[str, Any] = field(default_factory=dict, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        check_records(sum(len(listing.choices) for listing in self.listings))

    @property
    @memoized
    def entries(self) -> list[Entry]:
        return [entry for listing in self.listings for entry in listing.entries]

    @property
    @memoized
    def records_of(self) -> list[range]:
        """By source."""
        offsets = offsets_of([len(listing.entries) for listing in self.listings]).tolist()
        return list(map(range, offsets, offsets[1:]))

    @property
    @memoized
    def sources(self) -> Ints:
        """By record."""
        return np.repeat(np.arange(len(self.listings)), list(map(len, self.records_of)))

    @property
    @memoized
    def offsets(self) -> Ints:
        """Where each record starts among the tokens of all, and where the last one ends."""
        return offsets_of(list(map(len, self.entries)))

    @property
    def learnable(self) -> list[int]:
        """The records that look like those wanted, and so may be learned from without labels."""
        choices = (choice for listing in self.listings for choice in listing.choices)
        return [record for record, choice in enumerate(choices) if choice.likeness >= TYPICAL]

"""Partial labels, and the interface of their origins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np

from extraction.arrays import Floats, Ints, Mask
from extraction.records.find import Match
from extraction.records.record_set import RecordSet

Places = tuple[Match | None, ...]
"""By column; None where the value was not found."""


@dataclass(frozen=True)
class Label:
    """What is known of one record's fields. The rest of its text is unknown, not "no field"."""

    record: int
    places: Places
    stated: tuple[bool, ...]
    """By column, whether the known row has a value."""
    origin: Literal["example", "correction", "shared row", "own reading"] = "own reading"
    weight: float = 1.0
    absent: tuple[float, ...] = ()
    """By column, the log-odds that the record lacks a value that was not found. Empty where unknown."""
    slack: tuple[tuple[float, float], ...] = ()
    """By column, the cost of a field that starts before its match, and of one that ends after it."""
    sequence: tuple[int, ...] = ()
    """Every token's label, where all are known. It takes the place of `places`."""
    example: int | None = None
    """Which example it comes from, if any."""

    @property
    def is_given(self) -> bool:
        """Whether it is the user's word."""
        return self.origin in ("example", "correction")

    def as_sequence(self, size: int) -> tuple[int, ...]:
        """For learners that need whole labels: what was not matched counts as no field."""
        return self.sequence or tuple(
            labels_of([match[:2] if match else (0, 0) for match in self.places], size)
        )


class Origin(Protocol):
    def labels(self, records: RecordSet) -> list[Label]:
        """At most one for each record."""


def labels_of(spans: Sequence[Sequence[int]], size: int) -> list[int]:
    """Each token's label, from each column's first and last token."""
    labels = [0] * size
    for label, (first, last) in enumerate(spans, 1):
        labels[first:last] = [label] * (last - first)
    return labels


class LabelTable(NamedTuple):
    """By record and column, with zeros where there is no label."""

    spans: Ints
    qualities: Floats
    stated: Floats
    absent: Floats
    is_example: Mask
    """By record."""


def tabulate_labels(labels: Sequence[Label], records: int, columns: int) -> LabelTable:
    places, (stated, absent) = np.zeros((records, columns, 3)), np.zeros((2, records, columns))
    is_example, own = np.zeros(records, bool), [label.record for label in labels]
    if labels:
        places[own] = [[match or (0, 0, 0) for match in label.places] for label in labels]
        stated[own], absent[own] = [label.stated for label in labels], [label.absent for label in labels]
        is_example[own] = [label.is_given for label in labels]
    return LabelTable(places[:, :, :2].astype(np.int64), places[:, :, 2], stated, absent, is_example)

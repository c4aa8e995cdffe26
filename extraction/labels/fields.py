"""A reading of all records: where each column's value stands in each."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, Mask


class FieldValue(NamedTuple):
    column: int
    first: int
    last: int
    probability: float


@dataclass(frozen=True)
class Fields:
    """Each record's split into columns."""

    spans: Ints
    """Shape (records, columns, 2): first and last token, or (0, 0) for an empty cell."""
    probabilities: Floats
    """Shape (records, columns): the model's probability of just that span."""
    repeats: dict[int, list[FieldValue]] = field(default_factory=dict)
    """By record, further values of columns that it has already: signs that it holds several rows."""
    runners_up: Floats | float = 0.0
    """Shape (records, columns): the probability of the likeliest value that was not taken."""
    blanks: Floats | None = None
    """Shape (records, columns): for an empty cell, the probability that it is rightly so, where known."""

    @property
    def filled(self) -> Mask:
        return self.spans[:, :, 1] > 0

    @property
    def certainty(self) -> Floats:
        """For each record, the probability of its least sure value; 0 if it has none."""
        return np.asarray(np.where(self.filled, self.probabilities, 1).min(axis=1) * self.filled.any(axis=1))

    def only(self, cells: Mask) -> "Fields":
        """Empty the cells that a mask of shape (records, columns or 1) leaves out."""
        return Fields(self.spans * cells[:, :, None], self.probabilities * cells)

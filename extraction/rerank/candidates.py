"""The stretches of each record that might be a column's value."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Ints, Mask
from extraction.labels.fields import Fields
from extraction.records.gaps import GapKind
from extraction.training.problem import Problem
from extraction.training.rounds import Round

_LIKELIEST = 3
_LIKELIEST_WHOLE = 5
_FLOOR = -30.0


class Candidates(NamedTuple):
    """Sorted, and all different. `firsts` and `lasts` count from the start of the record."""

    records: Ints
    columns: Ints
    firsts: Ints
    lasts: Ints

    def are(self, spans: Ints) -> Mask:
        """Whether each is just the span that its record and column have in `spans`."""
        own = spans[self.records, self.columns]
        return np.asarray((own[:, 0] == self.firsts) & (own[:, 1] == self.lasts))


def propose(problem: Problem, last: Round, current: Fields, spare: Ints) -> Candidates:
    """The CRF's likeliest spans, those between delimiters, and what slots, labels and other columns hold.

    A blank is also offered the `spare` stretches of its record.
    """
    columns, span_odds, gap_kinds = current.spans.shape[1], last.span_odds, problem.gaps.kinds
    best = np.stack((current.spans, last.fields.spans), axis=2)
    spans = np.concatenate(
        (
            span_odds.likeliest(_LIKELIEST, np.zeros(len(gap_kinds)), _FLOOR / 3),
            span_odds.likeliest(
                _LIKELIEST_WHOLE, np.where(gap_kinds >= GapKind.SOFT_LINE, 0, _FLOOR), _FLOOR
            ),
            span_odds.likeliest(2, np.where(gap_kinds >= GapKind.BRACKET, 0, 2 * _FLOOR), 2 * _FLOOR),
            last.label_table.spans[:, :, None],
            problem.slots.spans[:, :, None],
            best,
            spare[:, None] * ~current.filled[..., None, None],
            np.roll(best[:, :, 1:], 1, axis=1),
            np.roll(best[:, :, 1:], -1, axis=1),
        ),
        axis=2,
        dtype=np.int32,
    )
    size = int(spans.max()) + 1
    codes = np.sort((spans[..., 0] * size + spans[..., 1]) * (spans[..., 1] > 0), axis=2)
    is_new = np.diff(codes, axis=2, prepend=np.int32(0)) > 0
    record, column = np.divmod(np.flatnonzero(is_new) // codes.shape[2], columns)
    return Candidates(record, column, *np.divmod(codes[is_new], np.int64(size)))

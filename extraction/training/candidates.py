"""The stretches of each record that might be a column's value."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Ints
from extraction.crf.spans import SpanOdds
from extraction.pages.gaps import GapKind
from extraction.training.problem import Fields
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


def propose(last: Round, span_odds: SpanOdds, current: Fields, gap_kinds: Ints) -> Candidates:
    """The CRF's likeliest spans, its likeliest between delimiters, and what labels and other columns hold."""
    records, columns, _ = current.spans.shape
    matched = np.zeros((records, columns, 1, 2), np.int64)
    for label in last.labels:
        matched[label.record, :, 0] = [match[:2] if match else (0, 0) for match in label.places]
    best = np.stack((current.spans, last.fields.spans), axis=2)
    spans = np.concatenate(
        (
            span_odds.likeliest(_LIKELIEST, np.zeros(len(gap_kinds)), _FLOOR / 3),
            span_odds.likeliest(
                _LIKELIEST_WHOLE, np.where(gap_kinds >= GapKind.SOFT_LINE, 0, _FLOOR), _FLOOR
            ),
            span_odds.likeliest(2, np.where(gap_kinds >= GapKind.BRACKET, 0, 2 * _FLOOR), 2 * _FLOOR),
            matched,
            best,
            np.roll(best[:, :, 1:], 1, axis=1),
            np.roll(best[:, :, 1:], -1, axis=1),
        ),
        axis=2,
    )
    record, column, rank = np.nonzero(spans[..., 1])
    size = int(spans.max()) + 1
    shape = (records, columns, size, size)
    codes = np.unique(np.ravel_multi_index((record, column, *spans[record, column, rank].T), shape))
    return Candidates(*np.unravel_index(codes, shape))

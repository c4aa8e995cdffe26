"""The probability that a field fills exactly some stretch, and each field's likeliest stretches."""

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.compiled import kernel
from extraction.crf.chain import Layout, Posterior

_TINY = 1e-30


class SpanOdds:
    """For each column, log P(a field is the tokens a to b) = opens[a] + stays[b] - stays[a] + closes[b]."""

    def __init__(self, layout: Layout, columns: int) -> None:
        self.layout = layout
        self.opens, self.closes = np.empty((2, layout.offsets[-1], columns), np.float32)
        self.stays = np.empty((layout.offsets[-1], columns))  # a running sum, which needs the precision

    def fill(self, tokens: slice, layout: Layout, posterior: Posterior) -> None:
        """From the posterior of the records that hold these tokens."""
        odds = _edges(layout.offsets, posterior.marginals, posterior.steps)
        self.opens[tokens], stay, self.closes[tokens] = np.log(odds, out=odds)
        self.stays[tokens] = np.cumsum(stay, axis=0)

    def of(self, firsts: Ints, lasts: Ints, columns: Ints) -> Floats:
        inside = self.stays[lasts - 1, columns] - self.stays[firsts, columns]
        return np.asarray(self.opens[firsts, columns] + inside + self.closes[lasts - 1, columns])

    def likeliest(self, count: int, bonuses: Floats, floor: float) -> np.ndarray:
        """Shape (records, columns, count, 2), padded with zeros. A span gains its two gaps' bonuses."""
        spans = np.zeros((len(self.layout.sources), self.opens.shape[1], count, 2), np.int32)
        _rank(self.layout.offsets, self.opens, self.stays, self.closes, bonuses, floor, spans)
        return spans


@kernel
def _edges(offsets: Ints, marginals: Floats, steps: Floats) -> Floats:
    """By token and column: that a field opens there, that it stays on to there, and that it then closes."""
    tokens, labels = marginals.shape
    found = np.full((3, tokens, labels - 1), _TINY)
    opens, stays, closes = found[0], found[1], found[2]
    for record in range(len(offsets) - 1):
        first, last = offsets[record], offsets[record + 1]
        for own in range(1, labels):
            column = own - 1
            opens[first, column] += marginals[first, own]
            stays[first, column] = closes[last - 1, column] = 1
            for t in range(first + 1, last):
                stays[t, column] += steps[t, own, own]
                for other in range(labels):
                    if other != own:
                        opens[t, column] += marginals[t - 1, other] * steps[t, other, own]
                        closes[t - 1, column] += steps[t, own, other]
    return found


@kernel
def _rank(
    offsets: Ints,
    opens: np.ndarray,
    stays: Floats,
    closes: np.ndarray,
    bonuses: Floats,
    floor: float,
    spans: np.ndarray,
) -> None:
    count = spans.shape[2]
    scores = np.empty(count)
    for record in range(len(offsets) - 1):
        start, end = offsets[record], offsets[record + 1]
        for column in range(opens.shape[1]):
            scores[:] = floor
            best = spans[record, column]
            for first in range(start, end):
                opening = opens[first, column] - stays[first, column] + bonuses[first + record]
                for last in range(first, end):
                    if opening + stays[last, column] <= scores[count - 1]:
                        break
                    score = opening + stays[last, column] + closes[last, column] + bonuses[last + record + 1]
                    if score > scores[count - 1]:
                        place = count - 1
                        while place and scores[place - 1] < score:
                            scores[place], best[place] = scores[place - 1], best[place - 1]
                            place -= 1
                        scores[place], best[place, 0], best[place, 1] = score, first - start, last + 1 - start

"""The probability that a field fills exactly some stretch, and each field's likeliest stretches."""

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.compiled import kernel
from extraction.crf.chain import Layout, Posterior

_TINY = 1e-30


class SpanOdds:
    """For each column, log P(a field is the tokens a to b) = opens[a] + stays[b] - stays[a] + closes[b]."""

    def __init__(self, layout: Layout, posterior: Posterior) -> None:
        self.layout = layout
        firsts, lasts = layout.offsets[:-1], layout.offsets[1:] - 1
        steps = posterior.steps.copy()
        steps[firsts] = 0
        labels = np.arange(steps.shape[1])
        stay = steps[:, labels, labels]
        steps[:, labels, labels] = 0
        opens = np.einsum("ti,tij->tj", np.roll(posterior.marginals, 1, axis=0), steps)
        opens[firsts] = posterior.marginals[firsts]
        closes = np.roll(steps.sum(axis=2), -1, axis=0)
        closes[lasts] = 1
        stay[firsts] = 1
        self.opens, stay, self.closes = (np.log(array[:, 1:] + _TINY) for array in (opens, stay, closes))
        self.stays = np.cumsum(stay, axis=0)

    def of(self, firsts: Ints, lasts: Ints, columns: Ints) -> Floats:
        inside = self.stays[lasts - 1, columns] - self.stays[firsts, columns]
        return np.asarray(self.opens[firsts, columns] + inside + self.closes[lasts - 1, columns])

    def likeliest(self, count: int, bonuses: Floats, floor: float) -> Ints:
        """Shape (records, columns, count, 2), padded with zeros. A span gains its two gaps' bonuses."""
        spans = np.zeros((len(self.layout.sources), self.opens.shape[1], count, 2), np.int64)
        _rank(self.layout.offsets, self.opens, self.stays, self.closes, bonuses, floor, spans)
        return spans


@kernel
def _rank(
    offsets: Ints, opens: Floats, stays: Floats, closes: Floats, bonuses: Floats, floor: float, spans: Ints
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

"""The best labelings of each record in which no field appears twice.

Viterbi over (label, fields used) runs backward and gives each prefix's best completion. With that as its
guide, a beam of N prefixes holds exactly the N best labelings. Past `EXACT_FIELDS` columns the guide
ignores repeats of the others, so the beam still obeys the rule but may miss a labeling.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Floats, Ints
from extraction.compiled import kernel
from extraction.crf.chain import Layout, Scores

EXACT_FIELDS = 6


class Labelings(NamedTuple):
    spans: NDArray[np.int32]
    """Shape (records, N, columns, 2): each field's first and last token, or (0, 0) where it is absent."""
    scores: Floats
    """Shape (records, N), best first; minus infinity where a record has fewer."""


def best_labelings(layout: Layout, scores: Scores, count: int, margin: float = np.inf) -> Labelings:
    """Labelings that score more than `margin` below the best are left out."""
    records, columns = len(layout.sources), scores.token.shape[1] - 1
    found = Labelings(np.zeros((records, count, columns, 2), np.int32), np.full((records, count), -np.inf))
    _search(layout, scores, margin, found)
    return found


@kernel
def _search(layout: Layout, scores: Scores, margin: float, found: Labelings) -> None:
    token, start, end, change = scores
    labels, count = token.shape[1], found.scores.shape[1]
    tracked = (1 << min(labels - 1, EXACT_FIELDS)) - 1
    bits = np.zeros(labels, np.int64)
    for label in range(1, labels):
        bits[label] = 1 << (label - 1)
    longest = np.diff(layout.offsets).max() if len(layout.sources) else 0
    guide = np.empty((longest, tracked + 1, labels))
    label_of, parent_of = np.zeros((longest, count), np.int64), np.zeros((longest, count), np.int64)
    used, score = np.zeros((longest, count), np.int64), np.zeros((longest, count))
    promise = np.empty(count)
    for record in range(len(layout.sources)):
        first, source = layout.offsets[record], layout.sources[record]
        length = layout.offsets[record + 1] - first
        _best_completions(scores, source, first, length, bits & tracked, guide)
        kept = 1
        for k in range(length):
            t, parents, kept = first + k, kept, 0
            for parent in range(parents):
                for label in range(labels):
                    value, mask = token[t, label] + start[t, label], bits[label]
                    if k:
                        before = label_of[k - 1, parent]
                        if before == label:
                            value = token[t, label]
                        elif used[k - 1, parent] & mask:
                            continue
                        else:
                            value += end[t - 1, before] + change[source, before, label]
                        value += score[k - 1, parent]
                        mask |= used[k - 1, parent]
                    outlook = value + guide[k, mask & tracked, label]
                    if kept and outlook < promise[0] - margin:
                        continue
                    if kept == count and outlook <= promise[count - 1]:
                        continue
                    kept = min(kept + 1, count)
                    place = kept - 1
                    while place and promise[place - 1] < outlook:
                        promise[place], score[k, place] = promise[place - 1], score[k, place - 1]
                        label_of[k, place], used[k, place] = label_of[k, place - 1], used[k, place - 1]
                        parent_of[k, place] = parent_of[k, place - 1]
                        place -= 1
                    promise[place], score[k, place] = outlook, value
                    label_of[k, place], used[k, place], parent_of[k, place] = label, mask, parent
        for rank in range(kept):
            if promise[rank] < promise[0] - margin:
                break
            found.scores[record, rank] = promise[rank]
            place = rank
            for k in range(length - 1, -1, -1):
                column = label_of[k, place] - 1
                if column >= 0:
                    found.spans[record, rank, column, 0] = k
                    found.spans[record, rank, column, 1] = max(found.spans[record, rank, column, 1], k + 1)
                place = parent_of[k, place]


@kernel
def _best_completions(
    scores: Scores, source: int, first: int, length: int, bits: Ints, guide: Floats
) -> None:
    """guide[k, used, y]: the best score that the tokens after k can add."""
    token, start, end, change = scores
    labels = len(bits)
    entering = np.empty(labels)
    for mask in range(guide.shape[1]):
        for label in range(labels):
            guide[length - 1, mask, label] = end[first + length - 1, label]
    for k in range(length - 2, -1, -1):
        t = first + k + 1
        for mask in range(guide.shape[1]):
            for j in range(labels):
                entering[j] = (
                    -np.inf if mask & bits[j] else start[t, j] + token[t, j] + guide[k + 1, mask | bits[j], j]
                )
            for i in range(labels):
                best = token[t, i] + guide[k + 1, mask, i]
                if mask & bits[i] == bits[i]:
                    for j in range(labels):
                        if j != i:
                            best = max(best, end[t - 1, i] + change[source, i, j] + entering[j])
                guide[k, mask, i] = best

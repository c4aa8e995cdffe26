"""Partial labels as scores that favour the labelings which they allow."""

from collections.abc import Sequence

import numpy as np

from extraction.arrays import Ints
from extraction.crf.chain import Scores
from extraction.crf.features import FORBIDDEN
from extraction.matching.labels import Label

# The cost of a field that reaches past its match, as a title does where the page adds the subtitle.
_EXAMPLE_OVERHANG = 5.0
_PASSED_OVERHANG = 2.5
_PARTIAL_OVERHANG = 1.0
# The cost of a field whose value was not found: it is more often absent than worded otherwise.
_UNFOUND = 1.0
_UNSTATED = 1.0


def add_evidence(scores: Scores, firsts: Ints, lasts: Ints, labels: Sequence[Label]) -> None:
    """Label i speaks of the tokens `firsts[i]:lasts[i]` of `scores`."""
    for first, last, label in zip(firsts, lasts, labels, strict=True):
        token, start, end = (array[first:last] for array in scores[:3])
        for field, (match, is_stated) in enumerate(zip(label.places, label.stated, strict=True), 1):
            if match is None:
                start[:, field] -= _UNFOUND if is_stated else _UNSTATED
                continue
            overhang = _PASSED_OVERHANG if label.example is None else _EXAMPLE_OVERHANG
            if match.quality <= 0.8:
                overhang = _PARTIAL_OVERHANG
            token[match.first : match.last] += np.where(np.arange(token.shape[1]) == field, 0, FORBIDDEN)
            start[: match.first, field] -= overhang
            start[match.last :, field] += FORBIDDEN
            end[: match.first, field] += FORBIDDEN
            end[match.last :, field] -= overhang

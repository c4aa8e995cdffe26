"""From scores to each record's fields."""

from collections.abc import Sequence

import numpy as np

from extraction.crf.chain import Layout, Scores
from extraction.crf.decode import Labelings, best_labelings
from extraction.labels.fields import Fields
from extraction.labels.label import Label
from extraction.training.evidence import add_evidence

_LABELINGS = 16
_MARGIN = 10.0


def decode(layout: Layout, scores: Scores, labels: Sequence[Label]) -> Labelings:
    """Labelled records keep their labels. Adds their evidence to `scores`."""
    records = np.array([label.record for label in labels], dtype=np.int64)
    add_evidence(scores, layout.offsets[records], layout.offsets[records + 1], labels)
    return best_labelings(layout, scores, _LABELINGS, _MARGIN)


def best_fields(labelings: Labelings) -> Fields:
    """Each record's best labeling. A span's probability is the share of the labelings that hold it."""
    spans, scores = labelings
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    best = spans[np.arange(len(spans)), scores.argmax(axis=1)]
    held = np.einsum("rn,rnc->rc", shares, (spans == best[:, None]).all(axis=3))
    return Fields(best.astype(np.int64), np.minimum(held, 1.0))  # a sum of shares can round to just above 1

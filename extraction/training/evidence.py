"""Partial labels as scores that favour the labelings which they allow."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from extraction.arrays import Ints, Mask
from extraction.crf.chain import Scores
from extraction.crf.features import FORBIDDEN
from extraction.labels.label import Label
from extraction.records.find import Match
from extraction.records.gaps import GapKind
from extraction.training.problem import Problem

# The cost of a field that reaches past its match.
_FIRM = 7.0
_PASSED = 2.0
_LOOSE = 0.0


def with_slack(problem: Problem, label: Label, separators: Mask) -> Label:
    """Other sources cut values short, and anyone may leave out a subtitle. No value takes in a separator."""
    offset, gaps = int(problem.offsets[label.record]), problem.gaps

    def cost(match: Match, edge: int, outside: int) -> float:
        gap = offset + label.record + edge
        if gaps.kinds[gap] == GapKind.EDGE or separators[offset + outside]:
            return _FIRM
        if not match.is_whole:
            return _LOOSE
        if gaps.kinds[gap] == GapKind.COLON and gaps.strengths[gap] < -0.3:
            return _LOOSE if not label.is_given else _PASSED
        return _PASSED if not label.is_given else _FIRM

    slack = [(cost(m, m.first, m.first - 1), cost(m, m.last, m.last)) if m else (0, 0) for m in label.places]
    return replace(label, slack=tuple(slack))


def add_evidence(scores: Scores, firsts: Ints, lasts: Ints, labels: Sequence[Label]) -> None:
    """Label i speaks of the tokens `firsts[i]:lasts[i]` of `scores`."""
    for first, last, label in zip(firsts, lasts, labels, strict=True):
        token, start, end = (array[first:last] for array in scores[:3])
        if label.sequence:
            token += FORBIDDEN * (1 - np.eye(token.shape[1])[list(label.sequence)])
            continue
        for column, match in enumerate(label.places):
            field = column + 1
            if match is None:
                start[:, field] -= label.absent[column] if label.absent else 0.0
                continue
            usual = _FIRM if match.is_whole else _LOOSE
            before, after = label.slack[column] if label.slack else (usual, usual)
            token[match.first : match.last] += np.where(np.arange(token.shape[1]) == field, 0, FORBIDDEN)
            start[: match.first, field] -= before
            start[match.last :, field] += FORBIDDEN
            end[: match.first, field] += FORBIDDEN
            end[match.last :, field] -= after

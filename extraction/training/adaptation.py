"""What the user's answers teach the referee about one project.

A logistic regression on the answered records learns where the referee errs. Its features are a source's
own settings, such as the punctuation around a value or the look of a record, so a lesson reaches the
records that are written the same way.
"""

from collections import defaultdict
from collections.abc import Hashable
from itertools import count

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit

from extraction.arrays import Floats, Ints, Mask, spread_evenly
from extraction.matching.likeness import traits_of
from extraction.training.clues import Case

# The prior's standard deviation for each kind of feature.
_SETTING_SCALE = 0.7
_FRAME_SCALE = 2.0
_LOOK_SCALE = 3.0
_SECTION_SCALE = 1.0
_ONE_OFF_SCALE = 1.0
_SUREST = 4.0
_ANSWER_WEIGHT = 3.0
_ANCHOR_WEIGHT = 0.3
_MAX_ANCHORS = 20
_FRAME_BUCKETS = 1_000_003


class Adaptation:
    def __init__(self, case: Case, probabilities: Floats) -> None:
        """`case` and `probabilities` are from before the answers were learned."""
        self._looks = _describe_records(case)
        right, known, rejected = _verdicts(case)
        asked = np.flatnonzero(known & (right | (probabilities > 0.02)))
        features = self._describe(case, with_settings=~rejected)[asked]
        self._used = np.unique(features.indices)
        features, offsets = features[:, self._used], _odds(probabilities[asked])
        signs = np.where(right[asked], 1.0, -1.0)
        # Records that hold known rows are of the wanted kind, so a lesson about their look must not stick.
        anchors = self._looks[_anchors(case)][:, self._used[self._used < self._looks.shape[1]]]

        def loss(weights: Floats) -> tuple[float, Floats]:
            margins = signs * (offsets + features @ weights)
            drifts = np.minimum(anchors @ weights[: anchors.shape[1]], 0)
            gradient = weights - _ANSWER_WEIGHT * features.T @ (signs * expit(-margins))
            gradient[: anchors.shape[1]] += _ANCHOR_WEIGHT * anchors.T @ drifts
            penalty = (weights @ weights + _ANCHOR_WEIGHT * drifts @ drifts) / 2
            return penalty + _ANSWER_WEIGHT * np.logaddexp(0, -margins).sum(), gradient

        start = np.zeros(len(self._used))
        self._weights = minimize(loss, start, jac=True, method="L-BFGS-B").x if len(asked) else start

    def adjust(self, case: Case, probabilities: Floats) -> Floats:
        shifts = self._describe(case, np.ones(len(probabilities), bool))[:, self._used] @ self._weights
        # Certainty is capped where a lesson applies, or no lesson could overturn it.
        odds = np.where(np.abs(shifts) > 2, _odds(probabilities), logit(probabilities))
        return np.asarray(expit(odds + shifts))

    def _describe(self, case: Case, with_settings: Mask) -> sparse.csr_array:
        """Feature numbers depend only on the records, so they hold from one case to the next."""
        width = len(case.problem.examples.columns)
        settings = {name: (ids[asked], int(ids.max()) + 1) for name, (ids, _, asked) in case.settings.items()}
        blocks = [self._looks[case.records]]
        for ids, size in settings.values():
            blocks.append(_one_hot(ids * width + case.columns, size * width, _SETTING_SCALE * with_settings))
        (left, size), (right, _) = settings["left gap"], settings["right gap"]
        frames = ((left * size + right) * width + case.columns) % _FRAME_BUCKETS
        blocks.append(_one_hot(frames, _FRAME_BUCKETS, _FRAME_SCALE * with_settings))
        return sparse.csr_array(sparse.hstack(blocks))


def _verdicts(case: Case) -> tuple[Mask, Mask, Mask]:
    """Which candidates the answers call right, which they judge at all, and which are of rejected records."""
    right, known, rejected = np.zeros((3, len(case.records)), bool)
    _, columns, firsts, lasts = case.candidates
    for (record, row), answer in case.problem.answers.items():
        own = (case.records == record) & (row == 0)
        rejected |= own & answer.is_rejected
        for column, match in () if answer.is_rejected else answer.places.items():
            known |= own & (columns == column)
            if match:
                right |= own & (columns == column) & (firsts == match.first) & (lasts == match.last)
    return right, known | rejected, rejected


def _anchors(case: Case) -> Ints:
    problem = case.problem
    whole = [
        n.record
        for n in case.round.labels
        if sum(bool(m and m.is_whole) for m in n.places) >= min(2, len(n.places))
    ]
    kept = [record for record in whole if (record, 0) not in problem.answers]
    per_source = ([r for r in spread_evenly(kept) if r in own][:_MAX_ANCHORS] for own in problem.records_of)
    return np.array([record for records in per_source for record in records], dtype=np.int64)


def _describe_records(case: Case) -> sparse.csr_array:
    problem = case.problem
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    rows, columns, values = [], [], []
    for source in sorted({int(problem.sources[record]) for record, _ in problem.answers}):
        listing = problem.listings[source]
        for record, entry, section in zip(
            problem.records_of[source], listing.entries, listing.sections, strict=True
        ):
            traits = sorted(traits_of(entry), key=repr)
            rows += [record] * (len(traits) + 2)
            columns += [numbers[source, trait] for trait in (*traits, section, record)]
            values += [_LOOK_SCALE / len(traits) ** 0.5] * len(traits) + [_SECTION_SCALE, _ONE_OFF_SCALE]
    return sparse.csr_array((values, (rows, columns)), (len(problem.entries), len(numbers)))


def _one_hot(ids: Ints, size: int, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values, ids, np.arange(len(ids) + 1)), (len(ids), size))


def _odds(probabilities: Floats) -> Floats:
    return np.asarray(np.clip(logit(probabilities), -_SUREST, _SUREST))

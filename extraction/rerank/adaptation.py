"""What the user's corrections teach the reranker about one project.

A logistic regression on the corrected records learns where the reranker errs. Its features are a source's
own settings, such as the punctuation around a value or the look of a record, so what it learns
reaches the records that are written the same way.
"""

from collections import defaultdict
from collections.abc import Hashable
from itertools import count

import numpy as np
from scipy import sparse

from extraction.arrays import Floats, Ints, Mask, expit, logit, spread_evenly
from extraction.records.gaps import GapKind
from extraction.records.looks import traits_of
from extraction.rerank.features import CandidateSet
from extraction.training.lbfgs import minimize

# The prior's standard deviation for each kind of feature.
_SETTING_SCALE = 0.7
_FRAME_SCALE = 2.0
_LOOK_SCALE = 3.0
_SECTION_SCALE = 1.0
_ONE_OFF_SCALE = 1.0
_DOUBTED = 0.5
_SUREST = 4.0
_CORRECTION_WEIGHT = 3.0
_ANCHOR_WEIGHT = 1.0
_MAX_ANCHORS = 60
_STEADY_WEIGHT = 0.02
_SWAP_WEIGHT = 0.2
_STEADY = 0.95
_STEADY_LEEWAY = 2.0


def adapt(case: CandidateSet, probabilities: Floats) -> Floats:
    """The reranker's probabilities, moved by what the corrections show."""
    looks, settings = _describe_records(case), _describe_settings(case)
    right, known, rejected = _judged(case)
    asked = np.flatnonzero(known & (right | (probabilities > 0.02)))
    if not len(asked):
        return probabilities
    # A record's look speaks to whether it is wanted, and a value's setting to where the value lies.
    surest = np.zeros(len(case.problem.entries))
    np.maximum.at(surest, case.records, probabilities)
    was_doubted = rejected | (surest[case.records] < _DOUBTED)
    blocks = (looks[case.records[asked]] * was_doubted[asked, None], settings[asked] * ~rejected[asked, None])
    taught = sparse.csr_array(sparse.hstack(blocks))
    used = np.unique(taught.indices)
    taught, everyone = (
        taught[:, used],
        sparse.csr_array(sparse.hstack((looks[case.records], settings)))[:, used],
    )
    offsets, signs = _odds(probabilities[asked]), np.where(right[asked], 1.0, -1.0)
    # No correction should reject the records that hold known rows, lightly overturn sure values, or move them
    # to another column: one odd record may be an exception.
    anchors = looks[_anchors(case)]
    anchors.resize((anchors.shape[0], looks.shape[1] + settings.shape[1]))
    is_sure = ~known & (probabilities > _STEADY)
    spans = (case.firsts * (case.lasts.max() + 1) + case.lasts).astype(np.int64)
    takes_sure_span = ~known & ~is_sure & np.isin(spans, spans[is_sure])
    cells = case.records * len(case.problem.examples.columns) + case.columns
    # The same goes for a piece of a sure value that starts in mid-phrase.
    sure_lengths = np.zeros(cells.max() + 1, np.int64)
    sure_lengths[cells[is_sure]] = case.lengths[is_sure]
    takes_sure_span |= (
        ~known
        & (case.lengths < sure_lengths[cells])
        & (case.problem.gaps.kinds[case.left] < GapKind.SOFT_LINE)
    )
    # A correction that only fills an empty cell says nothing against the values that other records have.
    is_likely, slots = probabilities > _DOUBTED, cells - (case.records - case.sources) * case.weights.shape[1]
    is_contested = np.isin(slots, slots[is_likely & known & ~right & ~rejected])
    takes_sure_span |= ~known & ~is_likely & ~is_contested & (sure_lengths[cells] > 0)
    restraints = (
        (anchors[:, used], 0.0, _ANCHOR_WEIGHT),
        (everyone[np.flatnonzero(is_sure)], _STEADY_LEEWAY, _STEADY_WEIGHT),
        (-everyone[np.flatnonzero(takes_sure_span)], _STEADY_LEEWAY, _SWAP_WEIGHT),
    )

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins = signs * (offsets + taught @ weights)
        value = weights @ weights / 2 + _CORRECTION_WEIGHT * np.logaddexp(0, -margins).sum()
        gradient = weights - _CORRECTION_WEIGHT * taught.T @ (signs * expit(-margins))
        for features, leeway, weight in restraints:
            drops = np.minimum(features @ weights + leeway, 0)
            value, gradient = value + weight * drops @ drops / 2, gradient + weight * features.T @ drops
        return value, gradient

    weights = minimize(loss, np.zeros(len(used)), 200, 1e-7)[0]
    # That a record is wanted is no news if it was taken already, and no reason to read more values in it.
    welcome = np.maximum(everyone @ (weights * (used < looks.shape[1])), 0)
    shifts = everyone @ weights - welcome * ~was_doubted
    # Certainty is capped where a correction reaches, or none could overturn it.
    return np.asarray(
        expit(np.where(np.abs(shifts) > 2, _odds(probabilities), logit(probabilities)) + shifts)
    )


def _describe_settings(case: CandidateSet) -> sparse.csr_array:
    """For each candidate and its column: each of its settings, and the pair of gaps that frames it."""
    width = len(case.problem.examples.columns)
    settings = {name: ids[asked].astype(np.int64) for name, (ids, _, asked) in case.settings.items()}
    frames = settings["left gap"] * (settings["right gap"].max() + 1) + settings["right gap"]
    scaled = [*((ids, _SETTING_SCALE) for ids in settings.values()), (frames, _FRAME_SCALE)]
    return sparse.csr_array(
        sparse.hstack([_one_hot(ids * width + case.columns, scale) for ids, scale in scaled])
    )


def _judged(case: CandidateSet) -> tuple[Mask, Mask, Mask]:
    """The candidates that corrections call right, those that they judge, and those of rejected records."""
    right, known, rejected = np.zeros((3, len(case.records)), bool)
    _, columns, firsts, lasts = case.candidates
    for (record, row), said in case.problem.corrections.items():
        own = (case.records == record) & (row == 0)
        rejected |= own & said.is_rejected
        for column, match in () if said.is_rejected else said.places.items():
            asked = own & (columns == column)
            # A value elsewhere in the record may be a second row's, unless it was read in this one's place.
            first, last = case.current.spans[record, column]
            is_rival = (firsts < match.last) & (match.first < lasts) if match else asked
            known |= asked & (
                is_rival | ((firsts == first) & (lasts == last) & (record not in case.current.repeats))
            )
            if match:
                right |= own & (columns == column) & (firsts == match.first) & (lasts == match.last)
    return right, known | rejected, rejected


def _anchors(case: CandidateSet) -> Ints:
    problem = case.problem
    whole = [
        n.record
        for n in case.round.labels
        if sum(bool(m and m.is_whole) for m in n.places) >= min(2, len(n.places))
    ]
    kept = [record for record in whole if (record, 0) not in problem.corrections]
    per_source = ([r for r in spread_evenly(kept) if r in own][:_MAX_ANCHORS] for own in problem.records_of)
    return np.array([record for records in per_source for record in records], dtype=np.int64)


def _describe_records(case: CandidateSet) -> sparse.csr_array:
    problem = case.problem
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    rows, columns, values = [], [], []
    for source in sorted({int(problem.sources[record]) for record, _ in problem.corrections}):
        listing = problem.listings[source]
        for record, entry, section in zip(
            problem.records_of[source], listing.entries, listing.sections, strict=True
        ):
            traits = sorted(traits_of(entry), key=repr)
            rows += [record] * (len(traits) + 2)
            columns += [numbers[source, trait] for trait in (*traits, section, record)]
            values += [_LOOK_SCALE / len(traits) ** 0.5] * len(traits) + [_SECTION_SCALE, _ONE_OFF_SCALE]
    return sparse.csr_array((values, (rows, columns)), (len(problem.entries), len(numbers)))


def _one_hot(ids: Ints, value: float) -> sparse.csr_array:
    columns = np.unique(ids, return_inverse=True)[1]
    return sparse.csr_array((np.full(len(ids), value), (np.arange(len(ids)), columns)))


def _odds(probabilities: Floats) -> Floats:
    return np.asarray(np.clip(logit(probabilities), -_SUREST, _SUREST))

"""The reranker's training data: the candidates and blanks of a trial, marked right or wrong by the gold."""

from collections import Counter, defaultdict
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from benchmarks.corpus import Trial
from extraction.arrays import Floats, Mask
from extraction.labels.fields import Fields
from extraction.records.value_spans import Convention, value_span
from extraction.rerank import network
from extraction.rerank.blanks import blank_features
from extraction.rerank.features import CandidateSet
from extraction.saved import cache

_KEPT_PER_PAGE = 700
_BLANKS_PER_TRIAL = 300
_SIZE_DAMPING = 0.7
"""A long page, or a task of many pages, counts for more than a small one, but not in proportion."""


class Samples(NamedTuple):
    names: list[str]
    features: NDArray[np.float32]
    right: Mask
    weights: Floats


class Marks(NamedTuple):
    right: Mask
    counts: Mask
    """By candidate, as `right` is."""
    rows: dict[int, dict[str, str]]
    """By record, the gold row that it holds."""


def collect(trial: Trial, reranker: network.Reranker | None) -> tuple[list[Samples], list[Samples]]:
    """The samples of values, and of blanks. Without a reranker, the CRF's own probabilities stand in."""
    values: list[Samples] = []
    blanks: list[Samples] = []
    marked: list[Marks] = []

    def judge_values(case: CandidateSet) -> Floats:
        own = case.features()
        features = own | {name: array[case.records] for name, array in case.record_features.items()}
        guess = np.where(own["is firm slot"], 1, own["share of labelings"])
        marked.append(marks := _mark(trial, case, guess + features["likeness"]))
        sizes = np.bincount(case.sources)[case.sources]
        # Hopeless candidates are most of them, and teach little: take few, at a greater weight.
        is_hopeful = marks.right | (own["span odds"] < 2) | own["is slot's value"]
        chance = np.minimum(_KEPT_PER_PAGE / sizes * np.where(is_hopeful, 2, 0.5), 1)
        kept = marks.counts & (np.random.default_rng(len(values)).random(len(chance)) < chance)
        weights = 1 / (chance * (sizes * len(trial.pages)) ** _SIZE_DAMPING)
        values.append(_samples(features, marks.right, weights, np.flatnonzero(kept)))
        return reranker.values.probabilities(own, case.record_features, case.records) if reranker else guess

    def judge_blanks(case: CandidateSet, probabilities: Floats, fields: Fields) -> Floats:
        (records, columns), features = blank_features(case, probabilities, fields)
        features |= {name: array[records] for name, array in case.record_features.items()}
        rows, names = marked[-1].rows, trial.task.columns
        right = np.array(
            [not rows.get(r, {}).get(names[c]) for r, c in zip(records, columns, strict=True)], bool
        )
        is_settled = case.problem.slots.is_settled[records, columns]
        asked = np.flatnonzero(
            np.isin(records, list(rows)) & fields.filled[records].any(axis=1) & ~is_settled
        )
        kept = np.random.default_rng(0).permutation(asked)[:_BLANKS_PER_TRIAL]
        weight = len(asked) ** (1 - _SIZE_DAMPING) / max(len(kept), 1)
        blanks.append(_samples(features, right, np.full(len(right), weight), kept))
        return np.zeros(fields.filled.shape)

    with (
        patch.object(network, "judge_values", judge_values),
        patch.object(network, "judge_blanks", judge_blanks),
        patch.object(cache, "read_by_slots", lambda _: None),  # such pages teach too
    ):
        trial.run(match_columns=False)  # so that this fit doesn't depend on the matcher's
    return values, blanks


def _samples(features: dict[str, np.ndarray], right: Mask, weights: Floats, kept: np.ndarray) -> Samples:
    matrix = np.column_stack([array[kept] for array in features.values()]).astype(np.float32)
    return Samples(list(features), matrix, right[kept], weights[kept])


def join(parts: list[Samples]) -> Samples:
    return Samples(parts[0].names, *(np.concatenate([part[i] for part in parts]) for i in (1, 2, 3)))


def _mark(trial: Trial, case: CandidateSet, preference: Floats) -> Marks:
    problem, normalise = case.problem, trial.score.normalise
    conventions = [Convention.of(values) for values in zip(*problem.examples.rows, strict=True)]
    right, counts = np.zeros(len(case.records), bool), np.ones(len(case.records), bool)
    paired = {}
    for source, listing in enumerate(problem.listings):
        page = listing.entries[0].page
        gold = trial.task.gold[trial.pages.index(page)]
        holders = defaultdict(list)
        for number, row in enumerate(gold):
            for column, name in enumerate(trial.task.columns):
                holders[column, normalise(row[name])].append(number)
        held: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
        witnesses = defaultdict(list)
        for candidate in np.flatnonzero(case.sources == source).tolist():
            record, column, first, last = (int(array[candidate]) for array in case.candidates)
            is_slot = problem.slots.spans[record, column].tolist() == [first, last]
            span = value_span(problem.entries[record], first, last, conventions[column])
            value = normalise(page.quote(problem.slots.values[record, column].span if is_slot else span))
            rows = holders[column, value] if value else []
            for number in rows:
                is_key = trial.task.columns[column] in trial.task.key
                held[record, number][column] = (1 + is_key) / len(rows) + 0.01 * preference[candidate]
                witnesses[record, number].append(candidate)
        for record, number in _pair({pair: sum(columns.values()) for pair, columns in held.items()}):
            right[witnesses[record, number]] = True
            if gold[number]["_ignore"] or gold[number]["_entity"] in trial.seeds:
                counts[case.records == record] = False
            else:
                paired[record] = gold[number]
    return Marks(right, counts, paired)


def _pair(weights: dict[tuple[int, int], float]) -> list[tuple[int, int]]:
    """Each gold row's record. A record may hold several rows, if they follow each other and it names them."""
    pairs: list[tuple[int, int]] = []
    taken: set[int] = set()
    rows_of: dict[int, list[int]] = defaultdict(list)
    uses: Counter[int] = Counter()
    for record, row in sorted(weights, key=lambda pair: -weights[pair]):
        is_next = weights[record, row] >= 2 and any(abs(row - other) <= 3 for other in rows_of[record])
        if row not in taken and (not uses[record] or is_next):
            pairs.append((record, row))
            taken.add(row)
            rows_of[record].append(row)
            uses[record] += 1
    return pairs

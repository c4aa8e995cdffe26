"""The reranker's training data: the candidates of a trial, marked right or wrong by the gold."""

from collections import Counter, defaultdict
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from benchmarks.corpus import Trial
from extraction.arrays import Floats, Mask
from extraction.records.value_spans import Convention, value_span
from extraction.rerank import network as reranker
from extraction.rerank.features import CandidateSet

_KEPT_PER_PAGE = 700


class Samples(NamedTuple):
    names: list[str]
    features: NDArray[np.float32]
    right: Mask
    weights: Floats


def collect(trial: Trial, *, has_referee: bool) -> Samples | None:
    """Without a reranker, as when its features have changed, the CRF's own probabilities stand in."""
    found: list[Samples] = []
    judge = reranker.judge

    def listen(case: CandidateSet) -> Floats:
        features = case.features() | {name: own[case.records] for name, own in case.record_features().items()}
        right, counts = _mark(trial, case, features["share of labelings"] + features["likeness"])
        sizes = np.bincount(case.sources)[case.sources]
        random = np.random.default_rng(len(found))
        # Hopeless candidates are most of them, and teach little: take few, at a greater weight.
        chance = np.minimum(_KEPT_PER_PAGE / sizes * np.where(right | (features["span odds"] < 2), 2, 0.5), 1)
        kept = counts & (random.random(len(right)) < chance)
        matrix = np.column_stack(list(features.values())).astype(np.float32)
        weights = 1 / (chance * sizes**0.7 * len(trial.pages) ** 0.7)
        found.append(Samples(list(features), matrix[kept], right[kept], weights[kept]))
        return judge(case) if has_referee else features["share of labelings"]

    with patch.object(reranker, "judge", listen):
        trial.run()
    return join(found) if found else None


def join(parts: list[Samples]) -> Samples:
    return Samples(parts[0].names, *(np.concatenate([part[i] for part in parts]) for i in (1, 2, 3)))


def _mark(trial: Trial, case: CandidateSet, preference: Floats) -> tuple[Mask, Mask]:
    """Which candidates are right, and which count at all."""
    problem, normalise = case.problem, trial.score.normalise
    conventions = [Convention.of(values) for values in zip(*problem.examples.rows, strict=True)]
    right, counts = np.zeros(len(case.records), bool), np.ones(len(case.records), bool)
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
            value = normalise(
                page.quote(value_span(problem.entries[record], first, last, conventions[column]))
            )
            rows = holders[column, value] if value else []
            for number in rows:
                is_key = trial.task.columns[column] in trial.task.key
                held[record, number][column] = (1 + is_key) / len(rows) + 0.01 * preference[candidate]
                witnesses[record, number].append(candidate)
        for record, number in _pair({pair: sum(columns.values()) for pair, columns in held.items()}):
            right[witnesses[record, number]] = True
            if gold[number]["_ignore"] or gold[number]["_entity"] in trial.seeds:
                counts[case.records == record] = False
    return right, counts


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

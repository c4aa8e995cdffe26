"""Training data for propagation: the changes that answers propose, marked right or wrong by the gold."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.corpus import Trial
from benchmarks.review import answer, gold_of
from benchmarks.samples import Samples
from extraction.arrays import Ints, Mask
from extraction.checks.gains import Gains
from extraction.propagation import outcome
from extraction.propagation.baseline import Baseline, Features, Said
from extraction.propagation.records import known_records, misjudged_sources
from extraction.propagation.values import known_spans, propose_values
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import Extraction, Record, RejectedRecord

_SESSIONS = 8
"""For each source."""
_RIGHT_ONES = 300
"""So many of a run's right cells stand for all."""


class Changes(NamedTuple):
    """Those that some answers propose."""

    samples: Samples
    cells: Ints
    """What each changes: a record times the number of columns, plus a column."""
    effects: Ints
    """1 for each that mends its cell, and -1 for each that spoils it."""


class Questions(NamedTuple):
    """The cells that might be asked about."""

    samples: Samples
    """`right` says whether the answer would be a correction."""
    changes: list[Changes]
    """For each of those, what it would propose alone."""


class Collected(NamedTuple):
    values: list[Samples]
    records: list[Samples]
    questions: list[Questions]


def collect(trial: Trial, run: Callable[..., Extraction]) -> Collected:
    """Every record is answered, which gives the truth in the engine's terms."""
    table, collected = run(), Collected([], [], [])
    rows, random = gold_of(trial, table), Random(f"{trial.folder.name}/{trial.page}/{trial.draw}")
    answers = []
    for number, source in enumerate(table.sources):
        everyone: list[Record | RejectedRecord] = [*source.records, *source.rejected]
        for record in everyone:
            if (row := rows.get(record.ref)) is None or not trial.task.gold[number][row]["_ignore"]:
                answers += answer(trial, number, record, row)

    def under(baseline: Baseline, problem: Problem, _: object) -> Outcome:
        own = _Truth(baseline, problem.corrections, random).collect()
        collected.values.extend(own.values)
        collected.records.extend(own.records)
        collected.questions.extend(own.questions)
        return baseline.outcome

    with patch.object(outcome, "_under", under):
        run(corrections=answers)
    return collected


class _Truth:
    def __init__(self, baseline: Baseline, said: Said, random: Random) -> None:
        self.baseline, self.said, self.random = baseline, said, random
        self.spans, self.wanted = known_spans(baseline, said), known_records(baseline, said)
        self.is_misread: Mask = np.zeros(baseline.spans.shape[:2], bool)
        for cell, span in self.spans.items():
            self.is_misread[cell] = tuple(baseline.spans[cell]) != span
        self.is_misjudged = np.array(
            [self.wanted.get(n, own) != own for n, own in enumerate(baseline.is_used)]
        )

    def collect(self) -> Collected:
        baseline, width = self.baseline, self.is_misread.shape[1]
        reasons = {n: reason or "-" * (not baseline.is_used[n]) for n, reason in enumerate(baseline.reasons)}
        gains = Gains(baseline.problem, baseline.outcome.fields, reasons)
        is_wrong = (self.is_misread & baseline.is_used[:, None]).ravel()
        cells = self._asked(
            gains.cell_features(),
            is_wrong,
            gains.cell_kinds["column"].ravel(),
            baseline.is_used.repeat(width),
        )
        return Collected(
            [self._values(said).samples for said in self._sessions(np.asarray(self.is_misread.any(axis=1)))],
            [own for said in self._sessions(self.is_misjudged) for own in self._records(said)],
            [
                Questions(
                    cells, [self._values(self._alone(*divmod(n, width))) for n in np.flatnonzero(is_wrong)]
                )
            ],
        )

    def _alone(self, record: int, column: int) -> Said:
        said = self.said[record, 0]
        return {(record, 0): type(said)({column: said.places[column]})}

    def _asked(self, features: Features, is_wrong: np.ndarray, kinds: Ints, counts: np.ndarray) -> Samples:
        """A kind counts once, however many of its cells could be asked about."""
        chances = np.where(is_wrong, 1, min(1, _RIGHT_ONES / len(kinds)))
        kept = counts & (np.random.default_rng(0).random(len(kinds)) < chances)
        return _samples(features, is_wrong, 1 / (np.bincount(kinds)[kinds] * chances), kept)

    def _sessions(self, is_wrong: np.ndarray) -> Iterator[Said]:
        """In each source, answers on a few of its wrong records, and perhaps on some others."""
        random = self.random
        for records in self.baseline.problem.records_of:
            answered = [record for record in records if (record, 0) in self.said]
            mistakes = [record for record in answered if is_wrong[record]]
            for first in random.sample(mistakes, min(len(mistakes), _SESSIONS)):
                more = random.choices(mistakes, k=random.choice((0, 0, 1, 2)))
                others = random.choices(answered, k=random.choice((0, 0, 1, 3)))
                yield {(record, 0): self.said[record, 0] for record in (first, *more, *others)}

    def _values(self, said: Said) -> Changes:
        entries, width = self.baseline.problem.entries, self.is_misread.shape[1]
        is_wanted = np.array([self.wanted.get(record, False) for record in range(len(entries))])
        proposed = propose_values(self.baseline, said, is_wanted)
        assert proposed
        records, columns, *_ = proposed.values
        values = np.column_stack(proposed.values).tolist()
        counts = np.array([(record, column) in self.spans for record, column, _, _ in values], bool)
        right = np.array(
            [
                entries[r].words[a:b] == entries[r].words[slice(*self.spans.get((r, c), (0, 0)))]
                for r, c, a, b in values
            ],
            int,
        )
        effects = (right - ~self.is_misread[records, columns]) * self.baseline.is_used[records]
        samples = _samples(proposed.features, right > 0, _weights(counts), counts)
        return Changes(samples, (records * width + columns)[counts], effects[counts])

    def _records(self, said: Said) -> Iterator[Samples]:
        for source in misjudged_sources(self.baseline, said):
            records, features = source.reversals()
            counts = np.isin(records, list(self.wanted))
            yield _samples(features, self.is_misjudged[records], _weights(counts), counts)


def _weights(counts: np.ndarray) -> np.ndarray:
    """A mistake that many records may share counts for more than a rare one, but not in proportion."""
    return np.full(len(counts), (counts.sum() + 20) ** -0.5)


def _samples(features: Features, right: np.ndarray, weights: np.ndarray, kept: np.ndarray) -> Samples:
    matrix = np.column_stack([array[kept] for array in features.values()]).astype(np.float32)
    return Samples(list(features), matrix, right[kept], weights[kept])

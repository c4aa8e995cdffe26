"""The run without corrections, against which a correction shows what was misread."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extraction.arrays import Floats, Ints, Mask, logit
from extraction.labels.corrections import RecordCorrection
from extraction.rerank.features import CandidateSet
from extraction.resolve.records import RecordReader
from extraction.resolve.rejection import rejections
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem

Said = Mapping[tuple[int, int], RecordCorrection]
Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Baseline:
    case: CandidateSet
    probabilities: Floats
    """Of the case's candidates."""
    outcome: Outcome

    @property
    def problem(self) -> Problem:
        return self.case.problem

    @property
    def spans(self) -> Ints:
        return self.outcome.fields.spans

    @cached_property
    def reasons(self) -> list[str]:
        """Why each record was rejected; "" for one that was used."""
        sources = range(len(self.problem.listings))
        return [reason for source in sources for reason in rejections(self.problem, self.outcome, source)]

    @cached_property
    def is_used(self) -> Mask:
        slots, has_value = self.outcome.slots, self.outcome.fields.filled
        has_value = has_value | slots.is_settled if slots else has_value
        return np.asarray(np.array([not reason for reason in self.reasons]) & has_value.any(axis=1))

    @cached_property
    def _reader(self) -> RecordReader:
        return RecordReader(self.problem, self.outcome)

    def row_counts(self, records: Collection[int]) -> dict[int, int]:
        """How many rows each entry was read as, in the sources of these records."""
        sources = {int(self.problem.sources[record]) for record in records}
        return {n: len(rows) for source in sources for n, rows in self._reader.rows(source).items()}


def bounded_odds(probabilities: Floats) -> Floats:
    return logit(np.clip(probabilities, 0.001, 0.999))


def joined(parts: list[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

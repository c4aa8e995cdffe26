"""Which records to ask the user about: those whose answer is expected to mend the most cells."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from extraction.arrays import Mask
from extraction.checks.gains import Gains
from extraction.labels.fields import Fields
from extraction.propagation.rows import further_rows
from extraction.resolve.records import RecordReader
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem

MAX_QUESTIONS = 50
_LEAST_GAIN = 0.01
_KEPT = {
    "gaps": 0.3,
    "marks": 0.3,
    "shapes": 0.5,
    "column": 0.4,
    "markup": 0.3,
    "columns": 0.3,
    "source": 0.5,
}
"""The share of its gain that a cell or a record keeps when another of the same kind is asked about."""
_LEAST_DOUBT = 0.1
"""A cell with less counts as sure."""
_ROW_DOUBT = 0.3
_SHORT_SOURCE = 0.5


class Ranked(NamedTuple):
    record: int
    row: int
    gain: float


def rank_questions(problem: Problem, outcome: Outcome, reasons: Mapping[int, str]) -> list[Ranked]:
    """With the cells that each would mend, and that none before it does.

    `reasons` has the records that may be asked about, and why each was rejected; "" for one that is used.
    """
    if outcome.is_by_slots:
        doubts = ((1 - outcome.fields.probabilities) * outcome.fields.filled).max(axis=1)
        odd = (
            record
            for record in np.flatnonzero(doubts > _LEAST_DOUBT).tolist()
            if record in reasons and (record, 0) not in problem.corrections
        )
        return [Ranked(record, 0, float(doubts[record])) for record in islice(odd, MAX_QUESTIONS)]
    gains = Gains(problem, outcome.fields, reasons)
    cells, records = gains.of_cells(), gains.of_records()
    is_open = np.isin(np.arange(len(records)), list(reasons))

    def close(record: int) -> None:
        is_open[record] = False
        for own, named in ((cells, gains.cell_kinds), (records, gains.record_kinds)):
            for name, kinds in named.items():
                own[kinds == kinds[record]] *= _KEPT[name]

    for record in sorted({record for record, _ in problem.corrections}):
        close(record)
    ranked = list(_further_rows(RecordReader(problem, outcome), is_open & gains.is_used))
    is_open[[own.record for own in ranked]] = False
    for _ in range(MAX_QUESTIONS):
        totals = (cells.sum(axis=1) + records) * is_open
        if totals[record := int(totals.argmax())] < _LEAST_GAIN:
            break
        ranked.append(Ranked(record, 0, float(totals[record])))
        close(record)
    return sorted(ranked, key=lambda own: -own.gain)[:MAX_QUESTIONS]


def _further_rows(reader: RecordReader, is_open: Mask) -> Iterator[Ranked]:
    """One of each kind that the user has not judged."""
    sizes = reader.fields.filled.sum(axis=1)
    for source in range(len(reader.problem.listings)):
        for kind in further_rows(reader, source):
            rows = [(record, row) for record, row in kind.rows if is_open[record]]
            if rows and not kind.answers(reader.problem.corrections):
                yield Ranked(*rows[0], _ROW_DOUBT * float(sum(sizes[record] for record, _ in rows)))


def is_doubtful(problem: Problem, fields: Fields, source: int) -> bool:
    """Whether a source that holds no example was read with little confidence."""
    records = problem.records_of[source]
    if any(label.record in records for label in problem.labels):
        return False
    own = slice(records.start, records.stop)
    filled = fields.filled[own]
    return bool(
        not filled.any()
        or filled.any(axis=1).mean() < _SHORT_SOURCE
        or fields.probabilities[own][filled].mean() < 0.8
    )

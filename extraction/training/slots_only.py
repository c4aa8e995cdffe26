"""The reading of sources whose slots leave nothing open, which needs no CRF."""

import numpy as np

from extraction.labels.corrections import RecordCorrection
from extraction.labels.fields import Fields
from extraction.labels.slot_fields import SlotFields, State
from extraction.records.listing import TYPICAL
from extraction.records.record_set import memoized
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem

_SURE = 0.99
"""Such values and blanks are right more often than this, on the corpus's sites."""
_WITHOUT_DIGIT = 0.8
"""For a value without a digit, in a column of numbers."""


def read_by_slots(problem: Problem) -> Outcome | None:
    """None where some cell is open, or where rules have a say, or a correction shows a mistake."""
    if problem.options.rules or not problem.example_labels:
        return None
    if not (outcome := _slots_outcome(problem)) or _rejects_a_kind(problem):
        return None
    return (
        outcome if all(_agrees(problem.slots, *at, own) for at, own in problem.corrections.items()) else None
    )


@memoized
def _slots_outcome(problem: Problem) -> Outcome | None:
    if not all(map(all, problem.slot_choice)) or not _is_closed(problem, slots := problem.slots):
        return None
    is_firm = slots.states == State.FIRM
    spans = slots.spans * is_firm[..., None]
    probabilities = _SURE * (spans[..., 1] > 0)
    for records, columns in zip(problem.records_of, slots.columns, strict=True):
        for column in (column for column, own in enumerate(columns) if own[0].is_numeric):
            values = (
                (record, slots.values[record, column].value) for record in records if is_firm[record, column]
            )
            probabilities[[r for r, value in values if not any(map(str.isdecimal, value))], column] *= (
                _WITHOUT_DIGIT
            )
    return Outcome(
        Fields(spans, probabilities, blanks=_SURE * (spans[..., 1] == 0)), slots=slots, is_by_slots=True
    )


def _agrees(slots: SlotFields, record: int, row: int, said: RecordCorrection) -> bool:
    spans = {column: list(match[:2] if match else (0, 0)) for column, match in said.places.items()}
    return not row and (said.is_rejected or all(slots.spans[record, c].tolist() == spans[c] for c in spans))


def _rejects_a_kind(problem: Problem) -> bool:
    """Whether several rejected records share markup that no example has. No other rejection would spread."""
    rejected = {record for (record, _), said in problem.corrections.items() if said.is_rejected}
    wanted = {label.record for label in problem.example_labels} - rejected
    for listing, records in zip(problem.listings, problem.records_of, strict=True):
        if len(own := [record - records.start for record in rejected if record in records]) > 1:
            shared = set.intersection(*(set(listing.markup_of(number)) for number in own))
            if shared.difference(*(listing.markup_of(n - records.start) for n in wanted if n in records)):
                return True
    return False


def _is_closed(problem: Problem, slots: SlotFields) -> bool:
    """Whether every entry is a header, or a plain record with no words that could be a value it lacks."""
    is_record = np.array([not reason for listing in problem.listings for reason in listing.screened])
    is_typical = np.array(
        [own.likeness >= TYPICAL for listing in problem.listings for own in listing.choices]
    )
    is_firm = slots.states == State.FIRM
    is_plain = np.where(is_typical, min(2, is_firm.shape[1]), max(3, is_firm.shape[1] - 1)) <= is_firm.sum(
        axis=1
    )
    if not (is_plain & (slots.states != State.LOOSE).all(axis=1))[is_record].all():
        return False
    for record in np.flatnonzero(is_record & (slots.states == State.ABSENT).any(axis=1)).tolist():
        is_free = ~slots.is_foreign[problem.offsets[record] : problem.offsets[record + 1]]
        for first, last in slots.spans[record, is_firm[record]].tolist():
            is_free[first:last] = False
        if is_free[:, slots.states[record] == State.ABSENT].any():
            return False
    return True

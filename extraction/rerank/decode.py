"""From the reranker's probabilities to each record's fields, under the rules."""

import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Mask, logit
from extraction.labels.fields import Fields, FieldValue
from extraction.labels.label import labels_of
from extraction.labels.slot_fields import SlotFields
from extraction.records.gaps import GapKind
from extraction.rerank.features import CandidateSet
from extraction.rules.decoder import Potentials
from extraction.rules.view import Run
from extraction.training.problem import Problem
from extraction.training.rulebook import Rulebook

_LEAST_PROBABILITY = 0.4
# A column that this share of a source's records have takes a value down to this probability.
_USUAL, _LEAST_IF_USUAL = 0.3, 0.15
# Where the CRF reads a column in most records, so many words that no other column takes are its value, in a
# style that the examples lack, about half the time.
_MOSTLY, _PHRASE, _LEAST_IF_PHRASE = 0.6, 4, 0.035
_LEAST_REPEAT = 0.7
_REFUTED = 0.1
"""A firm slot's value is mostly judged above 0.9, so this little means that other sources refute it."""
_LEAST_IF_SPLIT = 0.001
"""For the values of an entry that a correction shows to hold several rows."""
_EXAMPLE_PROBABILITY = 0.99
_SURE = 0.9
_SEAM = re.compile(r"[0-9][A-Za-z]")
# A span that the reranker hasn't seen has these log-odds, and a part of the CRF's log-probability.
_UNSEEN = -3.5
_CRF_SHARE = 0.3
_PER_FIELD = -float(logit(_LEAST_PROBABILITY))


class Inferred(NamedTuple):
    """The cells that follow a correction of another record, and their values. One may be empty."""

    cells: Mask
    fields: Fields


def under_rules(
    case: CandidateSet,
    probabilities: Floats,
    rulebook: Rulebook,
    slots: SlotFields,
    inferred: Inferred | None = None,
) -> Fields:
    fields = _choose_values(rulebook.problem, case, probabilities, slots, inferred)
    if not rulebook.rules:
        return fields
    sure = np.flatnonzero(fields.certainty >= _SURE).tolist()
    rulebook.learn_penalties(
        {
            r: labels_of(fields.spans[r].tolist(), rulebook.views[r].size)
            for r in sure[:: len(sure) // 100 + 1]
        }
    )
    return rulebook.enforce(fields, partial(_potentials, case, probabilities, fields), _PER_FIELD)


def _potentials(case: CandidateSet, probabilities: Floats, fields: Fields, record: int) -> Potentials:
    """A labeling scores the sum of its values' log-odds."""
    odds, offsets = case.span_odds, case.problem.offsets
    tokens, labels = slice(offsets[record], offsets[record + 1]), odds.opens.shape[1] + 1
    stays = np.diff(odds.stays[tokens], axis=0, prepend=odds.stays[tokens][:1])
    token, start, end = (
        np.pad(_CRF_SHARE * a, ((0, 0), (1, 0)))
        for a in (stays, odds.opens[tokens] - stays, odds.closes[tokens])
    )
    start[:, 1:] += _UNSEEN
    own = slice(*np.searchsorted(case.records, (record, record + 1)))
    _, columns, firsts, lasts = (array[own] for array in case.candidates)
    chosen = (fields.spans[record, columns] == np.column_stack((firsts, lasts))).all(axis=1)
    judged = logit(
        np.where(chosen, fields.probabilities[record, columns], probabilities[own]).clip(1e-4, 1 - 1e-4)
    )
    gains = judged + _PER_FIELD - _UNSEEN - _CRF_SHARE * odds.of(case.firsts[own], case.lasts[own], columns)
    runs = map(Run, (columns + 1).tolist(), firsts.tolist(), lasts.tolist())
    return Potentials(
        token, start, end, np.zeros((labels, labels)), dict(zip(runs, gains.tolist(), strict=True))
    )


def _least_probabilities(case: CandidateSet) -> Floats:
    """Where many of a source's records have a column, a blank is likelier wrong than a doubtful value."""
    starts, is_read = [own.start for own in case.problem.records_of], case.weights.max(axis=1) > _LEAST_REPEAT

    def usual(fields: Fields) -> Floats:
        filled = np.add.reduceat(fields.filled & is_read[:, None], starts, dtype=int)
        shares = filled / (np.add.reduceat(is_read, starts, dtype=int)[:, None] + 1)
        return np.asarray(shares[case.sources, case.columns])

    is_phrase = (usual(case.round.fields) >= _MOSTLY) & (case.lengths >= _PHRASE) & is_read[case.records]
    return np.select(
        (is_phrase, usual(case.current) >= _USUAL), (_LEAST_IF_PHRASE, _LEAST_IF_USUAL), _LEAST_PROBABILITY
    )


def _settle(case: CandidateSet, probabilities: Floats, slots: SlotFields) -> tuple[Mask, Mask]:
    """The cells that their slots decide, and the candidates that are those slots' values.

    A slot yields to a likelier candidate in it: of a column that has no slot in the record, or of its own
    column where it is a stretch of running text or other sources refute it.
    """
    records, columns, firsts, lasts = case.candidates
    spans, is_settled = slots.spans, slots.is_settled
    is_own = case.candidates.are(spans)
    bars = np.full(is_settled.shape, _LEAST_REPEAT)
    np.maximum.at(bars, (records[is_own], columns[is_own]), probabilities[is_own])
    likely, values = np.flatnonzero(~is_own & (probabilities > _LEAST_REPEAT)), case.problem.slots.values
    cells = zip(records[likely].tolist(), columns[likely].tolist(), strict=True)
    is_open = np.array([not is_settled[c] or bool(c in values and values[c].setting) for c in cells], bool)
    # Other sources can show that a slot holds more than the value, such as a remark.
    is_refuted = np.zeros(is_settled.shape, bool)
    if len(case.problem.listings) > 1:
        is_refuted[records[is_own], columns[is_own]] = probabilities[is_own] < _REFUTED
    rivals = likely[is_open | is_refuted[records[likely], columns[likely]]]
    held = spans[records[rivals]]
    overlaps = (firsts[rivals, None] < held[..., 1]) & (held[..., 0] < lasts[rivals, None])
    rival, column = np.nonzero(overlaps & (probabilities[rivals, None] > bars[records[rivals]]))
    is_settled[records[rivals[rival]], column] = False
    return is_settled, is_own & is_settled[records, columns]


def _is_misplaced(case: CandidateSet) -> Mask:
    """Text in a foreign slot; and struck text, unless a label is struck or most of the record is."""
    table, is_struck = case.round.label_table, case.problem.token_slots[1]
    offsets = case.problem.offsets
    takes_struck = (is_struck[offsets[:-1, None] + table.spans[..., 0]] & (table.qualities > 0)).any(axis=0)
    is_void = 2 * np.add.reduceat(is_struck, offsets[:-1], dtype=int) > np.diff(offsets)
    found = (
        (is_struck[case.firsts] | is_struck[case.lasts - 1])
        & ~takes_struck[case.columns]
        & ~is_void[case.records]
    )
    return np.asarray(found | case.problem.slots.is_foreign[case.firsts, case.columns])


def _complete_words(problem: Problem, fields: Fields, is_settled: Mask) -> None:
    """Digits and letters are tokens apart. Where the examples join them, "2e" must not be read as "2"."""
    for column, values in enumerate(zip(*problem.examples.rows, strict=True)):
        is_open = fields.filled[:, column] & ~is_settled[:, column]
        for record in np.flatnonzero(is_open).tolist() if any(map(_SEAM.search, values)) else ():
            gaps, spans = problem.entries[record].gaps, fields.spans[record]
            for side, step in enumerate((-1, 1)):
                gap = gaps[edge := spans[column, side]]
                if not gap.text and gap.kind == GapKind.JOINED and edge not in spans[:, 1 - side]:
                    spans[column, side] += step


def _choose_values(
    problem: Problem, case: CandidateSet, probabilities: Floats, slots: SlotFields, inferred: Inferred | None
) -> Fields:
    """Give each column its likeliest candidate that no likelier value overlaps, unless a slot settles it."""
    last, current = case.round, case.current
    records, columns = case.records, case.columns
    fields = Fields(np.zeros_like(current.spans), np.zeros_like(current.probabilities))
    for label in problem.labels:
        found = [column for column, match in enumerate(label.places) if match and match.is_whole]
        said = [match[:2] for match in label.places if match] if label.origin == "correction" else None
        fields.spans[label.record, found] = (
            np.reshape(said, (-1, 2)) if said else last.fields.spans[label.record, found]
        )
        fields.probabilities[label.record, found] = _EXAMPLE_PROBABILITY
    is_settled, own = _settle(case, probabilities, slots)
    fields.spans[is_settled] = case.problem.slots.spans[is_settled]
    np.maximum.at(fields.probabilities, (records[own], columns[own]), probabilities[own])
    probabilities = probabilities * ~(is_settled[records, columns] | _is_misplaced(case))
    # Nothing shows what a column is that every example leaves empty.
    is_shown = [
        any(values)
        for values in zip(*problem.examples.rows, *(own.stated for own in problem.labels), strict=True)
    ]
    probabilities = probabilities * np.array(is_shown)[columns]
    if inferred:
        for first, last_token in inferred.fields.spans.transpose(1, 2, 0):
            is_taken = (fields.spans[..., 0] < last_token[:, None]) & (first[:, None] < fields.spans[..., 1])
            fields.spans[is_taken], fields.probabilities[is_taken] = 0, 0
        fields.spans[inferred.cells] = inferred.fields.spans[inferred.cells]
        fields.probabilities[inferred.cells] = (inferred.fields.probabilities * fields.filled)[inferred.cells]
        probabilities = probabilities * ~inferred.cells[records, columns]
    # A correction of an entry's second row says that it has one, so no value runs over its separators.
    further_rows = dict(
        sorted(key for key, own in problem.corrections.items() if key[1] and not own.is_rejected)
    )
    is_split = np.isin(records, list(further_rows))
    cuts = np.cumsum(case.problem.gaps.kinds >= GapKind.BRACKET)
    probabilities = probabilities * ~(is_split & (cuts[case.right - 1] > cuts[case.left]))
    for (record, row_number), correction in problem.corrections.items():
        # What the user has replaced must not come back as a second row.
        is_single = record not in current.repeats and record not in further_rows
        said_of = [c for c, match in correction.places.items() if not row_number and (is_single or not match)]
        probabilities = probabilities * ~((records == record) & np.isin(columns, said_of))
    spans = fields.spans.tolist()
    likely = np.flatnonzero(probabilities >= np.where(is_split, _LEAST_IF_SPLIT, _least_probabilities(case)))
    order = likely[np.argsort(-probabilities[likely], kind="stable")]
    ranked = (array[order].tolist() for array in (*case.candidates, probabilities))
    for record, column, first, end, probability in zip(*ranked, strict=True):
        row = spans[record]
        taken = [*row, *(repeat[1:3] for repeat in fields.repeats.get(record, ()))]
        if any(start < end and first < stop for start, stop in taken):
            continue
        count = sum(own.column == column for own in fields.repeats.get(record, ()))
        is_likely = probability >= (_LEAST_PROBABILITY if record in fields.repeats else _LEAST_REPEAT)
        if not row[column][1]:
            if (
                probability >= _LEAST_PROBABILITY
                or record not in further_rows
                or current.spans[record, column, 1]
            ):
                row[column] = [first, end]
                fields.probabilities[record, column] = probability
        elif is_likely or count < further_rows.get(record, 0):
            fields.repeats.setdefault(record, []).append(FieldValue(column, first, end, probability))
    fields.spans[:] = spans
    is_taken = case.candidates.are(fields.spans)
    runners_up = np.zeros_like(fields.probabilities)
    np.maximum.at(runners_up, (records, columns), np.where(is_taken, 0, np.minimum(probabilities, 0.5)))
    _complete_words(problem, fields, is_settled)
    return replace(fields, runners_up=runners_up)

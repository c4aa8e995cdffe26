"""What the columns' slots hold in every record of a run."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from extraction.arrays import Ints, Mask
from extraction.labels.corrections import RecordCorrection
from extraction.labels.fields import Fields
from extraction.labels.label import Label
from extraction.labels.slot_columns import Shown, slots_for
from extraction.labels.slot_values import ColumnSlot, SlotValue, by_slot, read_slot
from extraction.records.entries import Entry
from extraction.records.listing import TYPICAL, Listing
from extraction.records.record_set import RecordSet
from extraction.records.slots import Template
from extraction.records.trees import TEXT
from extraction.types import Span

_WELL_ALIGNED = 0.8
"""Where fewer of a slot's values are firm, the list is hand-typed, and none of them is trusted."""

_EMPHASIS = {"a", "b", "cite", "em", "i", "strong", "u"}

ColumnSlots = list[list[ColumnSlot]]
"""One source's, by column. A record that lacks the first slot may have the next, which lies within it."""


class State(IntEnum):
    NO_SLOT = 0
    """No slot of the source gives the column's examples back."""
    ABSENT = 1
    EMPTY = 2
    LOOSE = 3
    """The slot has a value, which is one candidate among others."""
    FIRM = 4


# An enum's members are slow to look up.
_ABSENT, _EMPTY, _LOOSE = map(int, (State.ABSENT, State.EMPTY, State.LOOSE))


@dataclass(frozen=True)
class SlotFields:
    """The arrays have a row for each record and a column for each column."""

    columns: list[ColumnSlots]
    """By source."""
    states: Ints
    spans: Ints
    """First and last token, or (0, 0) for a value that has none."""
    values: dict[tuple[int, int], SlotValue]
    is_foreign: Mask
    """By token and column: where a record lacks the slot, what the examples show to be something else."""

    @property
    def is_settled(self) -> Mask:
        return np.asarray((self.states == State.FIRM) | (self.states == State.EMPTY))

    def under(
        self, corrections: Mapping[tuple[int, int], RecordCorrection], inferred: Mask | None = None
    ) -> "SlotFields":
        """A slot decides no cell that a correction reads otherwise, or that follows such a correction."""
        states = self.states.copy() if inferred is None else np.where(inferred, State.LOOSE, self.states)
        for (record, _), said in corrections.items():
            for column, match in said.places.items():
                if self.spans[record, column].tolist() != list(match[:2] if match else (0, 0)):
                    states[record, column] = State.LOOSE
        return replace(self, states=states)

    def imposed_on(self, fields: Fields, offsets: Ints) -> Fields:
        """For a reading made without the slots. Their values are sure, and no other may overlap one."""
        is_settled, (firsts, lasts) = self.is_settled, fields.spans.transpose(2, 0, 1)
        clashes = self.is_foreign[offsets[:-1, None] + firsts, np.arange(firsts.shape[1])]
        for first, last in (self.spans * is_settled[:, :, None]).transpose(1, 2, 0):
            clashes |= (firsts < last[:, None]) & (first[:, None] < lasts)
        kept = fields.only(~clashes)
        sure = np.where(is_settled, self.spans[:, :, 1] > 0, kept.probabilities)
        return Fields(np.where(is_settled[:, :, None], self.spans, kept.spans), sure)


def choose_slots(
    records: RecordSet, labels: Sequence[Label], pinned: Container[tuple[int, int]] = ()
) -> list[ColumnSlots]:
    """`labels` are the examples'. Two columns take the same slot only if there is no other."""
    found = []
    for listing, own in zip(records.listings, records.records_of, strict=True):
        # An example may stand in several records, of which the first is the best.
        held = {label.example: label for label in reversed(labels) if label.record in own}
        columns: ColumnSlots = []
        for column, name in enumerate(records.examples.columns):
            shown = [
                Shown(
                    label.record - own.start,
                    records.examples.rows[row][column],
                    label.places[column],
                    (label.record, column) in pinned,
                )
                for row, label in held.items()
                if row is not None
            ]
            taken = [slots[0] for slots in columns if slots]
            slots = slots_for(listing, name, sorted(shown, key=lambda each: not each.value))
            slots = [slot for slot in slots if slot not in taken] or slots
            columns.append([slot for slot in slots if slot is slots[0] or slot.slot in slots[0].inside])
        found.append(columns)
    return found


def read_slots(records: RecordSet, columns: list[ColumnSlots]) -> SlotFields:
    shape = len(records.entries), len(records.examples.columns)
    offsets = records.offsets
    is_foreign = np.zeros((offsets[-1], shape[1]), bool)
    read = SlotFields(columns, np.zeros(shape, np.int64), np.zeros((*shape, 2), np.int64), {}, is_foreign)
    for listing, own, slots_of in zip(records.listings, records.records_of, columns, strict=True):
        page, states = listing.page, read.states[own.start : own.stop]
        for number, record in enumerate(own if any(slots_of) else ()):
            placed, entry = by_slot(tree := listing.alignment.tree(number)), listing.entries[number]
            found, spans = [], []
            for column, slots in enumerate(slots_of):
                value = None
                for slot in slots:
                    if value := read_slot(page, tree, slot, placed):
                        break
                if value and value.value:
                    read.values[record, column] = value
                found.append((_LOOSE if value.value else _EMPTY) if value else _ABSENT * bool(slots))
                spans.append(
                    _tokens_of(entry, value.span) if value and value.value and not value.place else (0, 0)
                )
            states[number], read.spans[record] = found, spans
        for column in range(shape[1]):
            filled = np.flatnonzero(states[:, column] == State.LOOSE).tolist()
            settings = {number: read.values[own[number], column].setting for number in filled}
            states[_firm(listing, settings), column] = State.FIRM
        for number, column in np.argwhere(
            (states == State.ABSENT) & (states == State.FIRM).any(axis=0)
        ).tolist():
            tokens = slice(offsets[own[number]], offsets[own[number] + 1])
            is_foreign[tokens, column] = _foreign(listing, number, slots_of[column][0])
    return read


def _foreign(listing: Listing, record: int, column: ColumnSlot) -> list[bool]:
    """The tokens in the usual or captioned slots of others; and for numbers, those in a slot with none."""
    entry, alignment = listing.entries[record], listing.alignment
    held = alignment.summary[0][entry.tokens].tolist()
    numbered = {slot for slot, shape in zip(held, entry.shapes, strict=True) if shape[0] == "9"}
    others = {slot for slot in column.seen - column.inside if slot and alignment.share(slot) >= _WELL_ALIGNED}
    others -= _text_around(alignment.template, column.slot)
    for node in alignment.tree(record).walk():
        if (
            node.slot > 0
            and node.slot not in column.inside
            and "" not in alignment.template.slots[node.slot].traits["caption"]
        ):
            others |= {own.slot for own in node.walk()} - column.inside
    return [slot in others or (column.is_numeric and slot not in numbered) for slot in held]


def _text_around(template: Template, slot: int) -> set[int]:
    """The running text beside a plain link or emphasis. A value that lacks that markup stands in it."""
    slots = template.slots
    if slot <= 0 or slots[slot].kind not in _EMPHASIS or set(slots[slot].traits["classes"]) != {""}:
        return set()
    siblings = next((own.children for own in slots if slot in own.children), [])
    return {sibling for sibling in siblings if slots[sibling].kind == TEXT}


def _firm(listing: Listing, settings: Mapping[int, tuple[int, ...] | None]) -> list[int]:
    """The records whose value markup sets off, or that have the list's usual setting, if those are most."""
    typical = Counter(own for number, own in settings.items() if listing.choices[number].likeness >= TYPICAL)
    trusted = {(), *(own for own, _ in typical.most_common(1) if own)}
    is_aligned = sum(typical[own] for own in trusted) >= _WELL_ALIGNED * typical.total()
    return [number for number, own in settings.items() if is_aligned and own in trusted]


def _tokens_of(entry: Entry, span: Span) -> tuple[int, int]:
    starts = entry.page.tokens.starts
    first, last = bisect_left(starts, span.start), bisect_left(starts, span.end)
    if first == last or first not in entry.tokens:
        return 0, 0
    own = entry.tokens.index(first)
    return own, min(own + last - first, len(entry))

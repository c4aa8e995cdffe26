"""What the template says of a candidate value, and of its record."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, Mask
from extraction.labels.slot_fields import State
from extraction.records.listing import Listing
from extraction.rerank.candidates import Candidates
from extraction.training.problem import Problem
from extraction.training.rounds import Round

Feature = tuple[str, np.ndarray]


class _Places(NamedTuple):
    """Where some stretches of tokens lie in the template."""

    first_slot: Ints
    last_slot: Ints
    opens_slot: Mask
    closes_slot: Mask
    is_struck: Mask


def _places(problem: Problem, records: Ints, firsts: Ints, lasts: Ints) -> _Places:
    offsets, (slots, is_struck) = problem.offsets, problem.token_slots
    firsts, lasts = offsets[records] + firsts, offsets[records] + lasts
    opens = (firsts == offsets[records]) | (slots[firsts - 1] != slots[firsts])
    closes = (lasts == offsets[records + 1]) | (slots[lasts % len(slots)] != slots[lasts - 1])
    return _Places(slots[firsts], slots[lasts - 1], opens, closes, is_struck[firsts] | is_struck[lasts - 1])


def slot_features(problem: Problem, last: Round, candidates: Candidates) -> Iterator[Feature]:
    records, columns, firsts, lasts = candidates
    states = problem.slots.states[records, columns]
    for state in list(State)[1:]:
        yield f"slot is {state.name.lower()}", states == state
    is_value = candidates.are(problem.slots.spans)
    yield "is firm slot", is_value & (states == State.FIRM)
    yield "in another column's slot", claimed(problem, candidates)

    table, width = last.label_table, problem.slots.states.shape[1]
    shown, shown_columns = np.nonzero(table.qualities > 0.5)
    labelled = _places(problem, shown, *table.spans[shown, shown_columns].T)
    own = _places(problem, records, firsts, lasts)
    groups, asked = problem.sources[shown] * width + shown_columns, problem.sources[records] * width + columns
    size = len(problem.listings) * width
    totals = np.bincount(groups, minlength=size)[asked] + 0.3
    yield from (("opens slot", own.opens_slot), ("closes slot", own.closes_slot))
    for name, known, offered in zip(_Places._fields, labelled, own, strict=True):
        codes, wanted = np.sort(known * size + groups), offered * size + asked
        count = np.searchsorted(codes, wanted, "right") - np.searchsorted(codes, wanted)
        yield f"labels agree: {name.replace('_', ' ')}", count / totals


def claimed(problem: Problem, candidates: Candidates) -> Mask:
    """Whether each candidate overlaps the firm value of another column."""
    records, columns, firsts, lasts = candidates
    found = np.zeros(len(records), bool)
    for column in np.flatnonzero((problem.slots.states == State.FIRM).any(axis=0)):
        first, last = problem.slots.spans[records, column].T
        is_firm = problem.slots.states[records, column] == State.FIRM
        found |= is_firm & (columns != column) & (firsts < last) & (first < lasts)
    return found


def template_features(listing: Listing, states: Ints, models: Floats) -> dict[str, Floats]:
    """`models` weighs the records by how surely they are wanted."""
    kinds, of_record = np.unique(
        list(map(id, listing.alignment.summary[1])), return_index=True, return_inverse=True
    )[1:]
    builds = [listing.alignment.summary[1][record] for record in kinds]
    usual: dict[int, float] = {}
    for build, weight in zip(builds, np.bincount(of_record, models).tolist(), strict=True):
        for slot in build:
            usual[slot] = usual.get(slot, 0.0) + weight
    total = sum(share**2 for share in sorted(usual.values()))
    is_present = states > State.ABSENT
    expected = models @ is_present
    return {
        "fills the template": np.array([sum(usual[s] ** 2 for s in sorted(b)) / total for b in builds])[
            of_record
        ],
        "is of the template": np.array([np.mean([usual[s] for s in sorted(b)] or [0]) for b in builds])[
            of_record
        ],
        "has the columns' slots": is_present @ expected / (expected.sum() + 0.01),
        "columns with slots": (states > State.NO_SLOT).mean(axis=1),
        "under a header": np.array([reason == "" for reason in listing.screened]) * 1.0,
    }

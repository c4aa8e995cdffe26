"""Partial labels: where in a record the values of a known row stand."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, Mask
from extraction.records.entries import Entry
from extraction.records.find import Match, find_in_entry, specificity
from extraction.records.row_matches import Values, is_convincing
from extraction.values.words import words_of

_MAX_PLACES = 6
_BEAM = 20
_MAX_COPIES = 3
_DOUBTFUL = 0.5

BY_USER = -1

Places = tuple[Match | None, ...]
"""By column; None where the value was not found."""


@dataclass(frozen=True)
class Label:
    """What is known of one record's fields. The rest of its text is unknown, not "no field"."""

    record: int
    places: Places
    stated: tuple[bool, ...]
    """By column, whether the known row has a value."""
    example: int | None = None
    """The example that it comes from, BY_USER for a correction, or None for what the model has read."""
    weight: float = 1.0
    absent: tuple[float, ...] = ()
    """By column, the log-odds that the record lacks a value that was not found. Empty where unknown."""
    slack: tuple[tuple[float, float], ...] = ()
    """By column, the cost of a field that starts before its match, and of one that ends after it."""
    sequence: tuple[int, ...] = ()
    """Every token's label, where all are known. It takes the place of `places`."""

    def as_sequence(self, size: int) -> tuple[int, ...]:
        """For learners that need whole labels: what was not matched counts as no field."""
        return self.sequence or tuple(
            labels_of([match[:2] if match else (0, 0) for match in self.places], size)
        )


def labels_of(spans: Sequence[Sequence[int]], size: int) -> list[int]:
    """Each token's label, from each column's first and last token."""
    labels = [0] * size
    for label, (first, last) in enumerate(spans, 1):
        labels[first:last] = [label] * (last - first)
    return labels


def label_examples(entries: Sequence[Entry], first_record: int, examples: Sequence[Values]) -> list[Label]:
    """Labels for the records of one source that hold an example."""
    found: dict[int, tuple[float, int, list[list[Match]]]] = {}
    for number, values in enumerate(examples):
        for weight, record, options in _holders(entries, values):
            if weight > found.get(record, (0.0,))[0]:
                found[record] = (weight, number, options)
    records = sorted(found)
    placed = place_alike([entries[record] for record in records], [found[record][2] for record in records])
    return [
        Label(first_record + record, places, tuple(map(bool, examples[found[record][1]])), found[record][1])
        for record, places in zip(records, placed, strict=True)
    ]


def _holders(entries: Sequence[Entry], values: Values) -> list[tuple[float, int, list[list[Match]]]]:
    """The record that holds most of a row, and its repeats."""
    holders = []
    for record in _shortlist(entries, values):
        entry = entries[record]
        options = [find_in_entry(entry, value) if value else [] for value in values]
        held = [(v, m) for v, m in zip(values, place(entry, options), strict=True) if m]
        weight = sum(specificity(value) * match.quality for value, match in held)
        is_own = any(not entry.borrowed[match.first] for _, match in held)
        # An author alone may be that of another book; people put what names a row first.
        is_named = len(held) > 1 or [value for value, _ in held] == [value for value in values if value][:1]
        if is_own and is_named and is_convincing(weight, len(held), values):
            whole = sum(specificity(value) * match.quality * wholeness(entry, match) for value, match in held)
            holders.append((whole, record, options))
    holders.sort(key=lambda holder: -holder[0])
    return [holder for holder in holders[:_MAX_COPIES] if holder[0] >= 0.98 * holders[0][0]]


def _shortlist(entries: Sequence[Entry], values: Values) -> list[int]:
    wanted = {word for value in values for word in words_of(value)}
    shared = [wanted.intersection(entry.words) for entry in entries]
    counts = Counter(word for words in shared for word in words)
    weights = {
        r: sum(counts[word] ** -0.5 for word in sorted(words)) for r, words in enumerate(shared) if words
    }
    return sorted(weights, key=lambda record: -weights[record])[:10]


def wholeness(entry: Entry, match: Match) -> float:
    """Near 1 for a match between two delimiters, and lower for one that is part of a longer phrase."""
    return 1 + 0.06 * sum(min(entry.gaps[edge].strength, 0.5) for edge in (match.first, match.last))


def place_alike(entries: Sequence[Entry], options: Sequence[list[list[Match]]]) -> list[Places]:
    """Where a value stands twice in a record, take the place that the source's other records use."""
    votes: Counter[Hashable] = Counter()
    for entry, columns in zip(entries, options, strict=True):
        for column, matches in enumerate(columns):
            for match in matches:
                for setting in _settings(entry, column, match):
                    votes[setting] += 1 / (len(matches) ** 2 * len(entries))  # type: ignore[assignment]
    return [place(entry, columns, votes) for entry, columns in zip(entries, options, strict=True)]


def drop_strays(entries: Sequence[Entry], placed: Sequence[Places]) -> list[Places]:
    """Keep a doubtful match only where it stands as that column's matches do in several other records."""

    def setting(entry: Entry, column: int, match: Match) -> Hashable:
        return column, entry.gaps[match.first], entry.inlines[match.first], entry.roles[match.first]

    pairs = list(zip(entries, placed, strict=True))
    counts = Counter(setting(e, c, match) for e, places in pairs for c, match in enumerate(places) if match)
    least = max(3, len(entries) / 5)
    return [
        tuple(
            match
            if match and (match.quality > _DOUBTFUL or counts[setting(entry, column, match)] >= least)
            else None
            for column, match in enumerate(places)
        )
        for entry, places in pairs
    ]


def _settings(entry: Entry, column: int, match: Match) -> Iterable[Hashable]:
    first, last = match.first, match.last
    yield column, "in", entry.blocks[first], entry.inlines[first], entry.roles[first]
    yield column, "after", entry.gaps[first]
    yield column, "before", entry.gaps[last]


def place(entry: Entry, options: Sequence[list[Match]], votes: Counter[Hashable] | None = None) -> Places:
    """One match per column, no two overlapping. Ties go to the columns' own order."""
    beam: list[tuple[float, Places]] = [(0.0, ())]
    for column, matches in enumerate(options):
        worth = {
            match: (1 + 0.02 * min(match.last - match.first, 20)) * match.quality * wholeness(entry, match)
            + (0.1 * sum(votes[s] for s in _settings(entry, column, match)) if votes else 0)
            for match in matches
        }
        grown = [(score, (*places, None)) for score, places in beam]
        for match in sorted(worth, key=lambda match: -worth[match])[:_MAX_PLACES]:
            for score, places in beam:
                taken = [other for other in places if other]
                if all(other.last <= match.first or match.last <= other.first for other in taken):
                    in_order = 0.001 * all(other.first < match.first for other in taken)
                    grown.append((score + worth[match] + in_order, (*places, match)))
        beam = sorted(grown, key=lambda item: -item[0])[:_BEAM]
    return beam[0][1]


class LabelTable(NamedTuple):
    """By record and column, with zeros where there is no label."""

    spans: Ints
    qualities: Floats
    stated: Floats
    absent: Floats
    is_example: Mask
    """By record."""


def tabulate_labels(labels: Sequence[Label], records: int, columns: int) -> LabelTable:
    places, (stated, absent) = np.zeros((records, columns, 3)), np.zeros((2, records, columns))
    is_example, own = np.zeros(records, bool), [label.record for label in labels]
    if labels:
        places[own] = [[match or (0, 0, 0) for match in label.places] for label in labels]
        stated[own], absent[own] = [label.stated for label in labels], [label.absent for label in labels]
        is_example[own] = [label.example is not None for label in labels]
    return LabelTable(places[:, :, :2].astype(np.int64), places[:, :, 2], stated, absent, is_example)

"""Labels from the examples: the records that hold one, and where its values stand in them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from extraction.labels.corrections import ByRow
from extraction.labels.label import Label, Origin
from extraction.labels.placing import place, place_alike, wholeness
from extraction.records.entries import Entry
from extraction.records.find import Match, as_shown, find_in_entry, specificity
from extraction.records.record_set import RecordSet
from extraction.records.row_matches import Values, is_convincing
from extraction.values.compare import differ_in_marks, exact_form
from extraction.values.words import words_of

_MAX_COPIES = 3
_AS_GOOD = 0.98
"""A record that holds this share of what the best one holds is a repeat of it."""
_BY_CHANCE = 0.6
"""An example found less than this share as fully as the source's best one only has words in common."""


Pins = Mapping[tuple[int, int], Match]
"""By record and column: which place the user meant, where an example's value stands twice in its record."""


@dataclass(frozen=True)
class FromExamples(Origin):
    pins: Pins = field(default_factory=dict)

    def labels(self, records: RecordSet) -> list[Label]:
        return [
            replace(
                label, places=tuple(self.pins.get((label.record, c), m) for c, m in enumerate(label.places))
            )
            for listing, own in zip(records.listings, records.records_of, strict=True)
            for label in label_examples(listing.entries, own.start, records.examples.rows)
        ]


def pins_of(records: RecordSet, examples: Sequence[Label], said: ByRow) -> Pins:
    """An example is only text. A correction that gives the same words says where they stand."""
    pins = {}
    for label in examples:
        entry, own = records.entries[label.record], said.get((label.record, 0))
        for column in own.spans if own else ():
            meant, matched = own and own.places[column], label.places[column]
            others = find_in_entry(entry, entry.quote(meant.first, meant.last)) if meant else []
            if meant and matched and len(others) > 1 and matched[:2] in (other[:2] for other in others):
                pins[label.record, column] = meant
    return pins


def label_examples(entries: Sequence[Entry], first_record: int, examples: Sequence[Values]) -> list[Label]:
    """Labels for the records of one source that hold an example."""
    found: dict[int, tuple[float, int, list[list[Match]]]] = {}
    shown = [as_shown(entries[0].page, values) for values in examples]
    holders = [_holders(entries, values) for values in shown]
    shares = [
        own[0][0] / sum(map(specificity, filter(None, values))) if own else 0
        for own, values in zip(holders, shown, strict=True)
    ]
    least = _BY_CHANCE * max(shares, default=0)
    for number, own in enumerate(holders):
        if shares[number] < least:
            continue
        for weight, record, options in own:
            if weight > found.get(record, (0.0,))[0]:
                found[record] = (weight, number, options)
    records = sorted(found)
    placed = place_alike([entries[record] for record in records], [found[record][2] for record in records])
    return [
        Label(first_record + record, places, tuple(map(bool, examples[row])), "example", example=row)
        for record, places in zip(records, placed, strict=True)
        for row in [found[record][1]]
    ]


def _holders(entries: Sequence[Entry], values: Values) -> list[tuple[float, int, list[list[Match]]]]:
    """The record that holds most of a row, and its repeats."""
    holders, marked = [], {}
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
            quotes = ((value, entry.quote(match.first, match.last)) for value, match in held)
            marked[record] = tuple(exact_form(text) for value, text in quotes if differ_in_marks(value, text))
    holders.sort(key=lambda holder: -holder[0])
    best = [holder for holder in holders if holder[0] >= _AS_GOOD * holders[0][0]]
    # Accents and tone marks are ignored only where that leaves one spelling, and none is exact.
    exact = [holder for holder in best if not marked[holder[1]]]
    is_sole = len({marked[record] for _, record, _ in best}) == 1
    return (exact or best * is_sole)[:_MAX_COPIES]


def _shortlist(entries: Sequence[Entry], values: Values) -> list[int]:
    wanted = {word for value in values for word in words_of(value)}
    shared = [wanted.intersection(entry.words) for entry in entries]
    counts = Counter(word for words in shared for word in words)
    weights = {
        r: sum(counts[word] ** -0.5 for word in sorted(words)) for r, words in enumerate(shared) if words
    }
    return sorted(weights, key=lambda record: -weights[record])[:10]

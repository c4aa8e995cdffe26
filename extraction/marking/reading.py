"""A page's table by its marked examples: by slots where those are firm, and by analogy elsewhere."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from extraction.labels.examples import label_examples
from extraction.labels.label import Label
from extraction.labels.slot_fields import State, choose_slots, read_slots
from extraction.marking.analogy import Skeleton, carry_over
from extraction.marking.records import Marks, holder_of, listing_like, place_in
from extraction.records.entries import Entry
from extraction.records.find import Match, find_in_entry
from extraction.records.listing import Listing
from extraction.records.outline import Outline
from extraction.records.record_set import RecordSet
from extraction.records.row_matches import Values
from extraction.types import Examples, RecordRef, Span
from extraction.values.words import TOKEN


class QuickRecord(NamedTuple):
    spans: tuple[Span, ...]
    cells: dict[int, tuple[str, Span]]
    """By column, the value and its place."""
    example: int | None
    """Which of the marked examples it is."""


class Repeat(NamedTuple):
    """A marked value that its record has more than once, so that the text alone doesn't say which."""

    record: RecordRef
    column: int
    value: str
    occurrence: int


@dataclass(frozen=True)
class QuickReading:
    records: list[QuickRecord]
    """Those within the stretch that was asked for."""
    count: int
    """On the whole page."""
    strays: list[tuple[int, int]]
    """The example and the column of each mark that lies outside its example's record."""
    repeats: list[Repeat]


def read_like(
    outline: Outline, columns: Sequence[str], marked: Sequence[Marks], typed: Sequence[Values], within: Span
) -> QuickReading:
    """`typed` are further examples, known by their text alone."""
    page = outline.page
    whole = listing_like(outline, marked, typed, len(columns))
    holders = [holder_of(whole, marks) for marks in marked]
    kept = [
        number
        for number, (choice, screened) in enumerate(zip(whole.choices, whole.screened, strict=True))
        if not screened or number in holders
    ]
    shown = {number for number in kept if _is_within(whole, number, within)}
    if not (numbers := sorted(shown | {number for number in holders if number is not None})):
        return QuickReading([], len(kept), [], [])
    listing = Listing(page, [whole.choices[number] for number in numbers])
    own = {numbers.index(holder): row for row, holder in enumerate(holders) if holder is not None}
    rows = [tuple(page.quote(m[c]) if c in m else "" for c in range(len(columns))) for m in marked]
    labels = {
        label.record: replace(label, example=len(marked) + (label.example or 0))
        for label in (label_examples(listing.entries, 0, typed) if typed else ())
    } | {record: _label(listing, record, row, marked[row], len(columns)) for record, row in own.items()}

    cells = _read(RecordSet(Examples(tuple(columns), (*rows, *typed)), [listing]), list(labels.values()), own)
    strays: list[tuple[int, int]] = []
    repeats: list[Repeat] = []
    for record, row in own.items():
        entry = listing.entries[record]
        for column, span in marked[row].items():
            if any(part.start < span.end and span.start < part.end for part in entry.spans):
                cells[record][column] = (page.quote(span), span)
                repeats += _repeats(whole, numbers[record], column, span)
            else:
                strays.append((row, column))
    records = [
        QuickRecord(entry.spans, cells[record], own.get(record))
        for record, entry in enumerate(listing.entries)
        if numbers[record] in shown and cells[record]
        # The rows that a cell spans have its value in the very same place.
        if record in own or not record or not cells[record].items() <= cells[record - 1].items()
    ]
    return QuickReading(records, len(kept) - len(shown) + len(records), strays, repeats)


def _is_within(listing: Listing, number: int, within: Span) -> bool:
    last = listing.choices[number].parts[-1].last - 1
    return within.start <= listing.page.tokens.starts[last] < within.end


def _label(listing: Listing, record: int, row: int, marks: Marks, width: int) -> Label:
    entry = listing.entries[record]
    places = tuple(place_in(entry, marks[column]) if column in marks else None for column in range(width))
    return Label(record, places, tuple(column in marks for column in range(width)), "example", example=row)


def _read(
    records: RecordSet, labels: Sequence[Label], marked: Collection[int]
) -> list[dict[int, tuple[str, Span]]]:
    slots = read_slots(records, choose_slots(records, labels))
    skeletons = list(map(Skeleton.of, records.entries))
    cells: list[dict[int, tuple[str, Span]]] = [{} for _ in skeletons]
    for column in range(len(records.examples.columns)):
        models = [(label, match) for label in labels if (match := label.places[column])]
        # A slot is chosen by the text, which a record may have in another place than the marked one.
        has_slot = bool(slots.is_settled[:, column].any()) and all(
            slots.spans[label.record, column, 0] == match.first
            for label, match in models
            if label.record in marked
        )
        for record, entry in enumerate(records.entries):
            state = slots.states[record, column]
            if has_slot and state in (State.FIRM, State.LOOSE):
                value = slots.values[record, column]
                cells[record][column] = (value.value, value.span)
            elif models and not has_slot:
                label, match = max(models, key=lambda m: skeletons[m[0].record].likeness(skeletons[record]))
                if tokens := carry_over(skeletons[label.record], match, skeletons[record]):
                    typed = records.examples.rows[label.example or 0][column]
                    if span := _span_of(entry, Match(*tokens, 1.0), typed):
                        cells[record][column] = (entry.page.quote(span), span)
    return cells


def _span_of(entry: Entry, match: Match, example: str) -> Span | None:
    """With the signs that the example has at its ends, such as a currency's, and its own closing bracket."""
    page, words = entry.page, list(TOKEN.finditer(example))
    tokens = entry.tokens[match.first : match.last]
    if not words or tokens[-1] - tokens[0] != len(tokens) - 1:
        return None
    start, end = page.tokens.starts[tokens[0]], page.tokens.ends[tokens[-1]]
    lead, trail = example[: words[0].start()], example[words[-1].end() :]
    if page.text.count("(", start, end) > page.text.count(")", start, end):
        trail = ")"
    return Span(
        start - len(lead) * page.text.endswith(lead, 0, start),
        end + len(trail) * page.text.startswith(trail, end),
    )


def _repeats(listing: Listing, record: int, column: int, span: Span) -> Iterator[Repeat]:
    page, entry = listing.page, listing.entries[record]
    value = page.quote(span)
    if sum(match.quality == 1 for match in find_in_entry(entry, value)) > 1:
        before = []
        for part in entry.spans:
            is_holder = part.start <= span.start < part.end
            before.append(page.quote(Span(part.start, span.start) if is_holder else part))
            if is_holder:
                break
        yield Repeat(listing.refs[record], column, value, " ".join(before).count(value))

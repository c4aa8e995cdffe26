"""Which sources of a run have nothing to learn from.

Sites of one subject share single values by chance, such as a country or an employer, and an example is then
found in part on a page that doesn't list it. That teaches nothing.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from heapq import nlargest

from extraction.types import Examples, Extraction, Record, SourceResult
from extraction.values.compare import Likeness, likeness
from extraction.values.words import words_of

_LEAST_SHARED = 2
"""A source with no example is taught if so many of its records are also on taught sources."""
_NEARLY = 0.95
"""Of the characters that the best source holds of an example. The rest allows for another spelling."""
_NEAREST = 5
"""Only so many records are searched for an example: its own is among those with most of its words."""
_WELL_FILLED = 2 / 3
"""The share of its cells that a source must fill to stay in the table when matching refuses it."""


def untaught_sources(examples: Examples, table: Extraction, readable: Collection[int]) -> set[int]:
    """`table` is the run without matching. Teaching spreads from the examples along shared rows."""
    with_examples = {
        number: table.sources[number] for number in readable if table.sources[number].examples_found
    }
    taught = _fullest_holders(examples, with_examples) if len(with_examples) > 1 else set(with_examples)
    while len(taught) < len(readable):
        shared: Counter[int] = Counter()
        for row in table.rows:
            records = {source: table.sources[source].records[at] for source, at in row.records}
            known = [record for source, record in records.items() if source in taught]
            shared.update(
                source
                for source, record in records.items()
                if source not in taught and any(_are_one(record, other, table.key) for other in known)
            )
        # An example that was found in part counts as one shared row.
        more = {
            n for n, size in shared.items() if size + bool(table.sources[n].examples_found) >= _LEAST_SHARED
        }
        if not more:
            break
        taught |= more
    return set(readable) - taught


def is_read_well(source: SourceResult, columns: Collection[str]) -> bool:
    """Whether the run without matching read it fully and surely, from what it learned on the others."""
    filled = sum(name in record.cells for record in source.records for name in columns)
    is_full = filled >= _WELL_FILLED * len(columns) * len(source.records)
    return is_full and not (source.error or source.needs_example or source.examples_found)


def _fullest_holders(examples: Examples, sources: Mapping[int, SourceResult]) -> set[int]:
    """The sources that hold some example as fully as any does."""
    found = set()
    for row in examples.rows:
        typed = {name: value for name, value in zip(examples.columns, row, strict=True) if value}
        held = {
            number: max((_length_held(typed, record) for record in _nearest(typed, source)), default=0)
            for number, source in sources.items()
        }
        found |= {number for number, own in held.items() if own and own >= _NEARLY * max(held.values())}
    return found or set(sources)


def _nearest(values: Mapping[str, str], source: SourceResult) -> list[Record]:
    """The few records with most of the example's words, since comparing values is slow."""
    wanted = {word for value in values.values() for word in words_of(value)}
    return nlargest(_NEAREST, source.records, key=lambda own: len(wanted.intersection(words_of(own.text))))


def _length_held(values: Mapping[str, str], record: Record) -> int:
    return sum(len(value) for name, value in values.items() if _has(record, name, value))


def _are_one(record: Record, other: Record, key: Collection[str]) -> bool:
    agreed = {name for name, own in record.cells.items() if _has(other, name, own.value)}
    return len(agreed) > 1 or not agreed.isdisjoint(key) or len(other.cells) == 1


def _has(record: Record, column: str, value: str) -> bool:
    return column in record.cells and likeness(record.cells[column].value, value) >= Likeness.PART

"""Which sources of a run have nothing to learn from.

Sites of one subject share single values by chance, such as a country or an employer, and an example is then
found in part on a page that doesn't list it. That teaches nothing.
"""

from collections import Counter
from collections.abc import Collection, Mapping

from extraction.types import Examples, Extraction, Record, SourceResult
from extraction.values.compare import Likeness, likeness

_LEAST_SHARED = 2
"""A source with no example is taught if so many of its records are also on taught sources."""
_NEARLY = 0.95
_WELL_FILLED = 2 / 3


def untaught_sources(examples: Examples, table: Extraction, readable: Collection[int]) -> set[int]:
    """`table` is the run without matching. Teaching spreads from the examples along shared rows."""
    taught = _holders(examples, {number: table.sources[number] for number in readable})
    while True:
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
            return set(readable) - taught
        taught |= more


def is_read_well(source: SourceResult, columns: Collection[str]) -> bool:
    """By what the other sources' CRFs share with its own."""
    filled = sum(name in record.cells for record in source.records for name in columns)
    is_full = filled >= _WELL_FILLED * len(columns) * len(source.records)
    return is_full and not (source.error or source.needs_example or source.examples_found)


def _holders(examples: Examples, sources: Mapping[int, SourceResult]) -> set[int]:
    """The sources that hold some example as fully as any does."""
    found = set()
    for row in examples.rows:
        typed = {name: value for name, value in zip(examples.columns, row, strict=True) if value}
        held = {
            number: max((_length_held(typed, record) for record in source.records), default=0)
            for number, source in sources.items()
            if source.examples_found
        }
        found |= {number for number, own in held.items() if own and own >= _NEARLY * max(held.values())}
    return found or {number for number, source in sources.items() if source.examples_found}


def _length_held(values: Mapping[str, str], record: Record) -> int:
    return sum(len(value) for name, value in values.items() if _has(record, name, value))


def _are_one(record: Record, other: Record, key: Collection[str]) -> bool:
    agreed = {name for name, own in record.cells.items() if _has(other, name, own.value)}
    return len(agreed) > 1 or not agreed.isdisjoint(key) or len(other.cells) == 1


def _has(record: Record, column: str, value: str) -> bool:
    return column in record.cells and likeness(record.cells[column].value, value) >= Likeness.PART

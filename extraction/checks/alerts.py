"""What a check found is said in the notes, and lowers the confidence of the cells that it concerns."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from extraction.corrections import Confirm, Correction, Override, Reread
from extraction.resolve.amendments import corrected_records
from extraction.types import Alert, Extraction

# Under the 0.9 at which a cell counts as sure, and over a half, since a check can be mistaken.
_DOUBTED = 0.7

Address = tuple[int, int, str]
"""Of a record's value or blank: its source, its record and its column."""


class Suspicion(NamedTuple):
    alert: Alert
    cells: Collection[Address] = ()


def settled_cells(table: Extraction, corrections: Sequence[Correction]) -> set[Address]:
    """Those on which the user has had the last word."""
    places = corrected_records(corrections, table.rows, table.sources)
    settled: set[Address] = set()
    for said in corrections:
        if isinstance(said, Reread | Override | Confirm) and said.record in places:
            place = places[said.record]
            records = [place[1:]] if isinstance(said, Reread) else table.rows[place[0]].records
            columns = dict(said.values) if isinstance(said, Confirm) else [said.column]
            settled.update((*record, column) for record in records for column in columns)
    return settled


def raise_alerts(table: Extraction, found: Iterable[Suspicion], settled: set[Address]) -> Extraction:
    found = sorted(found, key=lambda each: each.alert.source)
    alerts = tuple(alert for alert, _ in found)
    notes = tuple(f"{table.sources[alert.source].name}: {alert.message}" for alert in alerts)
    table = replace(table, alerts=alerts, notes=table.notes + notes)
    return lower_confidence(table, {cell for _, cells in found for cell in cells} - settled)


def lower_confidence(table: Extraction, doubted: set[Address]) -> Extraction:
    """A row's value stays as it is where a record that is not doubted gives it too."""
    if not doubted:
        return table
    records, rows = [list(source.records) for source in table.sources], list(table.rows)
    row_of = {place: number for number, row in enumerate(rows) for place in row.records}
    for source, record, column in doubted:
        own = records[source][record]
        if reading := own.cells.get(column):
            reading = replace(reading, confidence=min(reading.confidence, _DOUBTED))
            records[source][record] = replace(own, cells=own.cells | {column: reading})
        else:
            records[source][record] = replace(own, blanks=_lowered(own.blanks, column))
        if (number := row_of.get((source, record))) is None:
            continue
        row = rows[number]
        if not (cell := row.cells.get(column)):
            rows[number] = replace(row, blanks=_lowered(row.blanks, column))
        elif cell.origin == "read" and all((m.source, m.record, column) in doubted for m in cell.mentions):
            cell = replace(
                cell, confidence=min(cell.confidence, _DOUBTED), reading=min(cell.reading, _DOUBTED)
            )
            rows[number] = replace(row, cells=row.cells | {column: cell})
    sources = (
        replace(source, records=tuple(own)) for source, own in zip(table.sources, records, strict=True)
    )
    return replace(table, rows=tuple(rows), sources=tuple(sources))


def _lowered(blanks: dict[str, float], column: str) -> dict[str, float]:
    return {name: min(share, _DOUBTED) if name == column else share for name, share in blanks.items()}


def unfilled_cells(table: Extraction) -> set[Address]:
    """Where no record has a column, nothing was learned that could tell a blank from a missed value."""
    unfilled = {name for name in table.columns if not any(name in row.cells for row in table.rows)}
    places = (place for row in table.rows for place in row.records) if unfilled else ()
    return {(s, r, name) for s, r in places for name in unfilled & table.sources[s].records[r].blanks.keys()}

"""The user's corrections, applied to the records as read and to the merged rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.corrections import Accept, Confirm, Correction, Join, Override, Reread, Separate
from extraction.labels.corrections import RecordCorrection
from extraction.pages import Page
from extraction.types import Alternative, Cell, Reading, Record, RecordRef, RejectedRecord, Row, SourceResult

BY_USER = "You rejected it."


def amend_record(
    record: Record | RejectedRecord, correction: RecordCorrection, page: Page, columns: Sequence[str]
) -> Record | RejectedRecord:
    cells, blanks = (dict(record.cells), record.blanks) if isinstance(record, Record) else ({}, {})
    for column, span in correction.spans.items():
        cells.pop(columns[column], None)
        if span:
            cells[columns[column]] = Reading(page.quote(span), 1.0, span)
    if correction.is_rejected or (correction.spans and not cells):
        return RejectedRecord(record.text, record.spans, BY_USER, record.ref)
    if not cells:
        return record
    blanks = blanks | {columns[column]: 1.0 for column, match in correction.places.items() if not match}
    in_order = {c: cells[c] for c in columns if c in cells}
    blanks = {c: blanks[c] for c in columns if c in blanks and c not in cells}
    return Record(record.text, record.spans, in_order, record.ref, blanks=blanks)


def links_of(corrections: Sequence[Correction], records: Sequence[Record]) -> Iterator[tuple[int, int, bool]]:
    """Pairs of records, by position, and whether they are one row. The latest comes first."""
    said = [each for each in reversed(corrections) if isinstance(each, Join | Separate)]
    numbers = {record.ref: number for number, record in enumerate(records)} if said else {}
    for each in said:
        if {each.record, each.other} <= numbers.keys():
            yield numbers[each.record], numbers[each.other], isinstance(each, Join)


def corrected_records(
    corrections: Sequence[Correction], rows: Sequence[Row], sources: Sequence[SourceResult]
) -> dict[RecordRef, tuple[int, int, int]]:
    """Of the table's records that corrections name: the positions of its row, its source and itself."""
    texts = {own.text for each in corrections for own in vars(each).values() if isinstance(own, RecordRef)}
    return {
        ref: (number, source, record)
        for number, row in enumerate(rows if texts else ())
        for source, record in row.records
        if (ref := sources[source].records[record].ref).text in texts
    }


def amend_rows(
    rows: Sequence[Row],
    sources: Sequence[SourceResult],
    columns: Sequence[str],
    corrections: Sequence[Correction],
) -> tuple[Row, ...]:
    places = corrected_records(corrections, rows, sources)
    amended = list(rows)
    for said in corrections:
        if not isinstance(said, Reread | Override | Confirm) or said.record not in places:
            continue
        number = places[said.record][0]
        read = rows[number]
        if not isinstance(said, Reread):
            for column, value in settled_values(said, columns).items():
                cell = _settle(read.cells.get(column), value) if value or column in read.cells else None
                amended[number] = _with(amended[number], columns, column, cell, None if value else 1.0)
        elif not isinstance(said, Accept):
            # It is later than whatever has settled this cell so far, so the cell is again as read.
            cell, blank = read.cells.get(said.column), read.blanks.get(said.column)
            amended[number] = _with(amended[number], columns, said.column, cell, blank)
    return tuple(amended)


def settled_values(said: Override | Confirm, columns: Sequence[str]) -> dict[str, str]:
    pairs = said.values if isinstance(said, Confirm) else ((said.column, said.value),)
    return {column: value for column, value in pairs if column in columns}


def _with(row: Row, columns: Sequence[str], column: str, cell: Cell | None, blank: float | None) -> Row:
    cells, blanks = {**row.cells, column: cell}, {**row.blanks, column: blank}
    return replace(
        row,
        cells={c: own for c in columns if (own := cells.get(c))},
        blanks={c: share for c in columns if (share := blanks.get(c)) is not None},
    )


def _settle(read: Cell | None, value: str) -> Cell:
    """The cell with the user's value in front, and every other value that the sources gave behind it."""
    offered = [Alternative(read.value, read.support, read.mentions), *read.alternatives] if read else []
    adopted = next((offer for offer in offered if offer.value == value), None)
    others = tuple(offer for offer in offered if offer is not adopted)
    is_disputed = bool(read and read.is_disputed)
    if adopted:
        return Cell(value, 1.0, 1.0, adopted.support, adopted.mentions, others, "confirmed", is_disputed)
    return Cell(value, 1.0, 1.0, 0.0, (), others, "edited", is_disputed)

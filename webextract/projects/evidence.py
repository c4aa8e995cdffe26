"""Where a cell's value, and each of its rivals, was read."""

from collections.abc import Iterator
from dataclasses import dataclass

from webextract.projects.models import Cell, Record, RunSource


@dataclass(frozen=True)
class Piece:
    text: str
    is_value: bool = False


@dataclass(frozen=True)
class Quote:
    """One record's text, cut so that the value can be highlighted."""

    source: RunSource
    pieces: list[Piece]


@dataclass(frozen=True)
class Candidate:
    value: str
    support: float
    quotes: list[Quote]


def candidates_for(cell: Cell) -> list[Candidate]:
    """The cell's own value first, then those that lost the vote."""
    votes = [{"value": cell.value, "support": cell.support, "mentions": cell.mentions}, *cell.alternatives]
    records = Record.objects.select_related("source").in_bulk(
        {record_id for vote in votes for record_id, _, _ in vote["mentions"]}
    )
    return [
        Candidate(
            vote["value"],
            vote["support"],
            [
                Quote(records[record_id].source, list(_pieces(records[record_id], start, end)))
                for record_id, start, end in vote["mentions"]
            ],
        )
        for vote in votes
    ]


def _pieces(record: Record, start: int, end: int) -> Iterator[Piece]:
    for position, (offset, text) in enumerate(record.excerpts):
        if position:
            yield Piece(" … ")
        first, last = max(start - offset, 0), max(end - offset, 0)
        pieces = (Piece(text[:first]), Piece(text[first:last], is_value=True), Piece(text[last:]))
        yield from (piece for piece in pieces if piece.text)

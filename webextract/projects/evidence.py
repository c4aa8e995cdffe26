"""Where a cell's value, and each of its rivals, was read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from webextract.projects.located import Located
from webextract.projects.models import Cell, Record, Row, Run, Snapshot

MAX_QUOTES = 120
COLOURS = 6


@dataclass(frozen=True)
class Field:
    """What a record has for one column, and where in `Record.text` that was read."""

    column_id: int
    name: str
    colour: int
    value: str = ""
    start: int = 0
    end: int = 0
    place: str = ""
    """Where the value stands, if outside the visible text."""
    is_literal: bool = True
    """Whether the text from `start` to `end` is the value, so that marking it again gives the same."""


@dataclass(frozen=True)
class Piece:
    text: str
    field: Field | None = None


@dataclass(frozen=True)
class Quote:
    """One record's text, cut so that its fields can be highlighted."""

    record: Record
    pieces: list[Piece]
    snapshot: Snapshot | None
    """Of the page that has the record."""
    unseen: list[Field]
    """The values that its visible text doesn't show."""
    located: Located | None
    """Of the cell's value, if that is not simply on the record's page."""


@dataclass(frozen=True)
class Candidate:
    value: str
    support: float
    quotes: list[Quote]


@dataclass(frozen=True)
class Evidence:
    own: list[Quote]
    rivals: list[Candidate]
    silent: list[Quote]
    """The row's records that give no value for the column."""


def fields_of(record: Record, run: Run) -> list[Field]:
    """An address or a section is no stretch of the record's text, so its column has none."""
    fields = []
    for position, column in enumerate(run.text_columns):
        field = Field(column["id"], column["name"], position % COLOURS)
        if reading := record.cells.get(str(column["id"])):
            (start, end), value, place = record.place_of(reading), reading["value"], reading.get("place", "")
            is_literal = not place and " ".join(record.text[start:end].split()) == value
            field = replace(field, value=value, start=start, end=end, place=place, is_literal=is_literal)
        fields.append(field)
    return fields


def pieces_of(record: Record, run: Run) -> Iterator[Piece]:
    """An ellipsis stands where text between the record's parts is left out."""
    text, done = record.lines, 0
    for field in sorted(fields_of(record, run), key=lambda field: field.start):
        if done <= field.start < field.end and not field.place:
            yield Piece(text[done : field.start].replace("\n", " … "))
            yield Piece(text[field.start : field.end], field)
            done = field.end
    yield Piece(text[done:].replace("\n", " … "))


def unseen_fields(record: Record, run: Run) -> list[Field]:
    return [field for field in fields_of(record, run) if field.place]


def evidence_for(row: Row, column_id: int, cell: Cell | None) -> Evidence:
    records = list(
        row.records.select_related("source")
        .defer("source__regions", "source__failed_pages")
        .order_by("source__position", "position")[:MAX_QUOTES]
    )
    pages = {record.pk: pk for record in records for pk in record.source.snapshot_ids[record.page :][:1]}
    snapshots = Snapshot.objects.only("taken_at", "url").in_bulk(pages.values())
    quotes = {
        record.pk: Quote(
            record,
            list(pieces_of(record, row.run)),
            snapshots.get(pages.get(record.pk)),
            unseen_fields(record, row.run),
            Located.of(record, str(column_id)),
        )
        for record in records
    }

    # Runs of format 1 name a record by its id.
    ids: dict[int | str, int] = {name: own.pk for own in records for name in (own.pk, own.digest)}

    def take(mentions: Sequence[tuple[int | str, int, int]]) -> list[Quote]:
        return [quotes.pop(ids[name]) for name, _, _ in mentions if ids.get(name) in quotes]

    own = take(cell.mentions) if cell else []
    rivals = [
        Candidate(rival["value"], rival["support"], take(rival["mentions"]))
        for rival in (cell.alternatives if cell else ())
    ]
    return Evidence(own, rivals, list(quotes.values()))

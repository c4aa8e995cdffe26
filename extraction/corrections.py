"""A user's word on a record, a cell or a row. Where two corrections clash, the later one holds."""

from dataclasses import dataclass

from extraction.types import RecordRef


@dataclass(frozen=True)
class Reread:
    """The record was misread: this is its value. It becomes a label, and takes a rejected record back."""

    record: RecordRef
    column: str
    value: str
    """A stretch of the record's text, or empty if the record has no value for the column."""
    occurrence: int = 0
    """Which of the places where the record's text has it."""
    teaches: bool = True
    """Without this it changes only its own record."""


@dataclass(frozen=True)
class Accept(Reread):
    """The record was read rightly here. That says nothing against a value that the user gave its row."""


@dataclass(frozen=True)
class Override:
    """The sources are wrong: the row that holds the record shows this value. Nothing is learned.

    A value that one of the row's records gives is adopted with its mentions. Any other is marked as edited.
    """

    record: RecordRef
    column: str
    value: str


@dataclass(frozen=True)
class Confirm:
    """The row that holds the record is right with these values. Its records become labels."""

    record: RecordRef
    values: tuple[tuple[str, str], ...]
    """Column and value; an empty value confirms an empty cell."""
    teaches: bool = True


@dataclass(frozen=True)
class Reject:
    """The record is not one of the wanted things."""

    record: RecordRef
    teaches: bool = True


@dataclass(frozen=True)
class Join:
    """The rows that hold these two records are one."""

    record: RecordRef
    other: RecordRef


@dataclass(frozen=True)
class Separate:
    """These two records are not one row. To take a record out of a row, give one for each other record."""

    record: RecordRef
    other: RecordRef


@dataclass(frozen=True)
class ChooseRegion:
    """Include or exclude one of `SourceResult.regions`."""

    source: str
    name: str
    included: bool


@dataclass(frozen=True)
class ChooseFormat:
    """The source writes this column in one of `types.FORMATS`."""

    source: str
    column: str
    format: str


@dataclass(frozen=True)
class Teach:
    """These are rows of the source, which is read by them alone. With none, it lists something else."""

    source: str
    rows: tuple[tuple[tuple[str, str], ...], ...]
    """Each has columns and their values. The source lacks a column that is empty in all."""


Correction = Teach | Reread | Override | Confirm | Reject | Join | Separate | ChooseRegion | ChooseFormat

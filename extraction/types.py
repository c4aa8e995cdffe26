"""The nouns that the stages pass to each other, and that callers get back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import compress
from typing import Literal, get_args

from extraction.errors import InputError
from extraction.limits import MAX_CELL_LENGTH, MAX_EXAMPLES, check_column_limits

METHODS = (
    "auto", "base", "clique", "node", "pair", "full-bp", "trw1", "trw1-em", "pr-em", "staged",
    "collective-inference", "factored-crf", "factored-hmm", "ibt", "codl",
)  # fmt: skip
CLIQUE_KINDS = ("segments", "unigrams")
MAX_STRENGTH = 100

Render = Literal["auto", "always", "never"]
"""When a page's scripts are run in a browser; "auto" does so for an empty shell."""
AddressKind = Literal["link", "image"]
ValueType = Literal["text", "number", "money", "date", "time", "datetime", "link"]
VALUE_TYPES: tuple[ValueType, ...] = get_args(ValueType)
FORMATS = ("decimal-point", "decimal-comma", "day-first", "month-first", "year-first")
"""The ways of writing a number or a date between which a text alone may not decide."""
Stage = Literal["fetch", "match", "agree", "train", "merge"]
Progress = Callable[[Stage, str], None]
"""Told of each stage as it starts, with a line for a person. It may raise to stop the run."""


@dataclass(frozen=True)
class Examples:
    """The user's columns and example rows. An empty string is a cell that was left out.

    Without rows, the columns are found by their names.
    """

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...] = ()
    link_columns: tuple[tuple[str, str], ...] = ()
    """Columns that need no examples, each with the text column whose link it holds."""
    section_column: str = ""
    """A column that needs no examples either: it holds the heading above each record."""
    types: tuple[tuple[str, ValueType], ...] = ()
    """The columns whose type the user chose. The others' is worked out."""

    def __post_init__(self) -> None:
        names = [name.strip().casefold() for name in self.columns]
        if not names or not all(names):
            raise InputError("Every column needs a name.")
        check_column_limits(self.columns)
        for position, name in enumerate(names):
            if name in names[:position]:
                raise InputError(f"Two columns are named “{self.columns[position]}”.")
        if len(self.rows) > MAX_EXAMPLES:
            raise InputError(f"There are {len(self.rows)} examples; the limit is {MAX_EXAMPLES}.")
        for number, row in enumerate(self.rows, 1):
            if len(row) != len(names):
                raise InputError(f"Example {number} has {len(row)} cells for {len(names)} columns.")
            if any(len(cell) > MAX_CELL_LENGTH for cell in row):
                raise InputError(f"Example {number} has a cell of over {MAX_CELL_LENGTH:,} characters.")
        for name, text_column in self.link_columns:
            if not {name, text_column} <= set(self.columns) or text_column in dict(self.link_columns):
                raise InputError(
                    f"“{name}” cannot hold the link of “{text_column}”, which is no text column."
                )
        if self.section_column and self.section_column not in set(self.columns).difference(
            *self.link_columns
        ):
            raise InputError(f"“{self.section_column}” cannot hold the sections.")
        for name, kind in self.types:
            if name not in self.columns or kind not in VALUE_TYPES:
                raise InputError(
                    f"“{name}” cannot be of type “{kind}”. Choose from {', '.join(VALUE_TYPES)}."
                )

    @property
    def has_values(self) -> bool:
        return any(cell.strip() for row in self.rows for cell in row)

    def with_types(self, types: Mapping[str, ValueType]) -> "Examples":
        chosen = dict(self.types) | {self.column_named(name): kind for name, kind in types.items()}
        return replace(self, types=tuple(chosen.items()))

    def with_section(self, name: str) -> "Examples":
        """With a last column of this name for the records' sections, if a name is given."""
        if not (name := name.strip()) or name == self.section_column:
            return self
        if self.section_column:
            raise InputError(f"The column “{self.section_column}” holds the sections already.")
        rows = tuple((*row, "") for row in self.rows)
        return replace(self, columns=(*self.columns, name), rows=rows, section_column=name)

    def without_section(self) -> "Examples":
        kept = [name != self.section_column for name in self.columns]
        columns, *rows = (tuple(compress(row, kept)) for row in (self.columns, *self.rows))
        return Examples(columns, tuple(rows), self.link_columns)

    def with_links(self, columns: Sequence[str]) -> "Examples":
        """With a column after each of these, for the address that its text links to."""
        names, rows, pairs = list(self.columns), list(map(list, self.rows)), list(self.link_columns)
        for column in dict.fromkeys(map(self.column_named, columns)):
            place = names.index(column) + 1
            names.insert(place, f"{column} link")
            pairs.append((names[place], column))
            for row in rows:
                row.insert(place, "")
        return replace(self, columns=tuple(names), rows=tuple(map(tuple, rows)), link_columns=tuple(pairs))

    def column_named(self, name: str) -> str:
        """As the examples spell it."""
        for column in self.columns:
            if column.strip().casefold() == name.strip().casefold():
                return column
        raise InputError(f"“{name}” is not one of the columns: {', '.join(self.columns)}.")


@dataclass(frozen=True)
class Snapshot:
    """A source's bytes as they were fetched, uploaded or pasted."""

    name: str
    """What the user called the source: its URL as typed, or a file name."""
    body: bytes
    content_type: str = "text/html"
    """A Content-Type header's value: HTML or plain text, with the charset where it is known."""
    url: str = ""
    """The address after redirects; empty for a file or a paste."""
    etag: str = ""
    last_modified: str = ""
    """With `etag`, the site's headers for asking later whether the page has changed."""
    is_rendered: bool = False
    """Whether the body is what a browser made of the page."""
    fetched_at: datetime | None = field(default=None, compare=False)
    """When the site gave it, if that is known. “3 days ago” counts from then."""
    next_link: str = ""
    """The next page, as the site's `Link` header names it."""


@dataclass(frozen=True)
class Sheet:
    """One of the web pages that make a source."""

    url: str
    start: int
    """Where its text starts in the source's visible text."""


@dataclass(frozen=True)
class FailedSource:
    """Stands in for a source that could not be fetched or read."""

    name: str
    error: str


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a snapshot's visible text, in code points. A value's `location` may name another page."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Location:
    """Where a value stands, if that is an item page, a linked page, a page's data or a PDF."""

    page: str
    """Its address or file name."""
    span: Span
    """In that page's visible text, or in the text of its data."""
    is_data: bool = False
    page_number: int = 0
    """In a PDF, from 1."""


@dataclass(frozen=True, slots=True)
class Reading:
    """The value that one record gives for one column."""

    value: str
    confidence: float
    span: Span
    place: str = ""
    """Where the value stands if not in the visible text, as in `a[title]`. `span` is then its element's."""
    typed: str | None = None
    """As a cell's, like `unit` and `is_approximate`."""
    unit: str = ""
    is_approximate: bool = False
    location: Location | None = None


@dataclass(frozen=True, order=True)
class RecordRef:
    """Names a record by what it says, so that it is found again on a refetched page."""

    source: str
    """The source's name."""
    text: str
    occurrence: int = 0
    """Which of the source's entries with this very text."""
    row: int = 0
    """Which of the entry's rows, where it holds several."""


@dataclass(frozen=True, slots=True)
class Record:
    """One list entry of a source, split into the user's columns."""

    text: str
    spans: tuple[Span, ...]
    """Where the record stands. A heading or spanning cell that it draws on is a span of its own."""
    cells: dict[str, Reading]
    """By column name; an empty cell is absent."""
    ref: RecordRef = RecordRef("", "")
    flag: str = ""
    """Why it could not be decoded under the rules, if it couldn't."""
    addresses: tuple[str, ...] = ()
    """Of all its links and images, if the table has a column of them."""
    blanks: dict[str, float] = field(default_factory=dict)
    """For each text column that `cells` leaves out, the probability that the record has no value for it."""


@dataclass(frozen=True, slots=True)
class RejectedRecord:
    """An entry of a chosen list that was left out of the table."""

    text: str
    spans: tuple[Span, ...]
    reason: str
    ref: RecordRef = RecordRef("", "")


@dataclass(frozen=True)
class Region:
    """A part of a source that the user can include or exclude: a section of its records, or another list."""

    name: str
    """Unique within the source: the section's heading, or the list's first entry."""
    kind: Literal["section", "list"]
    size: int
    included: bool


@dataclass(frozen=True)
class ColumnFormat:
    """How one source writes a column of numbers or dates."""

    format: str = ""
    """One of FORMATS; empty where none is needed, or the values don't settle which."""
    is_chosen: bool = False
    choices: tuple[str, ...] = ()
    """The formats that can read some of the values."""
    ambiguous: int = 0
    """How many values stay text until a format is chosen."""
    sample: str = ""
    """One of those."""
    undated: int = 0
    """How many values such as “3 days ago” stay text, since it is not known when the page was fetched."""


@dataclass(frozen=True)
class MatchedColumn:
    """What a matched source seems to have for one column. Each tuple has a value for each shown record."""

    confidence: float
    """That this is the column or, if all its values are empty, that the source lacks it."""
    values: tuple[str, ...]
    alternatives: tuple[tuple[str, ...], ...] = ()
    """The likeliest first."""


@dataclass(frozen=True)
class Matching:
    """A guess at the columns of a source that holds no example, shown on a few of its records."""

    confidence: float
    """That the source lists the wanted things at all."""
    records: tuple[str, ...]
    """Their text."""
    columns: dict[str, MatchedColumn]
    """Of every text column."""
    by: Literal["matching", "language model"] = "matching"

    @property
    def rows(self) -> tuple[tuple[str, ...], ...]:
        return tuple(zip(*(column.values for column in self.columns.values()), strict=True))


@dataclass(frozen=True)
class Proposal:
    """A page's list as a table, where the user has named no columns."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    """A few of its records, which serve as the examples."""
    source: int = 0
    number: int = 1
    """Which of the page's lists it is. The main one is 1."""
    count: int = 1
    """How many lists the page offers."""


@dataclass(frozen=True)
class SourceResult:
    """What one source gave."""

    name: str
    records: tuple[Record, ...] = ()
    rejected: tuple[RejectedRecord, ...] = ()
    examples_found: tuple[int, ...] = ()
    """Positions in `Examples.rows`."""
    error: str | None = None
    """Why the source gave nothing."""
    regions: tuple[Region, ...] = ()
    needs_example: bool = False
    """Whether it was read so doubtfully, if at all, that one of its rows should be given as an example."""
    sheets: tuple[Sheet, ...] = ()
    next_url: str = ""
    """A next page that was found and not followed."""
    misfit: str = ""
    """Why a saved model no longer seems to fit it, if so."""
    formats: dict[str, ColumnFormat] = field(default_factory=dict)
    """By column, for those of numbers, money and dates."""
    origin: Literal["taught", "matched"] = "taught"
    """A matched source holds no example and shares no row, so its columns are a guess."""
    matching: Matching | None = None
    """That guess."""
    is_cut_short: bool = False
    """Whether its list goes on: on `next_url`, behind a button, or further down."""
    layout: str = ""
    """“items”, “linked”, “data” or “list and data”, if its records are not simply those that it shows."""
    failed_pages: tuple[FailedSource, ...] = ()
    """Its item pages or linked pages that gave nothing."""


@dataclass(frozen=True, slots=True)
class Mention:
    """Where a value of the table was read: `sources[source].records[record]`."""

    source: int
    record: int
    span: Span
    place: str = ""
    """As a reading's, like `location`."""
    location: Location | None = None


@dataclass(frozen=True, slots=True)
class Alternative:
    """A value that lost the vote for a cell."""

    value: str
    support: float
    """Its share of the vote."""
    mentions: tuple[Mention, ...]


@dataclass(frozen=True, slots=True)
class Cell:
    """One value of the merged table."""

    value: str
    confidence: float
    """The probability that the value is right."""
    reading: float
    """The probability that the value was read rightly from its pages, were there no rival."""
    support: float
    """The value's share of the sources' vote. With its alternatives' shares it makes 1."""
    mentions: tuple[Mention, ...]
    alternatives: tuple[Alternative, ...] = ()
    origin: Literal["read", "confirmed", "edited"] = "read"
    """An edited value was typed by the user and has no mentions; it is empty where the user cleared it."""
    is_disputed: bool = False
    """Whether the sources give several values. Links to different sites don't count."""
    typed: str | None = None
    """The value in its type's standard form. None in a column of text, and where it does not parse."""
    unit: str = ""
    """Its currency, unit or time zone, as the page writes it."""
    is_approximate: bool = False
    """As “3 days ago” and “1.2K” are."""


@dataclass(frozen=True, slots=True)
class Row:
    """One thing, merged from the records that list it."""

    cells: dict[str, Cell]
    """By column name; an empty cell is absent."""
    records: tuple[tuple[int, int], ...]
    """The (source, record) positions that were merged."""
    blanks: dict[str, float] = field(default_factory=dict)
    """For each text column that `cells` leaves out, the probability that it is rightly empty."""


@dataclass(frozen=True)
class Alert:
    """A sign that `sources[source]` was misread."""

    kind: Literal["example", "swap", "left out", "split"]
    source: int
    message: str
    offer: str = ""
    """The text of an entry that was left out, which would make a good example."""
    rejected: int | None = None
    """That entry's position among the source's rejected records, if it is one."""


@dataclass(frozen=True)
class Question:
    """A record worth the user's look: `sources[source].records[record]`, or `.rejected[record]`."""

    source: int
    record: int
    is_rejected: bool
    gain: float
    """How many cells the answer is expected to put right."""


@dataclass(frozen=True)
class Duplicate:
    """Two of the table's rows, by position, that were kept apart but may be one thing."""

    row: int
    other: int
    probability: float


@dataclass(frozen=True)
class RuleReport:
    """What one rule did."""

    text: str
    line: int
    penalty: float | None
    """As given or learned; None for a hard rule."""
    changed: int
    """How many records were read otherwise because of it."""
    violations: tuple[tuple[int, int], ...]
    """The (source, record) positions that still break it."""


@dataclass(frozen=True)
class Suggestion:
    """A rule that the examples obey."""

    text: str
    obeyed: float
    """The share of the records that obey it too."""


@dataclass(frozen=True)
class Training:
    """How much the sources overlap, and how training ended."""

    clusters: int = 0
    cliques_per_record: float = 0.0
    converged: bool = True


@dataclass(frozen=True)
class Extraction:
    """A run's result. With no rows, `notes` and the sources' errors say why."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    sources: tuple[SourceResult, ...]
    """In the order given."""
    method: str = "auto"
    key: tuple[str, ...] = ()
    """The columns that identify a row."""
    notes: tuple[str, ...] = ()
    """Messages for the user, such as an example that was found on no page."""
    questions: tuple[Question, ...] = ()
    """The most useful first."""
    lost_corrections: tuple[int, ...] = ()
    """Positions of the corrections whose record, column, text or region is no longer there."""
    rules: tuple[RuleReport, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    training: Training = Training()
    address_columns: dict[str, AddressKind] = field(default_factory=dict)
    """The columns that hold the addresses of links or images."""
    alerts: tuple[Alert, ...] = ()
    """Each is among the notes too, after its source's name."""
    types: dict[str, ValueType] = field(default_factory=dict)
    """Of every column."""
    duplicates: tuple[Duplicate, ...] = ()
    """The likeliest first."""
    proposal: Proposal | None = None
    """Where the columns came from, if none were given."""
    overruled_corrections: tuple[tuple[int, str], ...] = ()
    """Positions of the corrections that gave way to another, each with the column concerned, if any."""

"""The table as it is exported, whether it comes straight from the engine or from a database."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from extraction.types import Extraction, ValueType
from extraction.values.typed import Typed
from extraction.values.units import measure_of

CONFIDENCE_DIGITS = 4

Entry = str | float | Typed
"""One place of a flat table: text, a confidence or a count, or a typed value."""


@dataclass(frozen=True)
class TableCell:
    value: str
    confidence: float
    origin: str = "read"
    typed: str | None = None
    unit: str = ""
    is_approximate: bool = False


@dataclass(frozen=True)
class TableRow:
    cells: Mapping[str, TableCell]
    """By column name; an empty cell is absent."""
    sources: Sequence[str] = ()
    """The names of the sources that list the row."""
    blanks: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[TableRow]
    """Read once, so that it can stream from a database."""
    with_confidence: bool = False
    with_sources: bool = False
    is_typed: bool = False
    """Whether flat tables hold the typed forms, and JSON has them beside the values."""
    types: Mapping[str, ValueType] = field(default_factory=dict)
    units: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By column, the different units that its cells have."""

    @classmethod
    def of(
        cls,
        extraction: Extraction,
        *,
        with_confidence: bool = False,
        with_sources: bool = False,
        is_typed: bool = False,
    ) -> "Table":
        rows = [
            TableRow(
                {
                    name: TableCell(c.value, c.confidence, c.origin, c.typed, c.unit, c.is_approximate)
                    for name, c in row.cells.items()
                },
                [extraction.sources[at].name for at in sorted({source for source, _ in row.records})],
                row.blanks,
            )
            for row in extraction.rows
        ]
        units = {
            name: {row.cells[name].unit for row in rows if name in row.cells} for name in extraction.columns
        }
        return cls(extraction.columns, rows, with_confidence, with_sources, is_typed, extraction.types, units)

    def header(self) -> list[str]:
        """The columns and those added, under names that none of the user's has."""
        taken = {column.casefold() for column in self.columns}

        def free(name: str) -> str:
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            return name

        names, mixed = [], self._mixed_columns()
        for column in self.columns:
            names += [column, free(f"{column} unit")] if column in mixed else [column]
        if self.with_confidence:
            names += [free(f"{column} confidence") for column in self.columns]
        if self.with_sources:
            names += [free("Source count"), free("Sources")]
        return names

    def lines(self) -> Iterator[list[str | float]]:
        """Each row, flat, in the order of `header`."""
        for line in self.entries():
            yield [entry.form if isinstance(entry, Typed) else entry for entry in line]

    def entries(self) -> Iterator[list[Entry]]:
        """As `lines`, for files that tell a number or a date from text."""
        mixed = self._mixed_columns()
        for row in self.rows:
            cells = [row.cells.get(column) for column in self.columns]
            line: list[Entry] = []
            for column, cell in zip(self.columns, cells, strict=True):
                entry = self._entry(column, cell) if cell else ""
                if column not in mixed:
                    line.append(entry)
                else:
                    line += [entry._replace(unit=""), entry.unit] if isinstance(entry, Typed) else [entry, ""]
            if self.with_confidence:
                line += [round(cell.confidence, CONFIDENCE_DIGITS) if cell else "" for cell in cells]
            if self.with_sources:
                line += [len(row.sources), " | ".join(row.sources)]
            yield line

    def _entry(self, column: str, cell: TableCell) -> str | Typed:
        # No spreadsheet knows a date without a year, and "4 January" reads better than "--01-04".
        if not self.is_typed or not cell.typed or cell.typed.startswith("--"):
            return cell.value
        return Typed(self.types.get(column, "text"), cell.typed, cell.unit, cell.is_approximate)

    def _mixed_columns(self) -> set[str]:
        """Those whose typed forms mean nothing without their units. "€" and "EUR" are one unit."""
        return {
            column
            for column, units in self.units.items()
            if self.is_typed and len({measure_of(unit) for unit in units if unit}) > 1
        }

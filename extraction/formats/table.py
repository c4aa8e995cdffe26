"""The table as it is exported, whether it comes straight from the engine or from a database."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from extraction.types import Extraction, ValueType

CONFIDENCE_DIGITS = 4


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
    """Whether flat tables hold the typed forms."""
    types: Mapping[str, ValueType] = field(default_factory=dict)
    units: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By column, the different units that its cells have."""

    @classmethod
    def of(
        cls, extraction: Extraction, *, with_confidence: bool = False, with_sources: bool = False
    ) -> "Table":
        rows = [
            TableRow(
                {
                    name: TableCell(cell.value, cell.confidence, cell.origin)
                    for name, cell in row.cells.items()
                },
                [extraction.sources[at].name for at in sorted({source for source, _ in row.records})],
                row.blanks,
            )
            for row in extraction.rows
        ]
        return cls(extraction.columns, rows, with_confidence, with_sources)

    def header(self) -> list[str]:
        """The columns, then those added, under names that none of the user's has."""
        added = [f"{column} confidence" for column in self.columns] if self.with_confidence else []
        if self.with_sources:
            added += ["Source count", "Sources"]
        names = list(self.columns)
        for name in added:
            while name.casefold() in map(str.casefold, names):
                name += "_"
            names.append(name)
        return names

    def lines(self) -> Iterator[list[str | float]]:
        """Each row, flat, in the order of `header`."""
        for row in self.rows:
            cells = [row.cells.get(column) for column in self.columns]
            line: list[str | float] = [cell.value if cell else "" for cell in cells]
            if self.with_confidence:
                line += [round(cell.confidence, CONFIDENCE_DIGITS) if cell else "" for cell in cells]
            if self.with_sources:
                line += [len(row.sources), " | ".join(row.sources)]
            yield line

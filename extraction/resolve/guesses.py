"""A matched source's values are only as sure as the guess at its columns."""

from dataclasses import replace

from extraction.types import Matching, Reading, Record, SourceResult


def trust_in(matching: Matching, column: str) -> float:
    """A column that isn't read from the text, such as the section, is as right as the list."""
    return matching.confidence * (matching.columns[column].confidence if column in matching.columns else 1)


def as_guess(result: SourceResult, matching: Matching) -> SourceResult:
    """What the user has reread stays certain. A column that the source seems to lack stays empty."""
    lacking = {name for name, column in matching.columns.items() if not any(column.values)}

    def doubted(name: str, reading: Reading) -> Reading:
        return replace(reading, confidence=reading.confidence * trust_in(matching, name))

    def guessed(record: Record) -> Record:
        cells = {
            name: reading if reading.confidence == 1 else doubted(name, reading)
            for name, reading in record.cells.items()
            if name not in lacking or reading.confidence == 1
        }
        blanks = {
            name: 1.0 if own == 1 else trust_in(matching, name) * (1 if name in lacking else own)
            for name in matching.columns
            if name not in cells
            for own in [record.blanks.get(name, 0.0)]
        }
        return replace(record, cells=cells, blanks=blanks)

    return replace(result, records=tuple(map(guessed, result.records)), origin="matched", matching=matching)

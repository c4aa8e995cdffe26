"""A matched source's values are only as sure as the guess at its columns."""

from collections.abc import Callable, Container
from dataclasses import replace
from functools import partial

from extraction.types import Matching, Record, SourceResult


def trust_in(matching: Matching, column: str) -> float:
    """A column that isn't read from the text, such as the section, is as right as the list."""
    return matching.confidence * (matching.columns[column].confidence if column in matching.columns else 1)


def as_guess(result: SourceResult, matching: Matching) -> SourceResult:
    lacking = {name for name, column in matching.columns.items() if not any(column.values)}
    return replace(doubted(result, partial(trust_in, matching), lacking), matching=matching)


def doubted(
    result: SourceResult, trust: Callable[[str], float], lacking: Container[str] = ()
) -> SourceResult:
    """What the user has reread stays certain. A column that the source seems to lack stays empty."""

    def guessed(record: Record) -> Record:
        cells = {
            name: own if own.confidence == 1 else replace(own, confidence=own.confidence * trust(name))
            for name, own in record.cells.items()
            if name not in lacking or own.confidence == 1
        }
        blanks = {
            name: 1.0 if own == 1 else trust(name) * (1 if name in lacking else own)
            for name, own in (dict.fromkeys(record.cells, 0.0) | record.blanks).items()
            if name not in cells
        }
        return replace(record, cells=cells, blanks=blanks)

    return replace(result, records=tuple(map(guessed, result.records)), origin="matched")

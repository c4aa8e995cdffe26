"""Each column's type, and the typed form beside every value."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from extraction.corrections import ChooseFormat, Correction
from extraction.memo import NO_MEMO, Memo
from extraction.types import Cell, Examples, Reading, Record, Row, SourceResult, ValueType
from extraction.values.compare import plain_form
from extraction.values.formats import TypedColumn, type_values
from extraction.values.inference import infer_type
from extraction.values.parse import Context
from extraction.values.typed import Typed

Name = tuple[str, ...]
"""A record's values in the columns of text."""


def column_types(
    examples: Examples, sources: Sequence[SourceResult], contexts: Sequence[Context], links: Sequence[str]
) -> dict[str, ValueType]:
    chosen = dict.fromkeys(links, "link") | dict(examples.types)
    return {
        name: chosen.get(name)  # type: ignore[misc]
        or infer_type(
            [value.strip() for value in shown if value.strip()],
            [(_texts(source, name), context) for source, context in zip(sources, contexts, strict=True)],
        )
        for name, shown in zip(examples.columns, zip(*examples.rows, strict=True), strict=True)
    }


def _texts(source: SourceResult, column: str) -> list[str]:
    return [record.cells[column].value for record in source.records if column in record.cells]


def with_typed_readings(
    examples: Examples,
    types: Mapping[str, ValueType],
    sources: Sequence[SourceResult],
    contexts: Sequence[Context],
    corrections: Sequence[Correction],
    memo: Memo = NO_MEMO,
) -> list[SourceResult]:
    chosen = {(c.source, c.column): c.format for c in corrections if isinstance(c, ChooseFormat)}
    typed: list[dict[str, TypedColumn]] = [{} for _ in sources]
    naming = [name for name, kind in types.items() if kind == "text"]
    for column, kind in ((name, kind) for name, kind in types.items() if kind != "text"):
        for own, source, context in zip(typed, sources, contexts, strict=True):
            given = (_texts(source, column), kind, context, chosen.get((source.name, column), ""))
            own[column] = memo.result(("typed", source.name, column), given, partial(type_values, *given))
        tied = [n for n, own in enumerate(typed) if own[column].is_tied]
        known = _known_forms(examples, sources, typed, column, kind, naming) if tied else {}
        for n in tied:
            if shown := _shown_format(sources[n], typed[n][column], column, naming, known):
                typed[n][column] = type_values(_texts(sources[n], column), kind, contexts[n], shown=shown)
    return [_with_typed(source, own, types, memo) for source, own in zip(sources, typed, strict=True)]


def _name_of(record: Record, naming: Sequence[str]) -> Name:
    return tuple(plain_form(record.cells[c].value) if c in record.cells else "" for c in naming)


def _known_forms(
    examples: Examples,
    sources: Sequence[SourceResult],
    typed: Sequence[Mapping[str, TypedColumn]],
    column: str,
    kind: ValueType,
    naming: Sequence[str],
) -> dict[Name, set[float | str]]:
    """The values that the examples, and the sources with a settled format, give for each name."""
    known: dict[Name, set[float | str]] = defaultdict(set)
    rows = [dict(zip(examples.columns, map(str.strip, row), strict=True)) for row in examples.rows]
    shown = type_values([row[column] for row in rows], kind, Context()).values
    for row in (row for row in rows if row[column] in shown):
        known[tuple(plain_form(row[c]) for c in naming)].add(_size(shown[row[column]]))
    for source, own in zip(sources, typed, strict=True):
        for record in () if own[column].is_tied else source.records:
            if column in record.cells and (value := own[column].values.get(record.cells[column].value)):
                known[_name_of(record, naming)].add(_size(value))
    return known


def _size(typed: Typed) -> float | str:
    return float(typed.form) if typed.type in ("number", "money") else typed.form


def _shown_format(
    source: SourceResult,
    typed: TypedColumn,
    column: str,
    naming: Sequence[str],
    known: Mapping[Name, set[float | str]],
) -> str:
    """The one format under which the source agrees with what is known of its records, if there is one."""
    agreeing: set[str] = set()
    for record in (record for record in source.records if column in record.cells):
        forms = known.get(_name_of(record, naming), set())
        fitting = [f for f, own in typed.parses[record.cells[column].value].items() if _size(own) in forms]
        agreeing.update(fitting if len(fitting) == 1 and fitting[0] in typed.format.choices else ())
    return agreeing.pop() if len(agreeing) == 1 else ""


def _with_typed(
    source: SourceResult, typed: Mapping[str, TypedColumn], types: Mapping[str, ValueType], memo: Memo
) -> SourceResult:
    def filled(record: Record) -> Record:
        cells = {
            c: Reading(r.value, r.confidence, r.span, r.place, *own[1:], r.location)
            if c in typed and (own := typed[c].values.get(r.value))
            else r
            for c, r in record.cells.items()
        }
        return replace(record, cells=cells)

    if not typed or not source.records:
        return source
    formats = {name: own.format for name, own in typed.items() if types[name] not in ("link", "time")}
    records = memo.results(("typed", source.name), typed, filled, source.records)
    return replace(source, records=tuple(records), formats=formats)


def _beside(holder: Cell, typed: Typed | None) -> Cell:
    return (
        replace(holder, typed=typed.form, unit=typed.unit, is_approximate=typed.is_approximate)
        if typed
        else holder
    )


def with_typed_edits(
    rows: Sequence[Row], types: Mapping[str, ValueType], sources: Sequence[SourceResult]
) -> tuple[Row, ...]:
    """A value that the user adopted means what it did on its page. A new one is written as its row's are."""

    def filled(row: Row, column: str, cell: Cell) -> Cell:
        if cell.origin == "read" or types[column] == "text":
            return cell
        readings = (sources[m.source].records[m.record].cells[column] for m in cell.mentions)
        if read := next((r for r in readings if r.value == cell.value and r.typed), None):
            return replace(cell, typed=read.typed, unit=read.unit, is_approximate=read.is_approximate)
        formats = {own.format for s, _ in row.records if (own := sources[s].formats.get(column))} - {""}
        shown = formats.pop() if len(formats) == 1 else ""
        return _beside(
            cell, type_values([cell.value], types[column], Context(), shown=shown).values.get(cell.value)
        )

    return tuple(
        replace(row, cells={name: filled(row, name, cell) for name, cell in row.cells.items()})
        if any(cell.origin != "read" for cell in row.cells.values())
        else row
        for row in rows
    )


def format_notes(sources: Sequence[SourceResult]) -> Iterator[str]:
    for source in sources:
        for column, own in source.formats.items():
            if own.ambiguous:
                yield (
                    f"{source.name}: Nothing shows how “{own.sample}” in “{column}” is meant, so "
                    f"{_count(own.ambiguous)} text. Choose its format: {' or '.join(own.choices)}."
                )
            if own.undated:
                yield (
                    f"{source.name}: It is not known when the page was fetched, so {_count(own.undated)} "
                    f"text in “{column}”, which counts from that day. Give the page by its URL."
                )


def _count(values: int) -> str:
    return "1 value stays" if values == 1 else f"{values:,} values stay"

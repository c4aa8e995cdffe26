"""Stores the engine's result, and reads the table back."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from extraction import types
from webextract.projects.models import Cell, Record, Row, Run, RunSource
from webextract.projects.runs import end_run, fail_source

BATCH_SIZE = 2_000

RecordPlace = tuple[int, int]
"""The engine's name for a record: the positions of its source, and of it in that source."""


def store_extraction(run: Run, extraction: types.Extraction, page_texts: Sequence[str]) -> None:
    """Ends the run. `page_texts` has each source's visible text, which the spans point into."""
    column_ids = {column["name"]: column["id"] for column in run.columns}
    rows = Row.objects.bulk_create(
        (
            Row(run=run, position=position, source_count=len({source for source, _ in row.records}))
            for position, row in enumerate(extraction.rows)
        ),
        BATCH_SIZE,
    )
    row_pairs = list(zip(rows, extraction.rows, strict=True))
    row_ids = {place: stored.pk for stored, row in row_pairs for place in row.records}

    record_ids: dict[RecordPlace, int] = {}
    for source, result, text in zip(run.sources.all(), extraction.sources, page_texts, strict=True):
        for record in _store_source(source, result, text, column_ids, row_ids):
            record_ids[source.position, record.position] = record.pk

    Cell.objects.bulk_create(
        (
            _cell(stored, column_ids[name], cell, record_ids)
            for stored, row in row_pairs
            for name, cell in row.cells.items()
        ),
        BATCH_SIZE,
    )
    run.row_count, run.key = len(rows), list(extraction.key)
    run.save(update_fields=["row_count", "key"])
    end_run(run, Run.State.DONE if rows else Run.State.FAILED, extraction.notes)


def table_values(run: Run) -> Iterator[list[str]]:
    """Each row's values, in the order of the run's columns."""
    cells = (
        Cell.objects.filter(row__run=run)
        .order_by("row__position")
        .values_list("row_id", "column_id", "value")
    )
    for _, row in groupby(cells.iterator(), key=itemgetter(0)):
        values = {column_id: value for _, column_id, value in row}
        yield [values.get(column["id"], "") for column in run.columns]


def _store_source(
    source: RunSource,
    result: types.SourceResult,
    text: str,
    column_ids: Mapping[str, int],
    row_ids: Mapping[RecordPlace, int],
) -> list[Record]:
    source.used_count, source.rejected_count = len(result.records), len(result.rejected)
    source.examples_found = list(result.examples_found)
    source.save(update_fields=["used_count", "rejected_count", "examples_found"])
    if result.error:
        fail_source(source, result.error)

    used = [
        Record(
            source=source,
            row_id=row_ids.get((source.position, position)),
            position=position,
            excerpts=_excerpts(text, record.spans),
            cells={str(column_ids[name]): _reading(reading) for name, reading in record.cells.items()},
        )
        for position, record in enumerate(result.records)
    ]
    rejected = [
        Record(
            source=source, position=position, excerpts=_excerpts(text, record.spans), rejection=record.reason
        )
        for position, record in enumerate(result.rejected, len(used))
    ]
    return Record.objects.bulk_create([*used, *rejected], BATCH_SIZE)


def _excerpts(text: str, spans: Sequence[types.Span]) -> list[tuple[int, str]]:
    """Neighbours, such as a row's cells, are joined: the pages show a gap as text left out."""
    joined: list[types.Span] = []
    for span in spans:
        if joined and joined[-1].end <= span.start and not text[joined[-1].end : span.start].strip():
            joined[-1] = types.Span(joined[-1].start, span.end)
        else:
            joined.append(span)
    return [(span.start, text[span.start : span.end]) for span in joined]


def _reading(reading: types.Reading) -> dict[str, object]:
    span = reading.span
    return {"value": reading.value, "confidence": reading.confidence, "start": span.start, "end": span.end}


def _cell(row: Row, column_id: int, cell: types.Cell, record_ids: Mapping[RecordPlace, int]) -> Cell:
    def places(mentions: Sequence[types.Mention]) -> list[tuple[int, int, int]]:
        return [(record_ids[each.source, each.record], each.span.start, each.span.end) for each in mentions]

    return Cell(
        row=row,
        column_id=column_id,
        value=cell.value,
        confidence=cell.confidence,
        reading=cell.reading,
        support=cell.support,
        is_disputed=bool(cell.alternatives),
        mentions=places(cell.mentions),
        alternatives=[
            {"value": rival.value, "support": rival.support, "mentions": places(rival.mentions)}
            for rival in cell.alternatives
        ],
    )

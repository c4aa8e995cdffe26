"""Stores the engine's result."""

from collections.abc import Iterator, Mapping, Sequence

from extraction import types
from extraction.loading.joining import page_of
from extraction.pages import Page
from extraction.types import MAX_CELL_LENGTH, FailedSource
from extraction.values.compare import Value
from extraction.values.order import search_form, sort_key
from webextract.projects.bulk import insert
from webextract.projects.engine_corrections import EngineCorrections, Splits
from webextract.projects.keys import digest_of
from webextract.projects.models import Cell, Correction, Record, Row, Run, RunSource
from webextract.projects.refresh.changes import Changes, compare
from webextract.projects.review import MAX_QUESTIONS
from webextract.projects.runs import end_run, fail_source, last_table
from webextract.projects.side_effects import side_effects
from webextract.projects.standing import note_standing

RecordPlace = tuple[int, int]
"""The engine's name for a record: the positions of its source, and of it in that source."""


def store_extraction(
    run: Run,
    extraction: types.Extraction,
    page_texts: Sequence[str],
    corrections: EngineCorrections | None = None,
) -> None:
    """Ends the run. `page_texts` has each source's visible text, which the spans point into."""
    corrections = corrections or EngineCorrections()
    in_force = note_standing(run, extraction, corrections)
    column_ids = {column["name"]: column["id"] for column in run.columns}
    records = {
        (source.position, record.position): record
        for source, result, text in zip(run.sources.all(), extraction.sources, page_texts, strict=True)
        for record in _store_source(source, result, text, column_ids)
    }
    contents = [
        (
            {column_ids[name]: Value(cell.value, cell.typed, cell.unit) for name, cell in row.cells.items()},
            [records[place].digest for place in row.records],
        )
        for row in extraction.rows
    ]
    run.key = list(extraction.key)
    run.address_columns = {str(column_ids[name]): kind for name, kind in extraction.address_columns.items()}
    run.types = {str(column_ids[name]): kind for name, kind in extraction.types.items()}
    changes = compare(before := last_table(run.project), run, contents)
    if before and changes.summary:
        held = [digests for _, digests in contents]
        changes.summary["beside"] = side_effects(before, run, corrections.stored, held, changes)

    splits = Splits(corrections.stored)
    reread, typed, confirmed = (
        {digest_of(vars(ref)) for c in in_force if c.kind == kind for ref in splits.remaining(c, c.records)}
        for kind in (Correction.Kind.REREAD, Correction.Kind.OVERRIDE, Correction.Kind.CONFIRM)
    )
    parsed = run.parsed_column_ids
    rows = [_row(run, position, row, changes, column_ids) for position, row in enumerate(extraction.rows)]
    for stored, row, (values, digests) in zip(rows, extraction.rows, contents, strict=True):
        stored.has_unparsed = any(v.text and not v.typed for pk, v in values.items() if pk in parsed)
        # Where a corrected row has come apart, only one part has the user's values.
        is_settled = any(cell.origin != "read" for cell in row.cells.values())
        stored.is_edited |= not reread.isdisjoint(digests) or (is_settled and not typed.isdisjoint(digests))
        stored.is_confirmed = is_settled and not confirmed.isdisjoint(digests)
    insert(Row, rows)
    row_pairs = list(zip(rows, extraction.rows, strict=True))
    for (stored, row), row_id in zip(row_pairs, run.rows.values_list("pk", flat=True), strict=True):
        stored.pk = row_id
        for place in row.records:
            records[place].row_id = row_id
    insert(Record, records.values())
    places = (
        Record.objects.filter(source__run=run).order_by().values_list("source__position", "position", "pk")
    )
    for source_position, position, record_id in places:
        records[source_position, position].pk = record_id
    insert(
        Cell,
        (
            _cell(run, stored, column_ids[name], cell, records, changes.previous.get(stored.position, {}))
            for stored, row in row_pairs
            for name, cell in row.cells.items()
        ),
    )

    run.row_count, run.changes = len(rows), changes.summary
    run.questions = list(_questions(extraction, records))
    run.duplicates = [
        (rows[pair.row].pk, rows[pair.other].pk, pair.probability)
        for pair in extraction.duplicates[:MAX_QUESTIONS]
    ]
    of_table = ["row_count", "key", "address_columns", "types", "changes", "details_offer"]
    run.save(update_fields=[*of_table, "questions", "duplicates", "lost_correction_ids"])
    _store_reports(run, extraction, records)
    # These have a warning of their own.
    misfits = {f"{source.name}: {source.misfit}" for source in extraction.sources}
    notes = run.notes + [note for note in extraction.notes if note not in misfits]
    end_run(run, Run.State.DONE if rows else Run.State.FAILED, notes)


def store_pages(run: Run, pages: Sequence[Page | FailedSource]) -> None:
    for source, page in zip(run.sources.all(), pages, strict=True):
        if isinstance(page, Page):
            source.sheets = list(map(vars, page.sheets)) if source.later_ids else []
            source.next_url = page.next_url if source.checked_at else ""
            source.counted_pages = page.page_count if source.checked_at else 0
            source.save(update_fields=["sheets", "next_url", "counted_pages"])


def _store_reports(run: Run, extraction: types.Extraction, records: Mapping[RecordPlace, Record]) -> None:
    run.rule_reports = [
        vars(report) | {"violations": [records[place].pk for place in report.violations]}
        for report in extraction.rules
    ]
    run.suggestions, run.training = list(map(vars, extraction.suggestions)), vars(extraction.training)
    run.alerts = [
        {
            "kind": alert.kind,
            "source": alert.source,
            "message": alert.message,
            "record": None
            if alert.rejected is None
            else _rejected(extraction, records, alert.source, alert.rejected).pk,
        }
        for alert in extraction.alerts
    ]
    run.save(update_fields=["rule_reports", "suggestions", "training", "alerts"])


def _rejected(
    extraction: types.Extraction, records: Mapping[RecordPlace, Record], source: int, position: int
) -> Record:
    return records[source, len(extraction.sources[source].records) + position]


def _store_source(
    source: RunSource, result: types.SourceResult, text: str, column_ids: Mapping[str, int]
) -> Iterator[Record]:
    """Yields its records, unsaved, the rejected ones last."""
    source.used_count, source.rejected_count = len(result.records), len(result.rejected)
    source.examples_found = list(result.examples_found)
    source.regions, source.needs_example = list(map(vars, result.regions)), result.needs_example
    source.misfit, source.layout, source.is_cut_short = result.misfit, result.layout, result.is_cut_short
    source.failed_pages = list(map(vars, result.failed_pages))
    source.formats = {str(column_ids[name]): vars(own) for name, own in result.formats.items()}
    source.origin, source.matching = result.origin, result.matching and _matching(result.matching, column_ids)
    counts, guess = ["used_count", "rejected_count", "examples_found"], ["origin", "matching"]
    pages = ["layout", "is_cut_short", "failed_pages"]
    source.save(update_fields=[*counts, *guess, *pages, "regions", "needs_example", "misfit", "formats"])
    if result.error:
        fail_source(source, result.error)

    sheets = [types.Sheet(**sheet) for sheet in source.sheets]
    found: list[types.Record | types.RejectedRecord] = [*result.records, *result.rejected]
    for position, record in enumerate(found):
        ref = vars(record.ref)
        stored = Record(source_id=source.pk, position=position, ref=ref, digest=digest_of(ref))
        stored.excerpts, stored.page = _excerpts(text, record.spans), page_of(record, sheets)
        if isinstance(record, types.Record):
            stored.cells = {str(column_ids[name]): _reading(each) for name, each in record.cells.items()}
            stored.flag, stored.addresses = record.flag, record.addresses
        else:
            stored.rejection = record.reason
        yield stored


def _matching(matching: types.Matching, column_ids: Mapping[str, int]) -> dict[str, object]:
    columns = {str(column_ids[name]): vars(own) for name, own in matching.columns.items()}
    return vars(matching) | {
        "records": [text[:MAX_CELL_LENGTH] for text in matching.records],
        "columns": columns,
    }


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
    stored: dict[str, object] = {
        "value": reading.value,
        "confidence": reading.confidence,
        "start": span.start,
        "end": span.end,
    }
    if at := reading.location:
        where = {"page": at.page, "is_data": at.is_data, "page_number": at.page_number}
        stored["location"] = where | {"start": at.span.start, "end": at.span.end}
    return stored | {"place": reading.place} if reading.place else stored


def _row(run: Run, position: int, row: types.Row, changes: Changes, column_ids: Mapping[str, int]) -> Row:
    sources = sorted({source for source, _ in row.records})
    filled = [cell for cell in row.cells.values() if cell.value]
    change = Row.Change.CHANGED if position in changes.previous else ""
    return Row(
        run_id=run.pk,
        position=position,
        source_count=len(sources),
        source_set=f",{','.join(map(str, sources))},",
        confidence=min((cell.confidence for cell in filled), default=0),
        blanks={str(column_ids[name]): share for name, share in row.blanks.items()},
        blank_confidence=min(row.blanks.values(), default=1),
        is_disputed=any(cell.is_disputed for cell in row.cells.values()),
        is_edited=any(cell.origin == "edited" for cell in row.cells.values()),
        has_empty=len(filled) < len(run.columns),
        change=Row.Change.ADDED if position in changes.added else change,
        search_text=search_form("\n".join(cell.value for cell in filled)),
    )


def _cell(
    run: Run,
    row: Row,
    column_id: int,
    cell: types.Cell,
    records: Mapping[RecordPlace, Record],
    was: Mapping[int, str],
) -> Cell:
    def places(mentions: Sequence[types.Mention]) -> list[tuple[int, int, int]]:
        return [(records[each.source, each.record].pk, each.span.start, each.span.end) for each in mentions]

    return Cell(
        row_id=row.pk,
        column_id=column_id,
        value=cell.value,
        typed=cell.typed or "",
        unit=cell.unit,
        is_approximate=cell.is_approximate,
        sort_key=sort_key(run.type_of(column_id), cell.value, cell.typed, cell.unit),
        origin=cell.origin,
        is_changed=column_id in was,
        previous=was.get(column_id, ""),
        confidence=cell.confidence,
        reading=cell.reading,
        support=cell.support,
        is_disputed=cell.is_disputed,
        mentions=places(cell.mentions),
        alternatives=[
            {"value": rival.value, "support": rival.support, "mentions": places(rival.mentions)}
            for rival in cell.alternatives
        ],
    )


def _questions(
    extraction: types.Extraction, records: Mapping[RecordPlace, Record]
) -> Iterator[tuple[int, float]]:
    for question in extraction.questions[:MAX_QUESTIONS]:
        place = question.source, question.record
        yield (
            (_rejected(extraction, records, *place) if question.is_rejected else records[place]).pk,
            question.gain,
        )

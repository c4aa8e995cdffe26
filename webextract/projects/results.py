"""Stores the engine's result."""

from collections.abc import Iterator, Mapping, Sequence

from extraction import types
from extraction.limits import MAX_CELL_LENGTH
from extraction.pages import Page
from extraction.types import FailedSource
from extraction.values.compare import Value
from webextract.projects.bulk import insert
from webextract.projects.engine_corrections import EngineCorrections, Splits
from webextract.projects.keys import digest_of
from webextract.projects.models import Cell, Correction, Record, Row, Run, RunSource
from webextract.projects.models.run import RUN_FORMAT
from webextract.projects.refresh.changes import Changes, NewRows, compare
from webextract.projects.review import MAX_QUESTIONS
from webextract.projects.runs import end_run, fail_source, last_table
from webextract.projects.side_effects import side_effects
from webextract.projects.standing import note_standing
from webextract.projects.table_objects import new_cell, new_record, new_row
from webextract.projects.unchanged import RecordPlace, StoredTable, Unchanged, find_unchanged, records_of

RecordIds = Mapping[RecordPlace, int]


def store_extraction(
    run: Run,
    extraction: types.Extraction,
    page_texts: Sequence[str],
    corrections: EngineCorrections | None = None,
    earlier: StoredTable | None = None,
) -> None:
    """Ends the run. `page_texts` has each source's visible text, which the spans point into."""
    corrections = corrections or EngineCorrections()
    in_force = note_standing(run, extraction, corrections)
    column_ids = {column["name"]: column["id"] for column in run.columns}
    run.format, run.key = RUN_FORMAT, list(extraction.key)
    run.address_columns = {str(column_ids[name]): kind for name, kind in extraction.address_columns.items()}
    run.types = {str(column_ids[name]): kind for name, kind in extraction.types.items()}
    sources = list(run.sources.all())
    for source, result in zip(sources, extraction.sources, strict=True):
        _store_source(source, result, column_ids)

    before = last_table(run.project)
    corrected = {digest_of(ref) for each in corrections.stored for ref in (*each.records, *each.others)}
    unchanged = find_unchanged(before, earlier, run, extraction, corrected)
    sheets = [[types.Sheet(**sheet) for sheet in source.sheets] for source in sources]
    records = {
        place: new_record(record, page_texts[place[0]], sheets[place[0]], column_ids)
        for place, record in records_of(extraction)
        if place not in unchanged.records
    }
    digests = {place: record.digest for own in (unchanged.records, records) for place, record in own.items()}
    rows = {position: row for position, row in enumerate(extraction.rows) if position not in unchanged.rows}
    contents = {
        position: (
            {column_ids[name]: Value(cell.value, cell.typed, cell.unit) for name, cell in row.cells.items()},
            [digests[place] for place in row.records],
        )
        for position, row in rows.items()
    }
    changes = (
        _changes(before, run, contents, unchanged, corrections) if before and extraction.rows else Changes()
    )

    stored = [new_row(run, position, row, changes, column_ids) for position, row in rows.items()]
    _mark_corrected(stored, rows, contents, in_force, Splits(corrections.stored))
    unchanged.copy_rows(run)
    insert(Row, stored)
    row_ids = list(run.rows.values_list("pk", flat=True))
    row_of = {place: pk for pk, row in zip(row_ids, extraction.rows, strict=True) for place in row.records}
    record_ids = _insert_records(run, sources, records, unchanged, row_of)
    unchanged.copy_cells(row_ids)
    insert(
        Cell,
        (
            new_cell(run, row_ids[at], column_ids[name], cell, digests, changes.previous.get(at, {}))
            for at, row in rows.items()
            for name, cell in row.cells.items()
        ),
    )

    run.row_count, run.changes = len(row_ids), changes.summary
    run.questions = list(_questions(extraction, record_ids))
    run.duplicates = [
        (row_ids[pair.row], row_ids[pair.other], pair.probability)
        for pair in extraction.duplicates[:MAX_QUESTIONS]
    ]
    of_table = ["format", "row_count", "key", "address_columns", "types", "changes", "details_offer"]
    run.save(update_fields=[*of_table, "questions", "duplicates", "lost_correction_ids"])
    _store_reports(run, extraction, record_ids)
    # These have a warning of their own.
    misfits = {f"{source.name}: {source.misfit}" for source in extraction.sources}
    notes = run.notes + [note for note in extraction.notes if note not in misfits]
    end_run(run, Run.State.DONE if row_ids else Run.State.FAILED, notes)


def _changes(
    before: Run, run: Run, rows: NewRows, unchanged: Unchanged, corrections: EngineCorrections
) -> Changes:
    old = before.rows.all() if unchanged.replaced is None else Row.objects.filter(pk__in=unchanged.replaced)
    changes = compare(before, old, run, rows)
    changes.summary["beside"] = side_effects(before, old, run, corrections.stored, rows, changes)
    return changes


def _mark_corrected(
    stored: Sequence[Row],
    rows: Mapping[int, types.Row],
    contents: NewRows,
    in_force: Sequence[Correction],
    splits: Splits,
) -> None:
    reread, typed, confirmed = (
        {digest_of(vars(ref)) for c in in_force if c.kind == kind for ref in splits.remaining(c, c.records)}
        for kind in (Correction.Kind.REREAD, Correction.Kind.OVERRIDE, Correction.Kind.CONFIRM)
    )
    for own in stored:
        _, digests = contents[own.position]
        # Where a corrected row has come apart, only one part has the user's values.
        is_settled = any(cell.origin != "read" for cell in rows[own.position].cells.values())
        own.is_edited |= not reread.isdisjoint(digests) or (is_settled and not typed.isdisjoint(digests))
        own.is_confirmed = is_settled and not confirmed.isdisjoint(digests)


def _insert_records(
    run: Run,
    sources: Sequence[RunSource],
    records: Mapping[RecordPlace, Record],
    unchanged: Unchanged,
    row_of: Mapping[RecordPlace, int],
) -> RecordIds:
    for (source, position), record in records.items():
        record.source_id, record.position = sources[source].pk, position
        record.row_id = row_of.get((source, position))
    unchanged.copy_records(sources, row_of)
    insert(Record, records.values())
    stored = Record.objects.filter(source__run=run).order_by()
    return {(source, at): pk for source, at, pk in stored.values_list("source__position", "position", "pk")}


def store_pages(run: Run, pages: Sequence[Page | FailedSource]) -> None:
    for source, page in zip(run.sources.all(), pages, strict=True):
        if isinstance(page, Page):
            source.sheets = list(map(vars, page.sheets)) if source.later_ids else []
            source.next_url = page.next_url if source.checked_at else ""
            source.counted_pages = page.page_count if source.checked_at else 0
            source.save(update_fields=["sheets", "next_url", "counted_pages"])


def _store_reports(run: Run, extraction: types.Extraction, records: RecordIds) -> None:
    run.rule_reports = [
        vars(report) | {"violations": [records[place] for place in report.violations]}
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
            else _rejected(extraction, records, alert.source, alert.rejected),
        }
        for alert in extraction.alerts
    ]
    run.save(update_fields=["rule_reports", "suggestions", "training", "alerts"])


def _rejected(extraction: types.Extraction, records: RecordIds, source: int, position: int) -> int:
    return records[source, len(extraction.sources[source].records) + position]


def _store_source(source: RunSource, result: types.SourceResult, column_ids: Mapping[str, int]) -> None:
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


def _matching(matching: types.Matching, column_ids: Mapping[str, int]) -> dict[str, object]:
    columns = {str(column_ids[name]): vars(own) for name, own in matching.columns.items()}
    return vars(matching) | {
        "records": [text[:MAX_CELL_LENGTH] for text in matching.records],
        "columns": columns,
    }


def _questions(extraction: types.Extraction, records: RecordIds) -> Iterator[tuple[int, float]]:
    for question in extraction.questions[:MAX_QUESTIONS]:
        place = question.source, question.record
        yield (
            (_rejected(extraction, records, *place) if question.is_rejected else records[place]),
            question.gain,
        )

"""The engine's records, rows and cells as the database's, not yet saved."""

from collections.abc import Mapping, Sequence

from extraction import types
from extraction.loading.joining import page_of
from extraction.values.order import search_form, sort_key
from webextract.projects.keys import digest_of
from webextract.projects.models import Cell, Record, Row, Run
from webextract.projects.refresh.changes import Changes
from webextract.projects.unchanged import RecordPlace


def new_record(
    record: types.Record | types.RejectedRecord,
    text: str,
    sheets: Sequence[types.Sheet],
    column_ids: Mapping[str, int],
) -> Record:
    """`text` is its source's visible text."""
    ref = vars(record.ref)
    stored = Record(
        ref=ref, digest=digest_of(ref), excerpts=_excerpts(text, record.spans), page=page_of(record, sheets)
    )
    if isinstance(record, types.Record):
        stored.cells = {str(column_ids[name]): _reading(each) for name, each in record.cells.items()}
        stored.flag, stored.addresses = record.flag, record.addresses
    else:
        stored.rejection = record.reason
    return stored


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


def new_row(run: Run, position: int, row: types.Row, changes: Changes, column_ids: Mapping[str, int]) -> Row:
    sources = sorted({source for source, _ in row.records})
    filled = [cell for cell in row.cells.values() if cell.value]
    parsed = run.parsed_column_ids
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
        has_unparsed=any(
            c.value and not c.typed for name, c in row.cells.items() if column_ids[name] in parsed
        ),
        has_empty=len(filled) < len(run.columns),
        change=Row.Change.ADDED if position in changes.added else change,
        search_text=search_form("\n".join(cell.value for cell in filled)),
    )


def new_cell(
    run: Run,
    row_id: int,
    column_id: int,
    cell: types.Cell,
    digests: Mapping[RecordPlace, str],
    was: Mapping[int, str],
) -> Cell:
    def places(mentions: Sequence[types.Mention]) -> list[tuple[str, int, int]]:
        return [(digests[each.source, each.record], each.span.start, each.span.end) for each in mentions]

    return Cell(
        row_id=row_id,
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

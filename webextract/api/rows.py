"""The table's rows, and the records that they were merged from."""

from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema
from pydantic import Field

from extraction.errors import InputError
from extraction.limits import MAX_COLUMNS, MAX_SOURCES
from webextract.api.common import NullIfEmpty, Number, Out, Page, Paging, table_of
from webextract.api.runs import MatchingOut, matching_out
from webextract.projects.filters import TableFilter, filtered_rows
from webextract.projects.models import Cell, Project, Record, Row, Run, RunSource
from webextract.projects.ranges import Range
from webextract.projects.refresh.freshness import stale_sources
from webextract.projects.review import open_matches, open_pairs, open_questions

router = Router(tags=["Rows"])


class RowFilter(Schema):
    """The table page's filters. The page ignores a wrong value; a program is told of it."""

    run: Number | None = Field(None, description="By default, the newest run that made a table.")
    q: str = Field("", description="Words that the row holds, whatever their case and accents.")
    at_least: int = Field(0, ge=0, le=100, description="The weakest value's confidence, in per cent.")
    below: int | None = Field(None, ge=0, le=100, description="Likewise, of a value or a blank.")
    source: int | None = Field(None, ge=0, lt=MAX_SOURCES, description="A source's position in the run.")
    only: str = Field("", pattern=r"^([0-9]{1,2}(,[0-9]{1,2})*)?$", description="Exactly these, as in 0,2.")
    range: list[str] = Field(
        [], max_length=MAX_COLUMNS, description="A column's id and bounds, as in 12:10..50."
    )
    disputed: bool = False
    empty: bool = False
    unparsed: bool = False
    edited: bool = False
    confirmed: bool = False
    changed: bool = False
    sort: str = Field(
        "", description="A column's id, position, confidence or sources; with - before it, descending."
    )

    def for_table(self, run: Run) -> TableFilter:
        orders = ["position", "confidence", "sources", *(str(column["id"]) for column in run.columns)]
        if self.sort and self.sort.removeprefix("-") not in orders:
            raise InputError(f"sort must be one of {', '.join(orders)}, with or without - before it.")
        if not all((each := Range.read(text)) and each.fits(run) for text in self.range):
            raise InputError(
                "range must be the id of a column of numbers, dates or times, with one or two bounds of "
                "that type, as in 12:10..50 or 12:2031-01-04.."
            )
        return TableFilter.from_query(self.model_dump())


class AlternativeOut(Out):
    value: str
    support: float


class CellOut(Out):
    value: str
    typed: Annotated[str | None, NullIfEmpty]
    """The value in its type's standard form. Null in a column of text, and where it does not parse."""
    unit: str
    """Its currency, unit or time zone, as the page writes it."""
    is_approximate: bool
    confidence: float
    origin: Cell.Origin
    is_disputed: bool
    alternatives: list[AlternativeOut]
    """The values that lost the vote."""


class RowOut(Out):
    id: int
    """Each run has its own rows and records, with new ids."""
    run: int
    confidence: float
    """Of its weakest value."""
    cells: dict[str, CellOut]
    """By column name; an empty cell is absent."""
    blanks: dict[str, float]
    """By the name of an empty text column, the probability that it is rightly empty."""
    sources: list[int]
    """Positions in the run's sources."""
    change: Row.Change | Literal[""]
    """Since the table before."""
    is_stale: bool
    """Only sources whose newest fetch failed list it."""
    is_matched: bool
    """Only matched sources list it, so its columns are a guess."""


class LocationOut(Out):
    page: str
    """Its address or file name."""
    start: int
    """In code points of that page's visible text, or of the text of its data."""
    end: int
    is_data: bool
    page_number: int
    """In a PDF, from 1; otherwise 0."""


class ReadingOut(Out):
    value: str
    confidence: float
    start: int
    """In code points of the record's text."""
    end: int
    place: str = ""
    """Where the value stands if not in the text, as in `a[title]`. The stretch is then its element's."""
    location: LocationOut | None = None
    """For a value from an item page, a linked page, a page's data or a PDF."""


class RecordOut(Out):
    id: int
    row: int | None
    source: int
    page: int
    """Which of the source's pages has it, from 0."""
    text: str
    cells: dict[str, ReadingOut]
    addresses: list[str]
    """Of its links and images, if the table has a column of them."""
    rejection: str
    """Why it is not in the table, if it isn't."""
    flag: str
    """Why it was not read under the rules, if it wasn't."""


class RowDetail(RowOut):
    records: list[RecordOut]


class MatchOut(MatchingOut):
    source: int
    """Its position in the run."""
    name: str


class PairOut(Out):
    row: RowOut
    other: RowOut
    probability: float
    """That they are one thing."""


@router.get("/{int:project_id}/rows", response=Page[RowOut])
def list_rows(request: HttpRequest, project_id: int, wanted: Query[RowFilter], paging: Query[Paging]) -> Any:
    run = table_of(project_id, wanted.run)
    page = paging.of(filtered_rows(run, wanted.for_table(run)).prefetch_related("cells"))
    marks = _marks(run)
    return page | {"items": [_row(run, row, marks) for row in page["items"]]}


@router.get("/{int:project_id}/rows/{int:row_id}", response=RowDetail)
def get_row(request: HttpRequest, project_id: int, row_id: int) -> Any:
    row = get_object_or_404(Row, pk=row_id, run__project=get_object_or_404(Project, pk=project_id))
    records = [_record(row.run, each) for each in _records(row.run, row=row)]
    return _row(row.run, row, _marks(row.run)) | {"records": records}


@router.get("/{int:project_id}/records", response=Page[RecordOut])
def list_records(
    request: HttpRequest,
    project_id: int,
    paging: Query[Paging],
    run: Number | None = None,
    source: Number | None = None,
    rejected: bool | None = None,
) -> Any:
    """The sources' list entries, used or rejected."""
    table = table_of(project_id, run)
    records = _records(table) if source is None else _records(table, source__position=source)
    if rejected is not None:
        records = records.exclude(rejection="") if rejected else records.filter(rejection="")
    page = paging.of(records)
    return page | {"items": [_record(table, record) for record in page["items"]]}


@router.get("/{int:project_id}/matches", response=Page[MatchOut])
def list_matches(request: HttpRequest, project_id: int) -> Any:
    """The matched sources that await an answer, the least sure first. `teach` answers one."""
    run = table_of(project_id, None)
    items = [matching_out(run, s) | {"source": s.position, "name": s.name} for s in open_matches(run)]
    return {"count": len(items), "items": items}


@router.get("/{int:project_id}/questions", response=Page[RecordOut])
def list_questions(request: HttpRequest, project_id: int) -> Any:
    """The review queue: the records whose answer would fix the most, first."""
    run = table_of(project_id, None)
    items = [_record(run, record) for record, _ in open_questions(run)]
    return {"count": len(items), "items": items}


@router.get("/{int:project_id}/duplicates", response=Page[PairOut])
def list_duplicates(request: HttpRequest, project_id: int) -> Any:
    """Rows that were kept apart but may be one thing, the likeliest first. `join` or `apart` answers one."""
    run = table_of(project_id, None)
    pairs, marks = open_pairs(run), _marks(run)
    found = run.rows.filter(pk__in={pk for pair in pairs for pk in (pair.row, pair.other)})
    rows = {row.pk: _row(run, row, marks) for row in found.prefetch_related("cells")}
    items = [vars(pair) | {"row": rows[pair.row], "other": rows[pair.other]} for pair in pairs]
    return {"count": len(items), "items": items}


def _records(run: Run, **conditions: Any) -> QuerySet[Record]:
    records = Record.objects.filter(source__run=run, **conditions).prefetch_related("source")
    return records.order_by("source__position", "position")


def _marks(run: Run) -> dict[str, set[int]]:
    """For each of a row's marks, the positions of the sources that give it."""
    matched = run.sources.filter(origin=RunSource.Origin.MATCHED).values_list("position", flat=True)
    return {"is_stale": {source.position for source in stale_sources(run)}, "is_matched": set(matched)}


def _row(run: Run, row: Row, marks: dict[str, set[int]]) -> dict[str, Any]:
    cells = {cell.column_id: cell for cell in row.cells.all() if cell.value}
    return {
        "id": row.pk,
        "run": run.pk,
        "confidence": row.confidence,
        "cells": {column["name"]: cells[column["id"]] for column in run.columns if column["id"] in cells},
        "blanks": run.by_name(row.blanks),
        "sources": row.source_positions,
        "change": row.change,
        **{name: row.is_only_from(positions) for name, positions in marks.items()},
    }


def _record(run: Run, record: Record) -> dict[str, Any]:
    cells = {}
    for column in run.columns:
        if reading := record.cells.get(str(column["id"])):
            start, end = record.place_of(reading)
            cells[column["name"]] = reading | {"start": start, "end": end}
    return {
        "id": record.pk,
        "row": record.row_id,
        "source": record.source.position,
        "page": record.page,
        "text": record.text,
        "cells": cells,
        "addresses": record.addresses,
        "rejection": record.rejection,
        "flag": record.flag,
    }

"""Adding, listing and undoing corrections."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import ConfigDict, Field, RootModel

from extraction.errors import InputError
from webextract.api.common import Body, Number, Out, Page, Paging, table_of
from webextract.api.runs import RunOut, run_out
from webextract.jobs.scheduling import correct, start_run, uncorrect
from webextract.projects import corrections
from webextract.projects.models import Correction, Project, Record, Row, Run
from webextract.projects.runs import last_table
from webextract.web.views.overview import locked_project

router = Router(tags=["Corrections"])

Made = tuple[Correction, Run]
"""A correction, and the run whose table it was made on."""


class Teaching(Body):
    teaches: bool = True
    """With false it changes only its own records."""


class Reread(Teaching):
    """The record was misread. The model learns from this."""

    kind: Literal["reread"]
    record: Number
    spans: dict[str, tuple[int, int]]
    """By column name, the value's start and end in the record's text. An empty span says it has none."""

    def make(self, project: Project) -> Made:
        record = _record(project, self.record)
        spans = {_column_id(record.source.run, name): span for name, span in self.spans.items()}
        return corrections.reread(record, spans), record.source.run


class ChooseAddress(Teaching):
    """The record's link or image is another of its `addresses`, or none. The model learns from this."""

    kind: Literal["address"]
    record: Number
    column: str
    value: str

    def make(self, project: Project) -> Made:
        record = _record(project, self.record)
        run = record.source.run
        return corrections.choose_address(record, _column_id(run, self.column), self.value), run


class Override(Body):
    """The sources are wrong: the cell shows this value."""

    kind: Literal["override"]
    row: Number
    column: str
    value: str

    def make(self, project: Project) -> Made:
        row = _row(project, self.row)
        return corrections.override(row, _column_id(row.run, self.column), self.value), row.run


class KeepAsText(Body):
    """The cell's text doesn't parse, and is right. Review no longer asks about that text in its column."""

    kind: Literal["keep"]
    row: Number
    column: str

    def make(self, project: Project) -> Made:
        row = _row(project, self.row)
        return corrections.keep_as_text(row, _column_id(row.run, self.column)), row.run


class OnRow(Teaching):
    """The row is right, or is to become an example."""

    kind: Literal["confirm", "example"]
    row: Number

    def make(self, project: Project) -> Made:
        row = _row(project, self.row)
        return corrections.confirm(row) if self.kind == "confirm" else corrections.promote(row), row.run


class OnRecord(Teaching):
    """The record was read rightly, is not one of the wanted things, or belongs in a row of its own."""

    kind: Literal["accept", "reject", "separate"]
    record: Number

    def make(self, project: Project) -> Made:
        record = _record(project, self.record)
        if self.kind == "reject":
            return corrections.reject([record]), record.source.run
        maker = corrections.accept if self.kind == "accept" else corrections.separate
        return maker(record), record.source.run


class Join(Body):
    """The two rows are one, or are to stay apart."""

    kind: Literal["join", "apart"]
    row: Number
    other: Number

    def make(self, project: Project) -> Made:
        row, other = _row(project, self.row), _row(project, self.other)
        if row.run_id != other.run_id:
            raise InputError("The two rows are of different runs.")
        maker = corrections.join if self.kind == "join" else corrections.keep_apart
        return maker(row, other), row.run


class ChooseRegion(Body):
    """One of a source's regions, as the run of the newest table lists them."""

    kind: Literal["include", "exclude"]
    source: Number
    """Its position in that run."""
    region: str

    def make(self, project: Project) -> Made:
        run = table_of(project.pk, None)
        source = get_object_or_404(run.sources, position=self.source)
        return corrections.choose_region(source, self.region, included=self.kind == "include"), run


class ChooseFormat(Body):
    """How a source writes a column: one of the `choices` that the run of the newest table lists."""

    kind: Literal["format"]
    source: Number
    """Its position in that run."""
    column: str
    format: str

    def make(self, project: Project) -> Made:
        run = table_of(project.pk, None)
        source = get_object_or_404(run.sources, position=self.source)
        return corrections.choose_format(source, _column_id(run, self.column), self.format), run


class Teach(Body):
    """These are rows of the source, which is then read by them. With none, it lists something else."""

    kind: Literal["teach"]
    source: Number
    """Its position in the run of the newest table."""
    rows: list[dict[str, str]]
    """By column name. The source lacks a column that is empty or left out in all."""

    def make(self, project: Project) -> Made:
        run = table_of(project.pk, None)
        source = get_object_or_404(run.sources, position=self.source)
        rows = [{_column_id(run, name): value for name, value in row.items()} for row in self.rows]
        return corrections.teach(source, rows), run


class NewCorrection(RootModel[Any]):
    model_config = ConfigDict(
        json_schema_extra={"example": {"kind": "override", "row": 1, "column": "Year", "value": "1816"}}
    )

    root: Annotated[
        Reread
        | ChooseAddress
        | Override
        | KeepAsText
        | OnRow
        | OnRecord
        | Join
        | ChooseRegion
        | ChooseFormat
        | Teach,
        Field(discriminator="kind"),
    ]


class CorrectionOut(Out):
    id: int
    kind: Correction.Kind
    subject: str
    """The record's text, the region's name, or that of the source that it is about."""
    values: dict[str, str]
    """By column name."""
    rows: list[dict[str, str]]
    """Those that teach a source, by column name."""
    is_lost: bool
    """In the newest table, its record, column or region was no longer there."""
    is_overruled: bool
    """In that table, it gave way to another."""
    lapsed: list[str]
    """The columns of `values` whose value that table lacks, for either reason."""
    teaches: bool
    """False for one that is kept to its own records, or is of a kind that teaches nothing."""
    created_at: datetime


class Corrected(Out):
    correction: int
    run: RunOut


@router.get("/{int:project_id}/corrections", response=Page[CorrectionOut])
def list_corrections(request: HttpRequest, project_id: int, paging: Query[Paging]) -> Any:
    """Oldest first."""
    project = get_object_or_404(Project, pk=project_id)
    names = {str(column.pk): column.name for column in project.columns.all()}
    lost = set(table.lost_correction_ids) if (table := last_table(project)) else set()

    def by_name(values: dict[str, str]) -> dict[str, str]:
        return {name: values[id_] for id_, name in names.items() if id_ in values}

    page = paging.of(project.corrections.all())
    page["items"] = [
        vars(each)
        | {
            "subject": each.subject,
            "values": by_name(each.values),
            "rows": list(map(by_name, each.rows)) if each.kind == Correction.Kind.TEACH else [],
            "lapsed": [names[id_] for id_ in each.lapsed_columns if id_ in names],
            "teaches": each.can_teach and each.teaches,
            "is_lost": each.pk in lost,
        }
        for each in page["items"]
    ]
    return page


@router.post("/{int:project_id}/corrections", response={201: Corrected})
@transaction.atomic
def add_correction(request: HttpRequest, project_id: int, new: NewCorrection) -> Any:
    """The answer is 409 if the same thing has been corrected since the row or record was made.

    One that repeats a correction in force is not stored again: the answer has that one, and the newest run.
    """
    project = locked_project(project_id)
    correction, seen = new.root.make(project)
    if isinstance(new.root, Teaching) and correction.can_teach:
        correction.teaches = new.root.teaches
    try:
        correct(project, correction, seen=seen)
    except corrections.RepeatError as repeat:
        is_switched = "teaches" in new.root.model_fields_set and correction.teaches != repeat.earlier.teaches
        if is_switched:
            corrections.set_teaching([repeat.earlier], teaches=correction.teaches)
            start_run(project, cause=Run.Cause.CORRECTION)
        correction = repeat.earlier
    return Status(201, {"correction": correction.pk, "run": project.runs.first()})


@router.patch("/{int:project_id}/corrections/{int:correction_id}", response={202: RunOut})
@transaction.atomic
def change_correction(request: HttpRequest, project_id: int, correction_id: int, new: Teaching) -> Any:
    """Keeps it to its own records, or lets it teach again."""
    project = locked_project(project_id)
    corrections.set_teaching([get_object_or_404(project.corrections, pk=correction_id)], teaches=new.teaches)
    return run_out(start_run(project, cause=Run.Cause.CORRECTION))


@router.delete("/{int:project_id}/corrections/{int:correction_id}", response={202: RunOut})
@transaction.atomic
def undo_correction(request: HttpRequest, project_id: int, correction_id: int) -> Any:
    project = locked_project(project_id)
    return run_out(uncorrect(project, get_object_or_404(project.corrections, pk=correction_id)))


def _row(project: Project, row_id: int) -> Row:
    return get_object_or_404(Row, pk=row_id, run__project=project)


def _record(project: Project, record_id: int) -> Record:
    return get_object_or_404(Record, pk=record_id, source__run__project=project)


def _column_id(run: Run, name: str) -> int:
    for column in run.columns:
        if column["name"] == name:
            return int(column["id"])
    raise InputError(f"The table has no column “{name}”.")

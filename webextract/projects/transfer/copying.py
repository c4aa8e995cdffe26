"""A project as plain data that names no database row, and a new project made from that.

It holds all that a run reads. The same inputs give the same table, so a copy needs only a run of its own.
"""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from extraction.fetch.urls import MAX_URL_LENGTH
from extraction.limits import (
    MAX_CELL_LENGTH,
    MAX_COLUMN_NAME_LENGTH,
    MAX_COLUMNS,
    MAX_EXAMPLES,
    MAX_PAGES,
    MAX_SOURCES,
)
from extraction.rules import parse_rules
from extraction.types import FORMATS, Examples, ValueType
from webextract.projects import linked_pages
from webextract.projects.access import check_quotas
from webextract.projects.advanced import Advanced, advanced_of
from webextract.projects.applying import applies_model, attach_model, model_body
from webextract.projects.corrections import MAX_CORRECTIONS
from webextract.projects.editing import example_rows
from webextract.projects.models import (
    MAX_NAME_LENGTH,
    Column,
    Correction,
    Example,
    Project,
    Snapshot,
    Source,
    TeacherAnswer,
)
from webextract.projects.paging import FetchOptions
from webextract.projects.rules import MAX_RULES_LENGTH, tidy
from webextract.projects.teacher_answers import MAX_TEACHER_ANSWERS

Value = TypeVar("Value")
SnapshotReader = Callable[[int, int], bytes]
"""Takes the position of a source, and of a page in it."""
LINKED = -1
"""In place of a source's position, for a linked page."""
MAX_LINKED_PAGES = 20_000
MAX_RENEWALS = 10 * MAX_EXAMPLES


def _plausible(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 9000:
        raise ValueError("the year is out of range")
    return moment.astimezone(UTC)


Moment = Annotated[AwareDatetime, AfterValidator(_plausible)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Text = Annotated[str, Field(max_length=MAX_CELL_LENGTH)]
Digest = Annotated[str, Field(pattern=r"^[!-~]{1,128}$")]
Items = Annotated[list[Value], Field(fail_fast=True)]


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True)


class ColumnData(_Data):
    name: str = Field(max_length=MAX_COLUMN_NAME_LENGTH)
    is_key: bool = False
    link_of: int | None = None
    """The position of the text column whose links it holds."""
    is_section: bool = False
    chosen_type: ValueType | None = None


class SnapshotData(_Data):
    content_type: str
    url: str
    taken_at: Moment
    is_rendered: bool = False
    next_link: str = ""


class LinkedPageData(_Data):
    address: str = Field(min_length=1, max_length=MAX_URL_LENGTH)
    snapshot: SnapshotData
    error: str = ""
    """Why the newest fetch failed, if the snapshot is an earlier copy."""


class RenewalData(_Data):
    """By the columns' positions, as a correction's values are."""

    typed: dict[int, Text]
    now: dict[int, Text] | None
    is_stand_in: bool = False
    is_further: bool = False
    source: str = ""


class SourceData(_Data, FetchOptions):
    kind: Source.Kind
    name: str = Field(min_length=1, max_length=MAX_URL_LENGTH)
    refusal: str = ""
    snapshot: SnapshotData | None = None
    later: Items[SnapshotData] = Field(default=[], max_length=MAX_PAGES - 1)
    ending: Source.Ending | Literal[""] = ""
    page_error: str = ""
    checked_at: Moment | None = None
    stale_cause: str = ""

    @property
    def snapshots(self) -> list[SnapshotData]:
        return [self.snapshot, *self.later] if self.snapshot else []

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        if self.kind != Source.Kind.URL and not (self.snapshot or self.refusal):
            raise ValueError("an upload or a paste needs its snapshot")
        return self


class RecordData(_Data):
    source: str
    text: str
    occurrence: Count = 0
    row: Count = 0


class CorrectionData(_Data):
    kind: Correction.Kind
    records: Items[RecordData] = []
    others: Items[RecordData] = []
    values: dict[int, str] = {}
    """By the column's position. One that has been removed has a negative number."""
    occurrences: dict[int, Count] = {}
    teaches: bool = True
    rows: Items[dict[int, Text]] = Field(default=[], max_length=MAX_EXAMPLES)
    source: str = ""
    region: str = ""
    created_at: Moment

    @model_validator(mode="after")
    def _has_its_parts(self) -> Self:
        kinds = Correction.Kind
        if self.kind in (kinds.INCLUDE, kinds.EXCLUDE):
            is_whole = bool(self.source) and not self.records
        elif self.kind == kinds.TEACH:
            is_whole = bool(self.source) and not self.records and all(self.rows)
        elif self.kind == kinds.FORMAT:
            is_whole = bool(self.source and self.values) and not self.records
            is_whole &= set(self.values.values()) <= set(FORMATS)
        elif self.kind in (kinds.JOIN, kinds.SEPARATE, kinds.APART):
            is_whole = bool(self.records and self.others)
        else:
            is_whole = bool(self.records and (self.values or self.kind == kinds.REJECT))
        if not is_whole:
            raise ValueError(f"a correction of the kind “{self.kind}” lacks a part")
        return self


class ProjectData(_Data, Advanced):
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    columns: Items[ColumnData] = Field(max_length=MAX_COLUMNS)
    examples: Items[Items[Text]] = Field(max_length=MAX_EXAMPLES)
    renewals: Items[RenewalData] = Field(default=[], max_length=MAX_RENEWALS)
    sources: Items[SourceData] = Field(max_length=MAX_SOURCES)
    linked_pages: Items[LinkedPageData] = Field(default=[], max_length=MAX_LINKED_PAGES)
    corrections: Items[CorrectionData] = Field(default=[], max_length=MAX_CORRECTIONS)
    rules: Annotated[str, Field(max_length=MAX_RULES_LENGTH), AfterValidator(tidy)] = ""
    saved_model: str = ""
    """The model file that it applies, if any."""
    match_columns: bool = False
    """A file from before there was matching keeps the table that it gave."""
    teacher_answers: dict[Digest, str] = Field(default={}, max_length=MAX_TEACHER_ANSWERS)
    schedule: Project.Schedule = Project.Schedule.NEVER
    """Only a move takes it along. A copy beside its original would ask each site twice."""

    @model_validator(mode="after")
    def _has_usable_links(self) -> Self:
        texts = {
            None,
            *(
                position
                for position, each in enumerate(self.columns)
                if each.link_of is None and not each.is_section
            ),
        }
        if not texts.issuperset(column.link_of for column in self.columns):
            raise ValueError("a link column names no text column")
        sections = [column for column in self.columns if column.is_section]
        if len(sections) > 1 or any(column.link_of is not None for column in sections):
            raise ValueError("only one column, which holds no links, can hold the sections")
        return self

    @model_validator(mode="after")
    def _has_usable_rules(self) -> Self:
        parse_rules(self.rules, [column.name for column in self.columns])
        return self

    @model_validator(mode="after")
    def _has_usable_examples(self) -> Self:
        # A project that starts from its pages has none yet.
        if self.examples:
            Examples(tuple(column.name for column in self.columns), tuple(map(tuple, self.examples)))
        return self


def describe(project: Project) -> tuple[ProjectData, SnapshotReader]:
    """The data, and what reads its snapshots. The caller holds the project's lock."""
    columns = list(project.columns.all())
    positions = {str(column.pk): position for position, column in enumerate(columns)}
    sources = list(project.sources.all())
    snapshots = {each.pk: each for each in project.snapshots.defer("body", "page")}

    linked = _linked_snapshots(project)

    def by_position(values: Mapping[str, Value]) -> dict[int, Value]:
        return {positions.get(key, -abs(int(key))): value for key, value in values.items()}

    def read_snapshot(position: int, page: int) -> bytes:
        pk = linked[page][1] if position == LINKED else sources[position].snapshot_ids[page]
        return bytes(project.snapshots.values_list("body", flat=True).get(pk=pk))

    def describe_source(source: Source) -> SourceData:
        pages = [
            SnapshotData.model_validate(snapshots[pk], from_attributes=True) for pk in source.snapshot_ids
        ]
        return SourceData.model_validate(
            vars(source) | {"snapshot": next(iter(pages), None), "later": pages[1:]}
        )

    data = ProjectData(
        name=project.name[:MAX_NAME_LENGTH],
        columns=[
            ColumnData.model_validate(
                vars(each)
                | {"link_of": positions.get(str(each.link_of_id)), "chosen_type": each.chosen_type or None}
            )
            for each in columns
        ],
        examples=example_rows(project, columns),
        renewals=[
            RenewalData.model_validate(recolumned(each, by_position))
            for each in project.renewals[:MAX_RENEWALS]
        ],
        sources=[describe_source(source) for source in sources],
        linked_pages=[
            LinkedPageData(
                address=address,
                snapshot=SnapshotData.model_validate(snapshots[pk], from_attributes=True),
                error=error,
            )
            for address, pk, error in linked
        ],
        corrections=[
            CorrectionData.model_validate(
                vars(each)
                | {"values": by_position(each.values), "occurrences": by_position(each.occurrences)}
                | {"rows": list(map(by_position, each.rows))}
            )
            for each in project.corrections.all()
        ],
        rules=project.rules,
        schedule=Project.Schedule(project.schedule),
        saved_model=model_body(project.pk).decode() if applies_model(project) else "",
        teacher_answers=dict(project.teacher_answers.values_list("digest", "text")),
        **advanced_of(project),
    )
    return data, read_snapshot


def recolumned(renewal: Mapping[str, Any], convert: Callable[[Any], object]) -> dict[str, Any]:
    return {**renewal, "typed": convert(renewal["typed"]), "now": renewal["now"] and convert(renewal["now"])}


def _linked_snapshots(project: Project) -> list[tuple[str, int, str]]:
    """A copy fetches what is past the limit, as it does the pages that failed."""
    pages = linked_pages.current(project).exclude(snapshot=None).order_by("pk")
    return list(pages.values_list("address", "snapshot", "error")[:MAX_LINKED_PAGES])


@transaction.atomic
def restore(data: ProjectData, read_snapshot: SnapshotReader) -> Project:
    """A new project, for which the caller starts a run."""
    project = Project.objects.create(name=data.name, revision=1, rules=data.rules, **advanced_of(data))
    columns = Column.objects.bulk_create(
        Column(
            project=project,
            position=position,
            name=column.name,
            is_key=column.is_key,
            is_section=column.is_section,
            chosen_type=column.chosen_type or "",
        )
        for position, column in enumerate(data.columns)
    )
    ids = {column.position: str(column.pk) for column in columns}
    for column, given in zip(columns, data.columns, strict=True):
        if given.link_of is not None:
            project.columns.filter(pk=column.pk).update(link_of=columns[given.link_of])

    def by_id(values: Mapping[int, Value]) -> dict[str, Value]:
        return {ids.get(position, str(-abs(position))): value for position, value in values.items()}

    Example.objects.bulk_create(
        Example(project=project, position=position, cells=by_id(dict(enumerate(row))))
        for position, row in enumerate(data.examples)
    )
    project.renewals = [recolumned(each.model_dump(), by_id) for each in data.renewals]
    project.save(update_fields=["renewals"])
    for position, source in enumerate(data.sources):
        pages = [
            project.snapshots.create(body=read_snapshot(position, page), **snapshot.model_dump()).pk
            for page, snapshot in enumerate(source.snapshots)
        ]
        project.sources.create(
            position=position,
            snapshot_id=next(iter(pages), None),
            later_ids=pages[1:],
            checked_at=source.checked_at
            or (first.taken_at if (first := source.snapshot) and first.url else None),
            **source.model_dump(exclude={"snapshot", "later", "checked_at"}),
        )
    for page, linked in enumerate(data.linked_pages):
        stored = project.snapshots.create(body=read_snapshot(LINKED, page), **linked.snapshot.model_dump())
        project.linked_pages.create(
            address=linked.address, snapshot=stored, error=linked.error, since_run=0, asked_run=0
        )
    Correction.objects.bulk_create(
        Correction(
            project=project,
            **each.model_dump()
            | {"values": by_id(each.values), "occurrences": by_id(each.occurrences)}
            | {"rows": list(map(by_id, each.rows))},
        )
        for each in data.corrections
    )
    TeacherAnswer.objects.bulk_create(
        TeacherAnswer(project=project, digest=digest, text=text)
        for digest, text in data.teacher_answers.items()
    )
    if data.saved_model:
        attach_model(project, data.saved_model.encode())
    return project


@transaction.atomic
def duplicate(project: Project, owner: User | None = None) -> Project:
    """A new project, for which the caller starts a run. Raises QuotaError if `owner` has no room for it."""
    data, read_snapshot = describe(Project.lock(project.pk))
    own = [pk for each in project.sources.all() for pk in each.snapshot_ids]
    pages = project.snapshots.filter(pk__in=[*own, *(pk for _, pk, _ in _linked_snapshots(project))])
    check_quotas(owner, Snapshot.bytes_in(pages))
    suffix = " (copy)"
    name = data.name[: MAX_NAME_LENGTH - len(suffix)] + suffix
    return restore(data.model_copy(update={"name": name}), read_snapshot)

"""Makes, adds and undoes corrections.

The makers return an unsaved correction, or raise InputError. `jobs.scheduling.correct` and `uncorrect` add
or undo one and start the run that learns from it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Max

from extraction.errors import InputError
from extraction.limits import MAX_CELL_LENGTH, MAX_EXAMPLES
from webextract.projects.editing import count_revision
from webextract.projects.engine_corrections import NOT_LEARNED
from webextract.projects.evidence import fields_of
from webextract.projects.keys import digest_of
from webextract.projects.models import Cell, Correction, Project, Record, Row, Run, RunSource

MAX_CORRECTIONS = 50_000

Kind = Correction.Kind


class ConflictError(Exception):
    """The same thing was corrected elsewhere, and the table that the user saw did not show it."""

    def __init__(self, rival: Correction) -> None:
        super().__init__("This was corrected somewhere else after your table was made.")
        self.rival = rival


class RepeatError(Exception):
    """The project has this very correction, and nothing has been said against it since."""

    def __init__(self, earlier: Correction) -> None:
        super().__init__("This correction has been made already.")
        self.earlier = earlier


def reread(record: Record, spans: Mapping[int, tuple[int, int]]) -> Correction:
    """`spans` gives, by column id, where `record.text` has the value. An empty span says it has none."""
    if not spans:
        raise InputError("Select the text of a value first.")
    correction = Correction(kind=Kind.REREAD, records=[record.ref])
    for column_id, (start, end) in spans.items():
        if not 0 <= start <= end <= len(record.text):
            raise InputError("That selection is not inside the record.")
        if str(column_id) in record.source.run.address_columns:
            raise InputError("That column holds addresses. Choose one of the record’s.")
        value = _value(record.source.run, column_id, record.text[start:end])
        if all(column["id"] != column_id for column in record.source.run.text_columns):
            raise InputError("That column holds the heading above the record. Set its value in the row.")
        correction.values[str(column_id)] = value
        correction.occurrences[str(column_id)] = _fold(record.text[:start]).count(value) if value else 0
    read = {id_: reading["value"] for id_, reading in record.cells.items()}
    unchanged = {id_: value for id_, value in correction.values.items() if value == read.get(id_, "")}
    if unchanged and unchanged != correction.values:
        correction.rows = [unchanged]
    return correction


def choose_address(record: Record, column_id: int, address: str) -> Correction:
    """The record's link or image is this one of its addresses, or none."""
    if str(column_id) not in record.source.run.address_columns:
        raise InputError("That column holds no links or images.")
    if address and address not in record.addresses:
        raise InputError("The record has no link or image with that address.")
    return Correction(kind=Kind.REREAD, records=[record.ref], values={str(column_id): address})


def override(row: Row, column_id: int, value: str) -> Correction:
    values = {str(column_id): _value(row.run, column_id, value)}
    return Correction(kind=Kind.OVERRIDE, records=_refs(row), values=values)


def keep_as_text(row: Row, column_id: int) -> Correction:
    """It only ends the question. Were the cell set, the site's next value would never show."""
    if not (value := _values(row).get(str(column_id))):
        raise InputError("The row has no value in that column.")
    return Correction(kind=Kind.KEEP, records=_refs(row), values={str(column_id): value})


def confirm(row: Row) -> Correction:
    return Correction(kind=Kind.CONFIRM, records=_refs(row), values=_values(row))


def accept(record: Record) -> Correction:
    """The record was read rightly."""
    if not record.cells:
        raise InputError("Mark the record’s values first.")
    fields = fields_of(record, record.source.run)
    spans = {field.column_id: (field.start, field.end) for field in fields if field.is_literal}
    correction = reread(record, spans) if spans else Correction(records=[record.ref])
    correction.kind, correction.rows = Kind.ACCEPT, []
    # What the text doesn't spell cannot be marked in it. It gets no occurrence, and is confirmed in its row.
    shown = _values(record.row) if record.row else {}
    for field in fields:
        if not field.is_literal and shown.get(str(field.column_id)) == field.value:
            correction.values[str(field.column_id)] = field.value
    return correction


def promote(row: Row) -> Correction:
    """Makes the row one of the project's examples."""
    return Correction(kind=Kind.EXAMPLE, records=_refs(row), values=_values(row))


def reject(records: Sequence[Record]) -> Correction:
    """All the records of a row reject the thing itself, whichever source lists it later."""
    correction = Correction(kind=Kind.REJECT, records=[record.ref for record in records])
    if (row := records[0].row) and row.records.count() == len(records) and not _has_double(row):
        # Other sources won't have what the user typed.
        read = {id_: reading["value"] for record in records for id_, reading in record.cells.items()}
        read |= {str(cell.column_id): cell.value for cell in row.cells.exclude(origin=Cell.Origin.EDITED)}
        correction.rows = [{id_: value[:MAX_CELL_LENGTH] for id_, value in read.items()}]
    return correction


def _has_double(row: Row) -> bool:
    """Whether another row may be the same thing. Rejecting one of two says nothing against the other."""
    run, others = row.run, row.run.rows.exclude(pk=row.pk)
    if any(row.pk in pair[:2] for pair in run.duplicates):
        return True
    for cell in row.cells.filter(column_id__in=[c["id"] for c in run.columns if c["name"] in run.key]):
        others = others.filter(cells__column_id=cell.column_id, cells__sort_key=cell.sort_key)
    return others.exists()


def join(row: Row, other: Row) -> Correction:
    if row.pk == other.pk:
        raise InputError("Choose another row to merge this one with.")
    return Correction(kind=Kind.JOIN, records=_refs(row), others=_refs(other))


def keep_apart(row: Row, other: Row) -> Correction:
    if row.pk == other.pk:
        raise InputError("Choose two different rows.")
    return Correction(kind=Kind.APART, records=_refs(row), others=_refs(other))


def separate(record: Record) -> Correction:
    """Takes the record out of its row, into one of its own."""
    others = [ref for ref in _refs(record.row) if ref != record.ref] if record.row else []
    if not others:
        raise InputError("This record shares its row with no other.")
    return Correction(kind=Kind.SEPARATE, records=[record.ref], others=others)


def choose_region(source: RunSource, name: str, *, included: bool) -> Correction:
    if name not in [region["name"] for region in source.regions]:
        raise InputError("The source has no such list or section.")
    return Correction(kind=Kind.INCLUDE if included else Kind.EXCLUDE, source=source.name, region=name)


def choose_format(source: RunSource, column_id: int, name: str) -> Correction:
    choices = source.formats.get(str(column_id), {}).get("choices")
    if not choices:
        raise InputError("The source’s values in that column can be read in only one way.")
    if name not in choices:
        raise InputError(f"The source’s format for that column is {' or '.join(choices)}.")
    return Correction(kind=Kind.FORMAT, source=source.name, values={str(column_id): name})


def teach(source: RunSource, rows: Sequence[Mapping[int, str]]) -> Correction:
    """`rows` are some of the source's, by column id. With none, it lists something else."""
    run = source.run
    if run.is_applied:
        raise InputError("A saved model reads this project’s sources, so none can be taught.")
    if len(rows) > MAX_EXAMPLES:
        raise InputError(f"There are {len(rows):,} rows; the limit is {MAX_EXAMPLES}.")
    if not {column["id"] for column in run.text_columns}.issuperset(pk for row in rows for pk in row):
        raise InputError("Give values only for the table’s columns of text, not for its links or sections.")
    given = [{str(pk): _value(run, pk, text) for pk, text in row.items()} for row in rows]
    filled = [row for row in given if any(row.values())]
    if rows and not filled:
        raise InputError("Give at least one value, or say that the page lists something else.")
    return Correction(kind=Kind.TEACH, source=source.name, rows=filled)


def add(project: Project, correction: Correction, *, seen: Run | None, tab: str = "") -> Correction:
    """The caller holds the project's lock. `seen` made the table that the user was looking at.

    Raises ConflictError if a correction of the same thing is missing from that table and came from another
    tab. With no `seen`, the new one simply holds over any such. Raises RepeatError if it adds nothing.
    """
    if project.corrections.count() >= MAX_CORRECTIONS:
        raise InputError(
            f"The project has {MAX_CORRECTIONS:,} corrections, which is the limit. Undo one first."
        )
    stored = list(project.corrections.all())
    known = set(seen.correction_ids) if seen else {each.pk for each in stored}
    unseen = [each for each in stored if each.pk not in known]
    for earlier in unseen:
        if tab and earlier.tab == tab and _share_records(correction, earlier):
            _catch_up(correction, earlier)
    if repeated := _repeated(correction, stored):
        raise RepeatError(repeated)
    for rival in reversed(unseen):
        if not (tab and rival.tab == tab) and _clash(correction, rival):
            raise ConflictError(rival)
    if correction.kind == Kind.EXAMPLE:
        add_example(project, correction.values)
    correction.project, correction.tab = project, tab
    correction.save()
    return correction


def _catch_up(correction: Correction, earlier: Correction) -> None:
    """The user mended a value, and vouched for its row or its record before the table had caught up."""
    if correction.kind in (Kind.CONFIRM, Kind.EXAMPLE):
        correction.values |= earlier.changed_values
    elif correction.kind in (Kind.ACCEPT, Kind.REREAD) and earlier.kind == Kind.REREAD:
        for id_ in (earlier.changed_values.keys() & correction.values) - correction.changed_values.keys():
            correction.values[id_] = earlier.values[id_]
            correction.occurrences[id_] = earlier.occurrences.get(id_, 0)


def _repeated(correction: Correction, stored: Sequence[Correction]) -> Correction | None:
    if correction.kind == Kind.EXAMPLE:  # the examples say whether it is one
        return None
    for earlier in reversed(stored):
        if _content(earlier) == _content(correction):
            return None if earlier.is_overruled or earlier.lapsed_columns else earlier
        if _share_records(correction, earlier) or (correction.source and correction.source == earlier.source):
            return None
    return None


def _content(said: Correction) -> tuple[object, ...]:
    """A merge is the same from either side. What a rejection has gathered since is no part of it."""
    sides = [said.records] if said.kind == Kind.REJECT else [said.records, said.others]
    digests = [sorted(map(digest_of, refs)) for refs in sides]
    about = digests if said.kind == Kind.SEPARATE else sorted(digests), said.source, said.region
    return said.kind, about, said.values, said.occurrences, said.rows if said.kind == Kind.TEACH else []


def set_teaching(corrections: Sequence[Correction], *, teaches: bool) -> None:
    """The caller holds the project's lock, and starts a run."""
    if not all(each.can_teach for each in corrections):
        raise InputError("Only a misread, accepted or rejected record, or a confirmed row, can teach.")
    Correction.objects.filter(pk__in=[each.pk for each in corrections]).update(teaches=teaches)


def undo(project: Project, correction: Correction) -> None:
    """The caller holds the project's lock."""
    if correction.kind == Kind.EXAMPLE:
        examples = list(project.examples.all())
        cells = _example_cells(project, correction.values)
        if promoted := [example for example in examples if example.cells == cells]:
            if len(examples) == 1 and not project.is_matching:
                raise InputError("This is the project’s only example. Add another one first.")
            promoted[-1].delete()
            count_revision(project)
    correction.delete()


def add_example(project: Project, values: Mapping[str, str]) -> None:
    cells = _example_cells(project, values)
    examples = [example.cells for example in project.examples.all()]
    if not any(cells.values()):
        raise InputError("An example needs at least one value.")
    if cells in examples:
        raise InputError("This row is an example already.")
    if len(examples) >= MAX_EXAMPLES:
        raise InputError(f"There are {MAX_EXAMPLES} examples already, which is the limit.")
    if any(len(cell) > MAX_CELL_LENGTH for cell in cells.values()):
        raise InputError(f"An example’s value can have {MAX_CELL_LENGTH:,} characters at most.")
    last = project.examples.aggregate(last=Max("position", default=-1))["last"]
    project.examples.create(position=last + 1, cells=cells)
    count_revision(project)


def _example_cells(project: Project, values: Mapping[str, str]) -> dict[str, str]:
    return {str(column.pk): values.get(str(column.pk), "") for column in project.columns.all()}


def _clash(one: Correction, other: Correction) -> bool:
    if one.kind in NOT_LEARNED or other.kind in NOT_LEARNED:
        return False
    if {one.kind, other.kind} == {Kind.ACCEPT, Kind.OVERRIDE}:
        return False
    if not (one.records and other.records):
        return (one.source, one.region, *one.values) == (other.source, other.region, *other.values)
    if one.values and other.values and all(other.values.get(id_, v) == v for id_, v in one.values.items()):
        return False
    return _share_records(one, other)


def _share_records(one: Correction, other: Correction) -> bool:
    mine, theirs = (set(map(digest_of, each.records + each.others)) for each in (one, other))
    return not mine.isdisjoint(theirs)


def _refs(row: Row) -> list[dict[str, Any]]:
    return list(row.records.order_by("source__position", "position").values_list("ref", flat=True))


def _values(row: Row) -> dict[str, str]:
    values = dict(row.cells.values_list("column_id", "value"))
    return {str(column["id"]): values.get(column["id"], "") for column in row.run.columns}


def _value(run: Run, column_id: int, text: str) -> str:
    if column_id not in [column["id"] for column in run.columns]:
        raise InputError("The table has no such column.")
    if len(value := _fold(text)) > MAX_CELL_LENGTH:
        raise InputError(f"A value can have {MAX_CELL_LENGTH:,} characters at most.")
    return value


def _fold(text: str) -> str:
    return " ".join(text.split())

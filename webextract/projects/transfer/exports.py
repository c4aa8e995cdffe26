"""A table, or a whole project, as a file to download."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from django.utils.text import slugify

from extraction.formats import FILE_FORMATS, Table, TableCell, TableRow, write_csv
from webextract.projects.applying import model_file_of
from webextract.projects.filters import TableFilter, filtered_rows
from webextract.projects.models import Cell, Project, Record, Run, TaughtModel
from webextract.projects.ranges import units_of
from webextract.projects.runs import last_table
from webextract.projects.transfer.archive import EXTENSION, write_archive

ROWS_PER_QUERY = 900
MAX_FILE_NAME_LENGTH = 60

_ZIP = "application/zip"


@dataclass(frozen=True)
class File:
    name: str
    media_type: str
    body: bytes


def table_file(
    run: Run,
    extension: str,
    wanted: TableFilter | None = None,
    *,
    with_confidence: bool = False,
    with_sources: bool = False,
    is_typed: bool = False,
) -> File:
    """In one of FILE_FORMATS. Raises InputError if that cannot hold the table."""
    table = _table(run, wanted or TableFilter(), with_sources=with_sources, is_typed=is_typed)
    file_format = FILE_FORMATS[extension]
    body = file_format.write(replace(table, with_confidence=with_confidence))
    return File(_name(run.project, "table", extension), file_format.media_type, body)


def raw_csv(run: Run, *, is_typed: bool = False) -> bytes:
    """For programs: no byte-order mark, and no escaping of formulas."""
    table = _table(run, TableFilter(), with_sources=False, is_typed=is_typed)
    return write_csv(table.header(), table.lines(), for_spreadsheet=False)


def archive_file(project: Project) -> File:
    # Not called a ZIP file, which some browsers would unpack.
    return File(_name(project, "project", EXTENSION), "application/octet-stream", write_archive(project))


def model_file(project: Project) -> File | None:
    """The model of the project's table, if that has been saved or was made with one."""
    table = last_table(project)
    if table and table.is_applied:
        body = model_file_of(table)
    else:
        body = bytes(TaughtModel.objects.filter(run=table).values_list("body", flat=True).first() or b"")
    return File(_name(project, "table", "model.json"), "application/json", body) if body else None


def bundle(name: str, files: Mapping[int, File]) -> File:
    """One file as it is, or several in a ZIP file, where their ids keep equal names apart."""
    if len(files) == 1:
        return next(iter(files.values()))
    body = io.BytesIO()
    with zipfile.ZipFile(body, "w", zipfile.ZIP_DEFLATED) as folder:
        for number, file in files.items():
            folder.writestr(f"{number}-{file.name}", file.body)
    return File(f"{name}.zip", _ZIP, body.getvalue())


def _name(project: Project, fallback: str, extension: str) -> str:
    return f"{slugify(project.name, allow_unicode=True)[:MAX_FILE_NAME_LENGTH] or fallback}.{extension}"


def _table(run: Run, wanted: TableFilter, *, with_sources: bool, is_typed: bool) -> Table:
    # Of all rows, so that a filter never changes which columns a file has.
    units = {
        c["name"]: units_of(run, c["id"])
        for c in run.columns
        if is_typed and c["id"] in run.parsed_column_ids
    }
    rows = _rows(run, wanted, with_sources)
    return Table(
        run.column_names,
        rows,
        with_sources=with_sources,
        is_typed=is_typed,
        types=run.by_name(run.types),
        units=units,
    )


def _rows(run: Run, wanted: TableFilter, with_sources: bool) -> Iterator[TableRow]:
    columns = {column["id"]: column["name"] for column in run.columns}
    sources = run.sources.only("run", "name", "sheets").in_bulk()
    rows = iter(filtered_rows(run, wanted).values_list("pk", "blanks"))
    while blanks := dict(islice(rows, ROWS_PER_QUERY)):
        batch = list(blanks)
        cells: defaultdict[int, dict[str, TableCell]] = defaultdict(dict)
        stored = Cell.objects.filter(row__in=batch).exclude(value="")
        fields = stored.values_list(
            "row", "column_id", "value", "confidence", "origin", "typed", "unit", "is_approximate"
        )
        for row_id, column_id, value, confidence, origin, typed, unit, is_approximate in fields:
            cell = TableCell(value, confidence, origin, typed or None, unit, is_approximate)
            cells[row_id][columns[column_id]] = cell
        pages: defaultdict[int | None, list[str]] = defaultdict(list)
        records = Record.objects.filter(row__in=batch if with_sources else []).order_by("source", "page")
        for owner, source_id, page in records.values_list("row", "source", "page").distinct():
            pages[owner].append(sources[source_id].page_name(page))
        for row_id in batch:
            own = {name: blanks[row_id][str(pk)] for pk, name in columns.items() if str(pk) in blanks[row_id]}
            yield TableRow(cells[row_id], pages[row_id], own)
    # Raises if the table was deleted meanwhile, since its later rows would then be missing or empty.
    Run.objects.values("pk").get(pk=run.pk, is_dropped=False)

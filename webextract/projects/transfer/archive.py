"""The project file: a ZIP file of `project.json` and each source's snapshots (docs/api.md)."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction
from pydantic import BaseModel, ValidationError

from extraction.errors import InputError
from extraction.fetch.content import ZIP_START
from extraction.fetch.local import MAX_ZIP_BYTES
from extraction.fetch.policy import MAX_PAGE_BYTES
from webextract.projects.access import check_quotas
from webextract.projects.models import Project
from webextract.projects.refresh.schedule import set_schedule
from webextract.projects.transfer.copying import LINKED, ProjectData, describe, restore

EXTENSION = "webextract"
FORMAT = "webextract-project"
VERSION = 3
"""Version 1 has one page to a source, and 2 no types, matching or linked pages. Both are read too."""

# Under the limit on a request, so that what is exported can be uploaded.
MAX_FILE_BYTES = 95_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_MANIFEST_BYTES = 32_000_000
MAX_ENTRIES = 31_000

MANIFEST = "project.json"
_FIRST_SNAPSHOT = re.compile(r"snapshots/\d+")
_READ_IN_PIECES = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""Only these are unpacked a piece at a time, so that a false size costs no memory."""
_ENTRY_MARK = b"PK\x01\x02"
_NOT_A_PROJECT = (
    "This is not a WebExtract project file. Choose a .webextract file that was exported as a project."
)


class _Header(BaseModel):
    format: str
    version: int


class _Manifest(_Header):
    project: ProjectData


def write_archive(project: Project) -> bytes:
    """Raises InputError for a project too large to be imported again."""
    file = io.BytesIO()
    with transaction.atomic(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        data, read_snapshot = describe(Project.lock(project.pk))
        archive.writestr(MANIFEST, _Manifest(format=FORMAT, version=VERSION, project=data).model_dump_json())
        for position, source in enumerate(data.sources):
            for page in range(len(source.snapshots)):
                archive.writestr(_snapshot_name(position, page), read_snapshot(position, page))
        for page in range(len(data.linked_pages)):
            archive.writestr(_snapshot_name(LINKED, page), read_snapshot(LINKED, page))
    _check_file_size(file.getbuffer().nbytes)
    _check_unpacked_sizes(zipfile.ZipFile(file))
    return file.getvalue()


def import_archive(body: bytes, owner: User | None = None, *, with_schedule: bool = False) -> Project:
    """A new project, for which the caller starts a run. Raises InputError, and then stores nothing."""
    _check_file_size(len(body))
    if not body.startswith(ZIP_START):
        raise InputError(_NOT_A_PROJECT)
    # Counted before it is opened, which builds an object for each entry.
    if body.count(_ENTRY_MARK) > MAX_ENTRIES:
        raise InputError(f"The project file has over {MAX_ENTRIES:,} entries, which is the limit.")
    with _reporting_damage():
        archive = zipfile.ZipFile(io.BytesIO(body))
    if MANIFEST not in archive.namelist():
        raise InputError(_NOT_A_PROJECT)
    _check_unpacked_sizes(archive)
    data = _parse(_read(archive, MANIFEST))
    check_quotas(owner, sum(entry.file_size for entry in archive.infolist() if entry.filename != MANIFEST))
    project = restore(data, lambda position, page: _read(archive, _snapshot_name(position, page)))
    if with_schedule:
        set_schedule(project, data.schedule)
        project.refresh_from_db()
    return project


def _snapshot_name(position: int, page: int) -> str:
    if position == LINKED:
        return f"linked/{page}"
    return f"snapshots/{position}-{page}" if page else f"snapshots/{position}"


def _check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"The project file is over {MAX_FILE_BYTES / 1e6:g} MB, which is the limit.")


def _check_unpacked_sizes(archive: zipfile.ZipFile) -> None:
    for entry in archive.infolist():
        limit = MAX_MANIFEST_BYTES if entry.filename == MANIFEST else MAX_PAGE_BYTES
        if entry.file_size > limit and _FIRST_SNAPSHOT.fullmatch(entry.filename) and _is_zip(archive, entry):
            limit = MAX_ZIP_BYTES
        if entry.file_size > limit:
            raise InputError(
                f"In the project file, {entry.filename[:80]} unpacks to over {limit / 1e6:g} MB, "
                "which is the limit."
            )
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The project file unpacks to over {MAX_UNPACKED_BYTES / 1e6:g} MB, which is the limit."
        )


def _is_zip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bool:
    if entry.compress_type not in _READ_IN_PIECES:
        return False
    with _reporting_damage(), archive.open(entry) as file:
        return file.read(len(ZIP_START)) == ZIP_START


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise InputError(f"The project file is damaged: {name} is missing.")
    entry = archive.getinfo(name)
    if entry.compress_type not in _READ_IN_PIECES:
        raise InputError("The project file was packed again in a way that is not read. Export it again.")
    with _reporting_damage(), archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def _parse(manifest: bytes) -> ProjectData:
    # An editor on Windows may have added a byte-order mark.
    manifest = manifest.removeprefix(b"\xef\xbb\xbf")
    try:
        header = _Header.model_validate_json(manifest)
        if header.format != FORMAT:
            raise InputError(_NOT_A_PROJECT)
        if not 1 <= header.version <= VERSION:
            raise InputError(
                f"The project file has format version {header.version}, and this WebExtract reads up to "
                f"{VERSION}. Import it with the WebExtract that made it, or a newer one."
            )
        return _Manifest.model_validate_json(manifest).project
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))[:80] or MANIFEST
        cause = fault["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"The project file is damaged, at {place}: {cause}.") from None


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    # zipfile has no one error: a password or a new feature is a RuntimeError, a wild offset a ValueError.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise InputError("The project file is damaged, cut short or locked. Export it again.") from None

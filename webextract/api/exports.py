"""The table as a file, and the project file."""

from typing import Any, Literal

from django.db import transaction
from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Query, Router, UploadedFile

from extraction.formats import FILE_FORMATS
from webextract.api.common import table_of
from webextract.api.projects import ProjectOut, started
from webextract.api.rows import RowFilter
from webextract.projects.models import Project
from webextract.projects.transfer.archive import import_archive
from webextract.projects.transfer.exports import archive_file, table_file
from webextract.web.gate import account_of
from webextract.web.views.exports import download

router = Router(tags=["Exports"])


def gives(*media_types: str) -> dict[str, Any]:
    content = {media_type: {"schema": {"type": "string", "format": "binary"}} for media_type in media_types}
    return {"responses": {200: {"content": content}}}


@router.get(
    "/{int:project_id}/table.{format}",
    openapi_extra=gives(*(each.media_type for each in FILE_FORMATS.values())),
)
def export_table(
    request: HttpRequest,
    project_id: int,
    format: Literal["csv", "tsv", "xlsx", "json", "jsonl"],
    wanted: Query[RowFilter],
    confidence: bool = False,
    sources: bool = False,
    typed: bool = False,
) -> FileResponse:
    """The rows that meet the filters. CSV and TSV are for spreadsheets, with formulas escaped."""
    run = table_of(project_id, wanted.run)
    file = table_file(
        run, format, wanted.for_table(run), with_confidence=confidence, with_sources=sources, is_typed=typed
    )
    return download(file)


@router.get("/{int:project_id}/export", openapi_extra=gives("application/octet-stream"))
def export_project(request: HttpRequest, project_id: int) -> FileResponse:
    """The examples, the sources with their snapshots, and the corrections, as one file."""
    return download(archive_file(get_object_or_404(Project, pk=project_id)))


@router.post("/import", response={201: ProjectOut})
@transaction.atomic
def import_project(request: HttpRequest, file: File[UploadedFile]) -> Any:
    """Makes a new project from such a file."""
    return started(request, import_archive(file.read(), account_of(request)))

"""Getting a table or a whole project out, and a project back in."""

from io import BytesIO

from django.db import transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from extraction.errors import InputError
from extraction.formats import FILE_FORMATS
from webextract.jobs.scheduling import start_duplicate, start_first_run
from webextract.projects.filters import TableFilter
from webextract.projects.models import Project
from webextract.projects.runs import last_table
from webextract.projects.transfer.archive import import_archive
from webextract.projects.transfer.exports import File, archive_file, table_file
from webextract.web.gate import account_of
from webextract.web.refusals import refuse
from webextract.web.views.overview import locked_project


@require_safe
def export_table(request: HttpRequest, project_id: int, format: str) -> HttpResponseBase:
    run = last_table(get_object_or_404(Project, pk=project_id))
    if run is None or format not in FILE_FORMATS:
        raise Http404
    try:
        file = table_file(
            run,
            format,
            TableFilter.from_query(request.GET),
            with_confidence=is_on(request, "confidence"),
            with_sources=is_on(request, "sources"),
            is_typed=is_on(request, "typed"),
        )
    except InputError as error:
        return refuse(request, 400, "The table was not exported", str(error))
    return download(file)


@require_safe
def export_project(request: HttpRequest, project_id: int) -> HttpResponseBase:
    try:
        return download(archive_file(get_object_or_404(Project, pk=project_id)))
    except InputError as error:
        return refuse(request, 400, "The project was not exported", str(error))


@require_POST
def import_project(request: HttpRequest) -> HttpResponse:
    uploads = request.FILES.getlist("file")
    try:
        if not uploads:
            raise InputError("Choose a .webextract file.")
        with transaction.atomic():
            project = import_archive(uploads[0].read(), account_of(request))
            start_first_run(project, account_of(request))
    except InputError as error:
        return refuse(request, 400, "The project was not imported", str(error))
    return redirect(project)


@require_POST
@transaction.atomic
def duplicate_project(request: HttpRequest, project_id: int) -> HttpResponse:
    return redirect(start_duplicate(locked_project(project_id), account_of(request)))


def download(file: File) -> FileResponse:
    return FileResponse(
        BytesIO(file.body), as_attachment=True, filename=file.name, content_type=file.media_type
    )


def is_on(request: HttpRequest, name: str) -> bool:
    return request.GET.get(name, "").lower() in ("1", "true", "on")

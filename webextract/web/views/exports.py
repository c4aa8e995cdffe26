"""Downloads of the table."""

from io import BytesIO

from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from extraction.formats import write_csv
from webextract.projects.models import Project
from webextract.projects.results import table_values
from webextract.projects.runs import last_table


@require_safe
def table_csv(request: HttpRequest, project_id: int) -> FileResponse:
    project = get_object_or_404(Project, pk=project_id)
    run = last_table(project)
    if run is None:
        raise Http404
    return FileResponse(
        BytesIO(write_csv(run.column_names, table_values(run), for_spreadsheet=True)),
        as_attachment=True,
        filename=f"{slugify(project.name, allow_unicode=True) or 'table'}.csv",
        content_type="text/csv; charset=utf-8",
    )

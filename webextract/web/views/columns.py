"""A column's summary, and changing its type."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from extraction.errors import InputError
from extraction.types import VALUE_TYPES
from webextract.jobs.scheduling import start_run
from webextract.projects.column_summary import summarize_column
from webextract.projects.editing import choose_type
from webextract.projects.formats import formats_of
from webextract.projects.models import Project, Run
from webextract.projects.runs import last_table
from webextract.web.bars import bar_heights
from webextract.web.views.overview import locked_project

_RANGE_INPUTS = {"number": "number", "money": "number", "date": "date", "datetime": "date", "time": "time"}


@require_safe
def summary(request: HttpRequest, project_id: int, column_id: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=project_id)
    if not ((run := last_table(project)) and (column := run.column(column_id))):
        raise Http404
    found = summarize_column(run, column_id)
    formats = formats_of(run, run.sources.only("run", "name", "formats"))
    context = {
        "project": project,
        "run": run,
        "column": column,
        "summary": found,
        "filled_share": found.filled / run.row_count,
        "bars": list(
            zip(found.histogram, bar_heights([each.count for each in found.histogram]), strict=True)
        ),
        "types": VALUE_TYPES,
        "range_input": _RANGE_INPUTS.get(found.type),
        "formats": [
            each
            for each in formats
            if each.column_id == column_id and (len(each.own.choices) > 1 or each.own.is_chosen)
        ],
    }
    return render(request, "table/summary.html", context)


@require_POST
@transaction.atomic
def change_type(request: HttpRequest, project_id: int, column_id: int) -> HttpResponse:
    project = locked_project(project_id)
    try:
        if not (column := project.columns.filter(pk=column_id).first()):
            raise InputError("That column has been removed. Load the page again.")
        choose_type(column, request.POST.get("type", ""))
    except InputError as error:
        return JsonResponse({"error": str(error)})
    start_run(project, cause=Run.Cause.TYPE)
    return JsonResponse({})

"""Adding and removing the column of a text column's links, and that of the sections."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from extraction.errors import InputError
from webextract.jobs.scheduling import start_run
from webextract.projects.derived_columns import (
    add_link_column,
    add_section_column,
    remove_link_column,
    remove_section_column,
)
from webextract.projects.dropping import dropped_with
from webextract.projects.models import Run
from webextract.web.dropping import UnconfirmedError, require_consent
from webextract.web.views.overview import locked_project


@require_POST
@transaction.atomic
def change_link(request: HttpRequest, project_id: int, column_id: int) -> HttpResponse:
    project = locked_project(project_id)
    change = remove_link_column if request.POST.get("act") == "remove" else add_link_column
    try:
        if not (column := project.columns.filter(pk=column_id).first()):
            raise InputError("That column has been removed. Load the page again.")
        if change is remove_link_column:
            require_consent(project, dropped_with(project, column_ids=[column.pk]), request.POST)
        change(project, column)
    except InputError as error:
        return JsonResponse({"error": str(error)})
    except UnconfirmedError as unconfirmed:
        return unconfirmed.question()
    start_run(project, cause=Run.Cause.LINK)
    return JsonResponse({})


@require_POST
@transaction.atomic
def change_section(request: HttpRequest, project_id: int) -> HttpResponse:
    project = locked_project(project_id)
    change = remove_section_column if request.POST.get("act") == "remove" else add_section_column
    try:
        if change is remove_section_column:
            sections = project.columns.filter(is_section=True).values_list("pk", flat=True)
            require_consent(project, dropped_with(project, column_ids=sections), request.POST)
        change(project)
    except InputError as error:
        return JsonResponse({"error": str(error)})
    except UnconfirmedError as unconfirmed:
        return unconfirmed.question()
    start_run(project, cause=Run.Cause.LINK)
    return JsonResponse({})

"""Making, listing and undoing corrections.

A refusal is an ordinary answer, `{"error": …}`, which the page shows beside what the user was doing.
"""

from collections.abc import Mapping

from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe

from extraction.types import InputError
from webextract.jobs.scheduling import correct, uncorrect
from webextract.projects.corrections import ConflictError
from webextract.projects.models import Correction, Project
from webextract.web.correction_form import CorrectionForm
from webextract.web.views.overview import Overview, locked_project

CORRECTIONS_PER_PAGE = 100


@require_POST
@transaction.atomic
def add(request: HttpRequest, project_id: int) -> HttpResponse:
    project = locked_project(project_id)
    form = CorrectionForm(project, request.POST)
    try:
        correction, seen = form.correction()
        insists = "overwrite" in request.POST
        correct(project, correction, seen=None if insists else seen, tab=form.cleaned_data["tab"])
    except InputError as error:
        return JsonResponse({"error": str(error)})
    except ConflictError as conflict:
        context = {"correction": conflict.rival, "values": _named(conflict.rival, _names(project))}
        return JsonResponse({"conflict": render_to_string("corrections/conflict.html", context)})
    return JsonResponse({})


@require_POST
@transaction.atomic
def undo(request: HttpRequest, project_id: int, correction_id: int) -> HttpResponse:
    project = locked_project(project_id)
    try:
        uncorrect(project, project.corrections.get(pk=correction_id))
    except Correction.DoesNotExist:
        return JsonResponse({"error": "That correction has been undone already."})
    except InputError as error:
        return JsonResponse({"error": str(error)})
    return JsonResponse({})


@require_safe
def correction_list(request: HttpRequest, project_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    lost = set(overview.table.lost_correction_ids) if overview.table else set()
    learned = set(overview.table.correction_ids) if overview.table else set()
    lost_first = sorted(overview.project.corrections.reverse(), key=lambda each: each.pk not in lost)
    page = Paginator(lost_first, CORRECTIONS_PER_PAGE).get_page(request.GET.get("page"))
    names = _names(overview.project)
    items = [(each, _named(each, names), each.pk in lost, each.pk in learned) for each in page]
    return render(request, "corrections/list.html", {"overview": overview, "page": page, "items": items})


def _names(project: Project) -> dict[str, str]:
    return {str(column.pk): column.name for column in project.columns.all()}


def _named(correction: Correction, names: Mapping[str, str]) -> list[tuple[str, str]]:
    """Its values, or those of its first row, under their columns' present names."""
    values = correction.rows[0] if correction.rows else correction.values
    kept = [(name, values[id_]) for id_, name in names.items() if id_ in values]
    return kept + [("A removed column", text) for id_, text in values.items() if id_ not in names]

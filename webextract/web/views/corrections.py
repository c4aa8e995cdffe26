"""Making, listing and undoing corrections.

A refusal is an ordinary answer, `{"error": …}`, which the page shows beside what the user was doing.
"""

from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe

from extraction.errors import InputError
from webextract.jobs.scheduling import correct, start_run, uncorrect
from webextract.projects.corrections import ConflictError, RepeatError, set_teaching
from webextract.projects.models import Correction, Run
from webextract.web.correction_form import CorrectionForm
from webextract.web.correction_values import column_names, named_values
from webextract.web.views.overview import Overview, locked_project

CORRECTIONS_PER_PAGE = 100


@require_POST
@transaction.atomic
def add(request: HttpRequest, project_id: int) -> HttpResponse:
    project = locked_project(project_id)
    form = CorrectionForm(project, request.POST)
    try:
        if (act := request.POST.get("act")) in ("confine", "spread"):
            set_teaching(form.named_corrections(), teaches=act == "spread")
            start_run(project, cause=Run.Cause.CORRECTION)
            return JsonResponse({})
        correction, seen = form.correction()
        insists = "overwrite" in request.POST
        correct(project, correction, seen=None if insists else seen, tab=form.cleaned_data["tab"])
    except InputError as error:
        return JsonResponse({"error": str(error)})
    except RepeatError:
        pass
    except ConflictError as conflict:
        context = {
            "correction": conflict.rival,
            "values": named_values(conflict.rival, column_names(project)),
        }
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
    names = column_names(overview.project)
    items = [(each, named_values(each, names), each.pk in lost, each.pk in learned) for each in page]
    return render(request, "corrections/list.html", {"overview": overview, "page": page, "items": items})

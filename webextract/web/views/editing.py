"""Creating a project, and changing its examples and sources."""

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from extraction.errors import InputError
from extraction.formats import read_examples
from extraction.limits import MAX_COLUMNS, MAX_EXAMPLES
from webextract.jobs.scheduling import start_first_run, start_run
from webextract.projects.applying import applies_model
from webextract.projects.editing import save_project
from webextract.projects.models import Project
from webextract.projects.runs import last_table
from webextract.web.forms import ProjectForm
from webextract.web.gate import account_of
from webextract.web.views.overview import locked_project

LIMITS = {"columns": MAX_COLUMNS, "examples": MAX_EXAMPLES, "request_bytes": settings.MAX_REQUEST_BYTES}


@require_http_methods(["GET", "POST"])
def edit_project(request: HttpRequest, project_id: int | None = None) -> HttpResponse:
    if request.method == "POST":
        return _save_and_run(request, project_id)
    project = None if project_id is None else get_object_or_404(Project, pk=project_id)
    return _render_form(request, ProjectForm(project))


@require_POST
def read_examples_file(request: HttpRequest) -> HttpResponse:
    """Gives the grid an uploaded file's rows, for the user to check before anything is saved."""
    uploads = request.FILES.getlist("file")
    try:
        if not uploads:
            raise InputError("Choose a CSV, TSV or XLSX file.")
        examples = read_examples(uploads[0].name or "", uploads[0].read())
    except InputError as error:
        return JsonResponse({"error": str(error)})
    return JsonResponse({"rows": [examples.columns, *examples.rows]})


@transaction.atomic
def _save_and_run(request: HttpRequest, project_id: int | None) -> HttpResponse:
    # Locked before the form compares revisions, so that two tabs cannot both pass.
    project = None if project_id is None else locked_project(project_id)
    form = ProjectForm(project, request.POST, request.FILES)
    if not form.is_valid():
        return _render_form(request, form)
    try:
        with transaction.atomic():
            project = save_project(form.draft(), project)
            if project_id is None:
                start_first_run(project, account_of(request), form.cause)
            else:
                start_run(project, refetch=form.cleaned_data["refetch"], cause=form.cause)
    except InputError as error:
        form.add_error(None, str(error))
        return _render_form(request, form)
    return go_to(request, project)


def go_to(request: HttpRequest, project: Project) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponseClientRedirect(project.get_absolute_url())
    return redirect(project)


def _render_form(request: HttpRequest, form: ProjectForm) -> HttpResponse:
    table = last_table(form.project) if form.project else None
    context: dict[str, object] = {"form": form, "project": form.project, "table": table, "limits": LIMITS}
    has_examples = form.project is not None and form.project.examples.exists()
    context["has_examples"], context["is_set_up"] = has_examples, has_examples or table is not None
    context["is_applied"] = form.project is not None and applies_model(form.project)
    return render(request, "projects/form.html", context)

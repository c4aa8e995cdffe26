"""Saving what a table's run has learned, and applying it to more pages."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from extraction.errors import InputError
from webextract.jobs.scheduling import start_first_run, start_run, start_teaching
from webextract.projects.applying import create_applying
from webextract.projects.models import AppliedModel, Project, Run, TaughtModel
from webextract.projects.runs import last_table
from webextract.projects.transfer.exports import model_file
from webextract.web.forms import ApplyForm
from webextract.web.gate import account_of
from webextract.web.views.editing import LIMITS, go_to
from webextract.web.views.exports import download
from webextract.web.views.overview import Overview, locked_project


@require_http_methods(["GET", "HEAD", "POST"])
def model_page(request: HttpRequest, project_id: int) -> HttpResponse:
    if request.method == "POST":
        _act(request, project_id)
        return redirect("model", project_id)
    overview = Overview.of(project_id)
    context = {
        "overview": overview,
        "is_ready": model_file(overview.project) is not None,
        "taught": TaughtModel.objects.filter(run=overview.table).defer("body").first(),
    }
    return render(request, "saved/model.html", context)


@transaction.atomic
def _act(request: HttpRequest, project_id: int) -> None:
    project = locked_project(project_id)
    if request.POST.get("act") == "train":
        AppliedModel.objects.filter(project=project).delete()
        start_run(project, cause=Run.Cause.AGAIN)
    elif table := last_table(project):
        start_teaching(table)


@require_safe
def download_model(request: HttpRequest, project_id: int) -> HttpResponseBase:
    if file := model_file(get_object_or_404(Project, pk=project_id)):
        return download(file)
    raise Http404


@require_http_methods(["GET", "HEAD", "POST"])
def apply_model(request: HttpRequest, project_id: int | None = None) -> HttpResponse:
    """Makes a project of new sources, and of another project's model or an uploaded one."""
    teacher = None if project_id is None else get_object_or_404(Project, pk=project_id)
    file = teacher and model_file(teacher)
    if teacher and not file:
        return redirect("model", teacher.pk)
    if request.method != "POST":
        form = ApplyForm(None)
    elif (form := ApplyForm(None, request.POST, request.FILES)).is_valid():
        try:
            with transaction.atomic():
                project = create_applying(file.body if file else _uploaded_model(request), form.draft())
                start_first_run(project, account_of(request))
            return go_to(request, project)
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, "saved/apply.html", {"form": form, "teacher": teacher, "limits": LIMITS})


def _uploaded_model(request: HttpRequest) -> bytes:
    if not (uploads := request.FILES.getlist("model")):
        raise InputError("Choose a model file.")
    return bytes(uploads[0].read())

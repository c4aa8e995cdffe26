"""The page on which an administrator attaches right answers to a project and compares methods on them."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse

from extraction.errors import InputError
from extraction.types import METHODS
from webextract.jobs.scheduling import start_comparison
from webextract.projects.answers import attach_confirmed_rows, attach_file
from webextract.projects.models import Answers, Comparison, Project
from webextract.projects.runs import last_table
from webextract.web.views.overview import locked_project

FIRST_CHOICE = ("auto", "base", "clique", "node")
BAR_LENGTH = 220
ROW_HEIGHT = 26


def compare_methods(site: admin.AdminSite, request: HttpRequest, project_id: int) -> HttpResponse:
    project, problem = get_object_or_404(Project, pk=project_id), ""
    if request.method == "POST":
        try:
            _act(request, project_id)
            return redirect(request.path)
        except InputError as error:
            problem = str(error)
    comparison = Comparison.objects.filter(run__project=project).first()
    table = last_table(project)
    context = {
        **site.each_context(request),
        "title": "Compare methods",
        "subtitle": project.name,
        "problem": problem,
        "table": table,
        "confirmed_count": table.rows.filter(is_confirmed=True).count() if table else 0,
        "answers": Answers.objects.filter(project=project).first(),
        "methods": METHODS,
        "chosen": request.POST.getlist("method") or (comparison.methods if comparison else FIRST_CHOICE),
        "comparison": comparison,
        "chart": _chart(comparison.results if comparison else []),
    }
    return TemplateResponse(request, "admin/compare.html", context)


@transaction.atomic
def _act(request: HttpRequest, project_id: int) -> None:
    project = locked_project(project_id)
    table = last_table(project)
    if table is None:
        raise InputError("The project has no table yet.")
    match request.POST.get("act"):
        case "file":
            if not (uploads := request.FILES.getlist("file")):
                raise InputError("Choose a CSV, TSV or XLSX file.")
            attach_file(table, uploads[0].name or "Uploaded file", uploads[0].read())
        case "confirmed":
            attach_confirmed_rows(table)
        case "stop":
            for comparison in Comparison.objects.filter(run__project=project):
                comparison.jobs.all().delete()
                comparison.methods = comparison.methods[: len(comparison.results)]
                comparison.save(update_fields=["methods"])
        case _:
            start_comparison(table, [name for name in METHODS if name in request.POST.getlist("method")])


def _chart(results: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Two bars for each method, the best F1 first. Both start at 0."""
    scored = sorted((each for each in results if "f1" in each), key=lambda each: -each["f1"])
    longest = max((each["seconds"] for each in scored), default=0) or 1
    bars = [
        {
            **each,
            "y": ROW_HEIGHT * number,
            "f1_length": round(BAR_LENGTH * each["f1"] / 100),
            "time_length": max(1, round(BAR_LENGTH * each["seconds"] / longest)),
        }
        for number, each in enumerate(scored, 1)
    ]
    return {"bars": bars, "height": ROW_HEIGHT * (len(bars) + 1)}

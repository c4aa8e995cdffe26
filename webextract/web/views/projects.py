"""The list of projects, the samples, and deletion."""

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from extraction.values.order import search_form
from webextract.jobs.scheduling import start_first_run
from webextract.projects.access import projects_of
from webextract.projects.editing import save_project
from webextract.projects.models import Column, Project, Run, Source
from webextract.projects.sample import sample_draft
from webextract.web.gate import account_of
from webextract.web.views.overview import locked_project

PROJECTS_PER_PAGE = 30


@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    mine, runs = projects_of(account_of(request)), Run.objects.filter(project=OuterRef("pk"))
    projects = (
        mine.select_related("owner")
        .annotate(
            source_count=Count("sources"),
            state=Subquery(runs.values("state")[:1]),
            last_run_at=Subquery(runs.values("created_at")[:1]),
            row_count=Subquery(runs.filter(state=Run.State.DONE).values("row_count")[:1]),
        )
        .prefetch_related("columns")
        .order_by("-last_run_at", "-pk")
    )
    search = request.GET.get("q", "").strip()
    if search:
        projects = projects.filter(pk__in=_matching(mine, search))
    page = Paginator(projects, PROJECTS_PER_PAGE).get_page(request.GET.get("page"))
    template = "projects/list.html" if page or search else "projects/welcome.html"
    return render(request, template, {"page": page, "search": search})


def _matching(projects: QuerySet[Project], search: str) -> list[int]:
    """The projects whose name, columns and sources hold all the words. SQLite cannot fold accents."""
    texts = {project_id: [name] for project_id, name in projects.values_list("pk", "name")}
    for model in (Column, Source):
        for project_id, name in model.objects.filter(project__in=projects).values_list("project_id", "name"):
            texts.setdefault(project_id, []).append(name)
    words = search_form(search).split()
    folded = ((project_id, search_form(" ".join(names))) for project_id, names in texts.items())
    return [project_id for project_id, text in folded if all(word in text for word in words)]


@require_POST
@transaction.atomic
def create_sample(request: HttpRequest) -> HttpResponse:
    project = save_project(sample_draft(request.POST.get("sample", "")))
    start_first_run(project, account_of(request))
    return redirect(project)


@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest, project_id: int) -> HttpResponse:
    if request.method == "POST":
        with transaction.atomic():
            locked_project(project_id).delete()
        return redirect("projects")
    project = get_object_or_404(Project, pk=project_id)
    return render(request, "projects/delete.html", {"project": project})

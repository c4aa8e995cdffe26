"""Starting a run, watching and cancelling it, and the runs that there have been."""

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from webextract.jobs.scheduling import cancel_run, start_run
from webextract.projects.models import Run, RunSource
from webextract.web.views.overview import Overview, locked_project

RUNS_PER_PAGE = 50


@require_POST
@transaction.atomic
def run_again(request: HttpRequest, project_id: int) -> HttpResponse:
    project = locked_project(project_id)
    start_run(project, cause=Run.Cause.AGAIN)
    return redirect(project)


@require_POST
@transaction.atomic
def cancel(request: HttpRequest, project_id: int) -> HttpResponse:
    project = locked_project(project_id)
    cancel_run(project)
    return redirect(project)


@require_safe
def progress(request: HttpRequest, project_id: int) -> HttpResponse:
    """Polled while a run is under way. When it has ended, the page renews itself."""
    overview = Overview.of(project_id)
    if not overview.run.is_active:
        return trigger_client_event(HttpResponse(status=204), "run-ended")
    template = "runs/activity.html" if "brief" in request.GET else "runs/progress.html"
    return render(request, template, {"overview": overview})


@require_safe
def history(request: HttpRequest, project_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    runs = overview.project.runs.annotate(
        source_count=Count("sources"),
        failed_count=Count("sources", filter=Q(sources__state=RunSource.State.FAILED)),
    ).order_by("-pk")
    page = Paginator(runs, RUNS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "runs/history.html", {"overview": overview, "page": page})


@require_safe
def run_changes(request: HttpRequest, project_id: int, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id, project=project_id)
    context = {"overview": Overview.of(project_id), "shown": run}
    return render(request, "runs/changes.html", context)

"""Starting a run, and watching it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from webextract.jobs.scheduling import start_run
from webextract.projects.models import Project
from webextract.web.views.overview import Overview


@require_POST
def run_again(request: HttpRequest, project_id: int) -> HttpResponse:
    project = get_object_or_404(Project, pk=project_id)
    start_run(project)
    return redirect(project)


@require_safe
def progress(request: HttpRequest, project_id: int) -> HttpResponse:
    """Polled while a run is under way. When it has ended, the whole page is loaded again."""
    overview = Overview.of(project_id)
    if not overview.run.is_active:
        return HttpResponseClientRefresh()
    return render(request, "runs/progress.html", {"overview": overview})

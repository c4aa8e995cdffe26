"""Starting a run, and watching it."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from webextract.jobs.scheduling import start_run
from webextract.web.views.overview import Overview, locked_project


@require_POST
@transaction.atomic
def run_again(request: HttpRequest, project_id: int) -> HttpResponse:
    project = locked_project(project_id)
    start_run(project)
    return redirect(project)


@require_safe
def progress(request: HttpRequest, project_id: int) -> HttpResponse:
    """Polled while a run is under way. When it has ended, the whole page is loaded again."""
    overview = Overview.of(project_id)
    if not overview.run.is_active:
        return HttpResponseClientRefresh()
    return render(request, "runs/progress.html", {"overview": overview})

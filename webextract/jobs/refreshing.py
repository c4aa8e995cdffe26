"""Refreshes projects on their schedules, by the database's clock."""

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Now

from webextract.jobs.scheduling import start_run
from webextract.projects.models import Project, Run, Source
from webextract.projects.refresh.schedule import PERIODS
from webextract.projects.runs import last_table


def refresh_due() -> None:
    """Any number of workers may call this at once."""
    for project_id in Project.objects.filter(next_refresh_at__lte=Now()).values_list("pk", flat=True):
        with transaction.atomic():
            if (project := _lock_if_idle(project_id)) and _claim(project) and _is_set_up(project):
                start_run(project, refetch=True, cause=Run.Cause.SCHEDULE)

    # A correction takes the place of a run that is fetching, and asks no site itself.
    newest = Run.objects.filter(project=OuterRef("project"))
    interrupted = Source.objects.annotate(
        cause=Subquery(newest.values("cause")[:1]), state=Subquery(newest.values("state")[:1])
    ).filter(is_due=True, snapshot__isnull=False, cause__in=Run.RETRAINING_CAUSES, state=Run.State.DONE)
    for project_id in set(interrupted.values_list("project", flat=True)):
        with transaction.atomic():
            if (project := _lock_if_idle(project_id)) and interrupted.filter(project=project).exists():
                start_run(project, cause=Run.Cause.REFRESH)


def _lock_if_idle(project_id: int) -> Project | None:
    """A refresh waits for a run that is under way, and never cancels it."""
    project = Project.lock_if_free(project_id)
    return None if not project or project.runs.filter(state__in=Run.ACTIVE_STATES).exists() else project


def _is_set_up(project: Project) -> bool:
    return project.examples.exists() or last_table(project) is not None


def _claim(project: Project) -> bool:
    """Moves its time past now by whole periods, so that it keeps its hour and missed times count once."""
    due = Project.objects.filter(pk=project.pk, next_refresh_at__lte=Now())
    now = due.annotate(now=Now()).values_list("now", flat=True).first()
    if now is None or project.next_refresh_at is None:
        return False
    period = PERIODS[project.schedule]
    return bool(due.update(next_refresh_at=now + period - (now - project.next_refresh_at) % period))

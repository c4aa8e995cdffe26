"""How often a project is refreshed."""

from datetime import timedelta

from django.db.models.functions import Now

from webextract.projects.models import Project

PERIODS: dict[str, timedelta] = {
    Project.Schedule.HOURLY: timedelta(hours=1),
    Project.Schedule.DAILY: timedelta(days=1),
    Project.Schedule.WEEKLY: timedelta(weeks=1),
}


def set_schedule(project: Project, schedule: Project.Schedule) -> None:
    """A new schedule counts from now. The caller holds the project's lock."""
    if schedule != project.schedule:
        first = Now() + PERIODS[schedule] if schedule in PERIODS else None
        Project.objects.filter(pk=project.pk).update(schedule=schedule, next_refresh_at=first)

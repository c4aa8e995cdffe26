"""The fetcher's rate limit, held in the database so that it binds all workers, by the database's clock."""

import math
from datetime import timedelta

from django.conf import settings
from django.db.models.functions import Now
from django.utils import timezone

from extraction.fetch import Fetcher, FetchPolicy
from webextract.jobs.models import Host, Job

MAX_WAIT_SECONDS = 15.0
"""A worker waits this long for a site's turn. For longer, the job is deferred."""
MAX_DEFERRALS = 30
"""Besides one for each page."""
MAX_DEFERRED_SECONDS = 2 * 3600.0

LONGEST_SECONDS = 24 * 3600.0
"""No answer of a site keeps it from being asked for longer."""


class DatabasePacer:
    def reserve(self, host: str, interval: float, at_most: float) -> float:
        while True:
            row = Host.objects.filter(name=host)
            times = row.annotate(now=Now()).values_list("free_at", "now").first()
            if times is None:
                _add(host)
                continue
            free_at, now = times
            turn = max(free_at, now)
            wait = float((turn - now).total_seconds())
            # The update finds no row if another worker has taken this turn meanwhile.
            if wait > at_most or row.filter(free_at__lte=turn).update(free_at=turn + _span(interval)):
                return wait

    def hold(self, host: str, seconds: float) -> None:
        _add(host)
        until = Now() + _span(seconds)
        Host.objects.filter(name=host, free_at__lt=until).update(free_at=until)


def forget_idle_hosts() -> None:
    Host.objects.filter(free_at__lt=Now() - timedelta(days=1)).delete()


def _add(host: str) -> None:
    Host.objects.bulk_create([Host(name=host, free_at=Now() - timedelta(seconds=1))], ignore_conflicts=True)


def _span(seconds: float) -> timedelta:
    return timedelta(seconds=min(seconds, LONGEST_SECONDS))


def make_fetcher(deadline: float = FetchPolicy.deadline) -> Fetcher:
    policy = FetchPolicy(
        deadline=deadline,
        allowed_networks=settings.ALLOWED_NETWORKS,
        pacer=DatabasePacer(),
        host_interval=settings.HOST_INTERVAL,
        max_wait=MAX_WAIT_SECONDS,
        backoff=settings.HOST_INTERVAL,
    )
    return Fetcher(policy)


def may_wait(job: Job, seconds: float, pages_done: int) -> bool:
    is_in_time = job.deferred_seconds + seconds <= MAX_DEFERRED_SECONDS
    return is_in_time and job.deferrals < MAX_DEFERRALS + pages_done


def pause_note(seconds: float) -> str:
    until = timezone.now() + timedelta(seconds=math.ceil(seconds))
    return f"The site asks for a pause, so this goes on at {until:%H:%M:%S} UTC."

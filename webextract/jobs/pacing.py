"""The fetcher's rate limit, held in the database so that it binds all workers, by the database's clock."""

from datetime import timedelta

from django.db.models.functions import Now

from webextract.jobs.models import Host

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

"""`/health`, for a container's check or a monitor. It is answered under any host name."""

from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from kombu.exceptions import OperationalError as BrokerError

from webextract.celery import app
from webextract.jobs import disk
from webextract.jobs.models import Pulse
from webextract.web.middleware import Handler


def answer_health_checks(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.rstrip("/") != "/health":
            return get_response(request)
        only = request.GET.get("only", "")
        parts = {
            name: _passes(check) for name, check in _CHECKS.items() if only not in _CHECKS or name == only
        }
        if _passes(disk.is_full) and only not in _CHECKS:
            parts["disk"] = False
        return JsonResponse(
            parts, status=200 if all(parts.values()) else 503, headers={"Cache-Control": "no-store"}
        )

    return middleware


def disk_context(request: HttpRequest) -> dict[str, str]:
    """With no room at all, not even a run's failure can be stored, so every page says it."""
    return {"disk_problem": disk.DISK_FULL if disk.lacks_room() else ""}


def _passes(check: Callable[[], object]) -> bool:
    try:
        return bool(check())
    except (DatabaseError, BrokerError):
        return False


def _broker_answers() -> bool:
    if not settings.BROKER_URL:
        return True
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)  # which pings
    return True


_CHECKS: dict[str, Callable[[], object]] = {
    "database": lambda: Pulse.objects.count() >= 0,
    "broker": _broker_answers,
    "sweeper": Pulse.is_recent,
}

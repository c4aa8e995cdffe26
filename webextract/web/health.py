"""`/health`, for a container's check or a monitor. It is answered under any host name."""

from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from redis import Redis, RedisError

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
        return JsonResponse(
            parts, status=200 if all(parts.values()) else 503, headers={"Cache-Control": "no-store"}
        )

    return middleware


def _passes(check: Callable[[], object]) -> bool:
    try:
        return bool(check())
    except (DatabaseError, RedisError):
        return False


def _broker_answers() -> bool:
    if not settings.BROKER_URL:
        return True
    with Redis.from_url(settings.BROKER_URL, socket_connect_timeout=2, socket_timeout=2) as client:
        return bool(client.ping())


_CHECKS: dict[str, Callable[[], object]] = {
    "database": lambda: Pulse.objects.count() >= 0,
    "broker": _broker_answers,
    "sweeper": Pulse.is_recent,
}

"""A refusal, as a page for a person or as JSON for a program."""

import sys
from collections.abc import Mapping

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from webextract.jobs import disk


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/") and request.path != "/api/docs"


def refuse(
    request: HttpRequest, status: int, heading: str, cause: str, headers: Mapping[str, str] | None = None
) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": cause}, status=status, headers=headers)
    page = render_to_string("refused.html", {"heading": heading, "cause": cause}, request)
    return HttpResponse(page, status=status, headers=headers)


def server_error(request: HttpRequest) -> HttpResponse:
    if disk.is_from_full_disk(sys.exception()):
        disk.note_full_disk()
        return refuse(request, 507, "There is no room", disk.DISK_FULL)
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        cause = "The database does not answer. Try again in a moment, and check whether your change is there."
        return refuse(request, 503, "WebExtract is waiting for its database", cause, {"Retry-After": "5"})
    cause = (
        "WebExtract met an internal error, and its log has the details. Your saved projects are unchanged."
    )
    return refuse(request, 500, "Something went wrong", cause)

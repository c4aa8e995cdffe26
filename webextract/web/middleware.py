"""What holds for every request."""

from collections.abc import Callable
from ipaddress import ip_address

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest, HttpResponse

from webextract.projects.models import Project, Run
from webextract.web.refusals import refuse

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"


def protective_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        if settings.HAS_ACCOUNTS and not response.has_header("Cache-Control"):
            response["Cache-Control"] = "private, no-store"
        return response

    return middleware


def only_this_machine(get_response: Handler) -> Handler:
    """Without accounts, whichever server runs the application and wherever that listens."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not settings.HAS_ACCOUNTS and not _is_loopback(request.META.get("REMOTE_ADDR", "")):
            cause = (
                "Without accounts, WebExtract serves only its own machine. Set WEBEXTRACT_URL to have them."
            )
            return refuse(request, 403, "Not allowed", cause)
        return get_response(request)

    return middleware


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def refuse_large_requests(get_response: Handler) -> Handler:
    """Django's own cap leaves uploaded files out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if int(request.META.get("CONTENT_LENGTH") or 0) > settings.MAX_REQUEST_BYTES:
            cause = (
                f"The limit is {settings.MAX_REQUEST_BYTES // 10**6} MB at a time. Send fewer files at once."
            )
            return refuse(request, 413, "That is too much at once", cause)
        return get_response(request)

    return middleware


def drop_cookies_with_nul(get_response: Handler) -> Handler:
    """PostgreSQL cannot look for a session of such a name."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.COOKIES = {name: value for name, value in request.COOKIES.items() if "\0" not in value}
        return get_response(request)

    return middleware


class AnswerForDeleted:
    """Reading takes no lock, so a project or a table can go between two queries of one request."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        project_id = request.resolver_match and request.resolver_match.kwargs.get("project_id")
        if isinstance(error, Project.DoesNotExist | Run.DoesNotExist) or (
            project_id
            and not isinstance(error, Http404 | DatabaseError)
            and not Project.objects.filter(pk=project_id).exists()
        ):
            return refuse(request, 404, "There is nothing here", "It was deleted while it was being read.")
        return None

"""Keeps other sites' pages from using the API, which takes no CSRF token, and gives every error as JSON."""

from django.http import HttpRequest, HttpResponse, JsonResponse

from webextract.web.middleware import Handler
from webextract.web.refusals import is_api


def guard_api(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/api/projects") and _is_from_another_site(request):
            return JsonResponse({"detail": "The API does not answer another site's pages."}, status=403)
        response = get_response(request)
        # Those that reach no operation, as for an unknown path or method.
        if is_api(request) and response.status_code >= 400 and "json" not in response["Content-Type"]:
            allowed = {"Allow": response["Allow"]} if "Allow" in response else None
            return JsonResponse(
                {"detail": response.reason_phrase}, status=response.status_code, headers=allowed
            )
        return response

    return middleware


def allow_docs_icons(get_response: Handler) -> Handler:
    """Swagger UI's style sheet has its icons as data: addresses."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.path == "/api/docs":
            response["Content-Security-Policy"] += "; img-src 'self' data:"
        return response

    return middleware


def _is_from_another_site(request: HttpRequest) -> bool:
    """Browsers send these headers, and a page cannot change them. Scripts send neither."""
    own_origin = f"{request.scheme}://{request.get_host()}"
    site = request.headers.get("Sec-Fetch-Site", "none")
    return site not in ("none", "same-origin") or request.headers.get("Origin", own_origin) != own_origin

"""With accounts, every view is behind this gate, so a new route is private unless it says otherwise.

A route with a `project_id` needs the role to view that project for GET and HEAD, and to edit it for the rest.
"""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse

from webextract.accounts.throttling import RequestCounter, address_of, network_of
from webextract.accounts.tokens import user_with_token
from webextract.projects.access import Role, role_of
from webextract.projects.models import QuotaError
from webextract.web.refusals import is_api, refuse

_READING = ("GET", "HEAD")
_EXCEPTIONS = {
    # By the route's part after the project's id: the role to read it, and to change it.
    "delete": (Role.OWNER, Role.OWNER),
    "duplicate": (Role.VIEW, Role.VIEW),
    "edit": (Role.EDIT, Role.EDIT),
    "feed": (Role.OWNER, Role.OWNER),
    "members": (Role.VIEW, Role.OWNER),
    "model/apply": (Role.VIEW, Role.VIEW),
    "members/<username>": (Role.OWNER, Role.OWNER),
    "share": (Role.OWNER, Role.OWNER),
}
_LACKING = {
    Role.EDIT: "This project is shared with you to view. Ask its owner to let you edit it, or duplicate it.",
    Role.OWNER: "Only the project’s owner can do this.",
}


def account_of(request: HttpRequest) -> User | None:
    """Behind the gate, None only where there are no accounts."""
    return request.user if settings.HAS_ACCOUNTS and isinstance(request.user, User) else None


def role_in(request: HttpRequest) -> Role:
    """In the project that the route names."""
    return getattr(request, "role", Role.NONE) if settings.HAS_ACCOUNTS else Role.OWNER


def access_context(request: HttpRequest) -> dict[str, Any]:
    role = role_in(request)
    return {
        "has_accounts": settings.HAS_ACCOUNTS,
        "account": getattr(request, "account", None),
        "is_owner": role == Role.OWNER,
        "only_views": role == Role.VIEW,
    }


class Gate:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response, self._requests = get_response, RequestCounter()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._get_response(request)

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], _: object, parts: dict[str, Any]
    ) -> HttpResponse | None:
        if not settings.HAS_ACCOUNTS:
            return None
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if is_api(request) and scheme.lower() == "bearer":
            request.user = user_with_token(secret.strip()) or AnonymousUser()
        account = vars(request)["account"] = account_of(request)
        caller = str(account.pk) if account else network_of(address_of(request))
        if seconds := self._requests.seconds_to_wait(caller):
            cause = f"The limit is {settings.REQUESTS_PER_MINUTE:,} requests a minute. Wait {seconds} s."
            return refuse(request, 429, "Too many requests", cause, {"Retry-After": str(seconds)})
        if not getattr(view, "login_required", True):
            return None
        if account is None:
            return _ask_to_sign_in(request)
        if "project_id" not in parts:
            return None
        role = vars(request)["role"] = role_of(account, parts["project_id"])
        if role == Role.NONE:
            return refuse(request, 404, "There is nothing here", "No project of yours has this address.")
        needed = _role_needed(request)
        return refuse(request, 403, "Not allowed", _LACKING[needed]) if role < needed else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refuse(request, 403, "There is no room", str(error)) if isinstance(error, QuotaError) else None


def _role_needed(request: HttpRequest) -> Role:
    assert request.resolver_match
    rest = request.resolver_match.route.partition("project_id>")[2].strip("/")
    if not rest and request.method == "DELETE":
        return Role.OWNER
    to_read, to_change = _EXCEPTIONS.get(rest, (Role.VIEW, Role.EDIT))
    return to_read if request.method in _READING else to_change


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if is_api(request):
        cause = "Send a token from your account page, as “Authorization: Bearer TOKEN”."
        return refuse(request, 401, "Sign in", cause, {"WWW-Authenticate": "Bearer"})
    # A page's script would follow a redirect, and take the form for its answer.
    if _is_from_script(request):
        return refuse(request, 403, "Sign in", "You are signed out. Sign in from another tab, and try again.")
    if request.method not in _READING:
        cause = "You are signed out. Sign in from another tab, then go back to the form and send it again."
        return refuse(request, 403, "Sign in", cause)
    return redirect_to_login(request.get_full_path())


def _is_from_script(request: HttpRequest) -> bool:
    """Browsers send Sec-Fetch-Mode only over TLS and to loopback."""
    headers = request.headers
    is_marked = "HX-Request" in headers or headers.get("X-Requested-With") == "fetch"
    return is_marked or headers.get("Sec-Fetch-Mode", "navigate") != "navigate"

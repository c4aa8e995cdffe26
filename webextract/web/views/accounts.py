"""Signing in and out, and a user's own password and tokens."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from extraction.errors import InputError
from webextract.accounts.models import Token
from webextract.accounts.throttling import address_of, begin_attempt, forgive
from webextract.accounts.tokens import create_token
from webextract.projects.access import user_named
from webextract.projects.models import Project, Snapshot
from webextract.web.gate import account_of

View = Callable[..., HttpResponse]

logger = logging.getLogger(__name__)


def with_accounts(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **parts: Any) -> HttpResponse:
        if not settings.HAS_ACCOUNTS:
            raise Http404
        return view(request, **parts)

    return guarded


@login_not_required
@with_accounts
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "accounts/sign_in.html")
    username, address = request.POST.get("username", ""), address_of(request)
    try:
        attempt = begin_attempt(username, address)
    except InputError as error:
        return render(request, "accounts/sign_in.html", {"error": error, "username": username}, status=429)
    fields = request.POST.copy()
    if user := user_named(username):
        fields["username"] = user.username
    form = AuthenticationForm(request, fields)
    if not form.is_valid():
        logger.info("A wrong password came from %s.", address)
        context = {"error": "The name or the password is wrong.", "username": username}
        return render(request, "accounts/sign_in.html", context)
    forgive(attempt)
    SessionStore.clear_expired()
    login(request, form.get_user())
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return redirect(wanted if is_ours and wanted.isprintable() else "projects")


@with_accounts
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("sign-in")


@with_accounts
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def account_page(request: HttpRequest) -> HttpResponse:
    user = account_of(request)
    assert user
    context: dict[str, object] = {}
    act = request.POST.get("act", "")
    try:
        if act == "token":
            context["secret"] = create_token(user, request.POST.get("name", ""))
        elif act == "revoke":
            Token.objects.filter(user=user, digest=request.POST.get("token", "").replace("\0", "")).delete()
        elif act == "password":
            _change_password(request, user)
            context["is_changed"] = True
    except InputError as error:
        context[f"{act}_error"] = error
    usage = [
        ("Projects", Project.objects.filter(owner=user).count(), settings.MAX_PROJECTS),
        ("Stored pages, in MB", -(-Snapshot.bytes_of(user.pk) // 10**6), settings.MAX_STORED_MEGABYTES),
    ]
    return render(request, "accounts/account.html", context | {"usage": usage})


def _change_password(request: HttpRequest, user: User) -> None:
    attempt = begin_attempt(user.username, address_of(request))
    form = PasswordChangeForm(user, request.POST)
    if "old_password" not in form.errors:
        forgive(attempt)
    if not form.is_valid():
        raise InputError(" ".join(str(error) for errors in form.errors.values() for error in errors))
    update_session_auth_hash(request, form.save())

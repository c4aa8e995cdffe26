"""The admin site. It is for administrators, or without accounts for whoever uses this machine."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.db.models import Sum
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver

from webextract.projects.models import Project, Run, Snapshot, Source
from webextract.web.admin.storage import SNAPSHOT_BYTES, database_bytes
from webextract.web.refusals import refuse

_ACCOUNT_VIEWS = ("login", "logout", "password_change", "password_change_done")


class WebExtractAdminSite(admin.AdminSite):
    site_header = site_title = "WebExtract admin"
    index_title = "Datasets"
    enable_nav_sidebar = False
    empty_value_display = "–"

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        guarded: Callable[..., Any] = super().admin_view(view, cacheable)

        @wraps(guarded)
        def for_administrators(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if not settings.HAS_ACCOUNTS:
                request.user = _local_user()
            if not self.has_permission(request):
                return refuse(request, 403, "Not allowed", "Only an administrator can open this.")
            # PostgreSQL cannot search for NUL.
            if "%00" in request.get_full_path():
                raise BadRequest
            return guarded(request, *args, **kwargs)

        return for_administrators

    def has_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and request.user.is_superuser

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [url for url in super().get_urls() if getattr(url, "name", "") not in _ACCOUNT_VIEWS]

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        totals = {
            "projects": Project.objects.count(),
            "sources": Source.objects.count(),
            "snapshots": Snapshot.objects.count(),
            "snapshot_bytes": Snapshot.objects.aggregate(size=Sum(SNAPSHOT_BYTES, default=0))["size"],
            "runs": Run.objects.count(),
            "active_runs": Run.objects.filter(state__in=Run.ACTIVE_STATES).count(),
            "failed_runs": Run.objects.filter(state=Run.State.FAILED).count(),
            "database_bytes": database_bytes(),
        }
        return super().index(request, {"totals": totals})


def _local_user() -> User:
    """The admin asks a user for its permissions, and logs under one. The stored one can do nothing."""
    user, _ = User.objects.get_or_create(
        username="(this machine)", defaults={"is_active": False, "password": make_password(None)}
    )
    user.is_active = user.is_staff = user.is_superuser = True
    return user

"""Adding users, setting their passwords, and shutting them out."""

from typing import Any

from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.http import HttpRequest

from webextract.projects.models import Project


class AccountAdmin(UserAdmin):  # type: ignore[type-arg]
    list_display = ("username", "is_active", "is_superuser", "last_login", "project_count")
    list_filter = ("is_active", "is_superuser")
    fieldsets = ((None, {"fields": ("username", "password", "is_active", "is_superuser")}),)

    def project_count(self, user: User) -> int:
        return Project.objects.filter(owner=user).count()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is not None and not self.project_count(obj)

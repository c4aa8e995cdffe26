"""Adding users, setting their passwords, and shutting them out."""

from typing import Any

from django import forms
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.db import connection
from django.http import HttpRequest

from webextract.projects.access import user_named
from webextract.projects.models import Project


class _UniqueName(forms.BaseForm):
    instance: User

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if (other := user_named(name)) and other != self.instance:
            raise forms.ValidationError(f"There is a user named “{other.username}” already.")
        return name


class _AddForm(_UniqueName, AdminUserCreationForm):
    pass


class _ChangeForm(_UniqueName, UserChangeForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, Any]:
        given: dict[str, Any] = super().clean() or {}
        if not (given.get("is_active") and given.get("is_superuser")) and _is_last_administrator(
            self.instance
        ):
            raise forms.ValidationError("This is the last administrator. Make another user one first.")
        return given


def _is_last_administrator(user: User) -> bool:
    administrators = User.objects.filter(is_active=True, is_superuser=True).order_by("pk")
    # Locked where a change is being saved, so that two cannot step down at once.
    if connection.in_atomic_block:
        administrators = administrators.select_for_update(no_key=True)
    return list(administrators.values_list("pk", flat=True)) == [user.pk]


class AccountAdmin(UserAdmin):  # type: ignore[type-arg]
    add_form, form = _AddForm, _ChangeForm
    list_display = ("username", "is_active", "is_superuser", "last_login", "project_count")
    list_filter = ("is_active", "is_superuser")
    search_fields = ("username",)
    search_help_text = "Search by name"
    fieldsets = ((None, {"fields": ("username", "password", "is_active", "is_superuser")}),)

    def project_count(self, user: User) -> int:
        return Project.objects.filter(owner=user).count()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is not None and not self.project_count(obj) and not _is_last_administrator(obj)

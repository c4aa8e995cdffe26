"""Adding users, setting their passwords, and shutting them out."""

from typing import Any

from django import forms
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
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
    pass


class AccountAdmin(UserAdmin):  # type: ignore[type-arg]
    add_form, form = _AddForm, _ChangeForm
    list_display = ("username", "is_active", "is_superuser", "last_login", "project_count")
    list_filter = ("is_active", "is_superuser")
    fieldsets = ((None, {"fields": ("username", "password", "is_active", "is_superuser")}),)

    def project_count(self, user: User) -> int:
        return Project.objects.filter(owner=user).count()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is not None and not self.project_count(obj)

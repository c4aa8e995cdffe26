"""Snapshots, with their size and whether anything still needs them."""

from typing import Any

from django.contrib import admin
from django.db.models import Case, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat
from django.utils.html import format_html
from django.utils.text import Truncator
from w3lib.encoding import html_to_unicode

from webextract.projects.models import Run, RunSource, Snapshot, Source
from webextract.web.admin.base import DatasetAdmin, shortened
from webextract.web.admin.projects import StateFilter
from webextract.web.admin.storage import SNAPSHOT_BYTES, is_current, is_in_a_run

PREVIEW_LENGTH = 20_000
USES = {"current": "Current", "old": "Read by a stored run", "unused": "Unused"}


class UseFilter(StateFilter):
    title = "use"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(USES.items())


class SnapshotAdmin(DatasetAdmin):
    list_display = ("title", "project_link", "use", "content_type", "storage", "taken_at")
    list_filter = (UseFilter, "taken_at")
    search_fields = ("source_name", "url", "project__name")
    search_help_text = "Search by address or file name, or project"
    ordering = ("-pk",)
    fields = ("title", "url", *list_display[1:], "preview")
    actions = ("purge",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Snapshot]:
        names = [
            Subquery(sources.filter(snapshot=OuterRef("pk")).values("name")[:1])
            for sources in (Source.objects.all(), RunSource.objects.all())
        ]
        state = Case(
            When(is_current(), Value("current")),
            When(is_in_a_run(), Value("old")),
            default=Value("unused"),
        )
        snapshots = Snapshot.objects.select_related("project").defer("body", "page")
        return snapshots.annotate(size=SNAPSHOT_BYTES, source_name=Coalesce(*names, "url"), state=state)

    @admin.display(description="source", ordering="source_name")
    def title(self, snapshot: Any) -> str:
        return shortened(snapshot.source_name or snapshot)

    @admin.display(ordering="state")
    def use(self, snapshot: Any) -> str:
        return USES[snapshot.state]

    @admin.display(description="size", ordering="size")
    def storage(self, snapshot: Any) -> str:
        return filesizeformat(snapshot.size)

    @admin.display(description="content")
    def preview(self, snapshot: Snapshot) -> str:
        _, text = html_to_unicode(snapshot.content_type, bytes(snapshot.body))
        return format_html("<pre>{}</pre>", Truncator(text).chars(PREVIEW_LENGTH))

    @admin.action(description="Purge the unused ones")
    def purge(self, request: HttpRequest, snapshots: QuerySet[Snapshot]) -> HttpResponse | None:
        chosen = Snapshot.objects.filter(pk__in=snapshots.values("pk"))
        return self.confirm_and_purge(request, Run.objects.none(), chosen)

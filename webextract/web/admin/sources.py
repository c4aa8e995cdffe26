"""Sources, with how each fared in its newest run."""

from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.html import format_html

from webextract.projects.models import Project, RunSource, Snapshot, Source
from webextract.projects.refresh.freshness import mark_due
from webextract.web.admin.base import DatasetAdmin, shortened
from webextract.web.admin.projects import StateFilter
from webextract.web.admin.storage import SNAPSHOT_BYTES


class SourceStateFilter(StateFilter):
    title = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(RunSource.State.choices)


class SourceAdmin(DatasetAdmin):
    list_display = ("title", "project_link", "kind", "outcome", "records", "storage", "taken")
    list_filter = (SourceStateFilter, "kind")
    search_fields = ("name", "project__name", "error")
    search_help_text = "Search by address or file name, project or error"
    ordering = ("-project_id", "position")
    fields = ("name", *list_display[1:])
    actions = ("rerun", "refetch")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Source]:
        newest = RunSource.objects.filter(source=OuterRef("pk")).order_by("-pk")
        snapshot = Snapshot.objects.filter(pk=OuterRef("snapshot")).annotate(size=SNAPSHOT_BYTES)
        return Source.objects.select_related("project").annotate(
            state=Subquery(newest.values("state")[:1]),
            error=Subquery(newest.values("error")[:1]),
            used_count=Subquery(newest.values("used_count")[:1]),
            size=Subquery(snapshot.values("size")),
            taken_at=F("snapshot__taken_at"),
        )

    @admin.display(description="name", ordering="name")
    def title(self, source: Source) -> str:
        return shortened(source)

    @admin.display(description="state", ordering="state")
    def outcome(self, source: Any) -> str | None:
        if source.error:
            return f"Failed: {source.error}"
        return RunSource.State(source.state).label if source.state else None

    @admin.display(description="records used", ordering="used_count")
    def records(self, source: Any) -> str:
        return f"{source.used_count or 0:,}"

    @admin.display(description="snapshots")
    def storage(self, source: Any) -> str:
        if source.snapshot_id is None:
            return "–"
        if not source.later_ids:
            url = reverse("admin:projects_snapshot_change", args=[source.snapshot_id])
            return format_html('<a href="{}">{}</a>', url, filesizeformat(source.size))
        size = Snapshot.objects.filter(pk__in=source.snapshot_ids).aggregate(size=Sum(SNAPSHOT_BYTES))["size"]
        query = {"id__in": ",".join(map(str, source.snapshot_ids))}
        url = reverse("admin:projects_snapshot_changelist", query=query)
        return format_html('<a href="{}">{} in {} pages</a>', url, filesizeformat(size), source.page_count)

    @admin.display(description="taken at", ordering="taken_at")
    def taken(self, source: Any) -> Any:
        return source.taken_at

    @admin.action(description="Rerun their projects")
    def rerun(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        self.start_runs(request, set(sources.values_list("project", flat=True)))

    @admin.action(description="Refetch these web pages, and rerun their projects")
    @transaction.atomic
    def refetch(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        # A page that was pasted in place of a failed fetch has no address, and could not be had again.
        fetched = sources.filter(kind=Source.Kind.URL).exclude(snapshot__url="")
        pages = dict(fetched.values_list("pk", "project"))
        if not pages:
            self.message_user(request, "Only web pages can be fetched again.", messages.WARNING)
            return
        for project_id in sorted(set(pages.values())):
            Project.lock(project_id)
        mark_due(Source.objects.filter(pk__in=list(pages)))
        self.start_runs(request, set(pages.values()))

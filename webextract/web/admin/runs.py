"""Runs, and how each source fared in them."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.html import format_html_join

from extraction.errors import InputError
from webextract.projects.models import Run, RunSource, Snapshot
from webextract.projects.refresh.pruning import snapshots_of_runs
from webextract.projects.transfer.exports import bundle, table_file
from webextract.web.admin.base import DatasetAdmin, shortened, total
from webextract.web.views.exports import download


class RunSourceInline(admin.TabularInline):  # type: ignore[type-arg]
    model = RunSource
    verbose_name_plural = "sources"
    fields = ("name", "state", "used_count", "rejected_count", "error")


class RunAdmin(DatasetAdmin):
    list_display = ("__str__", "project_link", "state", "rows", "failures", "created_at", "took", "note")
    list_filter = ("state", "created_at")
    search_fields = ("=id", "project__name", "notes", "sources__error")
    search_help_text = "Search by the run's number, its project, its notes or a source's error"
    fields = ("project_link", "state", "rows", "column_list", "created_at", "took", "all_notes")
    inlines = (RunSourceInline,)
    actions = ("rerun", "export_xlsx", "export_csv", "purge")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return Run.objects.select_related("project").annotate(
            duration=F("finished_at") - F("created_at"),
            failed_count=total(RunSource.objects.filter(state=RunSource.State.FAILED), "run", Count("pk")),
        )

    @admin.display(ordering="row_count")
    def rows(self, run: Run) -> str:
        return f"{run.row_count:,}"

    @admin.display(description="failed sources", ordering="failed_count")
    def failures(self, run: Any) -> str:
        return str(run.failed_count)

    @admin.display(ordering="duration")
    def took(self, run: Any) -> str | None:
        return None if run.duration is None else f"{run.duration.total_seconds():,.1f}\u00a0s"

    @admin.display(description="first note")
    def note(self, run: Run) -> str | None:
        return shortened(run.notes[0]) if run.notes else None

    @admin.display(description="notes")
    def all_notes(self, run: Run) -> str:
        return format_html_join("", "<p>{}</p>", ((note,) for note in run.notes)) or "–"

    @admin.display(description="columns")
    def column_list(self, run: Run) -> str:
        return ", ".join(run.column_names)

    @admin.action(description="Rerun their projects")
    def rerun(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        self.start_runs(request, set(runs.values_list("project", flat=True)))

    @admin.action(description="Export tables as XLSX")
    def export_xlsx(self, request: HttpRequest, runs: QuerySet[Run]) -> HttpResponseBase | None:
        return export_tables(self, request, runs, "xlsx")

    @admin.action(description="Export tables as CSV")
    def export_csv(self, request: HttpRequest, runs: QuerySet[Run]) -> HttpResponseBase | None:
        return export_tables(self, request, runs, "csv")

    @admin.action(description="Purge the old ones, and their snapshots")
    def purge(self, request: HttpRequest, runs: QuerySet[Run]) -> HttpResponse | None:
        chosen = Run.objects.filter(pk__in=runs.values("pk"))
        read = set(snapshots_of_runs(RunSource.objects.filter(run__in=chosen)))
        return self.confirm_and_purge(request, chosen, Snapshot.objects.filter(pk__in=read))


def export_tables(
    model_admin: DatasetAdmin, request: HttpRequest, runs: QuerySet[Run], extension: str
) -> HttpResponseBase | None:
    try:
        files = {
            run.pk: table_file(run, extension) for run in runs.filter(state=Run.State.DONE, is_dropped=False)
        }
        if not files:
            raise InputError("None of these has a table.")
    except InputError as error:
        model_admin.message_user(request, str(error), messages.ERROR)
        return None
    return download(bundle("tables", files))

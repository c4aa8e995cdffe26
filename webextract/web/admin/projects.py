"""Projects, with what each one stores."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.db import transaction
from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.defaultfilters import filesizeformat
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from extraction.errors import InputError
from webextract.projects.access import active_user_named, give
from webextract.projects.models import Project, QuotaError, Run, Snapshot, Source, Webhook
from webextract.projects.transfer.exports import archive_file, bundle
from webextract.web.admin.base import DatasetAdmin, counted, shortened, total
from webextract.web.admin.comparisons import compare_methods
from webextract.web.admin.runs import export_tables
from webextract.web.admin.storage import SNAPSHOT_BYTES
from webextract.web.views.exports import download


class StateFilter(admin.SimpleListFilter):
    title = "newest run"
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(Run.State.choices)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(state=self.value()) if self.value() else queryset


class OwnerActionForm(ActionForm):
    owner = forms.CharField(label="New owner:", required=False)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if not settings.HAS_ACCOUNTS:
            del self.fields["owner"]


class ProjectAdmin(DatasetAdmin):
    list_display = (
        "title",
        "owner",
        "newest_run",
        "rows",
        "source_list",
        "run_list",
        "stored",
        "storage",
        "methods",
    )
    list_filter = (StateFilter, "created_at")
    search_fields = ("name", "columns__name", "sources__name", "owner__username")
    search_help_text = "Search by the name of the project, a column, a source or the owner"
    ordering = ("-pk",)
    fields = ("name", "column_names", "created_at", *list_display[1:])
    actions = ("rerun", "refetch", "export_xlsx", "export_csv", "export_projects", "set_owner", "purge")
    action_form = OwnerActionForm

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        return {name: each for name, each in actions.items() if settings.HAS_ACCOUNTS or name != "set_owner"}

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(partial(compare_methods, self.admin_site))
        return [path("<int:project_id>/compare/", view, name="compare"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        runs = Run.objects.filter(project=OuterRef("pk"))
        return Project.objects.annotate(
            state=Subquery(runs.values("state")[:1]),
            table_rows=Subquery(runs.filter(state=Run.State.DONE).values("row_count")[:1]),
            source_count=total(Source.objects.all(), "project", Count("pk")),
            run_count=total(Run.objects.all(), "project", Count("pk")),
            stored_rows=total(Run.objects.filter(is_dropped=False), "project", Sum("row_count")),
            size=total(Snapshot.objects.all(), "project", Sum(SNAPSHOT_BYTES)),
        )

    @admin.display(description="name", ordering="name")
    def title(self, project: Project) -> str:
        return shortened(project)

    @admin.display(description="columns")
    def column_names(self, project: Project) -> str:
        return ", ".join(column.name for column in project.columns.all())

    @admin.display(ordering="state")
    def newest_run(self, project: Any) -> str | None:
        return Run.State(project.state).label if project.state else None

    @admin.display(description="table rows", ordering="table_rows")
    def rows(self, project: Any) -> str:
        return f"{project.table_rows or 0:,}"

    @admin.display(description="sources", ordering="source_count")
    def source_list(self, project: Any) -> str:
        return _list_link("source", project, project.source_count)

    @admin.display(description="runs", ordering="run_count")
    def run_list(self, project: Any) -> str:
        return _list_link("run", project, project.run_count)

    @admin.display(description="rows stored", ordering="stored_rows")
    def stored(self, project: Any) -> str:
        return f"{project.stored_rows:,}"

    @admin.display(description="snapshots", ordering="size")
    def storage(self, project: Any) -> str:
        return _list_link("snapshot", project, filesizeformat(project.size))

    @admin.display()
    def methods(self, project: Project) -> str:
        return format_html('<a href="{}">Compare</a>', reverse("admin:compare", args=[project.pk]))

    @admin.action(description="Rerun from the stored snapshots")
    def rerun(self, request: HttpRequest, projects: QuerySet[Project]) -> None:
        self.start_runs(request, [project.pk for project in projects])

    @admin.action(description="Refetch the web pages, and rerun")
    def refetch(self, request: HttpRequest, projects: QuerySet[Project]) -> None:
        self.start_runs(request, [project.pk for project in projects], refetch=True)

    @admin.action(description="Export tables as XLSX")
    def export_xlsx(self, request: HttpRequest, projects: QuerySet[Project]) -> HttpResponseBase | None:
        return export_tables(self, request, _shown_runs(projects), "xlsx")

    @admin.action(description="Export tables as CSV")
    def export_csv(self, request: HttpRequest, projects: QuerySet[Project]) -> HttpResponseBase | None:
        return export_tables(self, request, _shown_runs(projects), "csv")

    @admin.action(description="Export whole projects")
    def export_projects(self, request: HttpRequest, projects: QuerySet[Project]) -> HttpResponseBase | None:
        try:
            return download(bundle("projects", {project.pk: archive_file(project) for project in projects}))
        except InputError as error:
            self.message_user(request, str(error), messages.ERROR)
            return None

    @admin.action(description="Give to the new owner")
    def set_owner(self, request: HttpRequest, projects: QuerySet[Project]) -> None:
        try:
            owner = active_user_named(request.POST.get("owner", ""))
            with transaction.atomic():
                # All are locked before the owner is, which is the order that everything else keeps.
                chosen = Project.objects.filter(pk__in=[project.pk for project in projects]).order_by("pk")
                given = [project for project in chosen.select_for_update() if project.owner_id != owner.pk]
                feeds = sum(bool(project.feed_digest) for project in given)
                webhooks = Webhook.objects.filter(project__in=given).count()
                for project in given:
                    give(project, owner)
        except InputError as error:
            cause = "That would be over their quota." if isinstance(error, QuotaError) else str(error)
            self.message_user(request, f"Nothing was given. {cause}", messages.ERROR)
        else:
            ended = " and ".join(counted(*own) for own in ((feeds, "feed"), (webhooks, "webhook")) if own[0])
            revoked = f" Revoked {ended}, which the new owner can set up again." * bool(ended)
            summary = f"Gave {counted(len(projects), 'project')} to {owner}.{revoked}"
            self.message_user(request, summary, messages.SUCCESS)

    @admin.action(description="Purge old runs and their snapshots")
    def purge(self, request: HttpRequest, projects: QuerySet[Project]) -> HttpResponse | None:
        ids = [project.pk for project in projects]
        return self.confirm_and_purge(
            request, Run.objects.filter(project__in=ids), Snapshot.objects.filter(project__in=ids)
        )

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own would list every row and cell."""
        counts = {
            "projects": len(objs),
            "sources": sum(project.source_count for project in objs),
            "runs": sum(project.run_count for project in objs),
        }
        return [project.name for project in objs], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Project) -> None:
        self.delete_queryset(request, [obj])

    def delete_queryset(self, request: HttpRequest, queryset: Iterable[Project]) -> None:
        for project in queryset:
            with transaction.atomic():
                Project.lock(project.pk).delete()


def _shown_runs(projects: QuerySet[Project]) -> QuerySet[Run]:
    shown = Run.objects.filter(project=OuterRef("project"), state=Run.State.DONE).values("pk")[:1]
    return Run.objects.filter(project__in=[project.pk for project in projects], pk=Subquery(shown))


def _list_link(model: str, project: Project, text: object) -> str:
    url = reverse(f"admin:projects_{model}_changelist", query={"project__id__exact": project.pk})
    return format_html('<a href="{}">{}</a>', url, text)

"""What the admin's lists share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.contrib import admin, messages
from django.db.models import Aggregate, IntegerField, Model, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from webextract.jobs.scheduling import start_run
from webextract.projects.models import Comparison, Project, Run, Snapshot
from webextract.web.admin.storage import SNAPSHOT_BYTES, old_runs, purge, unneeded_snapshots

if TYPE_CHECKING:
    _ModelAdmin = admin.ModelAdmin[Any]
else:
    _ModelAdmin = admin.ModelAdmin


class DatasetAdmin(_ModelAdmin):
    """Changes go through actions, which take the project's lock and keep its parts consistent."""

    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": str(self.opts.verbose_name_plural).capitalize()})

    @admin.display(description="project", ordering="project__name")
    def project_link(self, obj: Any) -> str:
        return link_to(obj.project)

    def start_runs(self, request: HttpRequest, project_ids: Iterable[int], *, refetch: bool = False) -> None:
        projects = Project.objects.filter(pk__in=project_ids)
        runs = [start_run(project, refetch=refetch, cause=Run.Cause.AGAIN) for project in projects]
        self.message_user(request, f"Started {counted(len(runs), 'run')}.", messages.SUCCESS)

    def confirm_and_purge(
        self, request: HttpRequest, runs: QuerySet[Run], snapshots: QuerySet[Snapshot]
    ) -> HttpResponse | None:
        if request.POST.get("confirmed"):
            run_count, snapshot_count = purge(runs, snapshots)
            summary = f"Purged {counted(run_count, 'run')} and {counted(snapshot_count, 'snapshot')}."
            self.message_user(request, summary, messages.SUCCESS)
            return None
        runs = old_runs(runs)
        snapshots = unneeded_snapshots(snapshots, runs.values_list("pk", flat=True))
        if not runs.exists() and not snapshots.exists():
            self.message_user(request, "There is nothing to purge: all of it is in use.", messages.WARNING)
            return None
        context = {
            **self.admin_site.each_context(request),
            "title": "Purge?",
            "opts": self.opts,
            "run_count": runs.count(),
            "row_count": runs.filter(is_dropped=False).aggregate(rows=Sum("row_count", default=0))["rows"],
            "compared": Comparison.objects.filter(run__in=runs.values("pk")).values_list(
                "run__project__name", flat=True
            ),
            "snapshot_count": snapshots.count(),
            "snapshot_bytes": snapshots.aggregate(size=Sum(SNAPSHOT_BYTES, default=0))["size"],
            "selected": request.POST.getlist("_selected_action"),
            "select_across": request.POST.get("select_across", "0"),
        }
        return TemplateResponse(request, "admin/purge.html", context)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def shortened(text: object) -> str:
    return Truncator(str(text)).chars(70)


def link_to(obj: Model) -> str:
    url = reverse(f"admin:projects_{obj._meta.model_name}_change", args=[obj.pk])
    return format_html('<a href="{}"><bdi>{}</bdi></a>', url, shortened(obj))


def total(queryset: QuerySet[Any], parent: str, aggregate: Aggregate) -> Coalesce:
    """An aggregate over each row's children. As a subquery, several of them don't multiply."""
    children = queryset.filter(**{parent: OuterRef("pk")}).order_by().values(parent)
    return Coalesce(Subquery(children.annotate(total=aggregate).values("total"), IntegerField()), 0)

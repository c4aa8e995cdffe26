"""How each source fared, and its records."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from webextract.projects.models import Record, RunSource, Snapshot
from webextract.web.views.overview import Overview

RECORDS_PER_PAGE = 100


@require_safe
def source_list(request: HttpRequest, project_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    snapshot_ids = [source.snapshot_id for source in overview.sources]
    taken_at = dict(Snapshot.objects.filter(pk__in=snapshot_ids).values_list("pk", "taken_at"))
    rejections = list(
        Record.objects.filter(source__run=overview.run)
        .exclude(rejection="")
        .values("source_id", "rejection")
        .annotate(count=Count("pk"))
        .order_by("-count", "rejection")
    )
    cards = [
        {
            "source": source,
            "taken_at": taken_at.get(source.snapshot_id or 0),
            "rejections": [each for each in rejections if each["source_id"] == source.pk],
        }
        for source in overview.sources
    ]
    return render(request, "sources/list.html", {"overview": overview, "cards": cards})


@require_safe
def source_records(request: HttpRequest, project_id: int, source_id: int) -> HttpResponse:
    source = get_object_or_404(RunSource.objects.select_related("run"), pk=source_id, run__project=project_id)
    shows_rejected = request.GET.get("show") == "rejected"
    records = source.records.exclude(rejection="") if shows_rejected else source.records.filter(rejection="")
    page = Paginator(records, RECORDS_PER_PAGE).get_page(request.GET.get("page"))
    column_ids = [str(column["id"]) for column in source.run.columns]
    context = {
        "overview": Overview.of(project_id),
        "source": source,
        "shows_rejected": shows_rejected,
        "page": page,
        "records": [(record, [record.cells.get(column_id) for column_id in column_ids]) for record in page],
    }
    return render(request, "sources/records.html", context)

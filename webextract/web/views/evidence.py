"""The evidence for a cell, and the dialogs in which it is corrected."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from extraction.errors import SourceError
from webextract.projects.evidence import evidence_for, fields_of
from webextract.projects.located import Located
from webextract.projects.models import Cell, Record, Row
from webextract.projects.review import merge_partners

PICTURE_SECONDS = 3600


@require_safe
def cell_evidence(request: HttpRequest, project_id: int, row_id: int, column_id: int) -> HttpResponse:
    row = get_object_or_404(Row.objects.select_related("run"), pk=row_id, run__project=project_id)
    column = row.run.column(column_id)
    if column is None:
        raise Http404
    cell = row.cells.filter(column_id=column_id).first()
    context = {
        "project_id": project_id,
        "row": row,
        "column": column,
        "cell": cell,
        "type": row.run.type_of(column_id),
        "is_parsed": column_id in row.run.parsed_column_ids,
        "blank": row.blanks.get(str(column_id)),
        "address_kind": row.run.address_columns.get(str(column_id)),
        "evidence": evidence_for(row, column_id, cell),
        "can_split": row.records.count() > 1,
    }
    return render(request, "table/evidence.html", context)


@require_safe
def record_marker(request: HttpRequest, project_id: int, record_id: int) -> HttpResponse:
    records = Record.objects.select_related("source__run")
    record = get_object_or_404(records, pk=record_id, source__run__project=project_id)
    run, column_id = record.source.run, request.GET.get("column", "")
    context = {"project_id": project_id, "record": record}
    if kind := run.address_columns.get(column_id):
        current = record.cells.get(column_id, {}).get("value")
        choice = {"column_id": column_id, "kind": kind, "current": current}
        return render(request, "corrections/address.html", context | choice)
    return render(request, "corrections/reread.html", context | {"fields": fields_of(record, run)})


@require_safe
@cache_control(private=True, max_age=PICTURE_SECONDS)
def picture(request: HttpRequest, project_id: int, record_id: int, column_id: int) -> HttpResponse:
    """Of the PDF's page that has the value."""
    record = get_object_or_404(Record, pk=record_id, source__run__project=project_id)
    located = Located.of(record, str(column_id))
    try:
        image = located.stored.picture(located.page_number, located.span) if located else None
    except SourceError as error:
        raise Http404(str(error)) from None
    if not image:
        raise Http404
    return HttpResponse(image, content_type="image/png")


@require_safe
def merge_choices(request: HttpRequest, project_id: int, row_id: int) -> HttpResponse:
    row = get_object_or_404(Row.objects.select_related("run"), pk=row_id, run__project=project_id)
    search = request.GET.get("q", "").strip()
    rows = [row, *merge_partners(row, search)]
    cells = Cell.objects.filter(row__in=rows).values_list("row_id", "column_id", "value")
    values = {(owner, column_id): value for owner, column_id, value in cells}
    own, *partners = (
        (each, [value for column in row.run.columns if (value := values.get((each.pk, column["id"])))])
        for each in rows
    )
    context = {"project_id": project_id, "row": row, "values": own[1], "partners": partners, "search": search}
    return render(request, "corrections/merge.html", context)

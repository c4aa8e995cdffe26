"""The merged table, and the evidence for one of its cells."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from webextract.projects.evidence import candidates_for
from webextract.projects.models import Cell, Row, Run
from webextract.web.views.overview import Overview

ROWS_PER_PAGE = 100


@require_safe
def table(request: HttpRequest, project_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    context: dict[str, object] = {"overview": overview}
    if run := overview.table:
        rows = run.rows.prefetch_related("cells")
        page = Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))
        context |= {"page": page, "rows": [(row, _cells_in_order(run, row)) for row in page]}
    return render(request, "table/table.html", context)


@require_safe
@vary_on_headers("HX-Request")
def cell_evidence(request: HttpRequest, project_id: int, cell_id: int) -> HttpResponse:
    cell = get_object_or_404(
        Cell.objects.select_related("row__run"), pk=cell_id, row__run__project=project_id
    )
    names = {column["id"]: column["name"] for column in cell.row.run.columns}
    context = {"cell": cell, "column_name": names[cell.column_id], "candidates": candidates_for(cell)}
    if "HX-Request" in request.headers:
        return render(request, "table/evidence.html", context)
    return render(request, "table/cell.html", context | {"overview": Overview.of(project_id)})


def _cells_in_order(run: Run, row: Row) -> list[Cell | None]:
    cells = {cell.column_id: cell for cell in row.cells.all()}
    return [cells.get(column["id"]) for column in run.columns]

"""The merged table, with its filters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from webextract.projects.filters import TableFilter, filtered_rows
from webextract.projects.models import Cell, Row, Run, RunSource
from webextract.projects.ranges import NUMBER_TYPES
from webextract.projects.review import digests_of_rows
from webextract.projects.summaries import BIN_PERCENT, confidence_histogram, flag_counts
from webextract.web.bars import bar_heights
from webextract.web.views.overview import Overview

ROWS_PER_PAGE = 100
FLAG_LABELS = {
    "disputed": "Sources differ",
    "empty": "Empty cell",
    "edited": "Edited",
    "unparsed": "Doesn’t parse",
    "confirmed": "Confirmed",
    "changed": "Just changed",
}
_CELL_FIELDS = (
    "value",
    "confidence",
    "origin",
    "is_changed",
    "previous",
    "is_disputed",
    "typed",
    "is_approximate",
)


@dataclass(frozen=True)
class Heading:
    key: str
    label: str
    order: str
    """As `aria-sort` names it; empty unless the table is sorted by this."""
    query: str
    """For the order that follows: ascending, descending, none."""
    link_act: str = ""
    """Whether a column of its links can be added, or it is such a column and can be removed."""
    is_section: bool = False
    type: str = ""
    """Empty for a heading that is no column's."""


@dataclass(frozen=True)
class Line:
    row: Row
    cells: list[tuple[int, Mapping[str, Any] | None, float]]
    """Each column's id, its value if it has one, and the confidence of its blank."""
    digests: list[str]
    """Of its records: by these the page finds the selected row again in the next table."""
    is_stale: bool
    is_matched: bool


@require_safe
def table(request: HttpRequest, project_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    if overview.run.state == Run.State.LISTED:
        return redirect("page", project_id)
    context: dict[str, object] = {"overview": overview}
    if run := overview.table:
        wanted = TableFilter.from_query(request.GET)
        rows = filtered_rows(run, wanted).defer("search_text")
        page = Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))
        counts, sources = (
            flag_counts(run),
            list(run.sources.filter(used_count__gt=0).only("run", "position", "name", "regions", "origin")),
        )
        context |= {
            "page": page,
            "lines": list(_lines(run, list(page), overview.stale_sources, sources)),
            "wanted": wanted,
            "headings": list(_column_headings(run, wanted)),
            "confidence_heading": _heading("confidence", "Confidence", wanted),
            "sources_heading": _heading("sources", "Sources", wanted),
            "flags": [
                (name, label, counts[name], getattr(wanted, name)) for name, label in FLAG_LABELS.items()
            ],
            "table_sources": sources,
            "only_sources": [source for source in sources if source.position in wanted.only],
            "offers_sections": _offers_sections(run, sources),
            "ranges": [(each, run.column(each.column_id)) for each in wanted.range if each.fits(run)],
            "number_ids": [c["id"] for c in run.columns if run.type_of(c["id"]) in NUMBER_TYPES],
            "parsed_ids": run.parsed_column_ids,
            "bins": _bins(run),
        }
    return render(request, "table/table.html", context)


def _lines(
    run: Run, rows: Sequence[Row], stale: Sequence[RunSource], sources: Sequence[RunSource]
) -> Iterator[Line]:
    marks = [{each.position for each in stale}, {each.position for each in sources if each.is_matched}]
    digests = digests_of_rows(row.pk for row in rows)
    # Plain values, since making a model of each cell took a fifth of the page's time.
    shown = Cell.objects.filter(row__in=rows).values("row_id", "column_id", *_CELL_FIELDS)
    cells = {(cell["row_id"], cell["column_id"]): cell for cell in shown}
    column_ids = [column["id"] for column in run.columns]
    for row in rows:
        in_order = [(pk, cells.get((row.pk, pk)), row.blanks.get(str(pk), 1)) for pk in column_ids]
        yield Line(row, in_order, digests.get(row.pk, [])[:8], *map(row.is_only_from, marks))


def _column_headings(run: Run, wanted: TableFilter) -> Iterator[Heading]:
    linked = {column.get("link_of") for column in run.columns}
    for column in run.columns:
        can_add = column in run.text_columns and column["id"] not in linked
        act = (
            ""
            if run.is_applied
            else "remove"
            if column.keys() & {"link_of", "is_section"}
            else "add"
            if can_add
            else ""
        )
        yield replace(
            _heading(str(column["id"]), column["name"], wanted),
            link_act=act,
            is_section="is_section" in column,
            type=run.type_of(column["id"]),
        )


def _offers_sections(run: Run, sources: Sequence[RunSource]) -> bool:
    """Whether a column of the sections would tell some rows from others."""
    counts = (
        sum(each["kind"] == "section" and each["included"] for each in source.regions) for source in sources
    )
    return (
        not run.is_applied and not any("is_section" in c for c in run.columns) and max(counts, default=0) > 1
    )


def _heading(key: str, label: str, wanted: TableFilter) -> Heading:
    order, following = {key: ("ascending", f"-{key}"), f"-{key}": ("descending", "")}.get(
        wanted.sort, ("", key)
    )
    return Heading(key, label, order, urlencode(replace(wanted, sort=following).as_query()))


def _bins(run: Run) -> list[dict[str, float]]:
    counts = confidence_histogram(run)
    return [
        {
            "start": step * BIN_PERCENT,
            "end": (step + 1) * BIN_PERCENT,
            "share": step * BIN_PERCENT / 100,
            "count": count,
            "height": height,
        }
        for step, (count, height) in enumerate(zip(counts, bar_heights(counts), strict=True))
    ]

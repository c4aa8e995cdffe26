"""The review queue: matched sources, doubtful records, rows that may be one, values that don't parse."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from extraction.values.compare import Likeness, Value, compare
from webextract.projects.column_summary import Unparsed
from webextract.projects.evidence import evidence_for, fields_of
from webextract.projects.formats import formats_of
from webextract.projects.models import Cell, Record, Run, RunSource
from webextract.projects.review import (
    Pair,
    digests_of_rows,
    open_matches,
    open_pairs,
    open_questions,
    open_values,
)
from webextract.web.templatetags.display import SURE
from webextract.web.views.overview import Overview

UP_NEXT = 5
CANDIDATES_IN_SIGHT = 3
"""Of a doubtful column. More would push the answer's buttons off a laptop's screen."""


@dataclass(frozen=True)
class Queue:
    kind: str
    label: str
    questions: Mapping[str, Any]
    """By a name that outlasts the run, with which one is skipped."""
    show: Callable[[Run, Sequence[Any]], dict[str, object]]
    """What the page needs to ask the first of these."""


@require_safe
def review(request: HttpRequest, project_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    skipped = request.GET.get("skip", "").split()
    queues = _queues(overview.table) if overview.table else []
    left = {each.kind: [name for name in each.questions if name not in skipped] for each in queues}
    context: dict[str, object] = {
        "overview": overview,
        "skipped": sum(len(each.questions) - len(left[each.kind]) for each in queues),
        "kinds": [(each.kind, each.label, len(left[each.kind])) for each in queues if left[each.kind]],
    }
    waiting = [each for each in queues if left[each.kind]]
    if waiting and overview.table:
        queue = next((each for each in waiting if each.kind == request.GET.get("kind")), waiting[0])
        names = left[queue.kind]
        if queue.kind == "sources":  # the one that a link asks for comes first
            names.sort(key=lambda name: str(queue.questions[name].position) != request.GET.get("source"))
        context |= {"kind": queue.kind, "skip": " ".join([*skipped, names[0]])}
        context |= queue.show(overview.table, [queue.questions[name] for name in names[: 1 + UP_NEXT]])
    return render(request, "corrections/review.html", context)


def _queues(run: Run) -> list[Queue]:
    pairs, values = open_pairs(run), open_values(run)
    row_ids = [*(pk for pair in pairs for pk in (pair.row, pair.other)), *(each.row for each in values)]
    names = {pk: digests[0] for pk, digests in digests_of_rows(row_ids).items()}
    return [
        Queue("sources", "Matched sources", {f"s{s.source_id}": s for s in open_matches(run)}, _source),
        Queue("records", "Records", {each[0].digest: each for each in open_questions(run)}, _record),
        Queue("pairs", "Same thing?", {f"{names[p.row]}-{names[p.other]}": p for p in pairs}, _pair),
        Queue(
            "values", "Values that don’t parse", {f"{names[v.row]}-{v.column_id}": v for v in values}, _value
        ),
    ]


def _source(run: Run, sources: Sequence[RunSource]) -> dict[str, object]:
    matching = sources[0].matching
    columns = [
        _guess(c, matching["columns"][key])
        for c in run.columns
        if (key := str(c["id"])) in matching["columns"]
    ]
    return {
        "source": sources[0],
        "columns": columns,
        "lines": [
            (text, [(column, column["values"][at]) for column in columns])
            for at, text in enumerate(matching["records"])
        ],
        "up_next": [each.name for each in sources[1:]],
    }


def _guess(column: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """The guess itself is the first candidate, so that the user can come back to it."""
    candidates = [
        {"values": json.dumps(values), "shown": list(filter(None, values))}
        for values in (own["values"], *own["alternatives"])
        if any(values)
    ]
    cut = any(own["values"]) + CANDIDATES_IN_SIGHT * (own["confidence"] < SURE)
    return {**column, **own, "in_sight": candidates[:cut], "more": candidates[cut:]}


def _record(run: Run, questions: Sequence[tuple[Record, float]]) -> dict[str, object]:
    (record, gain), *others = questions
    up_next = [each.text for each, _ in others]
    return {"record": record, "gain": gain, "fields": fields_of(record, run), "up_next": up_next}


def _pair(run: Run, pairs: Sequence[Pair]) -> dict[str, object]:
    rows = [run.rows.get(pk=pk) for pk in (pairs[0].row, pairs[0].other)]
    cells = [{cell.column_id: cell for cell in row.cells.exclude(value="")} for row in rows]
    lines = [(column["name"], [own.get(column["id"]) for own in cells]) for column in run.columns]
    names = dict(run.sources.values_list("position", "name"))
    return {
        "pair": pairs[0],
        "rows": [(row, [names[position] for position in row.source_positions]) for row in rows],
        "lines": [(name, both, _differ(*both)) for name, both in lines if any(both)],
    }


def _differ(one: Cell | None, other: Cell | None) -> bool:
    values = [Value(cell.value, cell.typed or None, cell.unit) for cell in (one, other) if cell]
    return len(values) == 2 and compare(*values) != Likeness.SAME


def _value(run: Run, values: Sequence[Unparsed]) -> dict[str, object]:
    value, row = values[0], run.rows.get(pk=values[0].row)
    quotes = evidence_for(row, value.column_id, row.cells.get(column_id=value.column_id)).own
    formats = formats_of(run, {quote.record.source for quote in quotes})
    return {
        "unparsed": value,
        "column": run.column(value.column_id),
        "type": run.type_of(value.column_id),
        "quote": next(iter(quotes), None),
        "formats": [each for each in formats if each.column_id == value.column_id and each.own.ambiguous],
        "up_next": [each.value for each in values[1:]],
    }

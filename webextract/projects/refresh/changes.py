"""How a new table differs from the one before. Rows are the same that share a record, a key or a link."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from extraction.values.compare import Value, exact_form
from webextract.projects.models import Cell, Record, Row, Run
from webextract.projects.refresh.pairing import Values, pair_by_values

MAX_LISTED = 200

Cells = Mapping[int, Value]
"""A row's values by column id."""
NewRows = Mapping[int, tuple[Cells, Sequence[str]]]
"""By position, each row's values and the digests of its records."""
_EMPTY = Value("")


@dataclass
class Changes:
    added: set[int] = field(default_factory=set)
    """Positions in the new table."""
    previous: dict[int, dict[int, str]] = field(default_factory=dict)
    """The values that were replaced, by position in the new table and by column id."""
    summary: dict[str, Any] = field(default_factory=dict)
    """As `Run.changes` holds it."""


def compare(before: Run, old_rows: QuerySet[Row], run: Run, rows: NewRows) -> Changes:
    """The rows that are known to be the same in both tables may be left out of both."""
    old: dict[int, dict[int, Value]] = defaultdict(dict)
    cells = Cell.objects.filter(row__in=old_rows).order_by("row__position")
    for row_id, column_id, text, typed, unit in cells.values_list(
        "row", "column_id", "value", "typed", "unit"
    ):
        old[row_id][column_id] = Value(text, typed or None, unit)
    partners = _pair(before, run, old, rows, row_by_digest(old_rows))

    old_ids = {column["id"] for column in before.columns}
    shared = [column for column in run.columns if column["id"] in old_ids]
    changes, items = Changes(), list[dict[str, Any]]()
    for position, (values, _) in rows.items():
        item = {"position": position, "row": _label(run, values)}
        if position not in partners:
            changes.added.add(position)
            items.append(item | {"kind": "added"})
            continue
        for column in shared:
            was, now = old[partners[position]].get(column["id"], _EMPTY), values.get(column["id"], _EMPTY)
            if _has_changed(run, was, now):
                changes.previous.setdefault(position, {})[column["id"]] = was.text
                texts = {"column": column["name"], "was": was.text, "now": now.text}
                items.append(item | {"kind": "changed"} | texts)
    kept = set(partners.values())
    removed = [{"kind": "removed", "row": _label(before, old[id_])} for id_ in old if id_ not in kept]
    changes.summary = {
        "cells": sum(map(len, changes.previous.values())),
        "added": len(changes.added),
        "removed": len(removed),
        "items": [*removed, *items][:MAX_LISTED],
    }
    return changes


def _has_changed(run: Run, was: Value, now: Value) -> bool:
    """A site that spells a value anew has not changed it. A user who does so wants to see that it took."""
    if was.text == now.text:
        return False
    return not run.is_refresh or exact_form(*was[:3]) != exact_form(*now[:3])


def row_by_digest(rows: QuerySet[Row]) -> dict[str, int]:
    return dict(Record.objects.filter(row__in=rows).order_by().values_list("digest", "row_id"))


def _pair(
    before: Run, run: Run, old: Mapping[int, Cells], rows: NewRows, row_of: Mapping[str, int]
) -> dict[int, int]:
    """The id of the old row that each new one continues, by position."""
    partners = _by_records(rows, row_of, {})
    taken = set(partners.values())
    # A refreshed page words a record anew whenever one of its values changes.
    partners |= pair_by_values(
        {position: _texts(values) for position, (values, _) in rows.items() if position not in partners},
        {row_id: _texts(values) for row_id, values in old.items() if row_id not in taken},
        keys_of(run, before),
    )
    renamed = (pair for own in run.sources.values_list("renamed", flat=True) for pair in own.items())
    return _by_records(rows, {now: row_of[was] for now, was in renamed if was in row_of}, partners)


def _by_records(rows: NewRows, row_of: Mapping[str, int], known: Mapping[int, int]) -> dict[int, int]:
    """The `known` partners, and for each other row the old one that most of its records were in."""
    overlaps = Counter(
        (position, row_of[digest])
        for position, (_, digests) in rows.items()
        for digest in digests
        if digest in row_of
    )
    partners, taken = dict(known), set(known.values())
    for (position, row_id), _ in overlaps.most_common():
        if position not in partners and row_id not in taken:
            partners[position] = row_id
            taken.add(row_id)
    return partners


def keys_of(*runs: Run) -> list[list[int]]:
    """The ids of the columns that identified a row, in each run."""
    return [[column["id"] for column in run.columns if column["name"] in run.key] for run in runs]


def _texts(values: Cells) -> Values:
    return {column_id: value.text for column_id, value in values.items()}


def _label(run: Run, values: Cells) -> str:
    return " · ".join(filter(None, (values.get(column["id"], _EMPTY).text for column in run.columns)))[:200]

"""The cells of a column of numbers, dates or times that lie between two bounds."""

import re
from dataclasses import dataclass

from django.db import connection
from django.db.models import Count, F, QuerySet, Subquery
from django.db.models.functions import Collate

from extraction.types import ValueType
from extraction.values.formats import type_values
from extraction.values.order import sort_key
from extraction.values.parse import Context
from extraction.values.typed import Typed
from webextract.projects.fields import storable
from webextract.projects.models import Cell, Run

NUMBER_TYPES = ("number", "money")
ORDERED_TYPES = (*NUMBER_TYPES, "date", "time", "datetime")

_RANGE = re.compile(r"([0-9]{1,18}):(.{0,70}?)\.\.(.{0,70})")
_FIRST_DAYS = re.compile(r"(?<=\d\d)(-01){1,2}$")
_PAST_ALL = "~"
"""It sorts after all that a typed form can go on with, so that a month as upper bound takes in its days."""


@dataclass(frozen=True)
class Range:
    """Written as `12:10..50`. Both bounds count, and either may be empty."""

    column_id: int
    low: str
    high: str

    def __str__(self) -> str:
        return f"{self.column_id}:{self.low}..{self.high}"

    @classmethod
    def read(cls, text: str) -> "Range | None":
        if not (found := _RANGE.fullmatch(storable(text))):
            return None
        low, high = found[2].strip(), found[3].strip()
        return cls(int(found[1]), low, high) if low or high else None

    def fits(self, run: Run) -> bool:
        kind = run.type_of(self.column_id)
        return kind in ORDERED_TYPES and all(_bound(text, kind) for text in (self.low, self.high) if text)

    def cells(self, run: Run) -> QuerySet[Cell] | None:
        """Of any row. None unless it fits the run's column. A number with no unit has the commonest one."""
        if not self.fits(run):
            return None
        kind = run.type_of(self.column_id)
        usual = next(iter(units_of(run, self.column_id)), "") if kind in NUMBER_TYPES else ""
        low, high = _bound(self.low, kind), _bound(self.high, kind)
        cells = Cell.objects.filter(column_id=self.column_id).exclude(typed="")
        keyed = cells.alias(key=by_code_point(F("sort_key")))
        if low:
            # A cell that gives only a year or a month counts from its first day.
            start = low.form if low.form.startswith("-") else _FIRST_DAYS.sub("", low.form)
            keyed = keyed.filter(key__gte=sort_key(kind, "", start, low.unit or usual))
        if high:
            keyed = keyed.filter(key__lte=sort_key(kind, "", high.form, high.unit or usual) + _PAST_ALL)
        # A date without a year is neither before nor after one that has one.
        if any(bound and bound.form.startswith("--") for bound in (low, high)):
            return keyed.filter(typed__startswith="--")
        return keyed.exclude(typed__startswith="--")


def by_code_point(key: F | Subquery) -> Collate:
    """A database's own collation may skip signs and spaces, or order letters as one language does."""
    return Collate(key, "C" if connection.vendor == "postgresql" else "BINARY")


def units_of(run: Run, column_id: int) -> list[str]:
    """The commonest first."""
    cells = Cell.objects.filter(row__run=run, column_id=column_id).exclude(unit="")
    counts = cells.values_list("unit").annotate(count=Count("pk"))
    return [unit for unit, _ in sorted(counts, key=lambda pair: (-pair[1], pair[0]))]


def _bound(text: str, kind: ValueType) -> Typed | None:
    """As the typed form has it, or in any spelling that has only one meaning."""
    for chosen in ("decimal-point", "") if text else ():
        if typed := type_values([text], kind, Context(), chosen).values.get(text):
            return typed
    return None

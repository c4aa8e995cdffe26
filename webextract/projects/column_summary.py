"""One column at a glance: how full it is, how its values spread, and which of them don't parse."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Min

from extraction.types import ValueType
from extraction.values.order import magnitude
from extraction.values.units import measure_of
from webextract.projects.models import Cell, Run
from webextract.projects.ranges import NUMBER_TYPES, ORDERED_TYPES, units_of

LISTED_VALUES = 8
"""Up to so many different values, a list of them all says more than a histogram."""
LISTED_UNPARSED = 20
BINS = 20


@dataclass(frozen=True)
class Frequency:
    value: str
    count: int


@dataclass(frozen=True)
class Bin:
    """`low` and `high` are the least and the greatest value in it, as written. An empty bin has none."""

    low: str
    high: str
    count: int


@dataclass(frozen=True)
class Unparsed:
    """A text that is not of its column's type."""

    column_id: int
    value: str
    count: int
    row: int
    """The id of the first row that has it."""


@dataclass(frozen=True)
class ColumnSummary:
    type: ValueType
    filled: int
    units: list[str]
    """The commonest first."""
    histogram: list[Bin]
    """In even steps from the least value to the greatest, of those that the commonest unit can measure."""
    commonest: list[Frequency]
    unparsed_count: int
    unparsed: list[Unparsed]


def summarize_column(run: Run, column_id: int) -> ColumnSummary:
    kind, units = run.type_of(column_id), units_of(run, column_id)
    cells = Cell.objects.filter(row__run=run, column_id=column_id).exclude(value="")
    is_parsed = column_id in run.parsed_column_ids
    counted = cells.exclude(typed="") if is_parsed else cells
    # The spellings of one typed value count together.
    groups = counted.values("sort_key" if kind in ORDERED_TYPES else "value", "unit").annotate(
        text=Min("value"), form=Min("typed"), count=Count("pk"), first=Min("row")
    )
    ranked = groups.order_by("-count", "first")
    is_spread = kind in ORDERED_TYPES and groups.count() > LISTED_VALUES
    spread = list(ranked.values_list("text", "form", "unit", "count")) if is_spread else []
    return ColumnSummary(
        kind,
        cells.count(),
        units,
        _histogram(kind, spread, units[0] if units else ""),
        [Frequency(each["text"], each["count"]) for each in ranked[:LISTED_VALUES]],
        cells.filter(typed="").count() if is_parsed else 0,
        unparsed_values(run, [column_id], LISTED_UNPARSED) if is_parsed else [],
    )


def unparsed_values(run: Run, column_ids: Sequence[int], limit: int) -> list[Unparsed]:
    """The commonest first."""
    cells = Cell.objects.filter(row__run=run, row__has_unparsed=True, column_id__in=column_ids, typed="")
    groups = cells.exclude(value="").values_list("column_id", "value")
    counted = groups.annotate(count=Count("pk"), first=Min("row")).order_by("-count", "first", "column_id")
    return [Unparsed(*each) for each in counted[:limit]]


def _histogram(kind: ValueType, values: Sequence[tuple[str, str, str, int]], usual_unit: str) -> list[Bin]:
    """`values` has each one's text, typed form, unit and count."""
    placed = []
    for text, typed, unit, count in values:
        measure, size = measure_of(unit or usual_unit)
        is_comparable = kind not in NUMBER_TYPES or measure == measure_of(usual_unit)[0]
        if is_comparable and (place := magnitude(kind, typed)) is not None:
            placed.append((place * float(size) if kind in NUMBER_TYPES else place, text, count))
    placed.sort()
    if not placed or not (width := placed[-1][0] - placed[0][0]):
        return []
    bins = [Bin("", "", 0)] * BINS
    for place, text, count in placed:
        step = min(int((place - placed[0][0]) / width * BINS), BINS - 1)
        bins[step] = Bin(bins[step].low or text, text, bins[step].count + count)
    return bins

"""A table at a glance: how sure it is, what wants a look, and how its sources overlap."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, F
from django.db.models.functions import Floor

from webextract.projects.filters import FLAGS
from webextract.projects.models import Run, RunSource

BIN_PERCENT = 5
MAX_COMBINATIONS = 16


@dataclass(frozen=True)
class Combination:
    """The rows that exactly these sources list."""

    sources: list[RunSource]
    count: int


@dataclass(frozen=True)
class Overlap:
    sources: list[tuple[RunSource, int, int]]
    """Each source that gave rows, how many, and how many of them no other source has."""
    combinations: list[Combination]
    """The largest first."""
    other_rows: int
    """Those of the combinations that are too many to show."""


def confidence_histogram(run: Run) -> list[int]:
    """How many rows have their weakest cell in each step of BIN_PERCENT."""
    counts = [0] * (100 // BIN_PERCENT)
    steps = run.rows.order_by().values_list(Floor(F("confidence") * len(counts))).annotate(Count("pk"))
    for step, count in steps:
        counts[min(int(step), len(counts) - 1)] += count
    return counts


def flag_counts(run: Run) -> dict[str, int]:
    return run.rows.aggregate(**{name: Count("pk", filter=condition) for name, condition in FLAGS.items()})


def overlap_of(run: Run) -> Overlap:
    sources = {str(source.position): source for source in run.sources.defer("regions")}
    groups = run.rows.values_list("source_set").annotate(count=Count("pk")).order_by("-count", "source_set")
    combinations = [
        Combination([sources[position] for position in positions.split(",") if position], count)
        for positions, count in groups
    ]
    totals, alone = Counter[RunSource](), Counter[RunSource]()
    for combination in combinations:
        for source in combination.sources:
            totals[source] += combination.count
            alone[source] += combination.count * (len(combination.sources) == 1)
    return Overlap(
        [(source, totals[source], alone[source]) for source in sources.values() if totals[source]],
        combinations[:MAX_COMBINATIONS],
        sum(combination.count for combination in combinations[MAX_COMBINATIONS:]),
    )

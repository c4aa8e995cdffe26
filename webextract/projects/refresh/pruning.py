"""What a project forgets when a run ends, so that a schedule cannot fill the database (docs/refreshing.md).

A correction holds the text of its records, and so needs neither a run nor a snapshot.
"""

from collections.abc import Iterator

from django.db.models import QuerySet

from webextract.projects import bulk
from webextract.projects.models import Cell, Project, Record, Row, Run, RunSource, Source, TaughtModel

KEPT_TABLES = 10
KEPT_RUNS = 200
KEPT_UNCHANGED_RUNS = 24


def prune(project: Project) -> None:
    """The caller holds the project's lock."""
    runs = project.runs.all()
    compared = set(runs.filter(comparisons__isnull=False).values_list("pk", flat=True))
    tables = _kept_tables(project)
    kept = {*tables, *compared, *_ids(runs[:1])}

    for run in runs.filter(state=Run.State.DONE, is_dropped=False).exclude(pk__in=tables):
        _drop_table(run)
    others = RunSource.objects.filter(run__project=project).exclude(run__in=kept)
    Record.objects.filter(source__in=others).delete()
    others.exclude(snapshot=None).update(
        snapshot=None, later_ids=[], sheets=[], matching=None, failed_pages=[]
    )

    unchanged = runs.filter(state=Run.State.UNCHANGED)
    runs.filter(pk__in=_ids(unchanged[KEPT_UNCHANGED_RUNS:])).delete()
    runs.filter(pk__in=set(_ids(runs[KEPT_RUNS:])) - kept).delete()

    _prune_linked_pages(project, runs.filter(pk__in=kept))
    needed = {
        *project.linked_pages.values_list("snapshot", flat=True),
        *snapshots_of_sources(project.sources.all()),
        *snapshots_of_runs(RunSource.objects.filter(run__in=kept)),
    }
    unneeded = set(project.snapshots.values_list("pk", flat=True)) - needed
    project.snapshots.filter(pk__in=unneeded).only("pk").delete()


def _prune_linked_pages(project: Project, kept: QuerySet[Run]) -> None:
    retired = project.linked_pages.exclude(until_run=None)
    for number in kept.values_list("number", flat=True):
        retired = retired.exclude(since_run__lte=number, until_run__gt=number)
    retired.delete()


def snapshots_of_sources(sources: QuerySet[Source]) -> Iterator[int]:
    for first, later, fetched in sources.values_list("snapshot", "later_ids", "fetched_ids"):
        yield from filter(None, (first, *later, *fetched))


def snapshots_of_runs(sources: QuerySet[RunSource]) -> Iterator[int]:
    for first, later in sources.values_list("snapshot", "later_ids"):
        yield from filter(None, (first, *later))


def _kept_tables(project: Project) -> list[int]:
    """A refresh that changed no value, as when only a page's clock did, counts only while on show."""
    tables = project.runs.filter(state=Run.State.DONE, is_dropped=False).values_list("pk", "cause", "changes")
    return [
        run_id
        for position, (run_id, cause, changes) in enumerate(tables)
        if position == 0 or cause not in Run.REFRESH_CAUSES or changes.get("items") != []
    ][:KEPT_TABLES]


def _drop_table(run: Run) -> None:
    Cell.objects.filter(row__run=run).delete()
    Record.objects.filter(source__run=run).delete()
    bulk.delete(Row, "run_id", run.pk)
    TaughtModel.objects.filter(run=run).delete()
    run.is_dropped, run.questions, run.duplicates = True, [], []
    run.save(update_fields=["is_dropped", "questions", "duplicates"])


def _ids(runs: QuerySet[Run]) -> list[int]:
    return list(runs.values_list("pk", flat=True))

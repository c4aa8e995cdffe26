"""How much room things take, and freeing what nothing needs."""

from collections.abc import Iterable
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Length

from webextract.projects.models import LinkedPage, Project, Run, RunSource, Snapshot, Source
from webextract.projects.refresh.pruning import snapshots_of_runs, snapshots_of_sources

SNAPSHOT_BYTES = Length("body") + Coalesce(Length("page"), 0)


def is_current() -> Q:
    """Of a snapshot: a source will read it."""
    paged = Source.objects.exclude(later_ids=[], fetched_ids=[])
    readers = (model.objects.filter(snapshot=OuterRef("pk")) for model in (Source, LinkedPage))
    return Q(*map(Exists, readers), _connector=Q.OR) | Q(pk__in=set(snapshots_of_sources(paged)))


def is_in_a_run(but_for: Iterable[int] = ()) -> Q:
    readers = RunSource.objects.exclude(run__in=but_for)
    later = set(snapshots_of_runs(readers.exclude(later_ids=[])))
    return Q(Exists(readers.filter(snapshot=OuterRef("pk")))) | Q(pk__in=later)


def database_bytes() -> int:
    """Without the room that SQLite has freed and will use again."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_database_size(current_database())"
            if connection.vendor == "postgresql"
            else "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count(), pragma_freelist_count(), pragma_page_size()"
        )
        return int(cursor.fetchone()[0])


def old_runs(runs: QuerySet[Run]) -> QuerySet[Run]:
    """All but each project's newest run, and the one whose table is on show."""
    siblings = Run.objects.filter(project=OuterRef("project")).values("pk")
    newest, shown = Subquery(siblings[:1]), Subquery(siblings.filter(state=Run.State.DONE)[:1])
    return runs.exclude(Q(pk=newest) | Q(pk=Coalesce(shown, newest)))


def unneeded_snapshots(snapshots: QuerySet[Snapshot], runs: Iterable[int] = ()) -> QuerySet[Snapshot]:
    """Those that no source will read, and that no run has read but for `runs`."""
    return snapshots.exclude(is_current() | is_in_a_run(runs))


def purge(runs: QuerySet[Run], snapshots: QuerySet[Snapshot]) -> tuple[int, int]:
    """Deletes those of them that nothing needs, and returns how many of each."""
    run_ids, snapshot_ids = _ids_by_project(runs), _ids_by_project(snapshots)
    run_count = snapshot_count = 0
    for project_id in sorted({*run_ids, *snapshot_ids}):
        with transaction.atomic():
            if not Project.objects.select_for_update().filter(pk=project_id).first():
                continue
            _, deleted = old_runs(Run.objects.filter(pk__in=run_ids.get(project_id, []))).delete()
            run_count += deleted.get("projects.Run", 0)
            chosen = Snapshot.objects.filter(pk__in=snapshot_ids.get(project_id, [])).only("pk")
            _, deleted = unneeded_snapshots(chosen).delete()
            snapshot_count += deleted.get("projects.Snapshot", 0)
    return run_count, snapshot_count


def _ids_by_project(queryset: QuerySet[Any]) -> dict[int, list[int]]:
    ids: dict[int, list[int]] = {}
    for project_id, pk in queryset.values_list("project_id", "pk"):
        ids.setdefault(project_id, []).append(pk)
    return ids

"""For a duplicate of a project that shows an earlier table: the run that made that table."""

from collections.abc import Iterable

from django.db.models import Model

from webextract.projects.advanced import advanced_of
from webextract.projects.models import Project, Run, RunSource, Snapshot
from webextract.projects.runs import failed_run, last_table
from webextract.projects.transfer.copying import recolumned

NOTE = (
    "The original’s newest run failed or was cancelled. This table is made as its last one was, and so "
    "without the changes since. The next run will have them."
)


def earlier_table(project: Project) -> Run | None:
    """The table on show, if the project's present inputs have not made it."""
    table, newest = last_table(project), project.runs.first()
    if not (table and newest):
        return None
    is_repeated = newest == table and NOTE in table.notes
    return table if is_repeated or newest.state == Run.State.CANCELLED or failed_run(project) else None


def repeat_run(table: Run, copy: Project) -> Run:
    """`copy` is a new duplicate of the table's project, which the caller has locked."""
    original = table.project
    # A column that has been removed since keeps its old id, which none of the copy's has.
    columns = {column["id"]: column["id"] for column in table.columns}
    columns |= _twins(original.columns.all(), copy.columns.all())
    corrections = _twins(original.corrections.all(), copy.corrections.all())

    def by_id(values: dict[str, str]) -> dict[str, str]:
        return {str(columns.get(int(pk), pk)): value for pk, value in values.items()}

    run = copy.runs.create(
        columns=[own | {k: columns[own[k]] for k in ("id", "link_of") if k in own} for own in table.columns],
        examples=table.examples,
        renewals=[recolumned(each, by_id) for each in table.renewals],
        correction_ids=[corrections[pk] for pk in table.correction_ids if pk in corrections],
        nonteaching_ids=[corrections[pk] for pk in table.nonteaching_ids if pk in corrections],
        rules=table.rules,
        notes=[NOTE],
        **advanced_of(table),
    )
    sources = dict(zip(original.sources.all(), copy.sources.all(), strict=True))
    snapshots = {
        old: new for a, b in sources.items() for old, new in zip(a.snapshot_ids, b.snapshot_ids, strict=True)
    }
    for own in table.sources.select_related("source"):
        pages = [snapshots.get(pk) or _copied(pk, copy) for pk in own.snapshot_ids]
        run.sources.create(
            source=own.source and sources[own.source],
            position=own.position,
            kind=own.kind,
            name=own.name,
            state=RunSource.State.READ if pages else RunSource.State.FAILED,
            error="" if pages else own.error,
            **own.stored_pages() | {"snapshot_id": next(iter(pages), None), "later_ids": pages[1:]},
        )
    return run


def _twins(originals: Iterable[Model], copies: Iterable[Model]) -> dict[int, int]:
    return {old.pk: new.pk for old, new in zip(originals, copies, strict=True)}


def _copied(snapshot_id: int, copy: Project) -> int:
    snapshot = Snapshot.objects.get(pk=snapshot_id)
    snapshot.pk, snapshot.project = None, copy
    snapshot.save()
    return int(snapshot.pk)

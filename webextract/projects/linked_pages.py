"""Which linked pages a run reads, and which it must first fetch. Callers that change some hold the lock."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from webextract.projects.models import LinkedPage, Project, Run

_NAMED_STALE = 5


def read_by(run: Run) -> QuerySet[LinkedPage]:
    pages = LinkedPage.objects.filter(project=run.project_id, since_run__lte=run.number)
    return pages.exclude(until_run__lte=run.number)


def current(project: Project) -> QuerySet[LinkedPage]:
    return project.linked_pages.filter(until_run=None)


def pending(run: Run) -> QuerySet[LinkedPage]:
    """Those to ask for again, if the run needs them. Learning from a correction asks no site again."""
    pages = read_by(run).filter(Q(is_due=True) | Q(snapshot=None), asked_run__lt=run.number)
    return pages.none() if run.is_retraining or not run.is_active else pages


def unasked(run: Run, addresses: Sequence[str]) -> dict[str, LinkedPage | None]:
    """Those that the run has yet to ask for, each with what it gave before."""
    known = {page.address: page for page in read_by(run)}
    return {a: known.get(a) for a in addresses if a not in known or known[a].asked_run < run.number}


def have_changed(run: Run, table: Run) -> bool:
    return read_by(run).filter(since_run__gt=table.number).exists()


def note_outcome(run: Run, address: str, old: LinkedPage | None, snapshot_id: int | None, error: str) -> None:
    """A page that fails keeps its last good copy."""
    snapshot_id = snapshot_id or (old.snapshot_id if old else None)
    if old and (old.snapshot_id, old.error) == (snapshot_id, error):
        LinkedPage.objects.filter(pk=old.pk).update(asked_run=run.number, is_due=False)
        return
    if old:
        LinkedPage.objects.filter(pk=old.pk).update(until_run=run.number)
    numbers = {"since_run": run.number, "asked_run": run.number}
    run.project.linked_pages.create(address=address, snapshot_id=snapshot_id, error=error, **numbers)


def retire_unwanted(run: Run) -> None:
    """At the run's end, what is still to be asked for is what no record links to any longer."""
    pending(run).update(until_run=run.number)


def stale_notes(run: Run) -> list[str]:
    stale = list(read_by(run).exclude(error="").exclude(snapshot=None).order_by("pk"))
    notes = [f"{page.address} is read from an earlier copy. {page.error}" for page in stale[:_NAMED_STALE]]
    rest = len(stale) - _NAMED_STALE
    return notes + [f"{rest:,} more linked pages are read from an earlier copy."] * (rest > 0)

"""A run's life, from its creation to its end. Callers that change a run hold its project's lock."""

from collections.abc import Sequence

from django.utils import timezone

from webextract.projects.advanced import advanced_of
from webextract.projects.editing import example_rows
from webextract.projects.models import Cell, Project, Record, Row, Run, RunSource, Source

KEPT_TABLES = 10


def create_run(project: Project, *, refetch: bool = False, cause: Run.Cause = Run.Cause.SAVE) -> Run:
    """Freezes the project's inputs in a new run. No other may be under way."""
    if refetch:
        # A page that the user pasted in place of a failed fetch has no address, and stays.
        project.sources.filter(kind=Source.Kind.URL).exclude(snapshot__url="").update(snapshot=None)
    # Learning from a correction or a rule asks no site again.
    failures = _failed_fetches(project) if cause in Run.RETRAINING_CAUSES else {}

    columns = list(project.columns.all())
    run = project.runs.create(
        columns=[{"id": column.pk, "name": column.name, "is_key": column.is_key} for column in columns],
        examples=example_rows(project, columns),
        correction_ids=list(project.corrections.values_list("pk", flat=True)),
        cause=cause,
        rules=project.rules,
        **advanced_of(project),
    )
    parsed = set(project.snapshots.filter(page__isnull=False).values_list("pk", flat=True))
    for source in project.sources.all():
        error = source.refusal or ("" if source.snapshot_id else failures.get(source.pk, ""))
        if error:
            state = RunSource.State.FAILED
        else:
            state = RunSource.State.READ if source.snapshot_id in parsed else RunSource.State.WAITING
        run.sources.create(
            source=source,
            position=source.position,
            kind=source.kind,
            name=source.name,
            snapshot_id=source.snapshot_id,
            state=state,
            error=error,
        )
    return run


def end_run(run: Run, state: Run.State, notes: Sequence[str] = ()) -> None:
    run.state, run.notes, run.finished_at = state, list(notes), timezone.now()
    run.save(update_fields=["state", "notes", "finished_at"])


def fail_source(source: RunSource, cause: str) -> None:
    source.state, source.error = RunSource.State.FAILED, cause
    source.save(update_fields=["state", "error"])


def last_table(project: Project) -> Run | None:
    """The newest run that made a table. It stays on show while later runs work or fail."""
    return project.runs.filter(state=Run.State.DONE).first()


def drop_old_tables(project: Project) -> None:
    """Every correction makes a table, so only the newest are kept. The runs stay, as history."""
    kept = project.runs.filter(state=Run.State.DONE).values_list("pk", flat=True)[:KEPT_TABLES]
    if len(kept) < KEPT_TABLES:
        return
    for run in project.runs.filter(pk__lt=min(kept), is_dropped=False):
        Cell.objects.filter(row__run=run).delete()
        Record.objects.filter(source__run=run).delete()
        Row.objects.filter(run=run).only("pk").delete()
        run.is_dropped, run.questions = True, []
        run.save(update_fields=["is_dropped", "questions"])


def _failed_fetches(project: Project) -> dict[int | None, str]:
    """The cause, by source id, in the newest run."""
    failed = RunSource.objects.filter(run=project.runs.first(), state=RunSource.State.FAILED, snapshot=None)
    return dict(failed.values_list("source_id", "error"))

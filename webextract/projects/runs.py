"""A run's life, from its creation to its end. Callers that change a run hold its project's lock."""

from collections.abc import Sequence

from django.utils import timezone

from webextract.projects.editing import example_rows
from webextract.projects.models import Project, Run, RunSource, Source


def create_run(project: Project, *, refetch: bool = False) -> Run:
    """Freezes the project's inputs in a new run, which takes the place of any that is under way."""
    for superseded in project.runs.filter(state__in=Run.ACTIVE_STATES):
        end_run(superseded, Run.State.CANCELLED)
    if refetch:
        project.sources.filter(kind=Source.Kind.URL).update(snapshot=None)

    columns = list(project.columns.all())
    run = project.runs.create(
        columns=[{"id": column.pk, "name": column.name, "is_key": column.is_key} for column in columns],
        examples=example_rows(project, columns),
    )
    parsed = set(project.snapshots.filter(page__isnull=False).values_list("pk", flat=True))
    for source in project.sources.all():
        if source.refusal:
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
            error=source.refusal,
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

"""A run's life, from its creation to its end. Callers that change a run hold its project's lock."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Max
from django.utils import timezone

from webextract.projects import linked_pages
from webextract.projects.advanced import advanced_of
from webextract.projects.applying import applies_model
from webextract.projects.editing import example_rows
from webextract.projects.models import Project, Run, RunSource, Source
from webextract.projects.models.run import APPLIED
from webextract.projects.refresh.freshness import (
    carry_over,
    end_fetch,
    mark_due,
    reads_the_same,
    stale_sources,
)


def create_run(
    project: Project,
    *,
    refetch: bool = False,
    cause: Run.Cause = Run.Cause.SAVE,
    list_number: int | None = None,
) -> Run:
    """Freezes the project's inputs in a new run. No other may be under way.

    With no columns, it takes those of the main list.
    """
    if refetch:
        mark_due(project.sources.all())
        linked_pages.current(project).update(is_due=True)
    # Learning from a correction or a rule asks no site again.
    failures = _failed_fetches(project) if cause in Run.RETRAINING_CAUSES else {}

    frozen = frozen_examples(project)
    run = project.runs.create(
        number=project.runs.aggregate(last=Max("number", default=0))["last"] + 1,
        list_number=list_number or (None if frozen["columns"] or cause == Run.Cause.MARK else 1),
        correction_ids=list(project.corrections.values_list("pk", flat=True)),
        nonteaching_ids=list(project.corrections.filter(teaches=False).values_list("pk", flat=True)),
        cause=cause,
        rules=project.rules,
        **frozen,
        **advanced_of(project) | ({"method": APPLIED} if applies_model(project) else {}),
    )
    parsed = set(project.snapshots.filter(page__isnull=False).values_list("pk", flat=True))
    for source in project.sources.all():
        error = source.refusal or ("" if source.snapshot_id else failures.get(source.pk, ""))
        is_due = _is_due(source, cause)
        if error:
            state = RunSource.State.FAILED
        elif is_due or not parsed.issuperset(source.snapshot_ids):
            state = RunSource.State.WAITING
        else:
            state = RunSource.State.READ
        run.sources.create(
            source=source,
            position=source.position,
            kind=source.kind,
            name=source.name,
            is_due=is_due,
            state=state,
            error=error,
            **source.stored_pages(),
        )
    return run


def frozen_examples(project: Project) -> dict[str, Any]:
    """A run's `columns` and `examples`."""
    columns = list(project.columns.all())
    return {
        "columns": [
            {"id": column.pk, "name": column.name, "is_key": column.is_key}
            | ({"link_of": column.link_of_id} if column.link_of_id else {})
            | ({"is_section": True} if column.is_section else {})
            | ({"chosen_type": column.chosen_type} if column.chosen_type else {})
            for column in columns
        ],
        "examples": example_rows(project, columns),
    }


def end_run(run: Run, state: Run.State, notes: Sequence[str] = ()) -> None:
    run.state, run.notes, run.finished_at = state, list(notes), timezone.now()
    run.stale_count = len(stale_sources(run))
    run.save(update_fields=["state", "notes", "finished_at", "stale_count"])


def end_if_unchanged(run: Run) -> bool:
    """Ends a refresh that has found nothing new to learn from."""
    table = last_table(run.project)
    if not (run.is_refresh and table and reads_the_same(run, table)):
        return False
    carry_over(run, table)
    end_run(run, Run.State.UNCHANGED)
    return True


def fail_fetch(source: RunSource, cause: str) -> None:
    """A source that has an earlier copy goes on with that, as stale."""
    has_copy = source.is_due and source.snapshot_id is not None
    if source.is_due:
        end_fetch(source, stale_cause=cause if has_copy else "")
    if not has_copy:
        fail_source(source, cause)


def fail_source(source: RunSource, cause: str) -> None:
    source.state, source.error = RunSource.State.FAILED, cause
    source.save(update_fields=["state", "error"])


def last_table(project: Project) -> Run | None:
    """The newest run that made a table. It stays on show while later runs work or fail."""
    return project.runs.filter(state=Run.State.DONE).first()


def _is_due(source: Source, cause: Run.Cause) -> bool:
    if source.kind != Source.Kind.URL or source.snapshot_id is None:
        return source.kind == Source.Kind.URL
    return cause not in Run.RETRAINING_CAUSES and bool(
        source.is_due or source.stale_cause or source.page_error
    )


def _failed_fetches(project: Project) -> dict[int | None, str]:
    """The cause, by source id, in the newest run."""
    failed = RunSource.objects.filter(run=project.runs.first(), state=RunSource.State.FAILED, snapshot=None)
    return dict(failed.values_list("source_id", "error"))

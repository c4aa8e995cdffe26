"""A run's life, from its creation to its end. Callers that change a run hold its project's lock."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Max
from django.utils import timezone

from webextract.projects import linked_pages
from webextract.projects.advanced import advanced_of
from webextract.projects.applying import applies_model
from webextract.projects.models import Project, Run, RunSource, Source
from webextract.projects.models.run import APPLIED
from webextract.projects.refresh.freshness import (
    LOST_LIST,
    carry_over,
    end_fetch,
    failed_fetches,
    mark_due,
    reads_the_same,
    stale_sources,
)
from webextract.projects.refresh.renewed import example_renewals, present_rows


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
    failures = _last_errors(project) if cause in Run.RETRAINING_CAUSES else {}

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
    has_new_example = (table := last_table(project)) is not None and table.examples != run.examples
    parsed = set(project.snapshots.filter(page__isnull=False).values_list("pk", flat=True))
    for source in project.sources.all():
        error = source.refusal or ("" if source.snapshot_id else failures.get(source.pk, ""))
        is_due = _is_due(source, cause, has_new_example=has_new_example)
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
    """A run's `columns`, `examples` and `renewals`."""
    columns = list(project.columns.all())
    return {
        "columns": [
            {"id": column.pk, "name": column.name, "is_key": column.is_key}
            | ({"link_of": column.link_of_id} if column.link_of_id else {})
            | ({"is_section": True} if column.is_section else {})
            | ({"chosen_type": column.chosen_type} if column.chosen_type else {})
            for column in columns
        ],
        "examples": present_rows(example_renewals(project, project.renewals), [each.pk for each in columns]),
        "renewals": project.renewals,
    }


def end_run(run: Run, state: Run.State, notes: Sequence[str] = ()) -> None:
    run.state, run.notes, run.finished_at = state, list(notes), timezone.now()
    run.stale_count = len(stale_sources(run))
    run.failures = [] if state == Run.State.CANCELLED else failed_fetches(run)
    run.save(update_fields=["state", "notes", "finished_at", "stale_count", "failures"])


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


def failed_run(project: Project) -> Run | None:
    """The newest run that came to an end, if it made no table."""
    ended = project.runs.filter(state__in=(Run.State.DONE, Run.State.UNCHANGED, Run.State.FAILED)).first()
    return ended if ended and ended.state == Run.State.FAILED else None


def _is_due(source: Source, cause: Run.Cause, *, has_new_example: bool) -> bool:
    """A stored copy is read as it is, stale or not, so that the same inputs give the same table."""
    if source.kind != Source.Kind.URL or source.snapshot_id is None:
        return source.kind == Source.Kind.URL
    awaits_example = has_new_example and source.stale_cause.endswith(LOST_LIST)
    lacks_pages = cause == Run.Cause.AGAIN and bool(source.page_error) and not source.stale_cause
    return cause not in Run.RETRAINING_CAUSES and (source.is_due or awaits_example or lacks_pages)


def _last_errors(project: Project) -> dict[int | None, str]:
    """The cause, by source id, in the newest run."""
    failed = RunSource.objects.filter(run=project.runs.first(), state=RunSource.State.FAILED, snapshot=None)
    return dict(failed.values_list("source_id", "error"))

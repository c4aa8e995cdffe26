"""Decides which jobs exist and when they may start: a fetch job for each source, then one learn job."""

import logging
from collections.abc import Mapping, Sequence

from django.contrib.auth.models import User
from django.db import transaction

from extraction.errors import InputError
from webextract.jobs.dispatch import dispatch
from webextract.jobs.models import Job
from webextract.logs import about_run
from webextract.projects import corrections, linked_pages
from webextract.projects.access import give
from webextract.projects.answers import check_answers
from webextract.projects.models import (
    Answers,
    Comparison,
    Correction,
    Project,
    Run,
    RunSource,
    Source,
    TaughtModel,
    Webhook,
)
from webextract.projects.refresh import webhooks
from webextract.projects.refresh.pruning import prune
from webextract.projects.runs import create_run, end_if_unchanged, end_run, fail_fetch
from webextract.projects.transfer.copying import duplicate
from webextract.projects.transfer.last_table import earlier_table, repeat_run

logger = logging.getLogger(__name__)


@transaction.atomic
def start_run(
    project: Project,
    *,
    refetch: bool = False,
    cause: Run.Cause = Run.Cause.SAVE,
    list_number: int | None = None,
) -> Run:
    project = Project.lock(project.pk)
    cancel_run(project)
    return _queue(create_run(project, refetch=refetch, cause=cause, list_number=list_number))


def _queue(run: Run) -> Run:
    for source in run.sources.filter(state=RunSource.State.WAITING):
        run.jobs.create(kind=Job.Kind.FETCH, source=source, state=Job.State.READY)
    run.jobs.create(kind=Job.Kind.LEARN, state=Job.State.BLOCKED)
    if webhooks.webhook_of(run.project_id):
        run.jobs.create(kind=Job.Kind.ANNOUNCE, state=Job.State.BLOCKED)
    advance(run)
    with about_run(run.pk):
        logger.info("Asked for, in project %d: %s.", run.project_id, Run.Cause(run.cause).label)
    return run


def start_first_run(project: Project, owner: User | None, cause: Run.Cause = Run.Cause.SAVE) -> Run:
    """In the transaction that made the project. Raises QuotaError."""
    give(project, owner)
    return start_run(project, cause=cause)


@transaction.atomic
def start_duplicate(original: Project, owner: User | None) -> Project:
    """The caller holds the original's lock. Raises QuotaError."""
    copy, table = duplicate(original, owner), earlier_table(original)
    run = repeat_run(table, copy) if table else create_run(copy)
    give(copy, owner)
    _queue(run)
    return copy


def take_list(project: Project, number: int) -> Run:
    """Its columns and rows replace the project's. The caller holds the project's lock. Raises InputError."""
    if not project.proposal:
        raise InputError("The project’s columns were not taken from a page’s list.")
    if not 1 <= number <= (count := project.proposal["count"]):
        raise InputError(f"The page has no list {number}. Choose from 1 to {count}.")
    return start_run(project, cause=Run.Cause.LIST, list_number=number)


@transaction.atomic
def cancel_run(project: Project) -> None:
    """Ends the run that is under way, if there is one. Pages that it has fetched stay stored."""
    project = Project.lock(project.pk)
    # A worker that holds one of these finds its lease gone, and stores nothing.
    jobs = Job.objects.filter(run__project=project, kind__in=(*Job.FETCHING_KINDS, Job.Kind.LEARN))
    jobs.exclude(state=Job.State.ENDED).update(state=Job.State.ENDED)
    for run in project.runs.filter(state__in=Run.ACTIVE_STATES):
        run.jobs.filter(kind=Job.Kind.ANNOUNCE).update(state=Job.State.ENDED)
        end_run(run, Run.State.CANCELLED)


@transaction.atomic
def correct(project: Project, correction: Correction, *, seen: Run | None, tab: str = "") -> Run:
    """Adds a correction and learns from it. Raises ConflictError or InputError, as `corrections.add` does."""
    project = Project.lock(project.pk)
    corrections.add(project, correction, seen=seen, tab=tab)
    return start_run(project, cause=Run.Cause.CORRECTION)


@transaction.atomic
def uncorrect(project: Project, correction: Correction) -> Run:
    project = Project.lock(project.pk)
    corrections.undo(project, correction)
    return start_run(project, cause=Run.Cause.UNDO)


def queue_linked(run: Run, addresses: Sequence[str]) -> None:
    """For a learn job that is about to start over."""
    run.jobs.create(kind=Job.Kind.LINKED, addresses=list(addresses), state=Job.State.READY)
    Run.objects.filter(pk=run.pk).update(stage="fetch", activity="")


def queue_rendering(source: RunSource) -> None:
    """From now on the source is read with its scripts. For a learn job that is about to start over."""
    Source.objects.filter(pk=source.source_id or 0).update(always_render=True, fetched_ids=[])
    RunSource.objects.filter(pk=source.pk).update(
        always_render=True, is_due=True, state=RunSource.State.WAITING
    )
    Job.objects.filter(source=source).delete()
    source.run.jobs.create(kind=Job.Kind.FETCH, source=source, state=Job.State.READY)


def start_teaching(table: Run) -> None:
    """Has the table's model saved, unless that is done or under way. The caller holds the project's lock."""
    TaughtModel.objects.filter(run=table).exclude(error="").delete()
    if not table.is_applied and TaughtModel.objects.get_or_create(run=table)[1]:
        table.jobs.create(kind=Job.Kind.TEACH, state=Job.State.READY)
        advance(table)


def start_ping(project: Project) -> Webhook:
    """Has a test sent to its webhook, unless one is under way. The caller holds the project's lock."""
    if not (webhook := webhooks.webhook_of(project.pk)):
        raise InputError("The project has no webhook.")
    if not is_pinging(project.pk) and (run := project.runs.first()):
        run.jobs.create(kind=Job.Kind.PING, state=Job.State.READY)
        transaction.on_commit(dispatch, robust=True)
    return webhook


def is_pinging(project_id: int) -> bool:
    return (
        Job.objects.filter(run__project=project_id, kind=Job.Kind.PING)
        .exclude(state=Job.State.ENDED)
        .exists()
    )


def is_posting(project_id: int) -> bool:
    """Whether a first attempt at any message is yet to end."""
    jobs = Job.objects.filter(run__project=project_id, kind__in=Job.POSTING_KINDS, deferrals=0)
    return jobs.filter(state__in=(Job.State.READY, Job.State.RUNNING)).exists()


def start_comparison(table: Run, methods: Sequence[str]) -> None:
    """Takes the place of the project's last one. The caller holds the project's lock."""
    answers = Answers.objects.filter(project=table.project).first()
    if answers is None:
        raise InputError("Attach the right answers first.")
    if not methods:
        raise InputError("Tick at least one method.")
    check_answers(table, answers)
    Comparison.objects.filter(answers=answers).delete()
    _queue_next_method(table.comparisons.create(answers=answers, methods=list(methods)))
    advance(table)


def record_method(comparison: Comparison, result: Mapping[str, object]) -> None:
    comparison.results.append({"method": comparison.next_method, **result})
    comparison.save(update_fields=["results"])
    _queue_next_method(comparison)


def _queue_next_method(comparison: Comparison) -> None:
    """One job to a method, and one at a time, so that a user's run waits for one method at most."""
    if comparison.next_method:
        comparison.jobs.create(run_id=comparison.run_id, kind=Job.Kind.COMPARE, state=Job.State.READY)


def advance(run: Run) -> None:
    """Starts what can start. The caller holds the project's lock, so one fetch job alone ends last."""
    fetching = run.jobs.filter(kind__in=Job.FETCHING_KINDS).exclude(state=Job.State.ENDED).exists()
    blocked = run.jobs.filter(kind=Job.Kind.LEARN, state=Job.State.BLOCKED)
    if not fetching and blocked.exists():
        if end_if_unchanged(run):
            blocked.update(state=Job.State.ENDED)
        else:
            blocked.update(state=Job.State.READY)
            Run.objects.filter(pk=run.pk).update(state=Run.State.QUEUED, stage="match", activity="")
    _release_announcement(run.pk)
    if not run.project.runs.filter(state__in=Run.ACTIVE_STATES).exists():
        Job.objects.filter(run__project=run.project_id, run__lt=run.pk, state=Job.State.ENDED).delete()
        prune(run.project)
    # What is stored stays acknowledged if this fails: the sweeper does it again.
    transaction.on_commit(dispatch, robust=True)


def _release_announcement(run_id: int) -> None:
    waiting = Job.objects.filter(run=run_id, kind=Job.Kind.ANNOUNCE, state=Job.State.BLOCKED)
    if job := waiting.exclude(run__state__in=Run.ACTIVE_STATES).select_related("run").first():
        waiting.update(state=Job.State.READY if webhooks.has_news(job.run) else Job.State.ENDED)


def record_failure(job: Job, cause: str) -> None:
    """A job that fetches costs its pages, a learn job the run, and any other its result."""
    if job.source:
        fail_fetch(job.source, cause)
    elif job.kind == Job.Kind.LINKED:
        for address, old in linked_pages.unasked(job.run, job.addresses).items():
            linked_pages.note_outcome(job.run, address, old, None, cause)
    elif job.comparison:
        record_method(job.comparison, {"error": cause})
    elif job.kind == Job.Kind.TEACH:
        TaughtModel.objects.filter(run=job.run_id).update(error=cause)
    elif job.kind in Job.POSTING_KINDS:
        if webhook := webhooks.webhook_of(job.run.project_id):
            webhooks.note_outcome(
                webhook, webhooks.event_of(job.run, is_test=job.kind == Job.Kind.PING), cause
            )
    else:
        end_run(job.run, Run.State.FAILED, [cause])

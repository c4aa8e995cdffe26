"""The job table under faults: repeated messages, dead workers, and projects that change meanwhile."""

import logging
import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest
from celery.concurrency.asynpool import AsynPool
from django.db import OperationalError
from django.utils import timezone
from kombu.asynchronous import Hub

from tests.support.novels import NOVELS, serve_both
from tests.support.processes import wait_for
from webextract.celery import outlive_a_dead_child
from webextract.jobs import clock, leases, steps, tasks
from webextract.jobs.leases import Lease, LeaseLostError
from webextract.jobs.models import Job
from webextract.jobs.scheduling import cancel_run
from webextract.jobs.sweeper import MAX_ATTEMPTS, sweep
from webextract.projects.models import Row, Snapshot


@pytest.fixture
def run(create, site):
    return create(serve_both(site)).runs.get()


@pytest.fixture
def learn_job(run):
    """Ready, with both sources fetched."""
    for job in run.jobs.filter(kind="fetch"):
        tasks.fetch(job.pk)
    return run.jobs.get(kind="learn")


def let_leases_lapse():
    Job.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    sweep()


def test_learning_waits_for_the_last_source(run):
    first, second = run.jobs.filter(kind="fetch")
    learn = run.jobs.get(kind="learn")
    tasks.fetch(first.pk)
    assert Lease.claim(learn.pk) is None
    tasks.fetch(second.pk)
    assert Lease.claim(learn.pk)


def test_a_message_that_comes_twice_is_worked_once(run, site):
    for job in run.jobs.order_by("pk"):
        for _ in range(2):
            getattr(tasks, job.kind)(job.pk)
    assert site.paths.count("/list") == 1
    assert (Snapshot.objects.count(), Row.objects.count()) == (2, len(NOVELS))


def test_a_held_job_is_left_alone(learn_job):
    Lease.claim(learn_job.pk)
    sweep()
    assert Lease.claim(learn_job.pk) is None


def test_the_heartbeat_renews_the_lease(learn_job, monkeypatch):
    monkeypatch.setattr(leases, "HEARTBEAT_SECONDS", 0.01)
    lease = Lease.claim(learn_job.pk)
    with lease.heartbeat():
        wait_for(lambda: lease.row().get().leased_until > lease.job.leased_until, "a heartbeat")


def test_a_silent_workers_job_goes_to_another_and_only_that_one_stores_it(learn_job):
    silent = Lease.claim(learn_job.pk)
    let_leases_lapse()
    successor = Lease.claim(learn_job.pk)
    with pytest.raises(LeaseLostError):
        steps.learn_table(silent)
    steps.learn_table(successor)
    assert Row.objects.count() == len(NOVELS)


def test_a_job_that_keeps_killing_its_worker_fails_the_run(learn_job, run, view):
    for _ in range(MAX_ATTEMPTS):
        assert Lease.claim(learn_job.pk)
        let_leases_lapse()
    assert Lease.claim(learn_job.pk) is None
    assert "The worker stopped 3 times" in view(run.project).select_one(".notice.bad").text


def test_a_source_that_keeps_killing_its_worker_costs_only_itself(run, work):
    job = run.jobs.get(source__position=1)
    for _ in range(MAX_ATTEMPTS):
        Lease.claim(job.pk)
        let_leases_lapse()
    work()
    run.refresh_from_db()
    assert (run.state, run.row_count) == ("done", 6)
    assert "The worker stopped 3 times" in job.source.error


def test_a_newer_run_stops_the_one_under_way(client, learn_job, run):
    lease = Lease.claim(learn_job.pk)
    client.post(f"/projects/{run.project_id}/run/")
    with pytest.raises(LeaseLostError):
        steps.learn_table(lease)
    assert [each.state for each in run.project.runs.all()] == ["queued", "cancelled"]


def test_a_project_can_be_deleted_while_its_page_is_fetched(client, create, site, work):
    url = serve_both(site)[0]
    answer = site.routes["/list"]
    project = create([url])

    def delete_then_answer(handler):
        client.post(f"/projects/{project.pk}/delete/")
        answer(handler)

    site.route("/list", delete_then_answer)
    work()
    assert "/list" in site.paths
    assert not Snapshot.objects.exists()


def raising(error):
    def fail(*arguments, **options):
        raise error

    return fail


def test_a_fault_in_the_engine_goes_to_the_log_and_not_to_the_user(caplog, learn_job, monkeypatch, run, view):
    monkeypatch.setattr(steps, "learn_run", raising(ZeroDivisionError("private detail")))
    tasks.learn(learn_job.pk)
    page = view(run.project).text
    assert "internal error" in page
    assert "private detail" not in page
    assert "private detail" in caplog.text


def test_a_job_that_loses_the_database_is_tried_again(learn_job, monkeypatch, work):
    with monkeypatch.context() as patch:
        patch.setattr(steps, "store_extraction", raising(OperationalError("connection lost")))
        with pytest.raises(OperationalError):
            tasks.learn(learn_job.pk)
    let_leases_lapse()
    work()
    assert Row.objects.count() == len(NOVELS)


def test_a_cancelled_job_logs_its_end(caplog, learn_job, monkeypatch, run):
    caplog.set_level(logging.INFO, "webextract")
    monkeypatch.setattr(steps, "learn_table", lambda lease: (cancel_run(run.project), lease.report("train")))
    tasks.learn(learn_job.pk)
    assert f"The learn job {learn_job.pk} stops" in caplog.text


class Beats(threading.Event):
    """Lets so many heartbeats pass at once."""

    def __init__(self, count):
        super().__init__()
        self.answers = iter([False] * count)

    def wait(self, timeout=None):
        return next(self.answers, True)


def test_learning_that_outlasts_its_lease_ends_the_process_at_no_cost_to_others(
    create, learn_job, monkeypatch, run, site
):
    monkeypatch.setattr(leases.os, "_exit", raising(SystemExit()))
    learning = Lease.claim(learn_job.pk)
    fetching = Lease.claim(create(serve_both(site)).runs.get().jobs.filter(kind="fetch").first().pk)
    learning._beat_until(Beats(2 * leases.GRACE_BEATS))
    cancel_run(run.project)
    learning._beat_until(Beats(leases.GRACE_BEATS - 1))
    with fetching.heartbeat(), pytest.raises(SystemExit):
        learning._beat_until(Beats(leases.GRACE_BEATS))
    job = Job.ready().get(pk=fetching.job.pk)
    assert job.attempts == job.deferrals
    fetching._beat_until(Beats(2 * leases.GRACE_BEATS))


@pytest.mark.parametrize("error", [OperationalError, ZeroDivisionError])
def test_a_failed_sweep_stops_neither_the_clock_nor_schedules(error, monkeypatch, transactional_db):
    calls = []
    monkeypatch.setattr(clock, "sweep", raising(error()))
    monkeypatch.setattr(clock, "refresh_due", lambda: calls.append("refresh"))
    clock.tick()
    assert calls == ["refresh"]


def test_a_worker_that_reconnects_passes_over_a_child_that_has_died(monkeypatch):
    monkeypatch.setattr(AsynPool, "_track_child_process", AsynPool._track_child_process)
    pool, dead = SimpleNamespace(_event_process_exit=print), SimpleNamespace(_sentinel_poll=None)
    with pytest.raises(ValueError, match="file descriptor is None"):
        AsynPool._track_child_process(pool, dead, Hub())
    outlive_a_dead_child()
    AsynPool._track_child_process(pool, dead, hub := Hub())
    assert not hub.readers

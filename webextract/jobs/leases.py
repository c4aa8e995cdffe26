"""One worker at a time holds a job, for as long as it shows signs of life.

Times come from the database's clock, since the workers' machines may disagree.
"""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from webextract.jobs.models import Job
from webextract.jobs.scheduling import advance, record_failure
from webextract.projects.models import Project, Run

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
HEARTBEAT_SECONDS = settings.LEASE_SECONDS / 6
GRACE_BEATS = 3
"""How long learning may go on without its lease. A short run stops by itself, and its process stays warm."""

logger = logging.getLogger(__name__)
_held: set["Lease"] = set()
"""By this process."""


class LeaseLostError(Exception):
    """The job was cancelled, deleted or given to another worker."""


@dataclass(frozen=True)
class Lease:
    job: Job
    """As it was when claimed. Its number of attempts tells this holder from any later one."""

    @classmethod
    @transaction.atomic
    def claim(cls, job_id: int) -> "Lease | None":
        """None when the job is not ready, as when its message comes twice."""
        ready = Job.ready().filter(pk=job_id)
        if not ready.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, leased_until=Now() + LEASE):
            return None
        return cls(Job.objects.select_related("run", "source", "comparison__answers").get(pk=job_id))

    def row(self) -> QuerySet[Job]:
        """The job's row while this lease holds it, and nothing after."""
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that is entered only while the lease holds."""
        with transaction.atomic():
            try:
                Project.lock(self.job.run.project_id)
            except Project.DoesNotExist:
                raise LeaseLostError from None
            if not self.row().update(leased_until=Now() + LEASE):
                raise LeaseLostError
            yield

    @contextmanager
    def ending(self) -> Iterator[None]:
        """Stores the job's result, ends it and starts the next, all or none."""
        with self.writing():
            yield
            self.row().update(state=Job.State.ENDED)
            advance(self.job.run)

    def defer(self, seconds: float) -> None:
        """Frees the worker, at the cost of no attempt. Called inside `writing`."""
        self.row().update(
            state=Job.State.READY,
            sent_at=None,
            not_before=Now() + timedelta(seconds=seconds),
            deferrals=F("deferrals") + 1,
            deferred_seconds=F("deferred_seconds") + seconds,
        )

    def start_over(self) -> None:
        """For a learn job that has changed its run's inputs. Called inside `writing`."""
        self.row().update(state=Job.State.BLOCKED, sent_at=None, deferrals=F("deferrals") + 1)
        advance(self.job.run)

    def report(self, stage: str, activity: str = "") -> None:
        with self.writing():
            Run.objects.filter(pk=self.job.run_id).update(
                state=Run.State.RUNNING, stage=stage, activity=activity
            )

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stopped = threading.Event()
        thread = threading.Thread(target=copy_context().run, args=[self._beat_until, stopped], daemon=True)
        thread.start()
        _held.add(self)
        try:
            yield
        finally:
            _held.discard(self)
            stopped.set()
            thread.join()

    def _beat_until(self, stopped: threading.Event) -> None:
        # A fetch job's every request has a deadline of its own, and it looks at its lease after each page.
        is_learning = self.job.queue == "learn"
        deadline, missed = time.monotonic() + settings.JOB_SECONDS, 0
        while not stopped.wait(HEARTBEAT_SECONDS):
            try:
                if is_learning and time.monotonic() > deadline:
                    self._give_up()
                missed += not self.row().update(leased_until=Now() + LEASE)
                if is_learning and missed >= GRACE_BEATS:
                    logger.warning("The %s was cancelled or given away, so its worker ends.", self.job)
                    _end_process()
            except DatabaseError as error:
                logger.warning("The lease of %s was not renewed: %s", self.job, error)
            finally:
                connection.close()

    def _give_up(self) -> None:
        logger.warning("The %s is out of time, so its worker ends.", self.job)
        with suppress(LeaseLostError), self.ending():
            cause = f"It took over {settings.JOB_SECONDS:,} seconds, which is the limit."
            record_failure(self.job, f"{cause} Try fewer or smaller sources.")
        _end_process()


def _end_process() -> None:
    """Nothing else stops a busy thread. The supervisor or Celery starts another process."""
    # The embedded worker's fetch jobs are not to blame, so they lose no attempt.
    for lease in _held.copy():
        with suppress(LeaseLostError), lease.writing():
            lease.defer(0)
    os._exit(1)

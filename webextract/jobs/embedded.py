"""The embedded worker: takes ready jobs from the table and runs their Celery tasks, with no broker."""

import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NoReturn

from django.db import DatabaseError, connection

from extraction.pipeline import warm_up
from webextract.celery import SWEEP_SECONDS, app
from webextract.jobs import tasks
from webextract.jobs.models import Job

FETCH_THREADS = 6
POLL_SECONDS = 0.2

logger = logging.getLogger(__name__)


def work() -> NoReturn:
    app.finalize()
    pools: dict[str, ThreadPoolExecutor] = {
        Job.Kind.FETCH: ThreadPoolExecutor(FETCH_THREADS),
        Job.Kind.LEARN: ThreadPoolExecutor(1),
    }
    pools[Job.Kind.COMPARE] = pools[Job.Kind.TEACH] = pools[Job.Kind.LEARN]
    # Sources can be fetched meanwhile.
    pools[Job.Kind.LEARN].submit(warm_up)

    submitted: dict[int, Future[None]] = {}
    next_sweep = 0.0
    while True:
        if time.monotonic() >= next_sweep:
            tasks.sweep.apply()
            tasks.refresh.apply()
            next_sweep = time.monotonic() + SWEEP_SECONDS
        submitted = {job_id: future for job_id, future in submitted.items() if not future.done()}
        try:
            for job in Job.ready().order_by("pk"):
                if job.pk not in submitted:
                    submitted[job.pk] = pools[job.kind].submit(_apply, job)
        except DatabaseError as error:
            logger.warning("The job table cannot be read: %s", error)
            connection.close()
            time.sleep(SWEEP_SECONDS)
        time.sleep(POLL_SECONDS)


def _apply(job: Job) -> None:
    try:
        app.tasks[job.task_name].apply((job.pk,))
    finally:
        connection.close()

"""The embedded worker: takes ready jobs from the table and runs their Celery tasks, with no broker."""

import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Thread
from typing import NoReturn

from django.db import Error as DatabaseError
from django.db import connection

from webextract.celery import app
from webextract.jobs import clock, tasks
from webextract.jobs.dispatch import admitted
from webextract.jobs.models import Job

FETCH_THREADS = 6
POLL_SECONDS = 0.1

logger = logging.getLogger(__name__)


def work() -> NoReturn:
    app.finalize()
    pools = {
        "fetch": ThreadPoolExecutor(FETCH_THREADS),
        "learn": ThreadPoolExecutor(1, initializer=tasks.give_way),
    }
    # Beside the jobs, so that a first table waits only for the kernels that it uses, if any.
    Thread(target=tasks.prepare_worker, daemon=True).start()

    submitted: dict[int, Future[None]] = {}
    next_tick = 0.0
    while True:
        if time.monotonic() >= next_tick:
            clock.tick()
            next_tick = time.monotonic() + clock.TICK_SECONDS
        submitted = {job_id: future for job_id, future in submitted.items() if not future.done()}
        try:
            for job in admitted():
                if job.pk not in submitted:
                    submitted[job.pk] = pools[job.queue].submit(_apply, job)
        except DatabaseError as error:
            logger.warning("The job table cannot be read: %s", error)
            connection.close()
            time.sleep(clock.TICK_SECONDS)
        time.sleep(POLL_SECONDS)


def _apply(job: Job) -> None:
    try:
        if app.tasks[job.task_name].apply((job.pk,)).failed():  # it may not even have been claimed
            time.sleep(clock.TICK_SECONDS)
    finally:
        connection.close()

"""The Celery tasks. Each may be delivered any number of times."""

import logging
import os
import time
from collections.abc import Callable

from celery.signals import worker_init
from django.db import InterfaceError, OperationalError

from extraction.errors import InputError, SourceError
from extraction.pipeline import warm_up
from webextract.celery import app
from webextract.jobs import announcing, disk, fetching, linked, steps
from webextract.jobs.leases import Lease, LeaseLostError
from webextract.jobs.scheduling import record_failure
from webextract.logs import about_run

logger = logging.getLogger(__name__)


@app.task(name="webextract.fetch")
def fetch(job_id: int) -> None:
    _attempt(job_id, fetching.fetch_source)


@app.task(name="webextract.linked")
def fetch_linked(job_id: int) -> None:
    _attempt(job_id, linked.fetch_linked)


@app.task(name="webextract.learn")
def learn(job_id: int) -> None:
    _attempt(job_id, steps.learn_table)


@app.task(name="webextract.compare")
def compare(job_id: int) -> None:
    _attempt(job_id, steps.try_method)


@app.task(name="webextract.teach")
def teach(job_id: int) -> None:
    _attempt(job_id, steps.save_model)


@app.task(name="webextract.announce")
def announce(job_id: int) -> None:
    _attempt(job_id, announcing.post_message)


@app.task(name="webextract.ping")
def ping(job_id: int) -> None:
    _attempt(job_id, announcing.post_message)


@worker_init.connect
def prepare_worker(**_: object) -> None:
    """Before Celery forks, so that its processes share the kernels."""
    give_way()
    warm_up()


def give_way() -> None:
    """To the pages, if they are served from the same machine."""
    if hasattr(os, "nice"):
        os.nice(10)


def _attempt(job_id: int, step: Callable[[Lease], None]) -> None:
    lease = Lease.claim(job_id)
    if lease is None:
        return
    with about_run(lease.job.run_id), lease.heartbeat():
        logger.info("The %s job %d starts.", lease.job.kind, job_id)
        try:
            _work(lease, step)
        except LeaseLostError:
            logger.info("The %s job %d stops: it was cancelled or given away.", lease.job.kind, job_id)


def _work(lease: Lease, step: Callable[[Lease], None]) -> None:
    job, started = lease.job, time.monotonic()
    try:
        step(lease)
        logger.info("The %s job %d took %.2f s.", job.kind, job.pk, time.monotonic() - started)
        return
    except (SourceError, InputError) as error:
        cause = str(error)
    except LeaseLostError:
        raise
    except Exception as error:
        if disk.is_from_full_disk(error):
            logger.error("The disk is full, so the %s fails: %s", job, error)
            disk.note_full_disk()
            cause = disk.DISK_FULL
        elif isinstance(error, OperationalError | InterfaceError):
            logger.warning("The database is away, so the job is tried again when its lease lapses: %s", error)
            raise
        else:
            logger.exception("The %s failed.", job)
            cause = f"WebExtract met an internal error. Its log has the details, under run {job.run_id}."
    logger.info("The %s job %d ends without a result: %r", job.kind, job.pk, cause)
    with lease.ending():
        record_failure(job, cause)

"""Recovers the jobs of dead workers, and sends those whose message was lost or whose time has come."""

import logging

from django.db import transaction
from django.db.models.functions import Now

from webextract.jobs import disk
from webextract.jobs.dispatch import dispatch
from webextract.jobs.models import Job, Pulse
from webextract.jobs.pacing import forget_idle_hosts
from webextract.jobs.scheduling import advance, record_failure
from webextract.logs import about_run
from webextract.projects.models import Project

MAX_ATTEMPTS = 3

logger = logging.getLogger(__name__)


def sweep() -> None:
    lapsed = Job.objects.filter(state=Job.State.RUNNING, leased_until__lt=Now())
    for job_id, project_id in lapsed.values_list("pk", "run__project_id"):
        with transaction.atomic():
            if not Project.lock_if_free(project_id):
                continue
            # Read again under the lock: its worker may have come back, or another sweeper been here.
            if job := lapsed.filter(pk=job_id).first():
                with about_run(job.run_id):
                    _recover(job)
    dispatch()
    Pulse.beat()
    forget_idle_hosts()


def _recover(job: Job) -> None:
    attempts = job.attempts - job.deferrals
    logger.warning("The worker of %s went silent in attempt %d of %d.", job, attempts, MAX_ATTEMPTS)
    if disk.lacks_room():  # its worker could not even store that
        job.state = Job.State.ENDED
        record_failure(job, disk.DISK_FULL)
    elif attempts < MAX_ATTEMPTS:
        job.state, job.sent_at = Job.State.READY, None
    else:
        job.state = Job.State.ENDED
        record_failure(
            job, f"The worker stopped {MAX_ATTEMPTS} times on this job, perhaps for lack of memory."
        )
    job.save(update_fields=["state", "sent_at"])
    advance(job.run)

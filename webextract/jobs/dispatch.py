"""Which ready jobs go to the workers.

A user has only a few jobs queued or running at a time, and the rest wait in the table. So however many they
start, another user's job stands behind no more than those few.
"""

import logging
from collections import Counter
from datetime import timedelta

from django.conf import settings
from django.db.models import BooleanField, ExpressionWrapper, F, Q
from django.db.models.functions import Now
from kombu.exceptions import OperationalError as BrokerError

from webextract.celery import app
from webextract.jobs.models import Job

logger = logging.getLogger(__name__)


def admitted() -> list[Job]:
    """The ready jobs within their owners' quotas, each with `is_unsent`."""
    # A message that has waited this long may have been lost.
    is_unsent = Q(sent_at=None) | Q(sent_at__lt=Now() - timedelta(seconds=settings.LEASE_SECONDS))
    jobs = (
        Job.objects.filter(state__in=(Job.State.RUNNING, Job.State.READY))
        .exclude(not_before__gt=Now())
        .annotate(owner=F("run__project__owner"), is_unsent=ExpressionWrapper(is_unsent, BooleanField()))
    )
    taken, ready = Counter[tuple[int, str]](), list[Job]()
    for job in sorted(jobs, key=lambda job: (job.state != Job.State.RUNNING, job.sent_at is None, job.pk)):
        taken[job.owner, job.queue] += 1
        has_room = job.owner is None or taken[job.owner, job.queue] <= settings.JOBS_PER_USER[job.queue]
        if has_room and job.state == Job.State.READY:
            ready.append(job)
    return ready


def dispatch() -> None:
    """Tells Celery's workers of the jobs. The embedded worker needs no telling: it reads the table."""
    if not settings.BROKER_URL:
        return
    try:
        for job in admitted():
            if vars(job)["is_unsent"]:
                app.send_task(job.task_name, [job.pk])
                Job.objects.filter(pk=job.pk, attempts=job.attempts).update(sent_at=Now())
    except BrokerError as error:
        logger.warning("The broker cannot be reached, so the sweeper will send the jobs later: %s", error)

"""Sweeps, and starts scheduled refreshes. Neither is a task, which would wait behind long jobs."""

import logging

from celery.beat import Scheduler
from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections

from webextract.jobs.refreshing import refresh_due
from webextract.jobs.sweeper import sweep

TICK_SECONDS = settings.LEASE_SECONDS / 6

logger = logging.getLogger(__name__)


def tick() -> None:
    for chore in (sweep, refresh_due):
        try:
            close_old_connections()
            chore()
        except (OperationalError, InterfaceError) as error:
            logger.warning("The database cannot be used, so %s waits: %s", chore.__name__, error)
        except Exception:
            logger.exception("%s failed.", chore.__name__)


class Clock(Scheduler):
    """What `celery beat` runs."""

    def tick(self, *_: object, **__: object) -> float:
        tick()
        return TICK_SECONDS

"""The Celery application: `celery -A webextract worker`."""

import os
from importlib import import_module
from typing import Any

from celery import Celery
from celery.signals import setup_logging, worker_init
from django.conf import settings
from kombu.transport.virtual import Channel

from webextract.tuning import tune_process

tune_process()
os.environ["DJANGO_SETTINGS_MODULE"] = "webextract.settings"
# Celery would load every view for Django's checks, and then ignore what they find.
os.environ["CELERY_SKIP_CHECKS"] = "1"

# The sweeper sends lost messages again, so kombu need neither acknowledge them in Redis nor put them back.
# Either crashes the worker if Redis has gone meanwhile.
Channel.do_restore = False

# Only workers import the tasks, and the kernels with them. The web process sends tasks by name.
app = Celery("webextract", include=["webextract.jobs.tasks"])
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A page must not wait for a broker that is down or mute: the sweeper sends the job later. An idle worker
    # is not cut off, since it reads from its socket only when there is something to read.
    broker_transport_options={
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 2,
        "ack_emulation": False,
    },
    task_publish_retry=False,
    task_queues={"fetch": {"routing_key": "fetch"}, "learn": {"routing_key": "learn"}},
    task_default_queue="fetch",
    task_routes={f"webextract.{kind}": {"queue": "learn"} for kind in ("learn", "teach", "compare")},
    task_acks_late=True,
    task_ignore_result=True,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_prefetch_multiplier=1,
    beat_scheduler="webextract.jobs.clock:Clock",
)


@setup_logging.connect
def keep_djangos_logging(**_: object) -> None:
    """With a receiver of this signal, Celery sets up none of its own."""


@worker_init.connect
def outlive_a_dead_child(**_: object) -> None:
    """On reconnecting to Redis, Celery watches its children again, and crashes on one that died meanwhile."""
    pool: Any = import_module("celery.concurrency.asynpool").AsynPool
    track = pool._track_child_process

    def track_if_alive(self: object, child: object, hub: object) -> None:
        if getattr(child, "_sentinel_poll", 0) is not None:
            track(self, child, hub)

    pool._track_child_process = track_if_alive

"""The job table. It is the truth in both modes: a broker's message only says which row to look at."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from webextract.projects.fields import AnyJSONField
from webextract.projects.models import Comparison, Run, RunSource


class Job(models.Model):
    class Kind(models.TextChoices):
        FETCH = "fetch"
        LINKED = "linked"
        LEARN = "learn"
        COMPARE = "compare"
        TEACH = "teach"
        ANNOUNCE = "announce"
        PING = "ping"

    class State(models.TextChoices):
        BLOCKED = "blocked"
        READY = "ready"
        RUNNING = "running"
        ENDED = "ended"

    FETCHING_KINDS = (Kind.FETCH, Kind.LINKED)
    POSTING_KINDS = (Kind.ANNOUNCE, Kind.PING)

    run = models.ForeignKey(Run, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    source = models.OneToOneField(RunSource, models.CASCADE, null=True, help_text="For a fetch job.")
    comparison = models.ForeignKey(Comparison, models.CASCADE, null=True, related_name="jobs")
    addresses = AnyJSONField(default=list, help_text="For a job that fetches linked pages.")
    state = models.CharField(max_length=10, choices=State.choices, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    leased_until = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True, help_text="When the broker last took its message.")
    not_before = models.DateTimeField(null=True, help_text="When a deferred job may go on.")
    deferrals = models.PositiveSmallIntegerField(default=0, help_text="Attempts that it gave up by choice.")
    deferred_seconds = models.FloatField(default=0)

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk} of run {self.run_id}"

    @classmethod
    def ready(cls) -> "models.QuerySet[Job]":
        """Those that may start now."""
        return cls.objects.filter(state=cls.State.READY).exclude(not_before__gt=Now())

    @property
    def queue(self) -> str:
        return "fetch" if self.kind in (*self.FETCHING_KINDS, *self.POSTING_KINDS) else "learn"

    @property
    def task_name(self) -> str:
        return f"webextract.{self.kind}"


class Host(models.Model):
    """When a site may next be asked for a page, by any worker."""

    name = models.TextField(unique=True)
    free_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.name


class Pulse(models.Model):
    """One row: when the sweeper last ran, which shows that the clock runs; and when the disk was full."""

    swept_at = models.DateTimeField()
    disk_full_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Swept at {self.swept_at}"

    @classmethod
    def beat(cls) -> None:
        if not cls.objects.update(swept_at=Now()):
            Pulse.objects.bulk_create([Pulse(pk=1, swept_at=Now())], ignore_conflicts=True)

    @classmethod
    def is_recent(cls) -> bool:
        return cls.objects.filter(swept_at__gt=Now() - timedelta(seconds=4 * settings.LEASE_SECONDS)).exists()

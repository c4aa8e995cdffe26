"""The job table. It is the truth in both modes: a broker's message only says which row to look at."""

from django.db import models

from webextract.projects.models import Comparison, Run, RunSource


class Job(models.Model):
    class Kind(models.TextChoices):
        FETCH = "fetch"
        LEARN = "learn"
        COMPARE = "compare"

    class State(models.TextChoices):
        BLOCKED = "blocked"
        READY = "ready"
        RUNNING = "running"
        ENDED = "ended"

    run = models.ForeignKey(Run, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    source = models.OneToOneField(RunSource, models.CASCADE, null=True, help_text="For a fetch job.")
    comparison = models.ForeignKey(Comparison, models.CASCADE, null=True, related_name="jobs")
    state = models.CharField(max_length=10, choices=State.choices, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    leased_until = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True, help_text="When the broker last took its message.")

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk} of run {self.run_id}"

    @property
    def task_name(self) -> str:
        return f"webextract.{self.kind}"

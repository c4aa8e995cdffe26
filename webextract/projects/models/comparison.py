"""A project's right answers, and training methods compared on them."""

from django.db import models
from django.utils import timezone

from webextract.projects.fields import AnyJSONField, AnyTextField
from webextract.projects.models.project import Project
from webextract.projects.models.run import Run


class Answers(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="answers")
    name = AnyTextField(help_text="Where they came from.")
    column_ids = models.JSONField()
    rows = AnyJSONField(help_text="A list of cells for each row, in the order of the column ids.")
    is_complete = models.BooleanField(help_text="A row that is not among them is wrong.")

    def __str__(self) -> str:
        return self.name


class Comparison(models.Model):
    """Tries methods on a run's examples, rules and snapshots. A project keeps only its newest."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="comparisons")
    answers = models.OneToOneField(Answers, models.CASCADE, related_name="comparison")
    methods = models.JSONField()
    results = AnyJSONField(
        default=list, help_text="For each method so far: {method} with its figures, or with an {error}."
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Comparison {self.pk}"

    @property
    def next_method(self) -> str | None:
        return next(iter(self.methods[len(self.results) :]), None)

"""What was learned: a table's model, one that a project applies, a checkpoint, a teacher's answers."""

from django.db import models

from webextract.projects.fields import AnyJSONField, AnyTextField
from webextract.projects.models.project import Project
from webextract.projects.models.run import Run


class TaughtModel(models.Model):
    """Made on request, by a job. Until that ends it has neither a body nor an error."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="taught_model")
    body = models.BinaryField(default=b"")
    error = AnyTextField(blank=True, default="")

    def __str__(self) -> str:
        return f"The model of run {self.run_id}"


class AppliedModel(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="applied_model")
    body = models.BinaryField()
    inputs = AnyJSONField(help_text="The project's columns, examples and rules as the model gave them.")

    def __str__(self) -> str:
        return f"The model of project {self.project_id}"


class Checkpoint(models.Model):
    """A cache of the training without corrections, from which any worker can go on."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    inputs = models.CharField(max_length=64, help_text="A digest of all that the training read.")
    body = models.BinaryField()

    def __str__(self) -> str:
        return f"The checkpoint of project {self.project_id}"


class TeacherAnswer(models.Model):
    """What the operator's language model said, kept so that a rerun repeats and asks nothing."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="teacher_answers", db_index=False)
    digest = AnyTextField(help_text="Of the request.")
    text = AnyTextField(blank=True)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=("project", "digest"), name="one_answer_per_request"),)

    def __str__(self) -> str:
        return self.digest

"""A project as the user edits it."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from extraction import types
from webextract.projects.fields import AnyJSONField, AnyTextField

MAX_NAME_LENGTH = 120


class EngineOptions(models.Model):
    """What a project tells the engine besides its examples, and a run keeps a copy of."""

    rules = AnyTextField(blank=True, default="")
    method = models.CharField(max_length=30, default="auto")
    cliques = models.CharField(max_length=10, default="segments")
    strength = models.FloatField(null=True, help_text="The weight λ of agreement, unless the engine chooses.")

    class Meta:
        abstract = True


class Project(EngineOptions):
    name = AnyTextField()
    revision = models.PositiveIntegerField(default=0, help_text="Counts saves, to notice a stale form.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.pk])

    @classmethod
    def lock(cls, project_id: int) -> "Project":
        """Every transaction that changes a project or its runs starts here, so none can deadlock."""
        return cls.objects.select_for_update().get(pk=project_id)


class Column(models.Model):
    """Known everywhere by its id, which survives a new name or position."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="columns")
    position = models.PositiveIntegerField()
    name = AnyTextField()
    is_key = models.BooleanField(default=False, help_text="The user says that it identifies a row.")

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return self.name


class Example(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="examples")
    position = models.PositiveIntegerField()
    cells = AnyJSONField(help_text="{column id: text}")

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return f"Example {self.position + 1}"


class Snapshot(models.Model):
    """A source's bytes at one time. It belongs to the project, as runs use it after its source has gone."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    body = models.BinaryField()
    content_type = AnyTextField()
    url = AnyTextField(blank=True, help_text="The address after redirects.")
    page = models.BinaryField(null=True, help_text="A cache of the parsed page, in the engine's format.")
    taken_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Snapshot {self.pk}"

    @classmethod
    def store(cls, project_id: int, snapshot: types.Snapshot, page: bytes | None = None) -> "Snapshot":
        return cls.objects.create(
            project_id=project_id,
            body=snapshot.body,
            content_type=snapshot.content_type,
            url=snapshot.url,
            page=page,
        )

    def for_engine(self, name: str) -> types.Snapshot:
        return types.Snapshot(name, bytes(self.body), self.content_type, self.url)


class Source(models.Model):
    class Kind(models.TextChoices):
        URL = "url", "Web page"
        UPLOAD = "upload", "Uploaded file"
        PASTE = "paste", "Pasted"

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind.choices)
    name = AnyTextField(help_text="The URL, or the name of the file or paste.")
    snapshot = models.ForeignKey(
        Snapshot, models.SET_NULL, null=True, related_name="+", help_text="What the next run reads."
    )
    refusal = AnyTextField(blank=True, help_text="Why an uploaded file has no snapshot.")

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return self.name

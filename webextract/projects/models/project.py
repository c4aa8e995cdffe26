"""A project as the user edits it."""

from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models.functions import Length
from django.urls import reverse
from django.utils import timezone

from extraction import types
from extraction.errors import InputError
from webextract.projects.fields import AnyJSONField, AnyTextField

MAX_NAME_LENGTH = 120


class QuotaError(InputError):
    """The project's owner has no room for more."""


class EngineOptions(models.Model):
    """What a project tells the engine besides its examples, and a run keeps a copy of."""

    rules = AnyTextField(blank=True, default="")
    method = models.CharField(max_length=30, default="auto")
    cliques = models.CharField(max_length=10, default="segments")
    strength = models.FloatField(null=True, help_text="The weight λ of agreement, unless the engine chooses.")
    match_columns = models.BooleanField(
        default=True, help_text="Sources with no example are read by a guess."
    )
    details = models.BooleanField(
        default=False, help_text="Columns that a list lacks come from linked pages."
    )

    class Meta:
        abstract = True

    @property
    def is_matching(self) -> bool:
        return self.match_columns and self.method == "auto"


class Project(EngineOptions):
    class Schedule(models.TextChoices):
        NEVER = "never", "Only when I ask"
        HOURLY = "hourly", "Every hour"
        DAILY = "daily", "Every day"
        WEEKLY = "weekly", "Every week"

    owner = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="projects", help_text="None without accounts."
    )
    name = AnyTextField()
    revision = models.PositiveIntegerField(default=0, help_text="Counts saves, to notice a stale form.")
    created_at = models.DateTimeField(default=timezone.now)
    schedule = models.CharField(max_length=10, choices=Schedule.choices, default=Schedule.NEVER)
    next_refresh_at = models.DateTimeField(null=True, db_index=True)
    feed_digest = models.CharField(max_length=64, blank=True, db_index=True, help_text="Of the feed's token.")
    feed_created_at = models.DateTimeField(null=True)
    proposal = AnyJSONField(null=True, help_text="{source, number, count}: the list that gave the columns.")
    renewals = AnyJSONField(default=list, help_text="[{typed, now, …}]: the examples that are outdated.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.pk])

    @classmethod
    def lock(cls, project_id: int) -> "Project":
        """Every transaction that changes a project or its runs starts here, so none can deadlock."""
        return cls.objects.select_for_update().get(pk=project_id)

    @classmethod
    def lock_if_free(cls, project_id: int) -> "Project | None":
        """For the clock, which must not hold up all other projects while it waits for one."""
        return cls.objects.select_for_update(skip_locked=True).filter(pk=project_id).first()


class Membership(models.Model):
    """The owner has shared the project with this user."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    may_edit = models.BooleanField()

    class Meta:
        ordering = ("user__username",)
        constraints = (models.UniqueConstraint(fields=("project", "user"), name="one_membership"),)

    def __str__(self) -> str:
        return self.user.username

    @property
    def role(self) -> str:
        return "edit" if self.may_edit else "view"


class Column(models.Model):
    """Known everywhere by its id, which survives a new name or position."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="columns")
    position = models.PositiveIntegerField()
    name = AnyTextField()
    is_key = models.BooleanField(default=False, help_text="The user says that it identifies a row.")
    link_of = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="+", help_text="It holds that column's links."
    )
    is_section = models.BooleanField(default=False, help_text="It holds the heading above each record.")
    chosen_type = models.CharField(
        max_length=10, blank=True, default="", help_text="Empty: it is worked out."
    )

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
    etag = AnyTextField(blank=True, default="")
    last_modified = AnyTextField(blank=True, default="")
    is_rendered = models.BooleanField(default=False)
    next_link = AnyTextField(blank=True, default="", help_text="The next page, as a Link header named it.")
    page = models.BinaryField(null=True, help_text="A cache of the parsed page, in the engine's format.")
    taken_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Snapshot {self.pk}"

    @classmethod
    def store(cls, project_id: int, snapshot: types.Snapshot, page: bytes | None = None) -> "Snapshot":
        """Raises QuotaError."""
        if owner_id := Project.objects.values_list("owner", flat=True).get(pk=project_id):
            cls.check_room(owner_id, len(snapshot.body))
        return cls.objects.create(
            project_id=project_id,
            body=snapshot.body,
            content_type=snapshot.content_type,
            url=snapshot.url,
            etag=snapshot.etag,
            last_modified=snapshot.last_modified,
            is_rendered=snapshot.is_rendered,
            next_link=snapshot.next_link,
            page=page,
        )

    def renew(self, fetched: types.Snapshot, page: bytes) -> None:
        """For a later fetch that reads the same, so that the next one asks with its headers."""
        validators = {"etag": fetched.etag, "last_modified": fetched.last_modified}
        Snapshot.objects.filter(pk=self.pk).update(**validators, page=page)

    @classmethod
    def bytes_of(cls, owner_id: int) -> int:
        return cls.bytes_in(cls.objects.filter(project__owner=owner_id))

    @staticmethod
    def bytes_in(snapshots: "models.QuerySet[Snapshot]") -> int:
        return int(snapshots.aggregate(size=models.Sum(Length("body"), default=0))["size"])

    @classmethod
    def check_room(cls, owner_id: int, added: int = 0) -> None:
        if cls.bytes_of(owner_id) + added > settings.MAX_STORED_MEGABYTES * 10**6:
            raise QuotaError(
                f"The owner’s stored pages would take over {settings.MAX_STORED_MEGABYTES:,} MB, which is "
                "the limit. Delete a project to make room."
            )

    @property
    def fetched_at(self) -> datetime | None:
        """A saved or pasted page may be of any age."""
        return self.taken_at if self.url else None

    def for_engine(self, name: str) -> types.Snapshot:
        return types.Snapshot(
            name,
            bytes(self.body),
            self.content_type,
            self.url,
            self.etag,
            self.last_modified,
            self.is_rendered,
            self.fetched_at,
            self.next_link,
        )


class StoredPages(models.Model):
    """How a source is fetched and what came of it, beside its first snapshot. A run keeps a copy."""

    class Ending(models.TextChoices):
        LAST = "last"
        CAP = "cap"
        LOOP = "loop"
        FAILED = "failed"

    snapshot_id: int | None

    max_pages = models.PositiveSmallIntegerField(default=1)
    always_render = models.BooleanField(default=False)
    later_ids = models.JSONField(default=list, help_text="The snapshots of the pages after the first.")
    ending = models.CharField(max_length=10, choices=Ending.choices, blank=True, default="")
    page_error = AnyTextField(blank=True, default="", help_text="Why the page after the last one failed.")
    checked_at = models.DateTimeField(null=True, help_text="When the site last gave these pages.")
    stale_cause = AnyTextField(blank=True, default="", help_text="Why the newest fetch could not be used.")

    class Meta:
        abstract = True

    @property
    def snapshot_ids(self) -> list[int]:
        return [self.snapshot_id, *self.later_ids] if self.snapshot_id else []

    @property
    def page_count(self) -> int:
        return len(self.snapshot_ids)

    def stored_pages(self) -> dict[str, Any]:
        names = ["snapshot_id", *(field.name for field in StoredPages._meta.fields)]
        return {name: getattr(self, name) for name in names}


class Source(StoredPages):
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
    is_due = models.BooleanField(default=False, help_text="It is to be fetched again.")
    fetched_ids = models.JSONField(default=list, help_text="The snapshots of a fetch that is under way.")

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return self.name


class Webhook(models.Model):
    """Where a project's changes and failures are announced. Only its owner sees any of it."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    url = AnyTextField(help_text="A secret: whoever has it can post there.")
    secret = models.CharField(max_length=64, help_text="Signs the messages.")
    created_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(null=True, help_text="When a message was last sent.")
    event = models.CharField(max_length=20, blank=True, help_text="Of that message.")
    error = AnyTextField(blank=True, help_text="Why it was not delivered.")

    def __str__(self) -> str:
        return f"The webhook of project {self.project_id}"

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

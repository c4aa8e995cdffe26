"""A run keeps its own copy of its inputs, so that editing the project never changes its table."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.db import models
from django.utils import timezone

from extraction.limits import MAX_PAGES
from extraction.types import Examples, ValueType
from webextract.projects.fields import AnyJSONField, AnyTextField
from webextract.projects.models.project import EngineOptions, Project, Snapshot, Source, StoredPages

RUN_FORMAT = 2
"""The version of the JSON that a run, its records and its cells hold. In 1, mentions have records' ids."""
APPLIED = "saved"
"""The method of a run that applies its project's saved model."""

Item = TypeVar("Item")


class Run(EngineOptions):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        LISTED = "listed"  # The run only fetched the pages, to mark an example on.
        UNCHANGED = "unchanged"  # A refresh found nothing new, so the table before it stands.

    class Cause(models.TextChoices):
        SAVE = "save", "Examples or sources saved"
        AGAIN = "again", "Run again"
        SOURCE = "source", "Source fetched or pasted again"
        CORRECTION = "correction", "Correction"
        UNDO = "undo", "Correction undone"
        RULES = "rules", "Rules changed"
        LINK = "link", "Link or section column added or removed"
        COLUMNS = "columns", "Column renamed, split or removed"
        LIST = "list", "Another list taken"
        MARK = "mark", "Lists shown for marking"
        MATCH = "match", "Column matching turned on"
        DETAILS = "details", "Linked pages turned on"
        TYPE = "type", "Column’s type changed"
        REFRESH = "refresh", "Refresh"
        SCHEDULE = "schedule", "Scheduled refresh"

    ACTIVE_STATES = (State.QUEUED, State.RUNNING)
    RETRAINING_CAUSES = (Cause.CORRECTION, Cause.UNDO, Cause.RULES, Cause.LINK, Cause.COLUMNS, Cause.TYPE)
    REFRESH_CAUSES = (Cause.REFRESH, Cause.SCHEDULE)

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField(default=1, help_text="Counts the project's runs, pruned ones too.")
    format = models.PositiveSmallIntegerField(default=RUN_FORMAT)
    columns = AnyJSONField(
        help_text="[{id, name, is_key}], and link_of, is_section or chosen_type where it has one."
    )
    examples = AnyJSONField(help_text="A list of cells for each example, in the order of the columns.")
    renewals = AnyJSONField(default=list, help_text="As the project's. `examples` has them applied.")
    correction_ids = models.JSONField(default=list, help_text="The corrections that the project then had.")
    nonteaching_ids = models.JSONField(default=list, help_text="Those that were kept to their own records.")
    cause = models.CharField(max_length=10, choices=Cause.choices, default=Cause.SAVE)
    list_number = models.PositiveSmallIntegerField(
        null=True, help_text="The page's list whose columns and rows it has yet to take as the project's."
    )

    state = models.CharField(max_length=10, choices=State.choices, default=State.QUEUED)
    stage = models.CharField(max_length=10, default="fetch")
    activity = AnyTextField(blank=True, help_text="The engine's line about the current stage.")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    row_count = models.PositiveIntegerField(default=0)
    stale_count = models.PositiveIntegerField(default=0, help_text="How many sources were, when it ended.")
    failures = AnyJSONField(default=list, help_text="[{source, cause}]: what it asked for and did not get.")
    key = AnyJSONField(default=list, help_text="The names of the columns that identified a row.")
    address_columns = models.JSONField(default=dict, help_text="{column id: link or image}")
    types = models.JSONField(default=dict, help_text="{column id: its type, chosen or worked out}")
    notes = AnyJSONField(default=list, help_text="Messages for the user; for a failed run, why.")
    alerts = AnyJSONField(default=list, help_text="[{kind, source, message, record}]: the notes that warn.")
    questions = models.JSONField(default=list, help_text="[[record id, gain]], the most useful first.")
    duplicates = models.JSONField(default=list, help_text="[[row id, row id, probability]], likeliest first.")
    lost_correction_ids = models.JSONField(default=list, help_text="Those whose record or column has gone.")
    changes = AnyJSONField(default=dict, help_text="{cells, added, removed, items}, since the table before.")
    rule_reports = AnyJSONField(default=list, help_text="[{text, line, penalty, changed, violations}]")
    suggestions = AnyJSONField(default=list, help_text="[{text, obeyed}]")
    training = models.JSONField(null=True, help_text="{clusters, cliques_per_record, converged}")
    details_offer = AnyJSONField(
        null=True, help_text="{columns, pages, seconds}: what linked pages would add."
    )
    is_dropped = models.BooleanField(default=False, help_text="Its rows and records are no longer kept.")

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE_STATES

    @property
    def is_retraining(self) -> bool:
        return self.cause in self.RETRAINING_CAUSES

    @property
    def changes_columns(self) -> bool:
        return self.cause in (self.Cause.LINK, self.Cause.COLUMNS)

    @property
    def is_refresh(self) -> bool:
        return self.cause in self.REFRESH_CAUSES

    @property
    def has_failed(self) -> bool:
        """Wholly or in part. A refresh from before `failures` were kept has only its count."""
        was_stale = self.is_refresh and self.stale_count and self.state != self.State.CANCELLED
        return bool(self.state == self.State.FAILED or self.failures or was_stale)

    @property
    def seconds(self) -> float | None:
        return (self.finished_at - self.created_at).total_seconds() if self.finished_at else None

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column["name"] for column in self.columns)

    @property
    def chosen_key(self) -> tuple[str, ...]:
        return tuple(column["name"] for column in self.columns if column["is_key"])

    @property
    def chosen_types(self) -> tuple[tuple[str, ValueType], ...]:
        return tuple((each["name"], each["chosen_type"]) for each in self.columns if "chosen_type" in each)

    @property
    def parsed_column_ids(self) -> list[int]:
        """Those whose values should all parse. A saved page's address may rightly be relative."""
        return [
            int(pk) for pk, kind in self.types.items() if kind != "text" and pk not in self.address_columns
        ]

    def type_of(self, column_id: int) -> ValueType:
        kind: ValueType = self.types.get(str(column_id), "text")
        return kind

    def by_name(self, by_id: Mapping[str, Item]) -> dict[str, Item]:
        """What is stored by column id, in the order of the columns."""
        return {c["name"]: by_id[str(c["id"])] for c in self.columns if str(c["id"]) in by_id}

    def column(self, column_id: int) -> dict[str, Any] | None:
        return next((column for column in self.columns if column["id"] == column_id), None)

    @property
    def text_columns(self) -> list[dict[str, Any]]:
        return [c for c in self.columns if str(c["id"]) not in self.address_columns and "is_section" not in c]

    @property
    def is_applied(self) -> bool:
        return self.method == APPLIED

    def examples_for_engine(self) -> Examples:
        names = {column["id"]: column["name"] for column in self.columns}
        links = tuple((each["name"], names[each["link_of"]]) for each in self.columns if "link_of" in each)
        section = next((each["name"] for each in self.columns if "is_section" in each), "")
        return Examples(
            self.column_names, tuple(map(tuple, self.examples)), links, section, self.chosen_types
        )


class RunSource(StoredPages):
    """How one source fared in one run."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READING = "reading"
        READ = "read"
        FAILED = "failed"

    class Origin(models.TextChoices):
        TAUGHT = "taught"
        MATCHED = "matched"

    run = models.ForeignKey(Run, models.CASCADE, related_name="sources")
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="+")
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Source.Kind.choices)
    name = AnyTextField()
    snapshot = models.ForeignKey(Snapshot, models.RESTRICT, null=True, related_name="+")

    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING)
    is_due = models.BooleanField(default=False, help_text="This run fetches it.")
    activity = AnyTextField(blank=True, default="", help_text="How far its fetch is, or why that waits.")
    error = AnyTextField(blank=True)
    sheets = AnyJSONField(default=list, help_text="[{url, start}]: its pages, if it has several.")
    next_url = AnyTextField(blank=True, default="", help_text="A next page that was not followed.")
    counted_pages = models.PositiveSmallIntegerField(default=0, help_text="With presses and scrolls.")
    is_cut_short = models.BooleanField(default=False, help_text="Its list goes on.")
    layout = models.CharField(
        max_length=20, blank=True, default="", help_text="Where its records really are."
    )
    failed_pages = AnyJSONField(default=list, help_text="[{name, error}]: of its item and linked pages.")
    used_count = models.PositiveIntegerField(default=0)
    rejected_count = models.PositiveIntegerField(default=0)
    examples_found = AnyJSONField(default=list, help_text="Positions in the run's examples.")
    renamed = models.JSONField(
        default=dict, help_text="{digest: digest in the table before}, of records known by their links."
    )
    regions = AnyJSONField(default=list, help_text="[{name, kind, size, included}]")
    formats = AnyJSONField(
        default=dict, help_text="{column id: how it writes that column's numbers or dates}"
    )
    needs_example = models.BooleanField(default=False)
    misfit = AnyTextField(blank=True, default="", help_text="Why the saved model may no longer fit it.")
    origin = models.CharField(max_length=10, choices=Origin.choices, default=Origin.TAUGHT)
    matching = AnyJSONField(
        null=True, help_text="{confidence, by, records, columns: {id: {confidence, values, alternatives}}}"
    )

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return self.name

    @property
    def is_matched(self) -> bool:
        return self.origin == self.Origin.MATCHED

    @property
    def can_go_on(self) -> bool:
        """Whether a higher cap would bring more pages."""
        is_at_cap = self.ending in ("", self.Ending.CAP) and self.max_pages <= self.pages_read < MAX_PAGES
        return is_at_cap and bool(self.next_url or (self.is_cut_short and self.ending))

    @property
    def pages_read(self) -> int:
        """As the cap counts them, with each press of a button and each ten more scrolls."""
        return max(self.page_count, self.counted_pages)

    def page_name(self, page: int) -> str:
        return str(self.sheets[page]["url"]) if self.sheets else self.name

"""A user's word on a record, a cell, a row or a source. It refers to no run, so it outlives them all."""

from django.db import models
from django.utils import timezone

from webextract.projects.fields import AnyJSONField, AnyTextField
from webextract.projects.models.project import Project


class Correction(models.Model):
    """One act of the user, and so one step to undo."""

    class Kind(models.TextChoices):
        REREAD = "reread", "Misread"
        ACCEPT = "accept", "Read rightly"
        OVERRIDE = "override", "Value set"
        CONFIRM = "confirm", "Confirmed"
        KEEP = "keep", "Kept as text"
        EXAMPLE = "example", "Made an example"
        REJECT = "reject", "Rejected"
        JOIN = "join", "Merged"
        SEPARATE = "separate", "Split"
        APART = "apart", "Kept apart"
        INCLUDE = "include", "Included"
        EXCLUDE = "exclude", "Excluded"
        FORMAT = "format", "Format chosen"
        TEACH = "teach", "Source checked"

    project = models.ForeignKey(Project, models.CASCADE, related_name="corrections")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    records = AnyJSONField(default=list, help_text="[{source, text, occurrence, row}]: a record or a row's.")
    others = AnyJSONField(
        default=list, help_text="Those joined to or parted from them, or rejected with them."
    )
    values = AnyJSONField(default=dict, help_text="{column id: text, or the name of a format}")
    occurrences = AnyJSONField(default=dict, help_text="{column id: which place in the record has the text}")
    rows = AnyJSONField(
        default=list,
        help_text="[{column id: text}]: a source's, a rejected row, or what a reread left as read.",
    )
    source = AnyTextField(blank=True, help_text="The name of the source that it is about, if of no record.")
    region = AnyTextField(blank=True)
    teaches = models.BooleanField(default=True, help_text="Without this it changes only its own records.")
    is_overruled = models.BooleanField(default=False, help_text="In the newest table it gave way to another.")
    lapsed_columns = models.JSONField(default=list, help_text="The ids of `values` that that table lacks.")
    tab = models.CharField(max_length=40, blank=True, help_text="Names the browser tab that made it.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.subject}"

    @property
    def can_teach(self) -> bool:
        return self.kind in (self.Kind.REREAD, self.Kind.ACCEPT, self.Kind.CONFIRM, self.Kind.REJECT)

    @property
    def changed_values(self) -> dict[str, str]:
        """Those that the user gave, as against those that they only agreed with."""
        if self.kind not in (self.Kind.OVERRIDE, self.Kind.REREAD):
            return {}
        return {id_: text for id_, text in self.values.items() if not (self.rows and id_ in self.rows[0])}

    @property
    def source_name(self) -> str:
        return str(self.records[0]["source"]) if self.records else self.source

    @property
    def subject(self) -> str:
        return str(self.records[0]["text"]) if self.records else self.region or self.source

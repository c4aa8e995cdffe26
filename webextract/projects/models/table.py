"""A run's result, a database row to each row and cell, so that SQL can page, sort and filter it."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import models

from webextract.projects.fields import AnyJSONField, AnyTextField
from webextract.projects.models.run import Run, RunSource


class Row(models.Model):
    """Sums up its cells and records, so that a filter needs no join."""

    class Change(models.TextChoices):
        ADDED = "added"
        CHANGED = "changed"

    run = models.ForeignKey(Run, models.CASCADE, related_name="rows", db_index=False)
    position = models.PositiveIntegerField()
    source_count = models.PositiveIntegerField()
    source_set = models.TextField(default=",", help_text="Its sources' positions, as in “,0,2,”.")
    confidence = models.FloatField(default=0, help_text="That of its weakest value.")
    blanks = AnyJSONField(default=dict, help_text="{column id: the probability that it is rightly empty}")
    blank_confidence = models.FloatField(default=1, help_text="The least of `blanks`.")
    is_disputed = models.BooleanField(default=False)
    has_empty = models.BooleanField(default=False)
    has_unparsed = models.BooleanField(default=False, help_text="A value is not of its column's type.")
    is_edited = models.BooleanField(default=False, help_text="The user set or reread one of its values.")
    is_confirmed = models.BooleanField(default=False)
    change = models.CharField(max_length=10, choices=Change.choices, blank=True)
    search_text = AnyTextField(blank=True, help_text="Its values, with case and accents folded away.")

    class Meta:
        ordering = ("position",)
        constraints = (models.UniqueConstraint(fields=("run", "position"), name="one_row_per_position"),)

    def __str__(self) -> str:
        return f"Row {self.position + 1}"

    @property
    def source_positions(self) -> list[int]:
        return [int(position) for position in self.source_set.split(",") if position]

    def is_only_from(self, positions: Collection[int]) -> bool:
        """A row is stale, or a guess, only if every source that lists it is."""
        return all(position in positions for position in self.source_positions)


class Cell(models.Model):
    """An empty cell is not stored, unless the user emptied it."""

    class Origin(models.TextChoices):
        READ = "read"
        CONFIRMED = "confirmed"
        EDITED = "edited"

    row = models.ForeignKey(Row, models.CASCADE, related_name="cells", db_index=False)
    column_id = models.BigIntegerField(help_text="No foreign key, since a table outlives a removed column.")
    value = AnyTextField()
    typed = AnyTextField(blank=True, default="", help_text="Empty for text, and where it does not parse.")
    unit = AnyTextField(blank=True, default="")
    is_approximate = models.BooleanField(default=False)
    sort_key = AnyTextField(blank=True, help_text="To be compared by code point.")
    origin = models.CharField(max_length=10, choices=Origin.choices, default=Origin.READ)
    is_changed = models.BooleanField(default=False, help_text="The table before had another value.")
    previous = AnyTextField(blank=True)
    confidence = models.FloatField()
    reading = models.FloatField(help_text="The probability that the value was read rightly.")
    support = models.FloatField(help_text="The value's share of the sources' vote.")
    is_disputed = models.BooleanField()
    mentions = AnyJSONField(help_text="[[record’s digest, start, end]]")
    alternatives = AnyJSONField(help_text="[{value, support, mentions}]")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("row", "column_id"), name="one_cell_per_column"),)

    def __str__(self) -> str:
        return self.value


class Record(models.Model):
    """A list entry of a source. Offsets count code points of the snapshot's visible text."""

    source = models.ForeignKey(RunSource, models.CASCADE, related_name="records")
    row = models.ForeignKey(Row, models.CASCADE, null=True, related_name="records")
    position = models.PositiveIntegerField()
    page = models.PositiveSmallIntegerField(default=0, help_text="Which of the source's pages has it.")
    ref = AnyJSONField(default=dict, help_text="{source, text, occurrence, row}: the engine's name for it.")
    digest = models.CharField(max_length=16, db_index=True, blank=True, help_text="Of `ref`.")
    excerpts = AnyJSONField(help_text="[[start, text]], one for each span of the record.")
    cells = AnyJSONField(default=dict, help_text="{column id: {value, confidence, start, end, place}}")
    addresses = AnyJSONField(default=list, help_text="Of its links and images, if a column holds such.")
    rejection = AnyTextField(blank=True, help_text="Why it was left out of the table, if it was.")
    flag = AnyTextField(blank=True, default="", help_text="Why it was not read under the rules, if so.")

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.excerpts)

    @property
    def lines(self) -> str:
        """`text` with a line for each excerpt, and each character in the same place."""
        return "\n".join(text.replace("\n", " ").replace("\r", " ") for _, text in self.excerpts)

    def place_of(self, reading: Mapping[str, Any]) -> tuple[int, int]:
        """The stretch of `text` that one of `cells` was read at. It need not spell the value."""

        def place(offset: int) -> int:
            passed = nearest = 0
            for start, text in self.excerpts:
                if start <= offset <= start + len(text):
                    return int(passed + offset - start)
                if start < offset:  # an element may reach past the record
                    nearest = passed + len(text)
                passed += len(text) + 1
            return nearest

        first = place(reading["start"])
        return first, max(first, place(reading["end"]))

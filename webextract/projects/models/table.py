"""A run's result, a database row to each row and cell, so that SQL can page, sort and filter it."""

from django.db import models

from webextract.projects.fields import AnyJSONField, AnyTextField
from webextract.projects.models.run import Run, RunSource


class Row(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="rows", db_index=False)
    position = models.PositiveIntegerField()
    source_count = models.PositiveIntegerField()

    class Meta:
        ordering = ("position",)
        constraints = (models.UniqueConstraint(fields=("run", "position"), name="one_row_per_position"),)

    def __str__(self) -> str:
        return f"Row {self.position + 1}"


class Cell(models.Model):
    """An empty cell is not stored."""

    row = models.ForeignKey(Row, models.CASCADE, related_name="cells", db_index=False)
    column_id = models.BigIntegerField(help_text="No foreign key, since a table outlives a removed column.")
    value = AnyTextField()
    confidence = models.FloatField()
    reading = models.FloatField(help_text="The probability that the value was read rightly.")
    support = models.FloatField(help_text="The value's share of the sources' vote.")
    is_disputed = models.BooleanField()
    mentions = AnyJSONField(help_text="[[record id, start, end]]")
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
    excerpts = AnyJSONField(help_text="[[start, text]], one for each span of the record.")
    cells = AnyJSONField(default=dict, help_text="{column id: {value, confidence, start, end}}")
    rejection = AnyTextField(blank=True, help_text="Why it was left out of the table, if it was.")

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.excerpts)

"""The pages that records link to, and those that a file of addresses names."""

from django.db import models

from webextract.projects.fields import AnyTextField
from webextract.projects.models.project import Project, Snapshot


class LinkedPage(models.Model):
    """What an address gave during some of a project's runs. Thousands are not copied for each run."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="linked_pages")
    address = AnyTextField()
    snapshot = models.ForeignKey(Snapshot, models.RESTRICT, null=True, related_name="+")
    error = AnyTextField(
        blank=True, help_text="Why the newest fetch failed. A snapshot is then an older copy."
    )
    since_run = models.PositiveIntegerField(help_text="The number of the first run that reads this.")
    until_run = models.PositiveIntegerField(null=True, help_text="Of the first run that no longer does.")
    asked_run = models.PositiveIntegerField(help_text="Of the last run that asked the site for it.")
    is_due = models.BooleanField(default=False, help_text="It is to be fetched again.")

    def __str__(self) -> str:
        return self.address

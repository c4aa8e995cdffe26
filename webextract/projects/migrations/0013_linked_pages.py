import django.db.models.deletion
from django.db import migrations, models

import webextract.projects.fields


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0012_column_matching"),
    ]

    operations = [
        migrations.AddField(
            model_name="project",
            name="details",
            field=models.BooleanField(
                default=False, help_text="Columns that a list lacks come from linked pages."
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="details",
            field=models.BooleanField(
                default=False, help_text="Columns that a list lacks come from linked pages."
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="details_offer",
            field=webextract.projects.fields.AnyJSONField(
                help_text="{columns, pages, seconds}: what linked pages would add.", null=True
            ),
        ),
        migrations.AddField(
            model_name="runsource",
            name="counted_pages",
            field=models.PositiveSmallIntegerField(default=0, help_text="With presses and scrolls."),
        ),
        migrations.AddField(
            model_name="runsource",
            name="failed_pages",
            field=webextract.projects.fields.AnyJSONField(
                default=list, help_text="[{name, error}]: of its item and linked pages."
            ),
        ),
        migrations.AddField(
            model_name="runsource",
            name="is_cut_short",
            field=models.BooleanField(default=False, help_text="Its list goes on."),
        ),
        migrations.AddField(
            model_name="runsource",
            name="layout",
            field=models.CharField(
                blank=True, default="", help_text="Where its records really are.", max_length=20
            ),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="next_link",
            field=webextract.projects.fields.AnyTextField(
                blank=True, default="", help_text="The next page, as a Link header named it."
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="cause",
            field=models.CharField(
                choices=[
                    ("save", "Examples or sources saved"),
                    ("again", "Run again"),
                    ("source", "Source fetched or pasted again"),
                    ("correction", "Correction"),
                    ("undo", "Correction undone"),
                    ("rules", "Rules changed"),
                    ("link", "Link or section column added or removed"),
                    ("columns", "Column renamed, split or removed"),
                    ("list", "Another list taken"),
                    ("mark", "Lists shown for marking"),
                    ("match", "Column matching turned on"),
                    ("details", "Linked pages turned on"),
                    ("type", "Column’s type changed"),
                    ("refresh", "Refresh"),
                    ("schedule", "Scheduled refresh"),
                ],
                default="save",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="LinkedPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", webextract.projects.fields.AnyTextField()),
                (
                    "error",
                    webextract.projects.fields.AnyTextField(
                        blank=True, help_text="Why the newest fetch failed. A snapshot is then an older copy."
                    ),
                ),
                (
                    "since_run",
                    models.PositiveIntegerField(help_text="The number of the first run that reads this."),
                ),
                (
                    "until_run",
                    models.PositiveIntegerField(help_text="Of the first run that no longer does.", null=True),
                ),
                (
                    "asked_run",
                    models.PositiveIntegerField(help_text="Of the last run that asked the site for it."),
                ),
                ("is_due", models.BooleanField(default=False, help_text="It is to be fetched again.")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="linked_pages",
                        to="projects.project",
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.snapshot",
                    ),
                ),
            ],
        ),
    ]

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import webextract.projects.fields


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0015_correction_standing"),
    ]

    operations = [
        migrations.AddField(
            model_name="project",
            name="renewals",
            field=webextract.projects.fields.AnyJSONField(
                default=list, help_text="[{typed, now, …}]: the examples that are outdated."
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="failures",
            field=webextract.projects.fields.AnyJSONField(
                default=list, help_text="[{source, cause}]: what it asked for and did not get."
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="renewals",
            field=webextract.projects.fields.AnyJSONField(
                default=list, help_text="As the project's. `examples` has them applied."
            ),
        ),
        migrations.AddField(
            model_name="runsource",
            name="renamed",
            field=models.JSONField(
                default=dict,
                help_text="{digest: digest in the table before}, of records known by their links.",
            ),
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "url",
                    webextract.projects.fields.AnyTextField(
                        help_text="A secret: whoever has it can post there."
                    ),
                ),
                ("secret", models.CharField(help_text="Signs the messages.", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("tried_at", models.DateTimeField(help_text="When a message was last sent.", null=True)),
                ("event", models.CharField(blank=True, help_text="Of that message.", max_length=20)),
                (
                    "error",
                    webextract.projects.fields.AnyTextField(
                        blank=True, help_text="Why it was not delivered."
                    ),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
        ),
    ]

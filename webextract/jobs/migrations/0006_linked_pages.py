from django.db import migrations, models

import webextract.projects.fields


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0005_accounts"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="addresses",
            field=webextract.projects.fields.AnyJSONField(
                default=list, help_text="For a job that fetches linked pages."
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("fetch", "Fetch"),
                    ("linked", "Linked"),
                    ("learn", "Learn"),
                    ("compare", "Compare"),
                    ("teach", "Teach"),
                ],
                max_length=10,
            ),
        ),
    ]

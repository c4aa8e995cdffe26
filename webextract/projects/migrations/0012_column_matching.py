import django.db.models.deletion
from django.db import migrations, models

import webextract.projects.fields


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0011_typed_columns"),
    ]

    operations = [
        migrations.AddField(
            model_name="correction",
            name="rows",
            field=webextract.projects.fields.AnyJSONField(
                default=list, help_text="[{column id: text}]: those by which the source is read."
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="match_columns",
            field=models.BooleanField(
                default=False, help_text="Sources with no example are read by a guess."
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="proposal",
            field=webextract.projects.fields.AnyJSONField(
                help_text="{source, number, count}: the list that gave the columns.", null=True
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="list_number",
            field=models.PositiveSmallIntegerField(
                help_text="The page's list whose columns and rows it has yet to take as the project's.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="match_columns",
            field=models.BooleanField(
                default=False, help_text="Sources with no example are read by a guess."
            ),
        ),
        migrations.AddField(
            model_name="runsource",
            name="matching",
            field=webextract.projects.fields.AnyJSONField(
                help_text="{confidence, by, records, columns: {id: {confidence, values, alternatives}}}",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="runsource",
            name="origin",
            field=models.CharField(
                choices=[("taught", "Taught"), ("matched", "Matched")], default="taught", max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="correction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("reread", "Misread"),
                    ("accept", "Read rightly"),
                    ("override", "Value set"),
                    ("confirm", "Confirmed"),
                    ("keep", "Kept as text"),
                    ("example", "Made an example"),
                    ("reject", "Rejected"),
                    ("join", "Merged"),
                    ("separate", "Split"),
                    ("apart", "Kept apart"),
                    ("include", "Included"),
                    ("exclude", "Excluded"),
                    ("format", "Format chosen"),
                    ("teach", "Source checked"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="correction",
            name="source",
            field=webextract.projects.fields.AnyTextField(
                blank=True, help_text="The name of the source that it is about, if of no record."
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
                    ("type", "Column’s type changed"),
                    ("refresh", "Refresh"),
                    ("schedule", "Scheduled refresh"),
                ],
                default="save",
                max_length=10,
            ),
        ),
        # Off for what is stored, so that no table or feed changes unasked, and on from here.
        migrations.AlterField(
            model_name="project",
            name="match_columns",
            field=models.BooleanField(default=True, help_text="Sources with no example are read by a guess."),
        ),
        migrations.AlterField(
            model_name="run",
            name="match_columns",
            field=models.BooleanField(default=True, help_text="Sources with no example are read by a guess."),
        ),
        migrations.CreateModel(
            name="TeacherAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", webextract.projects.fields.AnyTextField(help_text="Of the request.")),
                ("text", webextract.projects.fields.AnyTextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teacher_answers",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
                "constraints": [
                    models.UniqueConstraint(fields=("project", "digest"), name="one_answer_per_request")
                ],
            },
        ),
    ]

from django.db import migrations, models

import webextract.projects.fields


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0009_checkpoint"),
    ]

    operations = [
        migrations.AddField(
            model_name="column",
            name="is_section",
            field=models.BooleanField(default=False, help_text="It holds the heading above each record."),
        ),
        migrations.AddField(
            model_name="row",
            name="blank_confidence",
            field=models.FloatField(default=1, help_text="The least of `blanks`."),
        ),
        migrations.AddField(
            model_name="row",
            name="blanks",
            field=webextract.projects.fields.AnyJSONField(
                default=dict, help_text="{column id: the probability that it is rightly empty}"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="alerts",
            field=webextract.projects.fields.AnyJSONField(
                default=list, help_text="[{kind, source, message, record}]: the notes that warn."
            ),
        ),
        migrations.AlterField(
            model_name="record",
            name="cells",
            field=webextract.projects.fields.AnyJSONField(
                default=dict, help_text="{column id: {value, confidence, start, end, place}}"
            ),
        ),
        migrations.AlterField(
            model_name="row",
            name="confidence",
            field=models.FloatField(default=0, help_text="That of its weakest value."),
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
                    ("link", "Link column added or removed"),
                    ("section", "Section column added or removed"),
                    ("refresh", "Refresh"),
                    ("schedule", "Scheduled refresh"),
                ],
                default="save",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="columns",
            field=webextract.projects.fields.AnyJSONField(
                help_text="[{id, name, is_key}], and link_of or is_section where it has no examples."
            ),
        ),
    ]

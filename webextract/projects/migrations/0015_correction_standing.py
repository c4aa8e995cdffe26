from django.db import migrations, models

import webextract.projects.fields


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0014_workbench"),
    ]

    operations = [
        migrations.AddField(
            model_name="correction",
            name="is_overruled",
            field=models.BooleanField(default=False, help_text="In the newest table it gave way to another."),
        ),
        migrations.AddField(
            model_name="correction",
            name="lapsed_columns",
            field=models.JSONField(default=list, help_text="The ids of `values` that that table lacks."),
        ),
        migrations.AddField(
            model_name="run",
            name="nonteaching_ids",
            field=models.JSONField(default=list, help_text="Those that were kept to their own records."),
        ),
        migrations.AlterField(
            model_name="correction",
            name="others",
            field=webextract.projects.fields.AnyJSONField(
                default=list, help_text="Those joined to or parted from them, or rejected with them."
            ),
        ),
        migrations.AlterField(
            model_name="correction",
            name="rows",
            field=webextract.projects.fields.AnyJSONField(
                default=list,
                help_text="[{column id: text}]: a source's, a rejected row, or what a reread left as read.",
            ),
        ),
    ]

"""New runs name a mention's record by its digest. Stored runs keep its id, and are read as they are."""

from typing import Any

from django.db import migrations, models

import webextract.projects.fields


def name_records_by_id(apps: Any, schema_editor: Any) -> None:
    """For going back, since earlier versions know only ids."""
    runs, records, cells = (apps.get_model("projects", name).objects for name in ("Run", "Record", "Cell"))
    for cell in cells.filter(row__run__format=2):
        ids = dict(records.filter(row=cell.row_id).values_list("digest", "pk"))
        for mention in cell.mentions + [own for rival in cell.alternatives for own in rival["mentions"]]:
            mention[0] = ids[mention[0]]
        cell.save(update_fields=["mentions", "alternatives"])
    runs.update(format=1)


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0017_no_offered_lists"),
    ]

    operations = [
        migrations.AlterField(
            model_name="cell",
            name="mentions",
            field=webextract.projects.fields.AnyJSONField(help_text="[[record’s digest, start, end]]"),
        ),
        migrations.AlterField(
            model_name="run",
            name="format",
            field=models.PositiveSmallIntegerField(default=2),
        ),
        migrations.RunPython(migrations.RunPython.noop, name_records_by_id),
    ]

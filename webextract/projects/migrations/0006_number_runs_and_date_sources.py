from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def fill_in(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("projects", "Run").objects
    counts: dict[int, int] = {}
    for run_id, project_id in list(runs.order_by("pk").values_list("pk", "project")):
        counts[project_id] = counts.get(project_id, 0) + 1
        runs.filter(pk=run_id).update(number=counts[project_id])

    fetched = apps.get_model("projects", "Snapshot").objects.filter(pk=OuterRef("snapshot")).exclude(url="")
    for name in ("Source", "RunSource"):
        apps.get_model("projects", name).objects.update(checked_at=Subquery(fetched.values("taken_at")))
    apps.get_model("projects", "RunSource").objects.filter(kind="url", snapshot=None).update(is_due=True)


class Migration(migrations.Migration):
    dependencies = (("projects", "0005_live_sources"),)
    operations = (migrations.RunPython(fill_in, migrations.RunPython.noop),)

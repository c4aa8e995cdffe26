"""A scheduled refresh on a running server."""

import subprocess
import sys

from tests.support.novels import csv_rows, form_fields
from tests.support.processes import wait_for
from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, serve_catalogue

LET_HOURS_PASS = """
from datetime import timedelta
from django.db.models import F
from webextract.projects.models import Project
Project.objects.update(next_refresh_at=F("next_refresh_at") - timedelta(hours=3.5))
"""


def assert_schedule_fires_once(visitor, site, env):
    """The site answers the refresh with 429 at first, so the job is deferred too."""
    fields = form_fields([serve_catalogue(site)], COLUMNS, EXAMPLES, max_pages=5)
    project = visitor.post("/projects/new/", fields)
    assert visitor.finished_table(project) == [COLUMNS, *PRODUCTS]
    visitor.post(project + "refresh/", {"act": "schedule", "schedule": "hourly"})

    site.page("/shop/2", status=429, headers={"Retry-After": "16"})
    shell = [sys.executable, "-m", "django", "shell", "--settings=webextract.settings", "-v0", "-c"]
    subprocess.run([*shell, LET_HOURS_PASS], env=env, check=True)
    wait_for(lambda: b"asks for a pause" in visitor.get(project), "the job to be deferred")
    serve_catalogue(site, PRODUCTS[:-1])
    wait_for(lambda: csv_rows(visitor.get(project + "table.csv")) == [COLUMNS, *PRODUCTS[:-1]], "the refresh")
    assert visitor.get(project + "history/").count(b"Scheduled refresh") == 1
    assert [site.paths.count(f"/shop/{number}") for number in (1, 2, 3)] == [2, 3, 2]

"""A full disk, a frozen server, and two things that happen at once."""

import os
import signal
import subprocess
import sys
import tempfile
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import OperationalError, connection
from django.db.models import F
from django.utils import timezone
from psycopg.errors import DiskFull

from benchmarks.servers import services
from tests.support.novels import NOVELS, as_list
from tests.support.processes import environment, find_program, free_port, postgresql_server
from webextract.jobs import disk, steps
from webextract.jobs.models import Job, Pulse
from webextract.jobs.sweeper import sweep
from webextract.projects.models import Project
from webextract.projects.transfer import exports

LONG_LIST = as_list([*NOVELS, *([f"Tale {n}", f"Teller {n}", "1900"] for n in range(400))])


@pytest.fixture
def fill_disk(client):
    """SQLite then fails as it does on a full disk."""
    Pulse.beat()

    def fill_disk(spare_pages):
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            (pages,) = cursor.execute("PRAGMA page_count").fetchone()
            cursor.execute(f"PRAGMA max_page_count = {pages + spare_pages}")

    return fill_disk


def test_a_run_that_fills_the_disk_says_so_at_its_first_attempt(client, create, work, fill_disk):
    project = create(paste=LONG_LIST)
    assert client.get("/health").status_code == 200
    fill_disk(30)

    work()

    run = project.runs.get()
    assert (run.state, run.notes) == ("failed", [disk.DISK_FULL])
    assert {job.attempts for job in run.jobs.all()} == {1}
    assert (client.get("/health").status_code, client.get("/health").json()["disk"]) == (503, False)
    Pulse.objects.update(disk_full_at=F("disk_full_at") - timedelta(minutes=3))
    assert client.get("/health").status_code == 200


def test_a_request_that_fills_the_disk_says_so(client, fill_disk):
    fill_disk(0)
    client.raise_request_exception = False
    new = {"name": "Long", "sources": [{"name": "list", "text": LONG_LIST * 5}]}

    response = client.post("/api/projects", new, "application/json")

    assert (response.status_code, response.json()) == (507, {"detail": disk.DISK_FULL})
    assert not Project.objects.exists()


def test_postgresqls_error_fails_a_run_at_once_even_if_it_cannot_be_noted(create, work, monkeypatch):
    def refuse(*arguments, **options):
        raise OperationalError from DiskFull()

    project = create(paste=LONG_LIST)
    monkeypatch.setattr(steps, "learn_table", refuse)
    monkeypatch.setattr(Pulse.objects, "update", refuse)

    work()

    assert project.runs.get().notes == [disk.DISK_FULL]


def test_with_no_room_at_all_every_page_and_the_sweeper_name_the_disk(client, create, monkeypatch):
    project = create(paste=LONG_LIST)
    Job.objects.filter(kind="fetch").update(
        state="running", attempts=1, leased_until=timezone.now() - timedelta(hours=1)
    )
    monkeypatch.setattr(disk.shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(0))

    sweep()

    assert project.runs.get().sources.get().error == disk.DISK_FULL
    assert disk.DISK_FULL in client.get("/").text
    assert client.get("/health").status_code == 503


@pytest.mark.parametrize("path", ["/projects/{}/table.csv", "/api/projects/{}/table.json"])
def test_a_table_that_is_deleted_during_its_export_is_not_given_in_part(client, project, monkeypatch, path):
    make_row = exports.TableRow
    monkeypatch.setattr(exports, "ROWS_PER_QUERY", 2)
    monkeypatch.setattr(exports, "TableRow", lambda *own: Project.objects.all().delete() and make_row(*own))

    assert client.get(path.format(project.pk)).status_code == 404


def test_a_project_that_is_deleted_before_its_export_locks_it_is_not_found(client, project, monkeypatch):
    write = exports.write_archive
    monkeypatch.setattr(exports, "write_archive", lambda own: Project.objects.all().delete() and write(own))

    assert client.get(f"/projects/{project.pk}/export/").status_code == 404


@pytest.mark.parametrize("kind", ["SQLite", "PostgreSQL"])
def test_two_commands_that_start_together_migrate_a_new_database_once(tmp_path, kind):
    with (
        postgresql_server() if kind == "PostgreSQL" else nullcontext("") as url,
        ThreadPoolExecutor() as pool,
    ):
        env = environment(tmp_path / "data", WEBEXTRACT_DATABASE_URL=url)

        def start(name):
            command = [sys.executable, "-m", "webextract", "export-projects", tmp_path / name]
            done = subprocess.run(command, env=env, capture_output=True, text=True)
            return done.returncode, done.stderr

        assert list(pool.map(start, "ab")) == [(0, "")] * 2


QUERIES = """
import django; django.setup()
from django.db import OperationalError, connection
from webextract.projects import connections
connections.SILENT_SECONDS = 0.2
cursor = connection.cursor()
cursor.execute("SELECT pg_sleep(1)")
print("A slow statement is waited for", flush=True)
input()
try:
    cursor.execute("SELECT 1")
except OperationalError as error:
    print(error, flush=True)
input()
connection.close()
print(connection.cursor().execute("SELECT 'It answers again'").fetchone()[0])
"""


def test_an_open_connection_to_a_frozen_server_times_out(tmp_path):
    find_program("initdb")
    with tempfile.TemporaryDirectory() as folder:
        service, url = services.postgresql(Path(folder), free_port())
        env = environment(tmp_path, WEBEXTRACT_DATABASE_URL=f"{url}?connect_timeout=2")
        env["DJANGO_SETTINGS_MODULE"] = "webextract.settings"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        service.start()
        try:
            with subprocess.Popen(
                ["timeout", "90", sys.executable, "-c", QUERIES], env=env, **pipes
            ) as process:
                lines = [process.stdout.readline()]
                frozen = service.family()
                for sent in (signal.SIGSTOP, signal.SIGCONT):
                    for pid in frozen:
                        with suppress(ProcessLookupError):
                            os.kill(pid, sent)
                    process.stdin.write("\n")
                    lines.append(process.stdout.readline())
        finally:
            service.process.send_signal(signal.SIGCONT)
            service.kill()

    assert [line.strip() for line in lines] == [
        "A slow statement is waited for",
        "The database server has stopped answering.",
        "It answers again",
    ]

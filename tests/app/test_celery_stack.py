"""The commands of docker-compose.yml as plain processes, on real Redis and PostgreSQL."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.error import HTTPError

import psycopg
import pytest
import yaml

from benchmarks.servers.installation import COMPOSE_FILE, Installation, RefusedError
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, form_fields, serve_both
from tests.support.processes import find_program, wait_for
from tests.support.schedule import assert_schedule_fires_once
from tests.support.visitor import Visitor

PASSWORD = "quince ladder 41"


@pytest.fixture(scope="module")
def stack():
    find_program("redis-server")
    find_program("initdb")
    with Installation("team", LEASE_SECONDS=12) as stack:
        command = [sys.executable, "-m", "webextract", "user", "ada"]
        subprocess.run(command, input=PASSWORD, text=True, env=stack.env, check=True)
        stack.visitor = Visitor(stack.url)
        stack.visitor.sign_in("ada", PASSWORD)
        stack.start_workers()
        yield stack
        assert not (stack.folder / "data").exists()


def health(stack):
    try:
        return 200, json.loads(Visitor(stack.url).get("/health"))
    except HTTPError as error:
        return error.code, json.loads(error.read())


def test_the_compose_file_has_checks_volumes_and_no_default_secret():
    compose = yaml.safe_load(COMPOSE_FILE.read_text())
    services = compose["services"]
    assert {name for name in services if "healthcheck" not in services[name]} == {"migrate"}
    for service in services.values():
        assert service.get("depends_on", {}).keys() <= services.keys()
        assert {volume.partition(":")[0] for volume in service.get("volumes", ())} <= compose[
            "volumes"
        ].keys()
    secrets = re.findall(r"\$\{\w*(?:PASSWORD|SECRET)\w*(.?.?)", COMPOSE_FILE.read_text())
    assert set(secrets) == {":?"}
    assert "\nUSER webextract\n" in COMPOSE_FILE.with_name("Dockerfile").read_text()


def test_celery_workers_make_the_table(site, stack):
    visitor = stack.visitor
    fields = form_fields([*serve_both(site), site.url("/gone")])
    project = visitor.post("/projects/new/", fields)
    assert visitor.finished_table(project) == [COLUMNS, *NOVELS]
    assert b"404" in visitor.get(project + "sources/")

    # PostgreSQL refuses NUL, in text and in JSON alike.
    with_nul = {
        "column_name": ["Title", "Author", "Ye\0ar"],
        "paste": as_list([*EXAMPLES, ["K\0m", "B\0", "1"]]),
    }
    visitor.post(project + "edit/", fields | with_nul | {"revision": 1})
    assert visitor.finished_table(project)[0] == ["Title", "Author", "Ye\ufffdar"]
    assert site.paths.count("/list") == 1

    assert re.search(r"\[run \d+\]: The learn job \d+ took", (stack.folder / "log").read_text())
    visitor.post(project + "delete/")
    assert project.encode() not in visitor.get("/")


def test_a_run_that_was_asked_for_while_redis_was_down_is_sent_by_the_sweeper(site, stack):
    stack.services["redis"].kill()
    project = stack.visitor.post("/projects/new/", form_fields(serve_both(site)))
    assert b"Waiting for a worker" in stack.visitor.get(project)
    assert (health(stack)[0], health(stack)[1]["broker"]) == (503, False)
    stack.start("redis")
    assert stack.visitor.finished_table(project) == [COLUMNS, *NOVELS]
    assert health(stack) == (200, {"database": True, "broker": True, "sweeper": True})


def test_without_its_database_it_says_so_and_then_goes_on(stack):
    stack.services["postgres"].kill()
    with pytest.raises(HTTPError, match="503"):
        stack.visitor.get("/")
    assert not health(stack)[1]["database"]
    stack.start("postgres")
    wait_for(lambda: health(stack)[0] == 200, "health")
    assert b"ada" in stack.visitor.get("/")


def test_beat_refreshes_on_schedule(site, stack):
    assert_schedule_fires_once(stack.visitor, site, stack.env)


@contextmanager
def frozen(service):
    os.killpg(service.process.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.killpg(service.process.pid, signal.SIGCONT)


def test_a_mute_redis_holds_up_no_request(site, stack):
    with frozen(stack.services["redis"]):
        # The first has a connection from before, and the second has to make one.
        projects = [stack.visitor.post("/projects/new/", form_fields(serve_both(site))) for _ in range(2)]
        assert not health(stack)[1]["broker"]
    for project in projects:
        assert stack.visitor.finished_table(project) == [COLUMNS, *NOVELS]


def test_the_sweeper_needs_no_free_worker_and_passes_a_locked_project(site, stack):
    with frozen(stack.services["fetch"]), psycopg.connect(stack.env["WEBEXTRACT_DATABASE_URL"]) as holder:
        projects = [stack.visitor.post("/projects/new/", form_fields(serve_both(site)[:1])) for _ in range(2)]
        locked, free = (int(project.split("/")[-2]) for project in projects)
        jobs = "kind = 'fetch' AND run_id IN (SELECT id FROM projects_run WHERE project_id IN ({}))"
        holder.execute("SELECT 1 FROM projects_project WHERE id = %s FOR UPDATE", [locked])
        lapse = "UPDATE jobs_job SET state = 'running', attempts = 1, leased_until = now()"
        stack.query(f"{lapse} WHERE {jobs.format(f'{locked}, {free}')} RETURNING id")
        offered = f"SELECT id FROM jobs_job WHERE state = 'ready' AND {jobs.format(free)}"
        wait_for(lambda: stack.query(offered), "the sweeper")
    for project in projects:
        assert stack.visitor.finished_table(project) == [COLUMNS, *NOVELS[:6]]


def test_a_nul_in_the_session_cookie_is_a_strangers(stack):
    with pytest.raises(RefusedError, match="302"):
        stack.request("GET", "/", Cookie='webextract_session="aaaaaaaa\\000aaaaaaa"')


def test_a_worker_that_holds_a_job_outlives_redis(site, stack):
    asked, released, log = threading.Event(), threading.Event(), stack.folder / "log"
    site.page("/slow", as_list(NOVELS))
    answer = site.routes["/slow"]
    url = site.route("/slow", lambda request: (asked.set(), released.wait(60), answer(request)))
    project = stack.visitor.post("/projects/new/", form_fields([url]))
    assert asked.wait(120)
    worker, seen = stack.services["fetch"].process, log.read_text().count("Cannot connect to redis")
    stack.services["redis"].kill()
    wait_for(
        lambda: worker.poll() or log.read_text().count("Cannot connect to redis") >= seen + 4, "both workers"
    )
    stack.start("redis")
    released.set()
    assert "Unrecoverable error" not in log.read_text()
    assert stack.visitor.finished_table(project) == [COLUMNS, *NOVELS]
    assert worker.poll() is None

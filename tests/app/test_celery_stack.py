"""The commands of docker-compose.yml as plain processes, on real Redis and PostgreSQL."""

import re
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, form_fields, serve_both
from tests.support.processes import (
    environment,
    free_port,
    is_listening,
    postgresql_server,
    redis_server,
    running,
    wait_for,
)
from tests.support.schedule import assert_schedule_fires_once
from tests.support.visitor import Visitor

COMPOSE_FILE = Path(__file__).parents[2] / "docker-compose.yml"


class Stack:
    def __init__(self, exits, folder):
        self._exits, self._folder = exits, folder
        self._web_port, self._redis_port = free_port(), free_port()
        self.env = environment(
            folder / "unused",
            DJANGO_SETTINGS_MODULE="webextract.settings",
            WEBEXTRACT_DATABASE_URL=exits.enter_context(postgresql_server()),
            WEBEXTRACT_BROKER_URL=f"redis://127.0.0.1:{self._redis_port}/0",
        )
        assert self.start("migrate").wait() == 0
        self.start("web")
        wait_for(lambda: is_listening(self._web_port), "the web server")
        self.visitor = Visitor(f"http://127.0.0.1:{self._web_port}")

    def start(self, service):
        pattern = rf"^  {service}:\n(?:    .*\n)*?    command: (.*)"
        (line,) = re.findall(pattern, COMPOSE_FILE.read_text(), re.MULTILINE)
        program, *arguments = line.replace("0.0.0.0:8000", f"127.0.0.1:{self._web_port}").split()
        command = [Path(sys.executable).with_name(program), *arguments]
        # Celery takes seconds to stop gently.
        return self._exits.enter_context(running(command, signal.SIGKILL, env=self.env, cwd=self._folder))

    def start_redis_and_workers(self):
        self._exits.enter_context(redis_server(self._redis_port))
        self.start("fetch")
        self.start("learn")


@pytest.fixture
def stack(tmp_path):
    with ExitStack() as exits:
        yield Stack(exits, tmp_path)
    assert not (tmp_path / "unused").exists()


def test_celery_workers_make_the_table(site, stack):
    stack.start_redis_and_workers()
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

    visitor.post(project + "delete/")
    assert b"Try the sample" in visitor.get("/")


def test_a_run_that_was_asked_for_while_redis_was_down_is_sent_by_the_sweeper(site, stack):
    project = stack.visitor.post("/projects/new/", form_fields(serve_both(site)))
    assert b"Waiting for a worker" in stack.visitor.get(project)
    stack.start_redis_and_workers()
    stack.start("beat")
    assert stack.visitor.finished_table(project) == [COLUMNS, *NOVELS]


def test_beat_refreshes_on_schedule(site, stack):
    stack.start_redis_and_workers()
    stack.start("beat")
    assert_schedule_fires_once(stack.visitor, site, stack.env)

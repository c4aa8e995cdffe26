"""`webextract serve` with nothing configured, as real processes."""

import os
import signal
import socket
import subprocess
import sys
import threading

import pytest

from tests.support.novels import COLUMNS, NOVELS, form_fields, serve_both
from tests.support.processes import environment, find_program, free_port, wait_for, webextract_server
from tests.support.schedule import assert_schedule_fires_once
from tests.support.visitor import Visitor
from webextract.settings import _postgresql


@pytest.fixture
def server(data_dir):
    with webextract_server(environment(data_dir)) as process:
        yield process


def live_processes():
    """Each one's id, and its parent's."""
    listing = subprocess.check_output([find_program("ps"), "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, listing.splitlines())
    return {int(process): int(parent) for process, parent, state in rows if not state.startswith("Z")}


def worker_of(server, other_than=None):
    def children():
        return {child for child, parent in live_processes().items() if parent == server.pid} - {other_than}

    return wait_for(children, "a worker").pop()


def test_a_first_start_makes_its_folder_and_fetches_sources_side_by_side(site, tmp_path):
    urls = serve_both(site)
    both_asked = threading.Barrier(2, timeout=10)
    for path, answer in list(site.routes.items()):
        site.route(path, lambda handler, answer=answer: (both_asked.wait(), answer(handler)))
    with webextract_server(environment(tmp_path / "new folder")) as server:
        visitor = Visitor(server.url)
        assert visitor.finished_table(visitor.post("/projects/new/", form_fields(urls))) == [COLUMNS, *NOVELS]


def test_a_killed_worker_is_replaced(server, site):
    killed = worker_of(server)
    os.kill(killed, signal.SIGKILL)
    worker_of(server, other_than=killed)
    visitor = Visitor(server.url)
    project = visitor.post("/projects/new/", form_fields(serve_both(site)))
    assert visitor.finished_table(project) == [COLUMNS, *NOVELS]


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_the_worker_ends_with_the_server(server, how, status):
    Visitor(server.url).get("/")
    worker = worker_of(server)
    server.send_signal(how)
    assert server.wait() == status
    wait_for(lambda: worker not in live_processes(), "the worker to end")


def refusal(data_dir, *arguments, **variables):
    command = [sys.executable, "-m", "webextract", "--port", "0", *arguments]
    result = subprocess.run(
        command, env=environment(data_dir, **variables), capture_output=True, text=True, timeout=60
    )
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    return result.stderr


def test_other_machines_are_not_served(data_dir):
    assert "serves only this machine" in refusal(data_dir, "--host", "0.0.0.0")


def test_a_port_in_use_is_named(site, data_dir):
    assert f"Cannot listen on port {site.port}" in refusal(data_dir, "--port", str(site.port))


@pytest.mark.parametrize("name", ["ALLOWED_NETWORKS", "BROKER_URL", "DATABASE_URL", "DATA_DIR"])
def test_a_wrong_setting_is_named(tmp_path, name):
    assert f"WEBEXTRACT_{name} cannot be used" in refusal(tmp_path, **{f"WEBEXTRACT_{name}": __file__})


@pytest.mark.parametrize("rest", [":x/0", ":99999/0", ":1/first"])
def test_a_broker_with_a_wrong_port_or_number_is_named(tmp_path, rest):
    assert "BROKER_URL cannot be used" in refusal(tmp_path, WEBEXTRACT_BROKER_URL=f"redis://127.0.0.1{rest}")


def test_a_mute_database_is_given_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = f"postgresql://127.0.0.1:{mute.getsockname()[1]}/webextract"
        assert "timeout" in refusal(tmp_path, WEBEXTRACT_DATABASE_URL=url)
    options = _postgresql(f"{url}?connect_timeout=20")["OPTIONS"]
    assert (options["connect_timeout"], options["tcp_user_timeout"]) == (20, 30_000)


def test_a_database_that_does_not_answer_is_named(tmp_path):
    url = f"postgresql://127.0.0.1:{free_port()}/webextract"
    assert "Cannot use the database" in refusal(tmp_path, WEBEXTRACT_DATABASE_URL=url)


def test_the_web_process_loads_no_kernels(tmp_path):
    script = "import sys, webextract.cli.serve, webextract.wsgi, webextract.web.urls; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], env=environment(tmp_path), text=True)
    assert not {"numba", "scipy", "extraction.pipeline"} & set(modules.split())


def test_the_embedded_worker_refreshes_on_schedule(site, data_dir):
    env = environment(data_dir)
    with webextract_server(env) as server:
        assert_schedule_fires_once(Visitor(server.url), site, env)

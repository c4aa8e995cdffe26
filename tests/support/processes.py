"""Starts real programs for a test, on free ports, and stops them after it."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.site import LOOPBACK

PATIENCE_SECONDS = 240
"""Only a failing test waits this long. It leaves a slow machine time to compile the kernels."""


def wait_for(condition, what):
    """Returns the first true value that `condition()` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"gave up waiting for {what}")
        time.sleep(0.1)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def find_program(*names, also_in=()):
    """Skips the test where the program is missing."""
    path = os.pathsep.join([os.environ["PATH"], *map(str, also_in)])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    pytest.skip(f"{names[0]} is not installed")


def environment(data_dir, **variables):
    """For a WebExtract process that may fetch from the tests' own sites."""
    inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    own = {"WEBEXTRACT_DATA_DIR": str(data_dir), "WEBEXTRACT_ALLOWED_NETWORKS": LOOPBACK}
    return inherited | own | variables


@contextmanager
def running(command, stop_signal=signal.SIGTERM, **options):
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop_signal)
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def webextract_server(env, command=(sys.executable, "-m", "webextract"), **options):
    """Yields the process, with its address as `url`."""
    with running([*command, "--port", "0"], env=env, stdout=subprocess.PIPE, text=True, **options) as process:
        process.url = re.search(r"http://\S+(?=/)", process.stdout.readline())[0]
        yield process


@contextmanager
def redis_server(port):
    command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, stdout=subprocess.DEVNULL):
        wait_for(lambda: is_listening(port), "Redis")
        yield


@contextmanager
def postgresql_server():
    """Yields the URL of an empty database."""
    initdb = find_program("initdb", also_in=sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    programs, port = Path(initdb).resolve().parent, str(free_port())
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        cluster = ["--no-sync", "--no-locale", "--encoding=UTF8", "--auth=trust", "--username=webextract"]
        subprocess.run([initdb, "-D", folder, *cluster], check=True, **options)
        command = [programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        with running(command, signal.SIGINT, **options):
            probe = [programs / "pg_isready", "--quiet", "--host", "127.0.0.1", "--port", port]
            wait_for(lambda: subprocess.run(probe).returncode == 0, "PostgreSQL")
            yield f"postgresql://webextract@127.0.0.1:{port}/postgres"

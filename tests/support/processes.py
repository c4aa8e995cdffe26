"""Starts real programs for a test, on free ports, and stops them after it."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from benchmarks.servers import services
from benchmarks.servers.services import PATIENCE_SECONDS, free_port, wait_for
from tests.support.site import LOOPBACK

__all__ = ["PATIENCE_SECONDS", "free_port", "wait_for"]


def find_program(*names):
    """Skips the test where the program is missing."""
    try:
        return services.find_program(*names)
    except services.MissingProgramError as error:
        pytest.skip(str(error))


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
def postgresql_server():
    """Yields the URL of an empty database."""
    find_program("initdb")
    with tempfile.TemporaryDirectory() as folder:
        service, url = services.postgresql(Path(folder), free_port())
        try:
            service.start()
            yield url
        finally:
            service.kill()

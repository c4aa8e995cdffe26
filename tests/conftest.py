"""Starts Django apart from the developer's own settings and data, and adds --fail-on-skip."""

import os
import tempfile

import django
import pytest
from django.conf import settings

from webextract.tuning import tune_process

# On import, since the conftest files below this one load models before any hook runs.
tune_process()
DATA_DIR = tempfile.TemporaryDirectory(prefix="webextract-tests-")
for variable in [name for name in os.environ if name.startswith("WEBEXTRACT_")]:
    del os.environ[variable]
os.environ.update(
    WEBEXTRACT_DATA_DIR=DATA_DIR.name,
    WEBEXTRACT_ENCODER="off",  # it would be downloaded
    WEBEXTRACT_HOST_INTERVAL="0",
    DJANGO_SETTINGS_MODULE="webextract.settings",
)
# A file, since threads that share SQLite's in-memory database fail where they should wait.
settings.DATABASES["default"].setdefault("TEST", {})["NAME"] = f"{DATA_DIR.name}/test.sqlite3"
django.setup()


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="fail the run if any test is skipped")


def pytest_unconfigure():
    DATA_DIR.cleanup()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails this run.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

"""Starts Django apart from the developer's own settings and data, and adds --fail-on-skip."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile

import django
import pytest
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection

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
    NODE_COMPILE_CACHE=f"{DATA_DIR.name}/node",  # each rendering starts Playwright's driver anew
)
# xdist's workers inherit the variables, and have read their settings before this file is imported.
settings.DATABASES["default"]["NAME"] = f"{DATA_DIR.name}/webextract.sqlite3"
settings.DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# Or each test's client would list every static file.
settings.WHITENOISE_AUTOREFRESH = True
django.setup()

FILLED_BY_MIGRATING = {"auth_permission", "django_content_type"}


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """A data folder to copy, since migrating takes seconds. The first of xdist's workers makes it for all."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "migrated"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            new = tmp_path_factory.mktemp("migrating")
            command = [sys.executable, "-m", "django", "migrate", "--skip-checks", "-v0"]
            subprocess.run(command, env=os.environ | {"WEBEXTRACT_DATA_DIR": str(new)}, check=True)
            new.rename(folder)
    return folder


@pytest.fixture
def data_dir(migrated, tmp_path):
    """For a process whose first start is not what is tested."""
    return shutil.copytree(migrated, tmp_path / "data")


@pytest.fixture(scope="session")
def django_db_setup(migrated):
    """A file, since threads that share SQLite's in-memory database fail where they should wait."""
    shutil.copytree(migrated, DATA_DIR.name, dirs_exist_ok=True)


@pytest.fixture
def transactional_db(django_db_setup, django_db_blocker):
    """Like pytest-django's, which spends a tenth of a test on making Django's permissions again."""
    with django_db_blocker.unblock():
        yield
        tables = set(connection.introspection.django_table_names()) - FILLED_BY_MIGRATING
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
        connection.close()


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="fail the run if any test is skipped")


def pytest_unconfigure():
    DATA_DIR.cleanup()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails this run.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

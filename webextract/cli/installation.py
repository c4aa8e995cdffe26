"""What the commands that use the database share."""

import os
from collections.abc import Callable

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from filelock import FileLock

from extraction.errors import InputError
from webextract.cli.console import say

_MIGRATING = 0x77656278
"""Names PostgreSQL's lock. Any number would do."""


def with_database(job: Callable[[], int], *, migrate: bool = True) -> int:
    """Starts Django, does the job, and returns the exit status."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "webextract.settings"
    try:
        django.setup()
        if migrate:
            _migrate()
        return job()
    except (ImproperlyConfigured, InputError, OSError) as error:
        say(f"webextract: {error}")
    except DatabaseError as error:
        say(f"webextract: Cannot use the database: {error}")
    return 1


def _migrate() -> None:
    """One process at a time. Each lock ends with its process."""
    if connection.vendor == "sqlite":
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            call_command("migrate", verbosity=0)
        return
    try:
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATING])
        call_command("migrate", verbosity=0)
    finally:
        connection.close()

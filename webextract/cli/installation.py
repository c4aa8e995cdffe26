"""What the commands that use the database share."""

import os
from collections.abc import Callable

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError

from extraction.types import InputError
from webextract.cli.console import say


def with_database(job: Callable[[], int], *, migrate: bool = True) -> int:
    """Starts Django, does the job, and returns the exit status."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "webextract.settings"
    try:
        django.setup()
        if migrate:
            call_command("migrate", verbosity=0)
        return job()
    except (ImproperlyConfigured, InputError, OSError) as error:
        say(f"webextract: {error}")
    except DatabaseError as error:
        say(f"webextract: Cannot use the database: {error}")
    return 1

"""Notices that the database's disk is full. Trying again does not help then, so it is said at once."""

import errno
import shutil
import sqlite3
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.db import DatabaseError, connection
from django.db.models.functions import Now

from webextract.jobs.models import Pulse

DISK_FULL = "The server’s disk is full, so nothing more can be stored. Make room on it, and try again."

_LEAST_FREE_BYTES = 1_000_000
"""About what a small project takes."""
_REMEMBERED = timedelta(minutes=2)
"""Long enough for a monitor to see it. Nothing but a failed write shows that PostgreSQL's disk is full."""
_POSTGRESQL_DISK_FULL = "53100"


def is_from_full_disk(error: BaseException | None) -> bool:
    """Also where the error is only that of the rollback which followed."""
    while error:
        if isinstance(error, sqlite3.OperationalError):
            # A file that SQLite maps into memory fails as "disk I/O error".
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL or lacks_room():
                return True
        elif getattr(error, "sqlstate", "") == _POSTGRESQL_DISK_FULL or (
            isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        ):
            return True
        error = error.__cause__ or error.__context__
    return False


def lacks_room() -> bool:
    """Only SQLite's disk can be looked at."""
    if connection.vendor != "sqlite":
        return False
    return shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free < _LEAST_FREE_BYTES


def note_full_disk() -> None:
    """There may be no room even for this."""
    with suppress(DatabaseError):
        if not Pulse.objects.update(disk_full_at=Now()):
            Pulse.objects.bulk_create(
                [Pulse(pk=1, swept_at=Now(), disk_full_at=Now())], ignore_conflicts=True
            )


def is_full() -> bool:
    return lacks_room() or Pulse.objects.filter(disk_full_at__gt=Now() - _REMEMBERED).exists()

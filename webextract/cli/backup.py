"""`webextract backup`: the whole database as one file, while the server runs."""

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.db import connection

from extraction.errors import InputError
from webextract.cli.console import say
from webextract.cli.installation import with_database

STREAM = "-"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help=f"it must not exist yet; {STREAM} for standard output")


def run(arguments: argparse.Namespace) -> int:
    return with_database(lambda: _back_up(arguments.file), migrate=False)


def _back_up(name: str) -> int:
    if not connection.introspection.table_names():
        raise InputError("The database is empty. Check WEBEXTRACT_DATA_DIR or WEBEXTRACT_DATABASE_URL.")
    if name != STREAM:
        _save(path := Path(name))
        say(f"Saved {path.stat().st_size / 1e6:.1f} MB to {path}.")
    elif sys.stdout.isatty():
        raise InputError("A backup is not for a terminal. Send it to a file or a pipe.")
    elif connection.vendor == "postgresql":
        run_postgresql_tool("pg_dump", "--format=custom")
    else:
        with scratch_file() as path:
            _save(path)
            with path.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
    return 0


def _save(path: Path) -> None:
    path.touch(mode=0o600, exist_ok=False)
    try:
        if connection.vendor == "sqlite":
            with closing(sqlite3.connect(path)) as copy:
                connection.connection.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
        else:
            run_postgresql_tool("pg_dump", "--format=custom", f"--file={path}")
    except BaseException:
        path.unlink()
        raise


@contextmanager
def scratch_file() -> Iterator[Path]:
    """SQLite copies only between files. This one is beside the database, since /tmp may be in memory."""
    with tempfile.TemporaryDirectory(dir=Path(connection.settings_dict["NAME"]).parent) as folder:
        yield Path(folder, "backup")


def run_postgresql_tool(program: str, *arguments: str, given: Iterable[bytes] = ()) -> None:
    """`given` is its input. The password goes by the environment, which other users cannot list."""
    database = connection.settings_dict
    variables = {
        f"PG{key}": str(database[key]) for key in ("HOST", "PORT", "USER", "PASSWORD") if database[key]
    }
    variables |= {f"PG{key.upper()}": str(value) for key, value in database["OPTIONS"].items()}
    if not shutil.which(program):
        raise InputError(f"{program} is not on the PATH. Install PostgreSQL's client programs.")
    command = [program, "--no-password", f"--dbname={database['NAME']}", *arguments]
    with tempfile.TemporaryFile() as errors:
        tool = subprocess.Popen(command, env=os.environ | variables, stdin=subprocess.PIPE, stderr=errors)
        assert tool.stdin
        with suppress(BrokenPipeError), tool.stdin:  # its own message says why it ended
            tool.stdin.writelines(given)
        if tool.wait():
            errors.seek(0)
            raise InputError(errors.read().decode(errors="replace").strip())

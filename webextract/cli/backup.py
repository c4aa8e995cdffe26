"""`webextract backup`: the whole database as one file, while the server runs."""

import argparse
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from django.db import connection

from extraction.types import InputError
from webextract.cli.console import say
from webextract.cli.installation import with_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="it must not exist yet")


def run(arguments: argparse.Namespace) -> int:
    return with_database(lambda: _back_up(arguments.file), migrate=False)


def _back_up(path: Path) -> int:
    if not connection.introspection.table_names():
        raise InputError("The database is empty. Check WEBEXTRACT_DATA_DIR or WEBEXTRACT_DATABASE_URL.")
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
    say(f"Saved {path.stat().st_size / 1e6:.1f} MB to {path}.")
    return 0


def run_postgresql_tool(program: str, *arguments: str) -> None:
    """The password goes by the environment, which other users cannot list."""
    given = connection.settings_dict
    variables = {f"PG{key}": str(given[key]) for key in ("HOST", "PORT", "USER", "PASSWORD") if given[key]}
    variables |= {f"PG{key.upper()}": str(value) for key, value in given["OPTIONS"].items()}
    command = [program, "--no-password", f"--dbname={given['NAME']}", *arguments]
    try:
        done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    except FileNotFoundError:
        raise InputError(f"{program} is not on the PATH. Install PostgreSQL's client programs.") from None
    if done.returncode:
        raise InputError(done.stderr.strip())

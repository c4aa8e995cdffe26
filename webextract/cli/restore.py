"""`webextract restore`: a backup into an empty database. Nothing is ever overwritten."""

import argparse
import sqlite3
from contextlib import closing
from pathlib import Path

from django.core.management import call_command
from django.db import connection

from extraction.types import InputError
from webextract.cli.backup import run_postgresql_tool
from webextract.cli.console import say
from webextract.cli.installation import with_database

_SIGNATURES = {"sqlite": b"SQLite format 3", "postgresql": b"PGDMP"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="from webextract backup, of the same kind of database")


def run(arguments: argparse.Namespace) -> int:
    return with_database(lambda: _restore(arguments.file.resolve()), migrate=False)


def _restore(path: Path) -> int:
    with path.open("rb") as file:
        if not file.read(20).startswith(_SIGNATURES[connection.vendor]):
            raise InputError(
                f"{path} is no backup of a {connection.display_name} database. "
                "Between kinds of database, use export-projects and import-projects."
            )
    if connection.introspection.table_names():
        raise InputError("The database is in use. Restore into a new data folder, or an empty database.")
    if connection.vendor == "sqlite":
        _copy_sqlite(path)
    else:
        run_postgresql_tool("pg_restore", "--single-transaction", "--no-owner", "--no-acl", str(path))
    call_command("migrate", verbosity=0)
    say(f"Restored {path}.")
    return 0


def _copy_sqlite(path: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as backup:
            backup.execute("SELECT count(*) FROM projects_project")
            if backup.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it fails its check")
            backup.backup(connection.connection)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged, or is not WebExtract's: {error}.") from None

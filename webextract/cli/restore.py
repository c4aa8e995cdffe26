"""`webextract restore`: a backup into an empty database. Nothing is ever overwritten."""

import argparse
import sqlite3
import sys
from contextlib import closing, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path

from django.core.management import call_command
from django.db import connection

from extraction.errors import InputError
from webextract.cli.backup import STREAM, run_postgresql_tool, scratch_file
from webextract.cli.console import say
from webextract.cli.installation import with_database

_SIGNATURES = {"sqlite": b"SQLite format 3", "postgresql": b"PGDMP"}
_PIECE_BYTES = 1 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help=f"a backup of the same kind of database; {STREAM} for standard input")


def run(arguments: argparse.Namespace) -> int:
    return with_database(lambda: _restore(arguments.file), migrate=False)


def _restore(given: str) -> int:
    is_stream = given == STREAM
    name = "the standard input" if is_stream else str(Path(given).resolve())
    with nullcontext(sys.stdin.buffer) if is_stream else Path(given).open("rb") as file:
        if not (start := file.read(20)).startswith(_SIGNATURES[connection.vendor]):
            raise InputError(
                f"{name} is no backup of a {connection.display_name} database. "
                "Between kinds of database, use export-projects and import-projects."
            )
        if connection.introspection.table_names():
            raise InputError("The database is in use. Restore into a new data folder, or an empty database.")
        pieces = chain([start], iter(partial(file.read, _PIECE_BYTES), b""))
        if connection.vendor == "postgresql":
            run_postgresql_tool("pg_restore", "--single-transaction", "--no-owner", "--no-acl", given=pieces)
        elif is_stream:
            with scratch_file() as path:
                with path.open("wb") as copy:
                    copy.writelines(pieces)
                _copy_sqlite(path, name)
        else:
            _copy_sqlite(Path(name), name)
    call_command("migrate", verbosity=0)
    say(f"Restored {name}.")
    return 0


def _copy_sqlite(path: Path, name: str) -> None:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as backup:
            backup.execute("SELECT count(*) FROM projects_project")
            if backup.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it fails its check")
            backup.backup(connection.connection)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{name} is damaged, or is not WebExtract's: {error}.") from None

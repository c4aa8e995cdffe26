"""`webextract import-projects`: project files, each as a new project."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.db import transaction

from extraction.errors import InputError
from webextract.cli.console import say
from webextract.cli.installation import with_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--owner", default="", metavar="NAME", help="needed where there are accounts")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="or a folder of them")


def run(arguments: argparse.Namespace) -> int:
    return with_database(lambda: _import(arguments.files, arguments.owner))


def _import(paths: Sequence[Path], name: str) -> int:
    from webextract.jobs.scheduling import start_first_run
    from webextract.projects.access import user_named
    from webextract.projects.transfer.archive import EXTENSION, import_archive

    owner = user_named(name)
    if owner is None and (name or settings.HAS_ACCOUNTS):
        raise InputError("Give --owner the name of a user. `webextract user NAME` adds one.")
    status = 0
    for path in (own for given in paths for own in sorted(given.glob(f"*.{EXTENSION}")) or [given]):
        try:
            if path.is_dir():
                raise InputError(f"It holds no .{EXTENSION} file.")
            with transaction.atomic():
                project = import_archive(path.read_bytes(), owner, with_schedule=True)
                start_first_run(project, owner)
            goes_on = f" Its {project.schedule} refresh goes on here." * bool(project.next_refresh_at)
            say(f"Imported “{project.name}”.{goes_on}")
        except (InputError, OSError) as error:
            say(f"error: {path} was left out. {error}")
            status = 1
    return status

"""`webextract export-projects`: every project as a project file."""

import argparse
from pathlib import Path

from extraction.errors import InputError
from webextract.cli.console import say
from webextract.cli.installation import with_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="it must not exist yet")


def run(arguments: argparse.Namespace) -> int:
    return with_database(lambda: _export(arguments.folder))


def _export(folder: Path) -> int:
    from webextract.projects.models import Project
    from webextract.projects.refresh.webhooks import webhook_of
    from webextract.projects.transfer.exports import archive_file
    from webextract.projects.transfer.last_table import earlier_table

    folder.mkdir(mode=0o700, parents=True)
    status = 0
    for project in Project.objects.order_by("pk"):
        try:
            file = archive_file(project)
        except Project.DoesNotExist:
            continue
        except InputError as error:
            say(f"error: “{project.name}” was left out. {error}")
            status = 1
            continue
        (folder / f"{project.pk:05}-{file.name}").write_bytes(file.body)
        secrets = {"feed": project.feed_digest, "webhook": webhook_of(project.pk)}
        left = "".join(f" Its {name} stays behind: set it up again." for name, own in secrets.items() if own)
        if earlier_table(project):
            left += " Its newest run made no table, and the earlier one stays behind: download that first."
        say(f"Exported “{project.name}”.{left}")
    return status

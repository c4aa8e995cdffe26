"""The `webextract` command."""

import argparse
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from webextract.cli.console import INTERRUPTED
from webextract.tuning import tune_process

COMMANDS = {
    "serve": "Serve the browser application and the API (the default).",
    "extract": "Extract one table from some sources, with no database or server.",
    "apply": "Read more pages with a saved model, with no training.",
    "evaluate": "Compare the training methods on a table whose rows are known.",
    "user": "Add a user, or set a password.",
    "backup": "Save the whole database to a file.",
    "restore": "Fill an empty database from such a file.",
    "export-projects": "Save every project as a project file.",
    "import-projects": "Make new projects from project files.",
    "compile": "Compile the numerical kernels now, and not on first use.",
}


def main(argv: Sequence[str] | None = None) -> int:
    tune_process()
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")

    parser = argparse.ArgumentParser(
        prog="webextract", description="A few example rows and some list pages in, one merged table out."
    )
    if words[0].startswith("-"):
        from importlib.metadata import version  # slow to load

        parser.add_argument("--version", action="version", version=f"%(prog)s {version('webextract')}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        # Only the chosen command is imported: `extract` loads no Django, and `serve` no kernels.
        if name == words[0]:
            command = import_module(f"webextract.cli.{name.replace('-', '_')}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)

    arguments = parser.parse_args(words)
    try:
        status: int = arguments.run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def run_and_exit() -> NoReturn:
    """For a process of its own. Python would take a tenth of a run's time to tidy up."""
    if sys.argv[1:2] in (["extract"], ["apply"]):  # they make few cycles, and end soon
        gc.disable()
    status = main()
    gc.freeze()
    sys.exit(status)

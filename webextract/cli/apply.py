"""`webextract apply`: a saved model and sources in, one table out. Nothing is trained."""

import argparse
from pathlib import Path

from extraction.limits import MAX_MODEL_BYTES
from webextract.cli.console import guarded, show_progress
from webextract.cli.inputs import (
    add_section_arguments,
    add_source_arguments,
    fetching_of,
    read_file,
    sections_of,
)
from webextract.cli.outputs import add_output_arguments, check_output, deliver, report
from webextract.cli.value_types import add_type_arguments, types_of

NO_LONGER_FITS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", required=True, type=Path, metavar="FILE", help="from extract --save-model, or a project"
    )
    parser.add_argument(
        "--strict",
        action="store_true",
        help=f"exit with {NO_LONGER_FITS} if the model no longer fits a page; the table is still written",
    )
    add_source_arguments(parser)
    add_output_arguments(parser)
    add_type_arguments(parser)
    add_section_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    return guarded(lambda: _apply(arguments))


def _apply(arguments: argparse.Namespace) -> int:
    check_output(arguments.output, [arguments.model, *map(Path, arguments.sources)])
    model, fetching = read_file(arguments.model, MAX_MODEL_BYTES, "model"), fetching_of(arguments)

    from extraction import apply

    extraction = apply(
        model,
        arguments.sources,
        progress=show_progress,
        **types_of(arguments),
        **sections_of(arguments),
        **fetching,
    )
    report(extraction, arguments)
    has_misfit = any(source.misfit for source in extraction.sources)
    return deliver(extraction, arguments) or NO_LONGER_FITS * (arguments.strict and has_misfit)

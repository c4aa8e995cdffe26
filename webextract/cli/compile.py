"""`webextract compile`: fill the kernels' cache ahead of time."""

import argparse

from extraction.types import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Workers do this as they start, for the default method."


def run(arguments: argparse.Namespace) -> int:
    from extraction.pipeline import warm_up

    for method in METHODS:
        warm_up(method)
    return 0

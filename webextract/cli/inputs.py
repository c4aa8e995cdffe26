"""The arguments and files that `extract` and `evaluate` share."""

import argparse
import os
from pathlib import Path

from extraction.types import Examples, InputError

_MAX_RULE_FILE_BYTES = 1_000_000


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a URL, or a local HTML or text file")
    parser.add_argument(
        "--seeds",
        required=True,
        type=Path,
        metavar="FILE",
        help="the column names and a few example rows, as CSV, TSV or XLSX",
    )
    parser.add_argument(
        "--rules", type=Path, metavar="FILE", help="what you know of the columns, a rule to a line"
    )


def read_file(path: Path, limit: int, what: str) -> bytes:
    """At most one byte past the limit, which is enough for the reader to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: The {what} cannot be read ({error.strerror}).") from None


def read_seeds(path: Path) -> Examples:
    from extraction.formats import MAX_EXAMPLE_FILE_BYTES, read_examples

    return read_examples(str(path), read_file(path, MAX_EXAMPLE_FILE_BYTES, "examples"))


def read_rules(path: Path | None, examples: Examples) -> str:
    from w3lib.encoding import html_to_unicode

    from extraction.rules import RuleError, parse_rules

    body = read_file(path, _MAX_RULE_FILE_BYTES, "rules") if path else b""
    if len(body) > _MAX_RULE_FILE_BYTES:
        raise InputError(f"{path}: A rule file may have at most {_MAX_RULE_FILE_BYTES:,} bytes.")
    _, text = html_to_unicode(None, body)
    try:
        parse_rules(text, examples.columns)
    except RuleError as error:
        raise InputError(f"{path}: {error}") from None
    return text


def allowed_networks() -> str:
    from extraction.fetch import parse_networks

    text = os.environ.get("WEBEXTRACT_ALLOWED_NETWORKS", "")
    try:
        parse_networks(text)
    except InputError as error:
        raise InputError(f"WEBEXTRACT_ALLOWED_NETWORKS: {error}") from None
    return text

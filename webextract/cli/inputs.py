"""The arguments and files that the commands share."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from extraction.errors import InputError
from extraction.limits import MAX_PAGES
from extraction.types import Examples, Render

if TYPE_CHECKING:
    from extraction.loading.sources import Fetching

_MAX_RULE_FILE_BYTES = 1_000_000


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="a URL; a file of HTML, text, JSON, XML or PDF; or a folder, ZIP file or file of addresses",
    )
    parser.add_argument(
        "--max-pages",
        type=_page_count,
        default=1,
        metavar="N",
        help=f"follow each URL's next pages, up to N pages in all (default: 1; at most {MAX_PAGES})",
    )
    parser.add_argument(
        "--render",
        choices=get_args(Render),
        default="auto",
        help="when to run a page's scripts in Chromium (default: auto, where its list needs them)",
    )


def add_section_arguments(parser: argparse.ArgumentParser) -> None:
    sections = parser.add_argument_group("sections and other lists")
    sections.add_argument(
        "--list-sections",
        action="store_true",
        help="print their names on standard output, in place of the table",
    )
    for flag, effect in (("--include", "read one that is left out"), ("--exclude", "leave one out")):
        sections.add_argument(
            flag, action="append", default=[], metavar="NAME", help=f"{effect}; repeat it for several"
        )
    sections.add_argument(
        "--section-column",
        default="",
        metavar="COLUMN",
        help="add a column with the heading above each record",
    )


def sections_of(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("include", "exclude", "section_column")}


def _page_count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MAX_PAGES):
        raise argparse.ArgumentTypeError(f"a number of pages is from 1 to {MAX_PAGES}, not {text}")
    return int(text)


def add_input_arguments(parser: argparse.ArgumentParser, *, needs_seeds: bool) -> None:
    add_source_arguments(parser)
    parser.add_argument(
        "--seeds",
        required=needs_seeds,
        type=Path,
        metavar="FILE",
        help="the column names and a few example rows, as CSV, TSV or XLSX"
        + ("" if needs_seeds else "; names alone will do (default: the columns of the page's main list)"),
    )
    parser.add_argument(
        "--details",
        action="store_true",
        help="read the columns that a list lacks from the page that each of its records links to",
    )
    parser.add_argument(
        "--no-matching",
        action="store_false",
        dest="match_columns",
        help="refuse a source that holds no example and shares no rows, and don't guess its columns",
    )
    parser.add_argument(
        "--rules", type=Path, metavar="FILE", help="what you know of the columns, a rule to a line"
    )
    parser.add_argument(
        "--key",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column that identifies a row; repeat it for several (default: worked out from the pages)",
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


def read_rules(path: Path | None, examples: Examples | None) -> str:
    """Without examples, the rules are checked once the columns are known."""
    from extraction.formats.encoding import decode_text
    from extraction.rules import RuleError, parse_rules

    body = read_file(path, _MAX_RULE_FILE_BYTES, "rules") if path else b""
    if len(body) > _MAX_RULE_FILE_BYTES:
        raise InputError(f"{path}: A rule file may have at most {_MAX_RULE_FILE_BYTES:,} bytes.")
    text = decode_text(body)
    try:
        if examples:
            parse_rules(text, examples.columns)
    except RuleError as error:
        raise InputError(f"{path}: {error}") from None
    return text


def fetching_of(arguments: argparse.Namespace) -> "Fetching":
    from extraction.fetch import parse_interval, parse_networks

    return {
        "max_pages": arguments.max_pages,
        "render": arguments.render,
        "allowed_networks": _setting("WEBEXTRACT_ALLOWED_NETWORKS", parse_networks, ""),
        "host_interval": float(_setting("WEBEXTRACT_HOST_INTERVAL", parse_interval, "1")),
    }


def _setting(variable: str, check: Callable[[str], object], default: str) -> str:
    text = os.environ.get(variable) or default
    try:
        check(text)
    except InputError as error:
        raise InputError(f"{variable}: {error}") from None
    return text

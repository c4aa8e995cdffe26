"""The arguments that choose a column's type and a source's format."""

import argparse
import re
from typing import Any

from extraction.types import FORMATS, VALUE_TYPES


def add_type_arguments(parser: argparse.ArgumentParser) -> None:
    types = parser.add_argument_group("types")
    types.add_argument(
        "--type",
        type=_column_type,
        action="append",
        default=[],
        dest="types",
        metavar="COLUMN=TYPE",
        help=f"one of {', '.join(VALUE_TYPES)}; repeat it for several (default: worked out)",
    )
    types.add_argument(
        "--value-format",
        type=_column_format,
        action="append",
        default=[],
        dest="formats",
        metavar="COLUMN=FORMAT[@SOURCE]",
        help=f"how all sources, or one, write a column: {', '.join(FORMATS)}; repeat it for several",
    )


def types_of(arguments: argparse.Namespace) -> dict[str, Any]:
    return {"types": dict(arguments.types), "formats": dict(arguments.formats)}


def _column_type(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column or (kind := kind.strip().lower()) not in VALUE_TYPES:
        raise argparse.ArgumentTypeError(
            f"write COLUMN=TYPE, with one of {', '.join(VALUE_TYPES)}, not {text}"
        )
    return column, kind


def _column_format(text: str) -> tuple[str, str]:
    # A column's name and a URL may both hold = and @, so the format's name is what parts them.
    found = re.fullmatch(rf"(.+?)= *({'|'.join(FORMATS)})(@.+)?", text, re.IGNORECASE)
    if not found:
        raise argparse.ArgumentTypeError(
            f"write COLUMN=FORMAT or COLUMN=FORMAT@SOURCE, with one of {', '.join(FORMATS)}, not {text}"
        )
    return found[1] + (found[3] or ""), found[2].lower()

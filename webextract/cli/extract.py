"""`webextract extract`: example rows and sources in, one table out. Needs no database."""

import argparse
import os
import re
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from extraction.types import METHODS, Examples, Extraction, InputError, Row, Stage

_TABLE_WRITTEN = 0
_NO_TABLE = 1
_WRONG_CALL = 2
# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a URL, or a local HTML or text file")
    parser.add_argument(
        "--seeds",
        required=True,
        type=Path,
        metavar="FILE",
        help="the column names and a few example rows, as CSV, TSV or XLSX",
    )
    parser.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help="a .csv, .tsv, .xlsx, .json or .jsonl file to write (default: CSV on standard output)",
    )
    parser.add_argument("--method", choices=METHODS, default="auto", help="how to learn (default: auto)")
    parser.add_argument(
        "--key",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column that identifies a row; repeat it for several (default: worked out from the pages)",
    )
    parser.add_argument(
        "--min-confidence",
        type=_probability,
        default=0.0,
        metavar="P",
        help="write only the rows whose every cell has this confidence, from 0 to 1",
    )
    parser.add_argument(
        "--min-sources",
        type=_count,
        default=0,
        metavar="N",
        help="write only the rows that this many sources list",
    )
    parser.add_argument("--with-confidence", action="store_true", help="add each cell's confidence")
    parser.add_argument("--with-sources", action="store_true", help="add the sources that list each row")


def _probability(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"a confidence is a number from 0 to 1, such as 0.9, not {text}")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"a number of sources is a whole number, such as 2, not {text}")
    return int(text)


def run(arguments: argparse.Namespace) -> int:
    """Do the job and return the exit status."""
    try:
        return _extract(arguments)
    except InputError as error:
        _say(f"error: {error}")
        return _WRONG_CALL
    except KeyboardInterrupt:
        _say("Interrupted.")
        return _INTERRUPTED
    except MemoryError:
        _say("error: There is not enough memory. Try fewer or smaller sources.")
        return _NO_TABLE
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        _say(f"error: WebExtract failed unexpectedly ({error!r}). For details, set PYTHONDEVMODE=1.")
        return _NO_TABLE


def _extract(arguments: argparse.Namespace) -> int:
    if arguments.output:
        _check_output(arguments.output, inputs=[arguments.seeds, *map(Path, arguments.sources)])
    examples = _read_seeds(arguments.seeds)
    allowed_networks = _allowed_networks()

    # The engine is slow to import, so help and wrong calls don't wait for it.
    from extraction import extract

    extraction = extract(
        examples,
        arguments.sources,
        method=arguments.method,
        key=arguments.key,
        allowed_networks=allowed_networks,
        progress=_show_progress,
    )
    for source in extraction.sources:
        if source.error:
            _say(f"{source.name}: {source.error}")
    for note in extraction.notes:
        _say(note)
    if not extraction.rows:
        _say("error: Nothing could be extracted.")
        return _NO_TABLE
    rows = tuple(row for row in extraction.rows if _is_wanted(row, arguments))
    if left_out := len(extraction.rows) - len(rows):
        _say(f"The filters left out {left_out:,} of {len(extraction.rows):,} rows.")
    return _deliver(replace(extraction, rows=rows), arguments)


def _is_wanted(row: Row, arguments: argparse.Namespace) -> bool:
    is_sure = all(cell.confidence >= arguments.min_confidence for cell in row.cells.values())
    return is_sure and len({source for source, _ in row.records}) >= arguments.min_sources


def _check_output(path: Path, inputs: list[Path]) -> None:
    from extraction.formats import FILE_FORMATS

    if path.suffix.lower()[1:] not in FILE_FORMATS:
        raise InputError(f"{path}: The output's name must end in one of .{', .'.join(FILE_FORMATS)}.")
    try:
        if not path.exists():
            tempfile.TemporaryFile(dir=path.parent).close()
        elif not path.is_fifo():
            path.open("ab").close()
    except OSError as error:
        raise InputError(f"{path}: The output cannot be written ({error.strerror}).") from None
    for other in inputs:
        with suppress(OSError):
            if path.samefile(other):
                raise InputError(f"{path}: The output would overwrite an input. Choose another name.")


def _read_seeds(path: Path) -> Examples:
    from extraction.formats import MAX_EXAMPLE_FILE_BYTES, read_examples

    try:
        with path.open("rb") as file:
            body = file.read(MAX_EXAMPLE_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: The examples cannot be read ({error.strerror}).") from None
    return read_examples(str(path), body)


def _allowed_networks() -> str:
    from extraction.fetch import parse_networks

    text = os.environ.get("WEBEXTRACT_ALLOWED_NETWORKS", "")
    try:
        parse_networks(text)
    except InputError as error:
        raise InputError(f"WEBEXTRACT_ALLOWED_NETWORKS: {error}") from None
    return text


def _deliver(extraction: Extraction, arguments: argparse.Namespace) -> int:
    from extraction.formats import Table, write_csv, write_extraction

    output: Path | None = arguments.output
    extras = {"with_confidence": arguments.with_confidence, "with_sources": arguments.with_sources}
    destination = output or "standard output"
    try:
        if output:
            output.write_bytes(write_extraction(extraction, output.suffix.lower()[1:], **extras))
        else:
            table = Table.of(extraction, **extras)
            _print_bytes(write_csv(table.header(), table.lines(), for_spreadsheet=False))
    except InputError as error:
        _say(f"error: {destination}: {error}")
        return _NO_TABLE
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OSError as error:
        _say(f"error: The table could not be written to {destination} ({error.strerror}).")
        return _NO_TABLE
    rows, used = len(extraction.rows), sum(bool(source.records) for source in extraction.sources)
    _say(
        f"Wrote {rows:,} row{'s' * (rows != 1)} from {used} of {len(extraction.sources)} "
        f"source{'s' * (len(extraction.sources) != 1)} to {destination}."
    )
    return _TABLE_WRITTEN


def _print_bytes(content: bytes) -> None:
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except OSError:
        _discard(sys.stdout.fileno())
        raise


def _show_progress(stage: Stage, message: str) -> None:
    _say(message)


def _say(message: str) -> None:
    # Messages quote pages, whose control characters must not drive the terminal.
    try:
        print(_CONTROL.sub("\ufffd", message), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr.fileno())


def _discard(descriptor: int) -> None:
    """Python flushes the standard streams at exit, and would complain of one that has failed."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)

"""What `extract` and `apply` do with a table: report on it, filter it and write it."""

import argparse
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from extraction.errors import InputError
from extraction.limits import MAX_PAGES
from extraction.types import Extraction, Row, SourceResult
from webextract.cli.console import DONE, NO_TABLE, PIPE_CLOSED, print_bytes, say


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help="a .csv, .tsv, .xlsx, .json or .jsonl file to write (default: CSV on standard output)",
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
    parser.add_argument(
        "--typed", action="store_true", help="write numbers, dates and times in one form: 1299.00, 2031-01-04"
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


def check_output(path: Path | None, inputs: list[Path]) -> None:
    from extraction.formats import FILE_FORMATS

    if path is None:
        return
    if path.suffix.lower()[1:] not in FILE_FORMATS:
        raise InputError(f"{path}: The output's name must end in one of .{', .'.join(FILE_FORMATS)}.")
    check_writable(path, inputs)


def check_writable(path: Path, inputs: list[Path]) -> None:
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


def report(extraction: Extraction, arguments: argparse.Namespace) -> None:
    for source in extraction.sources:
        if source.error:
            say(f"{source.name}: {source.error}")
        elif source.is_cut_short:
            say(f"{source.name}: {_cut_short(source, arguments.max_pages)}")
    for note in extraction.notes:
        say(note)
    if advice := next(_format_options(extraction), None):
        say(f"To choose a format, add an option such as {advice}.")
    for rule in extraction.rules:
        counts = f"records changed {rule.changed}, still breaking it {len(rule.violations)}"
        say(f"Rule on line {rule.line}: {counts}.")


def _cut_short(source: SourceResult, max_pages: int) -> str:
    from extraction.pages.links import is_web_address

    where = f"at {source.next_url}" if source.next_url else "behind a button or further down"
    if not is_web_address(source.name):
        return f"The list goes on {where}. To follow it, give the page by its address, and add --max-pages N."
    if max_pages == MAX_PAGES:
        return f"The list goes on {where}, past the limit of {MAX_PAGES} pages."
    way = "raise --max-pages" if max_pages > 1 else "add --max-pages N"
    return f"The list goes on {where}. To follow it, {way}."


def _format_options(extraction: Extraction) -> Iterator[str]:
    for source in extraction.sources:
        for column, own in source.formats.items():
            if own.ambiguous:
                yield f"--value-format {shlex.quote(f'{column}={own.choices[0]}@{source.name}')}"


def deliver(extraction: Extraction, arguments: argparse.Namespace) -> int:
    """Returns the exit status."""
    if arguments.list_sections and _list_sections(extraction) and not arguments.output:
        return DONE
    if not extraction.rows:
        say("error: Nothing could be extracted.")
        return NO_TABLE
    kept = [number for number, row in enumerate(extraction.rows) if _is_wanted(row, arguments)]
    if left_out := len(extraction.rows) - len(kept):
        say(f"The filters left out {left_out:,} of {len(extraction.rows):,} rows.")
    return _write(_with_rows(extraction, kept), arguments)


def _with_rows(extraction: Extraction, kept: list[int]) -> Extraction:
    """Duplicates name their rows by position, so they are numbered anew."""
    place = {old: new for new, old in enumerate(kept)}
    duplicates = tuple(
        replace(pair, row=place[pair.row], other=place[pair.other])
        for pair in extraction.duplicates
        if pair.row in place and pair.other in place
    )
    return replace(extraction, rows=tuple(extraction.rows[number] for number in kept), duplicates=duplicates)


def _list_sections(extraction: Extraction) -> bool:
    """False if there are none."""
    from extraction.formats import write_csv

    lines = [
        [source.name, region.name, region.kind, str(region.size), str(region.included).lower()]
        for source in extraction.sources
        for region in source.regions
    ]
    if lines:
        print_bytes(write_csv(["source", "name", "kind", "size", "included"], lines, for_spreadsheet=False))
    return bool(lines)


def _is_wanted(row: Row, arguments: argparse.Namespace) -> bool:
    is_sure = all(cell.confidence >= arguments.min_confidence for cell in row.cells.values())
    return is_sure and len({source for source, _ in row.records}) >= arguments.min_sources


def _write(extraction: Extraction, arguments: argparse.Namespace) -> int:
    from extraction.formats import Table, write_csv, write_extraction

    output: Path | None = arguments.output
    extras = {
        "with_confidence": arguments.with_confidence,
        "with_sources": arguments.with_sources,
        "is_typed": arguments.typed,
    }
    destination = output or "standard output"
    try:
        if output:
            output.write_bytes(write_extraction(extraction, output.suffix.lower()[1:], **extras))
        else:
            table = Table.of(extraction, **extras)
            print_bytes(write_csv(table.header(), table.lines(), for_spreadsheet=False))
    except InputError as error:
        say(f"error: {destination}: {error}")
        return NO_TABLE
    except BrokenPipeError:
        return PIPE_CLOSED
    except OSError as error:
        say(f"error: The table could not be written to {destination} ({error.strerror}).")
        return NO_TABLE
    rows, used = len(extraction.rows), sum(bool(source.records) for source in extraction.sources)
    say(
        f"Wrote {rows:,} row{'s' * (rows != 1)} from {used} of {len(extraction.sources)} "
        f"source{'s' * (len(extraction.sources) != 1)} to {destination}."
    )
    return DONE

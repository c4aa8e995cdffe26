"""`webextract extract`: example rows and sources in, one table out. Needs no database."""

import argparse
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from extraction.types import CLIQUE_KINDS, METHODS, Extraction, InputError, Row
from webextract.cli.console import DONE, NO_TABLE, PIPE_CLOSED, guarded, print_bytes, say, show_progress
from webextract.cli.inputs import add_input_arguments, allowed_networks, read_rules, read_seeds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help="a .csv, .tsv, .xlsx, .json or .jsonl file to write (default: CSV on standard output)",
    )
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
    advanced = parser.add_argument_group("advanced")
    advanced.add_argument(
        "--method",
        choices=METHODS,
        default="auto",
        metavar="NAME",
        help=f"how to learn: {', '.join(METHODS)}",
    )
    advanced.add_argument(
        "--cliques", choices=CLIQUE_KINDS, default="segments", help="what the sources must agree on"
    )
    advanced.add_argument(
        "--lambda", type=float, dest="strength", metavar="X", help="the weight of agreement (default: chosen)"
    )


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
    return guarded(lambda: _extract(arguments))


def _extract(arguments: argparse.Namespace) -> int:
    if arguments.output:
        _check_output(
            arguments.output,
            inputs=[arguments.seeds, arguments.rules or arguments.seeds, *map(Path, arguments.sources)],
        )
    examples = read_seeds(arguments.seeds)
    rules, networks = read_rules(arguments.rules, examples), allowed_networks()

    # The engine is slow to import, so help and wrong calls don't wait for it.
    from extraction import extract

    extraction = extract(
        examples,
        arguments.sources,
        method=arguments.method,
        key=arguments.key,
        rules=rules,
        cliques=arguments.cliques,
        strength=arguments.strength,
        allowed_networks=networks,
        progress=show_progress,
    )
    _report(extraction, arguments)
    if not extraction.rows:
        say("error: Nothing could be extracted.")
        return NO_TABLE
    rows = tuple(row for row in extraction.rows if _is_wanted(row, arguments))
    if left_out := len(extraction.rows) - len(rows):
        say(f"The filters left out {left_out:,} of {len(extraction.rows):,} rows.")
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


def _report(extraction: Extraction, arguments: argparse.Namespace) -> None:
    for source in extraction.sources:
        if source.error:
            say(f"{source.name}: {source.error}")
    for note in extraction.notes:
        say(note)
    for rule in extraction.rules:
        counts = f"records changed {rule.changed}, still breaking it {len(rule.violations)}"
        say(f"Rule on line {rule.line}: {counts}.")
    if extraction.rows and arguments.method != "auto":
        training = extraction.training
        overlap = f"{training.clusters:,} clusters, {training.cliques_per_record:.1f} cliques per record"
        say(f"{overlap}; training {'converged' if training.converged else 'stopped at its limit of steps'}.")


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

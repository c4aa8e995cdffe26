"""`webextract extract`: sources and any example rows in, one table out. Needs no database."""

import argparse
from io import BytesIO
from pathlib import Path

from extraction.errors import InputError
from extraction.types import CLIQUE_KINDS, METHODS, Extraction
from webextract.cli.console import DONE, NO_TABLE, guarded, say, show_progress
from webextract.cli.inputs import (
    add_input_arguments,
    add_section_arguments,
    fetching_of,
    read_rules,
    read_seeds,
    sections_of,
)
from webextract.cli.outputs import add_output_arguments, check_output, check_writable, deliver, report
from webextract.cli.value_types import add_type_arguments, types_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, needs_seeds=False)
    parser.add_argument(
        "--list",
        type=_list_number,
        dest="list_number",
        metavar="N",
        help="without --seeds, take the columns from the page's Nth likeliest list (default: 1)",
    )
    parser.add_argument(
        "--link",
        action="append",
        default=[],
        metavar="COLUMN",
        help="add a column with the address that this column's text links to; repeat it for several",
    )
    parser.add_argument(
        "--save-model", type=Path, metavar="FILE", help="save what was learned, for webextract apply"
    )
    add_output_arguments(parser)
    add_type_arguments(parser)
    add_section_arguments(parser)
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


def _list_number(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"lists are numbered from 1, so there is no list {text}")
    return int(text)


def run(arguments: argparse.Namespace) -> int:
    return guarded(lambda: _extract(arguments))


def _extract(arguments: argparse.Namespace) -> int:
    if arguments.seeds and arguments.list_number:
        raise InputError("--seeds chooses the list by its columns, so it doesn't go with --list.")
    inputs = [Path(name) for name in (arguments.seeds, arguments.rules, *arguments.sources) if name]
    check_output(arguments.output, inputs)
    if path := arguments.save_model:
        if arguments.output and path.resolve() == arguments.output.resolve():
            raise InputError(f"{path}: The model and the table need a file each.")
        check_writable(path, inputs)
    examples = read_seeds(arguments.seeds) if arguments.seeds else None
    rules, fetching = read_rules(arguments.rules, examples), fetching_of(arguments)

    # The engine is slow to import, so help and wrong calls don't wait for it.
    from extraction import extract

    model = BytesIO()
    extraction = extract(
        examples,
        arguments.sources,
        method=arguments.method,
        key=arguments.key,
        links=arguments.link,
        rules=rules,
        cliques=arguments.cliques,
        strength=arguments.strength,
        match_columns=arguments.match_columns,
        list_number=arguments.list_number or 1,
        details=arguments.details,
        model_file=model if path else None,
        progress=show_progress,
        **types_of(arguments),
        **sections_of(arguments),
        **fetching,
    )
    _report_proposal(extraction)
    report(extraction, arguments)
    if extraction.rows and arguments.method != "auto":
        training = extraction.training
        overlap = f"{training.clusters:,} clusters, {training.cliques_per_record:.1f} cliques per record"
        say(f"{overlap}; training {'converged' if training.converged else 'stopped at its limit of steps'}.")
    is_saved = not model.tell() or _save_model(model.getvalue(), path)
    return deliver(extraction, arguments) or (DONE if is_saved else NO_TABLE)


def _report_proposal(extraction: Extraction) -> None:
    if proposal := extraction.proposal:
        names = ", ".join(f"“{name}”" for name in proposal.columns)
        source, hint = extraction.sources[proposal.source].name, " For another, add --list N."
        taken = f"Took the columns {names} from list {proposal.number} of {proposal.count}."
        say(f"{source}: {taken}{hint * (proposal.count > 1)}")


def _save_model(body: bytes, path: Path) -> bool:
    try:
        path.write_bytes(body)
    except OSError as error:
        say(f"error: The model could not be written to {path} ({error.strerror}).")
        return False
    say(f"Saved the model to {path}.")
    return True

"""`webextract evaluate`: how well and how quickly each method finds a table whose rows are known."""

import argparse
from pathlib import Path

from extraction.types import METHODS, FailedSource
from webextract.cli.console import DONE, NO_TABLE, guarded, print_bytes, say, show_progress
from webextract.cli.inputs import add_input_arguments, fetching_of, read_file, read_rules, read_seeds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, needs_seeds=True)
    parser.add_argument(
        "--answers",
        required=True,
        type=Path,
        metavar="FILE",
        help="the right rows, in a file like the examples'",
    )
    parser.add_argument("--partial", action="store_true", help="the answers are only some of the rows")
    parser.add_argument(
        "--method",
        action="append",
        choices=METHODS,
        metavar="NAME",
        help="a method to try; repeat it for several (default: all)",
    )


def run(arguments: argparse.Namespace) -> int:
    return guarded(lambda: _evaluate(arguments))


def _evaluate(arguments: argparse.Namespace) -> int:
    from extraction.formats import MAX_EXAMPLE_FILE_BYTES, read_answers

    examples = read_seeds(arguments.seeds)
    rules = read_rules(arguments.rules, examples)
    columns, answers = read_answers(
        str(arguments.answers), read_file(arguments.answers, MAX_EXAMPLE_FILE_BYTES, "answers")
    )

    from extraction.arranging.arrange import arrange
    from extraction.evaluation import evaluate
    from extraction.loading.sources import Loader

    loader = Loader(arguments.sources, **fetching_of(arguments))
    pages = arrange(loader.pages, loader.items.open, examples, details=arguments.details)
    for page in pages:
        if isinstance(page, FailedSource):
            say(f"{page.name}: {page.error}")
    if all(isinstance(page, FailedSource) for page in pages):
        say("error: No source could be read.")
        return NO_TABLE
    methods = list(dict.fromkeys(arguments.method or METHODS))
    results = evaluate(
        examples,
        pages,
        columns,
        answers,
        methods,
        is_complete=not arguments.partial,
        key=arguments.key,
        rules=rules,
        match_columns=arguments.match_columns,
        progress=show_progress,
    )
    lines = [
        f"{r.method},{r.precision:.1f},{r.recall:.1f},{r.f1:.1f},{r.seconds:.2f},{str(r.converged).lower()}\n"
        for r in results
    ]
    print_bytes("".join(["method,precision,recall,f1,seconds,converged\n", *lines]).encode())
    return DONE

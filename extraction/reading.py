"""From each record's fields to the checked table. A run and a saved model both end here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from extraction.checks.alerts import raise_alerts, settled_cells
from extraction.checks.entries import left_out, split_entries
from extraction.checks.examples import check_examples
from extraction.checks.notes import length_notes, rule_notes
from extraction.checks.rule_reports import report_rules
from extraction.labels.corrections import PinnedCorrections
from extraction.resolve.addresses.reader import Patterns
from extraction.resolve.assembly import Frame, assemble
from extraction.resolve.sections import with_sections
from extraction.resolve.sources import Places, read_records, unread
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import Extraction


class Readout(NamedTuple):
    table: Extraction
    places: Places
    patterns: Mapping[int, Patterns]


def read_table(
    frame: Frame,
    problem: Problem,
    outcome: Outcome | None,
    excluded: Mapping[int, set[str]],
    corrections: PinnedCorrections,
    patterns: Mapping[int, Patterns] | None = None,
    example_numbers: Sequence[int] = (),
) -> Readout:
    """`excluded` has each listing's position among the user's sources, with its excluded sections.

    Patterns of addresses are learned unless they are given. The examples are checked if `example_numbers`
    gives the user's position of each: a saved model's need not be true of today's pages.
    """
    read, places = read_records(problem, outcome, excluded) if outcome else ({}, {})
    for number, listing in zip(excluded, problem.listings, strict=True):
        if frame.section and number in read:
            read[number] = with_sections(read[number], listing, frame.section)
    results = {number: read.get(number) or unread(page) for number, page in frame.readable.items()}
    table, patterns = assemble(frame, results, corrections, patterns)
    notes = rule_notes(problem.options.rules, table.sources) + length_notes(problem.listings) + table.notes
    rules = tuple(report_rules(problem, outcome, places)) if outcome else ()
    table, settled = replace(table, notes=notes, rules=rules), settled_cells(table, corrections.found)
    found = list(check_examples(table, problem, places, example_numbers, settled)) if example_numbers else []
    for source, listing in zip(excluded, problem.listings, strict=True):
        if (result := table.sources[source]).records:
            found += left_out(listing, source, result)
            found += split_entries(problem.examples.columns, source, result.records, settled)
    return Readout(raise_alerts(table, found, settled), places, patterns)

"""From each record's fields to the checked table. A run and a saved model both end here."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from extraction.checks.notes import length_notes, rule_notes
from extraction.checks.rule_reports import report_rules
from extraction.labels.corrections import PinnedCorrections
from extraction.resolve.addresses.reader import Patterns
from extraction.resolve.assembly import Frame, assemble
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
) -> Readout:
    """`excluded` has each listing's position among the user's sources, with its excluded sections.

    Patterns of addresses are learned unless they are given.
    """
    read, places = read_records(problem, outcome, excluded) if outcome else ({}, {})
    results = {number: read.get(number) or unread(page) for number, page in frame.readable.items()}
    table, patterns = assemble(frame, results, corrections, patterns)
    notes = rule_notes(problem.options.rules, table.sources) + length_notes(problem.listings) + table.notes
    rules = tuple(report_rules(problem, outcome, places)) if outcome else ()
    return Readout(replace(table, notes=notes, rules=rules), places, patterns)

"""From each record's fields to the checked table. A run and a saved model both end here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from extraction.checks.alerts import Suspicion, lower_confidence, raise_alerts, settled_cells, unfilled_cells
from extraction.checks.copies import doubted_copies
from extraction.checks.entries import left_out, split_entries
from extraction.checks.examples import check_examples
from extraction.checks.notes import length_notes, rule_notes
from extraction.checks.rule_reports import report_rules, sum_of_reports
from extraction.labels.corrections import PinnedCorrections
from extraction.resolve.addresses.reader import Patterns
from extraction.resolve.assembly import Frame, assemble
from extraction.resolve.sections import with_sections
from extraction.resolve.sources import Places, Rows, read_records, unread
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import Extraction, SourceResult


class Group(NamedTuple):
    """Sources that are read together. One that is read by rows of its own is a group by itself."""

    problem: Problem
    outcome: Outcome | None
    excluded: Mapping[int, set[str]]
    """Each listing's position among the user's sources, with its excluded sections."""
    example_numbers: Sequence[int] = ()
    """The user's position of each example. They are checked if it is given."""
    guesses: Mapping[int, Callable[[SourceResult], SourceResult]] = {}
    """By position, what marks a matched source's result as a guess."""
    apart: Rows = MappingProxyType({})
    """The records with corrections that teach nothing. `problem` and `outcome` don't know of those."""


class Readout(NamedTuple):
    table: Extraction
    places: list[Places]
    """By group."""
    patterns: Mapping[int, Patterns]


def read_table(
    frame: Frame,
    groups: Sequence[Group],
    corrections: PinnedCorrections,
    patterns: Mapping[int, Patterns] | None = None,
    refusals: Mapping[int, SourceResult] | None = None,
) -> Readout:
    """Patterns of addresses are learned unless they are given. `refusals` has the refused sources."""
    results = {number: unread(page) for number, page in frame.readable.items()} | dict(refusals or {})
    places = []
    for problem, outcome, excluded, _, guesses, apart in groups:
        read, own = read_records(problem, outcome, excluded, apart, frame.memo) if outcome else ({}, {})
        places.append(own)
        for number, listing in zip(read, problem.listings, strict=False):
            result = with_sections(read[number], listing, frame.section) if frame.section else read[number]
            results[number] = guesses[number](result) if number in guesses else result
    table, patterns = assemble(frame, results, corrections, patterns)
    listings = [listing for group in groups for listing in group.problem.listings]
    notes = rule_notes(groups[0].problem.options.rules, table.sources) + length_notes(listings) + table.notes
    reports = [
        report_rules(g.problem, g.outcome, own) for g, own in zip(groups, places, strict=True) if g.outcome
    ]
    table = replace(table, notes=notes, rules=tuple(map(sum_of_reports, zip(*reports, strict=True))))
    settled, found = settled_cells(table, corrections.found), list[Suspicion]()
    for (problem, _, excluded, numbers, *_), own in zip(groups, places, strict=True):
        found += check_examples(table, problem, own, numbers, settled) if numbers else ()
        for source, listing in zip(excluded, problem.listings, strict=True):
            if (result := table.sources[source]).records:
                given = (listing, source, [record.ref for record in result.records], result.rejected)
                found += frame.memo.result(("left out", source), given, partial(left_out, *given))
                found += split_entries(problem.examples.columns, source, result.records, settled)
    untaught = _untaught_columns(frame) - {column for _, _, column in settled}
    doubted = {
        cell
        for n, page in frame.readable.items()
        for cell in doubted_copies(page, n, table.sources[n], untaught)
    }
    table, doubted = raise_alerts(table, found, settled), doubted | unfilled_cells(table)
    return Readout(lower_confidence(table, doubted - settled), places, patterns)


def _untaught_columns(frame: Frame) -> set[str]:
    """None where the columns are known by their names alone, since all are then matched."""
    columns = zip(frame.text.columns, zip(*frame.text.rows, strict=True), strict=False)
    return {name for name, values in columns if frame.text.has_values and not any(values)}

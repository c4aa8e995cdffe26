"""What each source gave: its records, used or rejected, its sections, and the questions to ask of it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from extraction.checks.questions import is_doubtful, rank_questions
from extraction.checks.rule_reports import report_rules, suggest_rules
from extraction.pages import Page
from extraction.records.candidates import length_hint
from extraction.resolve.amendments import amend_record
from extraction.resolve.records import RecordReader
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import (
    Question,
    Record,
    Region,
    RejectedRecord,
    RuleReport,
    SourceResult,
    Suggestion,
    Training,
)

_NO_LIST = "No list on the page holds an example, or a row of another source."
_NO_RECORDS = "None of the records in its list could be read."
_EXCLUDED = "You excluded its section."


@dataclass(frozen=True)
class Readout:
    sources: dict[int, SourceResult] = field(default_factory=dict)
    questions: tuple[Question, ...] = ()
    rules: tuple[RuleReport, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    training: Training = field(default_factory=Training)


def read_sources(
    problem: Problem, outcome: Outcome, excluded: Mapping[int, set[str]], example_numbers: Sequence[int]
) -> Readout:
    """`excluded` maps each listing's position among the user's sources to its excluded sections."""
    results, places = read_records(problem, outcome, excluded)
    for source, position in enumerate(excluded):
        records = problem.records_of[source]
        found = {label.example for label in problem.example_labels if label.record in records}
        results[position] = replace(
            results[position],
            examples_found=tuple(sorted(example_numbers[n] for n in found if n is not None)),
            needs_example=is_doubtful(problem, outcome.fields, source),
        )
    ranked = rank_questions(problem, outcome.fields)
    memberships = sum(len(clique.members) for clique in problem.cliques)
    return Readout(
        results,
        tuple(Question(*places[record], gain) for record, gain in ranked if record in places),
        tuple(report_rules(problem, outcome, {n: place[:2] for n, place in places.items() if not place[2]})),
        tuple(suggest_rules(problem, outcome.fields)),
        Training(len(problem.clusters), memberships / len(problem.entries), outcome.converged),
    )


def read_records(
    problem: Problem, outcome: Outcome, excluded: Mapping[int, set[str]]
) -> tuple[dict[int, SourceResult], dict[int, tuple[int, int, bool]]]:
    """By position, each source's records; and by record, its source, place and whether it is rejected."""
    reader, results = RecordReader(problem, outcome.fields), {}
    places: dict[int, tuple[int, int, bool]] = {}
    for source, (position, left_out) in enumerate(excluded.items()):
        listing = problem.listings[source]
        used: list[Record] = []
        rejected: list[RejectedRecord] = []
        for number, record in _amended(problem, reader, source, left_out):
            if isinstance(record, Record):
                places.setdefault(number, (position, len(used), False))
                flag = outcome.findings.flags.get(number)
                used.append(replace(record, flag=flag) if flag else record)
            else:
                if record.reason != _EXCLUDED:
                    places.setdefault(number, (position, len(rejected), True))
                rejected.append(record)
        sections = Counter(listing.sections).items()
        results[position] = SourceResult(
            listing.page.name,
            tuple(used),
            tuple(rejected),
            error=None if used else _NO_RECORDS,
            regions=tuple(Region(name, "section", size, name not in left_out) for name, size in sections),
        )
    return results, places


def unread(page: Page) -> SourceResult:
    hint = " Its scripts seem to build the list: render it in a browser, or paste it." * page.may_be_shell
    return SourceResult(page.name, error=_NO_LIST + hint + length_hint(page), needs_example=True)


def _amended(
    problem: Problem, reader: RecordReader, source: int, excluded: set[str]
) -> Iterator[tuple[int, Record | RejectedRecord]]:
    listing, records = problem.listings[source], problem.records_of[source]
    for number, rows, ref, section in zip(
        records, reader.read(source), listing.refs, listing.sections, strict=True
    ):
        if section in excluded:
            yield number, RejectedRecord(rows[0].text, rows[0].spans, _EXCLUDED, ref)
            continue
        for row, read in enumerate(rows):
            record = replace(read, ref=replace(ref, row=row))
            if answer := problem.answers.get((number, row)):
                record = amend_record(record, answer, listing.page, problem.examples.columns)
            yield number, record

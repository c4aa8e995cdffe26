"""What a run that has learned can tell the user: which examples it found, and what to look at next."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.checks.questions import MAX_QUESTIONS, is_doubtful, rank_questions
from extraction.checks.rule_reports import suggest_rules
from extraction.resolve.sources import Places
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import Extraction, Question, SourceResult, Training


def advise(
    table: Extraction,
    problem: Problem,
    outcome: Outcome,
    places: Places,
    positions: Sequence[int],
    example_numbers: Sequence[int],
    *,
    is_first: bool,
) -> Extraction:
    """Adds what one group of sources has to tell. The first group speaks for the run.

    `positions` and `example_numbers` give the user's numbers for the problem's listings and examples.
    """
    sources = list(table.sources)
    for source, (position, records) in enumerate(zip(positions, problem.records_of, strict=True)):
        found = {label.example for label in problem.example_labels if label.record in records}
        sources[position] = replace(
            sources[position],
            examples_found=tuple(
                sorted(example_numbers[n] for n in found if n is not None and example_numbers)
            ),
            needs_example=is_doubtful(problem, outcome.fields, source),
        )
    reasons = {
        record: sources[position].rejected[place].reason if is_rejected else ""
        for record, (position, place, is_rejected) in places.items()
    }
    questions = [
        question
        for record, row, gain in rank_questions(problem, outcome, reasons)
        if (question := _question(sources, Question(*places[record], gain), row))
    ]
    table = replace(
        table,
        sources=tuple(sources),
        questions=tuple(sorted((*table.questions, *questions), key=lambda each: -each.gain)[:MAX_QUESTIONS]),
    )
    if not is_first:
        return table
    memberships = sum(len(clique.members) for clique in problem.cliques)
    return replace(
        table,
        suggestions=tuple(suggest_rules(problem, outcome.fields)),
        training=Training(len(problem.clusters), memberships / len(problem.entries), outcome.converged),
    )


def _question(sources: Sequence[SourceResult], first: Question, row: int) -> Question | None:
    """About another row of the same entry, if that is in the table."""
    if not row:
        return first
    records = sources[first.source].records
    ref = replace(records[first.record].ref, row=row)
    places = range(first.record, min(first.record + row + 1, len(records)))
    return next((replace(first, record=place) for place in places if records[place].ref == ref), None)

"""What a run that has learned can tell the user: which examples it found, and what to look at next."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.checks.questions import is_doubtful, rank_questions
from extraction.checks.rule_reports import suggest_rules
from extraction.resolve.sources import Places
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import Extraction, Question, Training


def advise(
    table: Extraction,
    problem: Problem,
    outcome: Outcome,
    places: Places,
    positions: Sequence[int],
    example_numbers: Sequence[int],
) -> Extraction:
    """`positions` and `example_numbers` give the user's numbers for the problem's listings and examples."""
    sources = list(table.sources)
    for source, (position, records) in enumerate(zip(positions, problem.records_of, strict=True)):
        found = {label.example for label in problem.example_labels if label.record in records}
        sources[position] = replace(
            sources[position],
            examples_found=tuple(sorted(example_numbers[n] for n in found if n is not None)),
            needs_example=is_doubtful(problem, outcome.fields, source),
        )
    ranked = rank_questions(problem, outcome.fields)
    memberships = sum(len(clique.members) for clique in problem.cliques)
    return replace(
        table,
        sources=tuple(sources),
        questions=tuple(Question(*places[record], gain) for record, gain in ranked if record in places),
        suggestions=tuple(suggest_rules(problem, outcome.fields)),
        training=Training(len(problem.clusters), memberships / len(problem.entries), outcome.converged),
    )

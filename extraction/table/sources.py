"""What each source gave: its records, used or rejected, its regions, and the questions to ask of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.table.amendments import amend_record
from extraction.table.questions import is_doubtful, rank_questions
from extraction.table.records import RecordReader
from extraction.training.problem import Fields, Problem
from extraction.types import Question, Record, Region, RejectedRecord, SourceResult

_NO_RECORDS = "None of the records in its list could be read."
_EXCLUDED = "You excluded its section."


def read_sources(
    problem: Problem, fields: Fields, excluded: Sequence[set[str]]
) -> tuple[list[SourceResult], list[Question]]:
    """One result per listing. `excluded` has the names of each one's excluded sections."""
    reader = RecordReader(problem, fields)
    results = []
    places: dict[int, tuple[int, int, bool]] = {}
    for source, (listing, records) in enumerate(zip(problem.listings, problem.records_of, strict=True)):
        used: list[Record] = []
        rejected: list[RejectedRecord] = []
        for number, record in _amended(problem, reader, source, excluded[source]):
            is_rejected = isinstance(record, RejectedRecord)
            if listing.sections[number - records.start] not in excluded[source]:
                places.setdefault(number, (source, len(rejected if is_rejected else used), is_rejected))
            if isinstance(record, Record):
                used.append(record)
            else:
                rejected.append(record)
        sizes = Counter(listing.sections)
        sections = [
            Region(name, "section", size, name not in excluded[source]) for name, size in sizes.items()
        ]
        found = {label.example for label in problem.example_labels if label.record in records}
        results.append(
            SourceResult(
                listing.page.name,
                tuple(used),
                tuple(rejected),
                tuple(sorted(example for example in found if example is not None)),
                None if used else _NO_RECORDS,
                tuple(sections),
                is_doubtful(problem, fields, source),
            )
        )
    ranked = rank_questions(problem, fields)
    return results, [Question(*places[record], gain) for record, gain in ranked if record in places]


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

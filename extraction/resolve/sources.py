"""What each source gave: its records, used or rejected, its sections, and the questions to ask of it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from extraction.memo import NO_MEMO, Memo
from extraction.pages import Page
from extraction.records.candidates import length_hint
from extraction.resolve.amendments import amend_record
from extraction.resolve.records import RecordReader
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import (
    Record,
    Region,
    RejectedRecord,
    SourceResult,
)

NO_LIST = "No list on the page holds an example, or a row of another source."
_NO_RECORDS = "None of the records in its list could be read."
OTHER_THINGS = "You said that it lists something else."
_EXCLUDED = "You excluded its section."


Places = dict[int, tuple[int, int, bool]]
"""By record: its source's position, its place there, and whether that is among the rejected ones."""

Rows = Mapping[int, Sequence[Record | RejectedRecord]]
"""By record."""


def read_records(
    problem: Problem, outcome: Outcome, excluded: Mapping[int, set[str]], apart: Rows, memo: Memo = NO_MEMO
) -> tuple[dict[int, SourceResult], Places]:
    """Each source's records, by its position. `apart` has those that were read by themselves."""
    reader, results = RecordReader(problem, outcome), {}
    places: Places = {}
    for source, (position, left_out) in enumerate(excluded.items()):
        listing = problem.listings[source]
        used: list[Record] = []
        rejected: list[RejectedRecord] = []
        for number, record in _included(reader, source, left_out, apart, memo):
            if isinstance(record, Record):
                places.setdefault(number, (position, len(used), False))
                flag = None if number in apart else outcome.findings.flags.get(number)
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


def unread(page: Page, reason: str = "") -> SourceResult:
    if reason == OTHER_THINGS:
        return SourceResult(page.name, error=reason)
    hint = " Its scripts seem to build the list: render it in a browser, or paste it." * page.may_be_shell
    return SourceResult(page.name, error=(reason or NO_LIST) + hint + length_hint(page), needs_example=True)


def rows_of(problem: Problem, outcome: Outcome, records: Collection[int]) -> Rows:
    reader, sources = RecordReader(problem, outcome), sorted({int(problem.sources[n]) for n in records})
    return {n: rows for source in sources for n, rows in _amended(reader, source) if n in records}


def _included(
    reader: RecordReader, source: int, excluded: set[str], apart: Rows, memo: Memo
) -> Iterator[tuple[int, Record | RejectedRecord]]:
    sections = reader.problem.listings[source].sections
    for (number, rows), section in zip(_amended(reader, source, memo), sections, strict=True):
        if section in excluded:
            yield number, RejectedRecord(rows[0].text, rows[0].spans, _EXCLUDED, rows[0].ref)
        else:
            yield from ((number, row) for row in apart.get(number, rows))


def _amended(
    reader: RecordReader, source: int, memo: Memo = NO_MEMO
) -> Iterator[tuple[int, list[Record | RejectedRecord]]]:
    problem, corrected = reader.problem, {number for number, _ in reader.problem.corrections}
    page, columns = problem.listings[source].page, problem.examples.columns
    for number, rows in zip(problem.records_of[source], reader.read(source, memo), strict=True):
        if number in corrected:
            answers = ((own, problem.corrections.get((number, row))) for row, own in enumerate(rows))
            rows = [amend_record(own, answer, page, columns) if answer else own for own, answer in answers]
        yield number, rows

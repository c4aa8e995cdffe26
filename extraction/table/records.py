"""Each source's records with their cells, and those left out with the reason."""

from extraction.pages.values import Convention, value_span
from extraction.training.problem import Fields, Problem
from extraction.types import Reading, Record, RejectedRecord


def read_records(problem: Problem, fields: Fields) -> list[Record | RejectedRecord]:
    examples = problem.examples
    conventions = [Convention.of(values) for values in zip(*examples.rows, strict=True)]
    records: list[Record | RejectedRecord] = []
    for number, entry in enumerate(problem.entries):
        cells = {}
        for column, (first, last) in enumerate(fields.spans[number].tolist()):
            if last:
                span = value_span(entry, first, last, conventions[column])
                cells[examples.columns[column]] = Reading(
                    entry.page.quote(span), float(fields.probabilities[number, column]), span
                )
        if cells:
            records.append(Record(entry.text, entry.spans, cells))
        else:
            records.append(RejectedRecord(entry.text, entry.spans, "It holds none of the columns."))
    return records

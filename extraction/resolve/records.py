"""Each source's records with their cells, and those left out with the reason."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from extraction.labels.fields import Fields, FieldValue
from extraction.records.entries import Entry
from extraction.records.value_spans import Convention, value_span
from extraction.resolve.series import series_around
from extraction.training.problem import Problem
from extraction.types import Reading, Record, RejectedRecord
from extraction.values.words import words_of

_LEAST_CONFIDENCE = 0.4
_SERIES_TRUST = 0.85
_UNLIKE = 0.6


class RecordReader:
    def __init__(self, problem: Problem, fields: Fields) -> None:
        self.problem, self.fields = problem, fields
        self.conventions = [Convention.of(values) for values in zip(*problem.examples.rows, strict=True)]
        self.blanks = (
            np.ones(fields.filled.shape) - fields.runners_up if fields.blanks is None else fields.blanks
        )
        spans = fields.spans.tolist()
        distinct = [
            len(
                {
                    tuple(entry.words[slice(*row[column])])
                    for entry, row in zip(problem.entries, spans, strict=True)
                }
            )
            for column in range(len(self.conventions))
        ]
        # The column of which a second value means a second row. The first wins unless it repeats much more.
        self.naming_column = int(np.argmax(np.array(distinct) >= 0.8 * max(distinct)))

    def read(self, source: int) -> Iterator[list[Record | RejectedRecord]]:
        """The rows of each entry."""
        listing, fields = self.problem.listings[source], self.fields
        seen, series = set(), self._series(source)
        for number, entry, choice in zip(
            self.problem.records_of[source], listing.entries, listing.choices, strict=True
        ):
            values = [
                FieldValue(column, first, last, float(fields.probabilities[number, column]))
                for column, (first, last) in enumerate(fields.spans[number].tolist())
                if last
            ]
            place = tuple(entry.tokens[value.first] for value in values)
            if (number, 0) not in self.problem.corrections and self._is_header(entry, values):
                reason = "It is a table's header."
            elif max((value.probability for value in values), default=0) < _LEAST_CONFIDENCE:
                is_unlike = choice.likeness < _UNLIKE
                reason = (
                    "It is written unlike the other records."
                    if is_unlike
                    else "Its text fits none of the columns."
                )
            elif place in seen or all(entry.roles[value.first].startswith("heading") for value in values):
                reason = "It adds nothing to the heading or the row above it."
            else:
                seen.add(place)
                rows = self._rows([*values, *fields.repeats.get(number, ())], series.get(number, []))
                cells = [dict(self._cell(entry, v) for v in row) for row in rows]
                yield [
                    Record(entry.text, entry.spans, own, blanks=self._blanks(number, own)) for own in cells
                ]
                continue
            yield [RejectedRecord(entry.text, entry.spans, reason)]

    def _series(self, source: int) -> dict[int, list[FieldValue]]:
        """Further names, by record. What nearly every record has beside its name is some other column."""
        column, found = self.naming_column, {}
        records = [r for r in self.problem.records_of[source] if self.fields.spans[r, column, 1]]
        for record in records:
            spans = series_around(self.problem.entries[record], *self.fields.spans[record, column].tolist())
            probability = _SERIES_TRUST * float(self.fields.probabilities[record, column])
            if names := [FieldValue(column, *span, probability) for span in spans]:
                found[record] = names
        sizes = Counter(map(len, found.values()))
        return found if max(sizes.values(), default=0) < 0.6 * len(records) else {}

    def _rows(self, values: list[FieldValue], series: list[FieldValue]) -> list[list[FieldValue]]:
        """A row per name. A value stated once belongs to all; one of several goes to the nearest name."""
        columns: dict[int, list[FieldValue]] = {}
        free = [name for name in series if all(v.last <= name.first or name.last <= v.first for v in values)]
        for value in sorted(values + free):
            columns.setdefault(value.column, []).append(value)
        names = columns.get(self.naming_column, [])
        if len(names) < 2:
            return [[max(own, key=lambda value: value.probability) for own in columns.values()]]
        return [
            [
                own[rank]
                if len(own) == len(names)
                else min(own, key=lambda value: abs(value.first - name.last))
                for own in columns.values()
            ]
            for rank, name in enumerate(names)
        ]

    def _cell(self, entry: Entry, value: FieldValue) -> tuple[str, Reading]:
        span = value_span(entry, value.first, value.last, self.conventions[value.column])
        return self.problem.examples.columns[value.column], Reading(
            entry.page.quote(span), value.probability, span
        )

    def _blanks(self, record: int, cells: dict[str, Reading]) -> dict[str, float]:
        shares = zip(self.problem.examples.columns, self.blanks[record].tolist(), strict=True)
        return {column: share for column, share in shares if column not in cells}

    def _is_header(self, entry: Entry, values: list[FieldValue]) -> bool:
        names = self.problem.examples.columns
        named = sum(tuple(entry.words[v.first : v.last]) == words_of(names[v.column]) for v in values)
        own = [block for block, borrowed in zip(entry.blocks, entry.borrowed, strict=True) if not borrowed]
        return 2 * named > len(values) or (len(entry.parts) > 1 and all(b.startswith("th.") for b in own))

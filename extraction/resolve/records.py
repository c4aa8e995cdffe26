"""Each source's records with their cells, and those left out with the reason."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from extraction.arrays import spread_evenly
from extraction.labels.fields import FieldValue
from extraction.memo import NO_MEMO, Memo
from extraction.records.numerals import with_cents
from extraction.records.value_spans import Convention, value_span
from extraction.resolve.rejection import LIKE_REJECTED, rejections
from extraction.resolve.series import series_around, series_to_end
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import Reading, Record, RecordRef, RejectedRecord
from extraction.values.numbers import decimal_mark_of

_NAMING_SAMPLE = 2_000
"""So many records show which column repeats least."""
_SERIES_TRUST = 0.85
_USUALLY_LAST = 0.7
"""Where fewer records end with their name, what follows one is more likely another column."""
_WORDLESS_TRUST = 0.99
"""For what a slot holds that the reranker cannot see: a symbol, an attribute, or nothing at all."""
_UNJUDGED_BLANK = 0.5
"""The methods without a reranker cannot tell a missing value from one that they missed."""
_ADDS_NOTHING = "It adds nothing to the heading or the row above it."


class RecordReader:
    def __init__(self, problem: Problem, outcome: Outcome) -> None:
        fields, slots = outcome.fields, outcome.slots
        self.problem, self.outcome, self.fields = problem, outcome, fields
        self.is_settled = slots.is_settled if slots else np.zeros_like(fields.filled)
        blanks = np.full(fields.filled.shape, _UNJUDGED_BLANK) if fields.blanks is None else fields.blanks
        has_words = slots.spans[:, :, 1] > 0 if slots else self.is_settled
        self.blanks = np.where(self.is_settled & ~has_words, _WORDLESS_TRUST, blanks)
        self._is_wordless = self.is_settled & ~has_words & ~fields.filled
        self._has_wordless = set(np.flatnonzero(self._is_wordless.any(axis=1)).tolist())
        self.conventions = [Convention.of(values) for values in zip(*problem.examples.rows, strict=True)]
        self.marks = [decimal_mark_of(values) for values in zip(*problem.examples.rows, strict=True)]

    @cached_property
    def naming_column(self) -> int:
        """That of which a second value means a second row. The first wins unless it repeats much more."""
        problem, sample = self.problem, spread_evenly(range(len(self.problem.entries)))[:_NAMING_SAMPLE]
        values = {
            (column, problem.sources[record], *problem.entries[record].words[first:last])
            for record in sample
            for column, (first, last) in enumerate(self.fields.spans[record].tolist())
        }
        distinct = np.bincount([value[0] for value in values])
        return int(np.argmax(distinct >= 0.8 * distinct.max()))

    def read(self, source: int, memo: Memo = NO_MEMO) -> list[list[Record | RejectedRecord]]:
        """The rows of each entry."""
        listing, reasons = self.problem.listings[source], list(rejections(self.problem, self.outcome, source))
        return memo.result(
            ("records", listing.page),
            (listing, self.outcome, reasons),
            lambda: list(self._read(source, reasons)),
        )

    def _read(self, source: int, reasons: list[str]) -> Iterator[list[Record | RejectedRecord]]:
        problem, seen, rows = self.problem, set(), self.rows(source)
        refs = problem.listings[source].refs
        for number, reason, ref in zip(problem.records_of[source], reasons, refs, strict=True):
            entry = problem.entries[number]
            # A lone row without repeats holds just the record's values.
            is_plain = len(rows[number]) == 1 and number not in self.fields.repeats
            values = rows[number][0] if is_plain else self._values(number)
            wordless = self._wordless(number, values) if number in self._has_wordless else {}
            place = frozenset(
                [entry.tokens[v.first] for v in values] + [cell.span for cell in wordless.values()]
            )
            is_borrowed = not wordless and all(entry.roles[v.first].startswith("heading") for v in values)
            if reason or place in seen or is_borrowed:
                yield [RejectedRecord(entry.text, entry.spans, reason or _ADDS_NOTHING, ref)]
                continue
            seen.add(place)
            yield [
                RejectedRecord(entry.text, entry.spans, LIKE_REJECTED, own)
                if (number, rank) in self.outcome.unwanted_rows
                else self._record(number, own, wordless | {v.column: self._cell(number, v) for v in row})
                for rank, row in enumerate(rows[number])
                for own in [replace(ref, row=rank) if rank else ref]
            ]

    def rows(self, source: int) -> dict[int, list[list[FieldValue]]]:
        """By record, the values of each of its rows."""
        series, repeats = self._series(source), self.fields.repeats
        return {
            n: self._rows([*self._values(n), *repeats.get(n, ())], series.get(n, []))
            if n in repeats or n in series
            else [self._values(n)]
            for n in self.problem.records_of[source]
        }

    def _values(self, record: int) -> list[FieldValue]:
        cells = zip(
            self.fields.spans[record].tolist(), self.fields.probabilities[record].tolist(), strict=True
        )
        return [FieldValue(column, a, b, chance) for column, ((a, b), chance) in enumerate(cells) if b]

    def _wordless(self, record: int, values: list[FieldValue]) -> dict[int, Reading]:
        """The slots' values that have no token: symbols, and attributes. They are as sure as their record."""
        slots, surest = (
            self.outcome.slots,
            max((value.probability for value in values), default=_WORDLESS_TRUST),
        )
        return {
            column: Reading(own.value, min(surest, _WORDLESS_TRUST), own.span, own.place)
            for column in np.flatnonzero(self._is_wordless[record]).tolist()
            if slots and (own := slots.values.get((record, column)))
        }

    def _record(self, number: int, ref: RecordRef, cells: dict[int, Reading]) -> Record:
        entry, names = self.problem.entries[number], self.problem.examples.columns
        blanks = {name: float(self.blanks[number, n]) for n, name in enumerate(names) if n not in cells}
        return Record(
            entry.text, entry.spans, {names[n]: cells[n] for n in sorted(cells)}, ref, blanks=blanks
        )

    def _series(self, source: int) -> dict[int, list[FieldValue]]:
        """Further names, by record. What nearly every record has beside its name is some other column."""
        column, found = self.naming_column, {}
        records = [r for r in self.problem.records_of[source] if self.fields.spans[r, column, 1]]
        lengths = np.diff(self.problem.offsets)[records]
        is_last = int((self.fields.spans[records, column, 1] == lengths).sum()) >= _USUALLY_LAST * len(
            records
        )
        for record in records:
            entry, (first, last) = self.problem.entries[record], self.fields.spans[record, column].tolist()
            spans = [*series_around(entry, first, last)] or series_to_end(entry, first, last) * is_last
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

    def _cell(self, record: int, value: FieldValue) -> Reading:
        entry, slots = self.problem.entries[record], self.outcome.slots
        if slots and slots.spans[record, value.column].tolist() == [value.first, value.last]:
            span = slots.values[record, value.column].span
        else:
            span = value_span(entry, value.first, value.last, self.conventions[value.column])
        return Reading(with_cents(entry.page, span, self.marks[value.column]), value.probability, span)

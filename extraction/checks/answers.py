"""A table's cells counted against right answers."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extraction.errors import InputError
from extraction.types import Examples, Extraction, Row, ValueType
from extraction.values.compare import Likeness, Value, compare, exact_form, plain_form
from extraction.values.formats import type_values
from extraction.values.inference import infer_type
from extraction.values.parse import Context

_MAX_HOLDERS = 50
"""A value that more rows have tells too little to be worth comparing them all."""
_NAME_WEIGHT = 2
"""A text that only two rows share pairs them. A number or a date takes a second value."""

Values = tuple[Value, ...]
"""A row's, in the order of their columns' names, so that no file's order of columns matters."""


class Counts(NamedTuple):
    right: int
    found: int
    wanted: int


class AnswerKey:
    """Right answers, as rows under some of the examples' columns. The examples' own rows are not scored."""

    def __init__(
        self, examples: Examples, columns: Sequence[str], rows: Sequence[Sequence[str]], *, is_complete: bool
    ) -> None:
        """Unless the rows are complete, others don't count. Raises InputError if they can score nothing."""
        known = {name.strip().casefold() for name in examples.columns}
        if unknown := [name for name in columns if name.strip().casefold() not in known]:
            raise InputError(f"The answers have a column “{unknown[0]}” that the examples lack.")
        names = list(map(examples.column_named, columns))
        self.columns, self.is_complete = sorted(names), is_complete
        self._answers = {name: [row[at].strip() for row in rows] for at, name in enumerate(names)}
        self._examples = {
            name: [row[examples.columns.index(name)].strip() for row in examples.rows] for name in names
        }
        types = {
            name: dict(examples.types).get(name) or infer_type([], [(list(filter(None, own)), Context())])
            for name, own in self._answers.items()
        }
        if not self._count([], types).wanted:
            raise InputError(
                "The answers hold only the examples’ own rows, which are not scored. Add some other rows."
            )

    def count(self, table: Extraction) -> Counts:
        return self._count(
            [tuple(_value_in(row, name) for name in self.columns) for row in table.rows], table.types
        )

    def _count(self, rows: list[Values], types: Mapping[str, ValueType]) -> Counts:
        rows = sorted(rows, key=_texts)
        answers, examples = (self._typed(own, types, rows) for own in (self._answers, self._examples))
        answer_of = _pair(rows, answers)
        skipped, unscored = (set(_pair(examples, own).values()) for own in (rows, answers))
        right = found = 0
        for number, row in enumerate(rows):
            answer = answer_of.get(number)
            if answer is not None and answer not in unscored:
                found += _filled(row)
                right += sum(map(_is_right, row, answers[answer]))
            elif answer is None and self.is_complete and number not in skipped:
                found += _filled(row)
        return Counts(right, found, sum(_filled(row) for n, row in enumerate(answers) if n not in unscored))

    def _typed(
        self, texts: Mapping[str, list[str]], types: Mapping[str, ValueType], rows: Sequence[Values]
    ) -> list[Values]:
        """A text that the table has means what it does there."""
        columns = []
        for at, name in enumerate(self.columns):
            typed = type_values(texts[name], types[name], Context()).values
            known = {text: Value(text, *own[1:]) for text, own in typed.items()}
            known |= {row[at].text: row[at] for row in rows if row[at].typed}
            columns.append([known.get(text) or Value(text) for text in texts[name]])
        return sorted(zip(*columns, strict=True), key=_texts)


def _value_in(row: Row, column: str) -> Value:
    cell = row.cells.get(column)
    return Value(cell.value, cell.typed, cell.unit) if cell else Value("")


def _texts(row: Values) -> tuple[str, ...]:
    return tuple(value.text for value in row)


def _filled(row: Values) -> int:
    return sum(map(bool, _texts(row)))


def _is_right(value: Value, answer: Value) -> bool:
    if not value.text or value.text == answer.text:
        return bool(value.text)
    if value.typed and answer.typed:
        return compare(value, answer) == Likeness.SAME
    return _plain(value.text) == _plain(answer.text)


def _plain(text: str) -> str:
    return plain_form(text) or text


def _forms(row: Values) -> tuple[str, ...]:
    """Without units, since an answer may leave them out."""
    return tuple(exact_form("", value.typed) if value.typed else _plain(value.text) for value in row)


def _pair(ones: Sequence[Values], others: Sequence[Values]) -> dict[int, int]:
    """One to one: equal rows first, and then those that share rare values."""
    pairs: dict[int, int] = {}
    for form_of in (_texts, _forms):
        taken, waiting = set(pairs.values()), defaultdict(list)
        for number in reversed(range(len(others))):
            if number not in taken:
                waiting[form_of(others[number])].append(number)
        for number, row in enumerate(ones):
            if number not in pairs and (equal := waiting[form_of(row)]):
                pairs[number] = equal.pop()
    taken, weights = set(pairs.values()), _weights(ones, others, pairs)
    for one, other in sorted(weights, key=lambda pair: (-weights[pair], pair)):
        if weights[one, other] > 1 and one not in pairs and other not in taken:
            pairs[one] = other
            taken.add(other)
    return pairs


def _weights(
    ones: Sequence[Values], others: Sequence[Values], paired: Mapping[int, int]
) -> dict[tuple[int, int], float]:
    """A shared value counts the less, the more rows have it."""
    holders: dict[tuple[int, str], list[int]] = defaultdict(list)
    for number, row in enumerate(others):
        for cell in enumerate(_forms(row)):
            holders[cell].append(number)
    popularity = Counter(cell for row in ones for cell in enumerate(_forms(row)))
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for number, row in enumerate(ones):
        for cell in () if number in paired else enumerate(_forms(row)):
            worth = 1 if row[cell[0]].typed else _NAME_WEIGHT
            for other in holders[cell] if cell[1] and len(holders[cell]) <= _MAX_HOLDERS else ():
                weights[number, other] += worth / max(len(holders[cell]), popularity[cell])
    return weights

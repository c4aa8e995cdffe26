"""Which columns identify a row."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from extraction.agreement.linkage import Pair
from extraction.values.compare import Likeness, Value, compare, exact_form, plain_form

_NUMBER = re.compile(r"-?[\d.]+")
_REPEAT_SHARE = 0.03
_LEAST_AGREEMENT = 0.6
"""A column on which sources differ more often than this, such as a remark, identifies nothing."""


@dataclass(frozen=True)
class Listed:
    """The values of all records, and the source of each. An empty value has no text."""

    rows: Sequence[tuple[Value, ...]]
    sources: Sequence[int]

    @property
    def columns(self) -> range:
        return range(len(self.rows[0]))

    @cached_property
    def forms(self) -> list[tuple[str, ...]]:
        """Equal where values are, whatever their spelling."""
        return [
            tuple(exact_form(*v[:3]) if v.typed else plain_form(v.text) for v in row) for row in self.rows
        ]

    def filled(self, column: int) -> int:
        return sum(bool(row[column]) for row in self.forms)

    def twins(self, columns: Sequence[int], *, within_source: bool) -> list[list[int]]:
        """The groups of records that are equal in these columns."""
        groups = defaultdict(list)
        for record, (row, source) in enumerate(zip(self.forms, self.sources, strict=True)):
            if row[columns[0]]:
                groups[source * within_source, *(row[c] for c in columns)].append(record)
        return [group for group in groups.values() if len(group) > 1]

    def pairs_by(self, columns: Sequence[int]) -> list[Pair]:
        """Records of different sources that are equal in these columns, where no source has two such."""
        groups = self.twins(columns, within_source=False)
        unique = (group for group in groups if len({self.sources[record] for record in group}) == len(group))
        return [pair for group in unique for pair in combinations(group[:6], 2)]

    def agreement(self, pairs: Sequence[Pair], column: int) -> float:
        """The share of pairs that don't contradict each other in a column."""
        values = ((self.rows[a][column], self.rows[b][column]) for a, b in pairs)
        found = [compare(one, other) for one, other in values if one.text and other.text]
        return 1 - found.count(Likeness.DIFFERENT) / (len(found) + 2)


def infer_key(listed: Listed) -> tuple[int, ...]:
    """The column that best tells a source's records apart, and any that are needed where it repeats."""
    key = [max(listed.columns, key=lambda column: _naming_power(listed, column))]
    while True:
        repeats, pairs = listed.twins(key, within_source=True), listed.pairs_by(key)
        gains = {
            column: sum(_split_count(listed, group, column) for group in repeats)
            for column in listed.columns
            if column not in key and listed.agreement(pairs, column) >= _LEAST_AGREEMENT
        }
        useful = [column for column, gain in gains.items() if gain >= _REPEAT_SHARE * len(listed.rows)]
        if not useful:
            return tuple(key)
        key.append(max(useful, key=lambda column: gains[column] ** 0.5 * listed.filled(column)))


def _naming_power(listed: Listed, column: int) -> float:
    rows = list(zip(listed.forms, listed.rows, listed.sources, strict=True))
    seen = {(source, forms[column]): values[column] for forms, values, source in rows if forms[column]}
    spread = Counter(form for _, form in seen)
    shared = sum(count for count in spread.values() if count > 1) / max(len(seen), 1)
    is_text = sum(not (v.typed or form[-1].isdecimal()) for (_, form), v in seen.items()) / max(len(seen), 1)
    # People put the name first, and a number that happens not to repeat is seldom one. An amount never is.
    is_first = column == 0 and 2 * sum(map(_is_amount, seen.values())) <= len(seen)
    return len(seen) / len(listed.rows) * (1 + 0.25 * shared + 0.1 * is_text + 0.18 * is_first)


def _is_amount(value: Value) -> bool:
    """A price or a measure, which changes while the thing stays the same."""
    return bool(value.typed and _NUMBER.fullmatch(value.typed) and (value.unit or "." in value.typed))


def _split_count(listed: Listed, group: list[int], column: int) -> int:
    values = {listed.forms[r][column]: listed.rows[r][column] for r in group if listed.forms[r][column]}
    first = next(iter(values.values()), Value(""))
    return sum(compare(first, value) == Likeness.DIFFERENT for value in values.values())

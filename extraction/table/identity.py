"""Which columns identify a row, and which records are the same row."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from extraction.matching.sightings import Values
from extraction.matching.similarity import close_pairs, rarities, scale_rows, term_matrix
from extraction.pages.words import bulk_of, words_of
from extraction.table.likeness import Likeness, likeness, plain_form

_STABLE = 0.85
_REPEAT_SHARE = 0.03
_NEIGHBOURS = 8
_LONG_NAME = 25

Pair = tuple[int, int]


@dataclass(frozen=True)
class Listed:
    """The values of all records, and the source of each."""

    rows: Sequence[Values]
    sources: Sequence[int]


def infer_key(listed: Listed) -> tuple[int, ...]:
    """The column that best tells a source's records apart, and any that are needed where it repeats."""
    columns = range(len(listed.rows[0]))
    key = [max(columns, key=lambda column: _naming_power(listed, column))]
    while True:
        repeats = _groups(listed, key)
        gains = {c: sum(_split_count(listed, group, c) for group in repeats) for c in columns if c not in key}
        useful = [c for c, gain in gains.items() if gain >= _REPEAT_SHARE * len(listed.rows)]
        useful = [c for c in useful if _agreement(listed, _same_key_pairs(listed, key), c) >= 0.6]
        if not useful:
            return tuple(key)
        key.append(max(useful, key=lambda column: gains[column] * _coverage(listed, column)))


def _coverage(listed: Listed, column: int) -> float:
    return sum(bool(row[column]) for row in listed.rows) / len(listed.rows)


def _naming_power(listed: Listed, column: int) -> float:
    seen = {
        (source, plain_form(row[column]))
        for row, source in zip(listed.rows, listed.sources, strict=True)
        if row[column]
    }
    spread = Counter(form for _, form in seen)
    shared = sum(count for count in spread.values() if count > 1) / max(len(seen), 1)
    is_text = sum(not form[-1:].isdecimal() for _, form in seen) / max(len(seen), 1)
    # People put the name first, and a number that happens not to repeat is seldom one.
    return len(seen) / len(listed.rows) * (1 + 0.1 * shared + 0.08 * is_text + 0.12 * (column == 0))


def _groups(listed: Listed, key: Sequence[int], *, within_source: bool = True) -> list[list[int]]:
    groups = defaultdict(list)
    for record, (row, source) in enumerate(zip(listed.rows, listed.sources, strict=True)):
        if row[key[0]]:
            groups[source * within_source, *(plain_form(row[column]) for column in key)].append(record)
    return [group for group in groups.values() if len(group) > 1]


def _split_count(listed: Listed, group: list[int], column: int) -> int:
    values = [value for record in group if (value := listed.rows[record][column])]
    return len({plain_form(v) for v in values[1:] if likeness(values[0], v) == Likeness.DIFFERENT})


def _same_key_pairs(listed: Listed, key: Sequence[int]) -> list[Pair]:
    """Records of different sources with a key that none of those sources repeats."""
    groups = _groups(listed, key, within_source=False)
    unique = (g for g in groups if len({listed.sources[record] for record in g}) == len(g))
    return [pair for group in unique for pair in combinations(group[:6], 2)]


def _agreement(listed: Listed, pairs: Sequence[Pair], column: int) -> float:
    values = [(listed.rows[a][column], listed.rows[b][column]) for a, b in pairs]
    alike = [likeness(one, other) >= Likeness.RELATED for one, other in values if one and other]
    return (sum(alike) + 2) / (len(alike) + 2)


def group_records(listed: Listed, key: Sequence[int]) -> list[list[int]]:
    """Join the surest pairs first, and never two groups of which any two records clash."""
    judge = _Judge(listed, key)
    groups = {record: [record] for record in range(len(listed.rows))}
    group_of = list(groups)
    links = [(-score, a, b) for a, b in judge.candidates() if (score := judge.score(a, b)) > 0]
    for _, a, b in sorted(links):
        kept, joined = sorted((group_of[a], group_of[b]))
        if kept != joined and not judge.clash(groups[kept], groups[joined]):
            for record in groups[joined]:
                group_of[record] = kept
            groups[kept] += groups.pop(joined)
    return [sorted(group) for group in groups.values()]


class _Judge:
    """Weighs a pair of records by how this table's columns behave."""

    def __init__(self, listed: Listed, key: Sequence[int]) -> None:
        self.rows, self.sources, self.key = listed.rows, listed.sources, key
        self.others = [column for column in range(len(self.rows[0])) if column not in key]
        pairs = _same_key_pairs(listed, key)
        self.stable = {c for c in self.others if _agreement(listed, pairs, c) >= _STABLE}
        self.aliases = {c for c in range(len(self.rows[0])) if c != key[0] and self._names_rows(listed, c)}
        self.blocks = [_groups(listed, [column], within_source=False) for column in (key[0], *self.aliases)]

    def _names_rows(self, listed: Listed, column: int) -> bool:
        """Whether records that share this column's value have like names, though often not the same."""
        names = [
            (self.rows[a][self.key[0]], self.rows[b][self.key[0]])
            for a, b in _same_key_pairs(listed, [column])
        ]
        found = [likeness(one, other) for one, other in names if one and other]
        loose = sum(Likeness.RELATED <= level <= Likeness.PART for level in found)
        repeats = sum(len(group) - 1 for group in _groups(listed, [column]))
        is_unique = repeats <= 0.05 * _coverage(listed, column) * len(self.rows)
        return is_unique and loose >= 3 and found.count(Likeness.DIFFERENT) <= 0.1 * len(found)

    def candidates(self) -> set[Pair]:
        pairs = {pair for groups in self.blocks for group in groups for pair in self._pairs_in(group)}
        firsts = list(
            {
                plain_form(row[self.key[0]]): r
                for r, row in reversed(list(enumerate(self.rows)))
                if row[self.key[0]]
            }.values()
        )
        twins = {group[0]: group for group in self.blocks[0]}
        for a, b in _similar([self.rows[record][self.key[0]] for record in firsts]):
            ones, others = (twins.get(firsts[i], [firsts[i]])[:_NEIGHBOURS] for i in (a, b))
            pairs.update((min(pair), max(pair)) for pair in product(ones, others))
        return pairs

    def _pairs_in(self, group: list[int]) -> Iterator[Pair]:
        """Neighbours in sorted order stand for all pairs, which a common value would make too many."""
        order = sorted(group, key=lambda r: [plain_form(self.rows[r][c]) for c in (*self.key, *self.others)])
        for place, a in enumerate(order):
            yield from ((min(a, b), max(a, b)) for b in order[place + 1 : place + 1 + _NEIGHBOURS])

    def _levels(self, a: int, b: int) -> dict[int, Likeness]:
        values = enumerate(zip(self.rows[a], self.rows[b], strict=True))
        return {column: likeness(one, other) for column, (one, other) in values if one and other}

    def score(self, a: int, b: int) -> float:
        """Above 0 for the same row, and higher the surer that is."""
        levels = self._levels(a, b)
        if self._conflict(a, b, levels):
            return 0.0
        name = levels.pop(self.key[0], None)
        agreed = sum(level >= Likeness.TYPO for level in levels.values())
        related = sum(level >= Likeness.RELATED for level in levels.values())
        against = sum(level == Likeness.DIFFERENT for c, level in levels.items() if c in self.stable)
        by_alias = any(levels.get(column) == Likeness.SAME for column in self.aliases)
        if name is None or name <= Likeness.PART:
            is_same = (
                not against
                and name != Likeness.DIFFERENT
                and (by_alias or (name == Likeness.PART and agreed >= 2 and not self._is_sequel(a, b)))
            )
        else:
            is_same = name == Likeness.SAME or not against or related > against or self._is_long(a, b)
        return (3 + (name or 0) + agreed + related / 2 - against) * is_same

    def _is_sequel(self, a: int, b: int) -> bool:
        short, long = sorted((words_of(self.rows[r][self.key[0]]) for r in (a, b)), key=len)
        return long[: len(short)] == short

    def _is_long(self, a: int, b: int) -> bool:
        return min(bulk_of(plain_form(self.rows[r][self.key[0]])) for r in (a, b)) >= _LONG_NAME

    def _conflict(self, a: int, b: int, levels: dict[int, Likeness]) -> bool:
        if any(levels.get(column) == Likeness.DIFFERENT for column in self.key):
            return True
        differing = [c for c in self.others if levels.get(c) == Likeness.DIFFERENT]
        name = levels.get(self.key[0], Likeness.SAME)
        if self.sources[a] == self.sources[b]:
            return name < Likeness.TYPO or bool(differing and not self._is_long(a, b))
        against = [column for column in differing if column in self.stable]
        if not against or self._is_long(a, b) or not any(map(str.isalpha, self.rows[a][self.key[0]])):
            return False
        agreed = sum(levels.get(column, 0) >= Likeness.RELATED for column in self.others)
        # Sources often differ on one number. Another author, or other dates throughout, is another thing.
        return len(against) > agreed + (len(against) > 1 and agreed) - 0 and (
            len(against) > 1 or not plain_form(self.rows[a][against[0]])[-1:].isdecimal()
        )

    def clash(self, ones: list[int], others: list[int]) -> bool:
        pairs = list(product(ones[:30], others[:30]))
        conflicts = [(a, b) for a, b in pairs if self._conflict(a, b, self._levels(a, b))]
        return 2 * len(conflicts) > len(pairs) or any(
            self.sources[a] == self.sources[b] for a, b in conflicts
        )


def _similar(names: Sequence[str]) -> Iterator[Pair]:
    """Pairs of names that share rare words, or the letters at one end."""
    if len(names) < 2:
        return
    terms = term_matrix([[*words_of(n), f"{plain_form(n)[:6]}…", f"…{plain_form(n)[-6:]}"] for n in names])
    weighted = terms * rarities(terms)
    ones, others, shares = close_pairs(terms, scale_rows(weighted, weighted.sum(axis=1)), _NEIGHBOURS)
    close = np.flatnonzero((shares >= 0.15) & (ones != others))
    yield from zip(ones[close].tolist(), others[close].tolist(), strict=True)

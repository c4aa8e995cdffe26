"""Which records are the same row."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from extraction.arrays import Ints
from extraction.records.row_matches import Values
from extraction.resolve.key import Listed, Pair
from extraction.values.compare import Likeness, is_respelled, likeness, plain_form, share_script
from extraction.values.similarity import Index, rarities, scale_rows, term_matrix
from extraction.values.words import bulk_of, words_of

_STABLE = 0.85
_NEIGHBOURS = 8
_TELLING_NAME = 15
_LONG_NAME = 22
_FEW_VALUES = 12
_COMPARED = 30
_REMEMBERED = 100_000
_BATCH = 10_000


class Group(NamedTuple):
    records: list[int]
    may_be_duplicate: bool
    """Whether a larger group, kept apart, has much the same name and other values."""


def group_records(
    listed: Listed, key: Sequence[int], said: Sequence[tuple[int, int, bool]], *, key_is_chosen: bool
) -> list[Group]:
    """Join the surest pairs first, and never two groups that clash.

    `said` has the pairs that the user has joined or parted, those that take precedence first.
    """
    judge = _Judge(listed, key, key_is_chosen)
    groups = {record: [record] for record in range(len(listed.rows))}
    group_of = list(groups)
    parted: list[Pair] = []
    clashed: set[tuple[int, ...]] = set()

    def join(a: int, b: int, *, is_forced: bool) -> None:
        kept, joined = sorted((group_of[a], group_of[b]))
        if kept == joined or any({group_of[x], group_of[y]} == {kept, joined} for x, y in parted):
            return
        # Groups only grow, so two that clashed at these sizes need no second look.
        state = (kept, joined, len(groups[kept]), len(groups[joined]))
        if not is_forced and (state in clashed or judge.clash(groups[kept], groups[joined])):
            clashed.add(state)
        else:
            for record in groups[joined]:
                group_of[record] = kept
            groups[kept] += groups.pop(joined)

    candidates = judge.candidates()
    parted += [
        (a, b) for n, (a, b, is_one) in enumerate(said) if not is_one and not _is_joined(a, b, said[:n])
    ]
    scores = np.fromiter(starmap(judge.score, _each(candidates)), float)
    for a, b in _each(candidates[np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]]):
        join(a, b, is_forced=False)
    for n, (a, b, is_one) in enumerate(said):
        if is_one:
            parted = [(x, y) for x, y, is_same in said[:n] if not is_same]
            join(a, b, is_forced=True)
    sources = {name: {listed.sources[record] for record in group} for name, group in groups.items()}

    def is_repeat(a: int, b: int) -> bool:
        """Whether one source has a name twice that the others have once."""
        few, many = sorted((sources[group_of[a]], sources[group_of[b]]), key=len)
        return len(few) == 1 < len(many) and judge.levels(a, b).get(judge.name) == Likeness.SAME

    doubted = {
        min(group_of[a], group_of[b], key=lambda name: (len(groups[name]), -name))
        for a, b in _each(candidates)
        if group_of[a] != group_of[b]
        and (sources[group_of[a]].isdisjoint(sources[group_of[b]]) or is_repeat(a, b))
        and judge.is_near(a, b)
    }
    return [Group(sorted(group), name in doubted) for name, group in groups.items()]


def _each(pairs: Ints) -> Iterator[Pair]:
    """A large table has a million pairs, which as tuples would take much memory."""
    for start in range(0, len(pairs), _BATCH):
        yield from pairs[start : start + _BATCH].tolist()


def _is_joined(a: int, b: int, said: Sequence[tuple[int, int, bool]]) -> bool:
    return any(is_one and {x, y} == {a, b} for x, y, is_one in said)


class _Judge:
    """Weighs a pair of records by how this table's columns behave."""

    def __init__(self, listed: Listed, key: Sequence[int], key_is_chosen: bool) -> None:
        self.listed, self.key, self.name, self.key_is_chosen = listed, key, key[0], key_is_chosen
        self.others = [column for column in listed.columns if column not in key]
        pairs = listed.pairs_by(key)
        agreement = {column: listed.agreement(pairs, column) for column in self.others}
        self.stable = {column for column, share in agreement.items() if share >= _STABLE}
        self.aliases = [
            c for c in listed.columns if c != self.name and not key_is_chosen and self._names_rows(c)
        ]
        values = {c: {plain_form(row[c]) for row in listed.rows if row[c]} for c in self.others}
        self.categories = {c for c in self.others if len(values[c]) <= min(_FEW_VALUES, listed.filled(c) / 5)}
        # Many sources give the very same values, and the first record with those stands for all.
        firsts: dict[Values, int] = {}
        self.twins = [firsts.setdefault(row, record) for record, row in enumerate(listed.rows)]
        remembered = lru_cache(_REMEMBERED)
        self._twin_levels = remembered(self._levels)
        self._twin_conflict = remembered(partial(self._contradict, is_repeat=False))
        self._twin_score = remembered(partial(self._score, is_repeat=False))

    def levels(self, a: int, b: int) -> dict[int, Likeness]:
        return self._twin_levels(self.twins[a], self.twins[b])

    def _names_rows(self, column: int) -> bool:
        """Whether records that share this column's value have like names, though often not the same."""
        listed = self.listed
        found = listed.likenesses(listed.pairs_by([column]), self.name)
        loose = sum(Likeness.RELATED <= level <= Likeness.PART for level in found)
        repeats = sum(len(group) - 1 for group in listed.twins([column], within_source=True))
        is_unique = repeats <= 0.05 * listed.filled(column)
        is_number = len(found) >= 10 and all(
            row[column][-1:].isdecimal() for row in listed.rows if row[column]
        )
        return is_unique and (loose >= 3 or is_number) and found.count(Likeness.DIFFERENT) <= 0.1 * len(found)

    def candidates(self) -> Ints:
        """Shape (pairs, 2), sorted: those with an equal or a similar name, or an equal alias."""
        size = len(self.listed.rows)
        codes = np.fromiter((min(pair) * size + max(pair) for pair in self._pairs()), np.int64)
        return np.column_stack(np.divmod(np.unique(codes), size))

    def _pairs(self) -> Iterator[Pair]:
        rows = self.listed.rows
        for column in (self.name, *self.aliases):
            for group in self.listed.twins([column], within_source=False):
                yield from self._neighbours(group)
        holders: dict[str, list[int]] = {}
        for record, row in enumerate(rows):
            if row[self.name]:
                holders.setdefault(plain_form(row[self.name]), []).append(record)
        groups = list(holders.values())
        for a, b in _similar([rows[group[0]][self.name] for group in groups]):
            yield from product(groups[a][:_NEIGHBOURS], groups[b][:_NEIGHBOURS])

    def _neighbours(self, group: list[int]) -> Iterator[Pair]:
        """Neighbours in sorted order stand for all pairs, of which a common value would make too many."""
        rows = self.listed.rows
        order = sorted(group, key=lambda r: [plain_form(rows[r][c]) for c in (*self.key, *self.others)])
        for place, a in enumerate(order):
            yield from ((a, b) for b in order[place + 1 : place + 1 + _NEIGHBOURS])

    def _levels(self, a: int, b: int) -> dict[int, Likeness]:
        values = enumerate(zip(self.listed.rows[a], self.listed.rows[b], strict=True))
        return {
            column: likeness(one, other)
            for column, (one, other) in values
            if one and other and (column in self.key or share_script(one, other))
        }

    def score(self, a: int, b: int) -> float:
        """Above 0 for the same row, and higher the surer that is."""
        if self.listed.sources[a] == self.listed.sources[b]:
            return self._score(a, b, is_repeat=True)
        return self._twin_score(self.twins[a], self.twins[b])

    def _score(self, a: int, b: int, *, is_repeat: bool) -> float:
        if self._contradict(a, b, is_repeat=is_repeat):
            return 0.0
        levels = dict(self.levels(a, b))
        name = levels.pop(self.name, None)
        agreed = sum(level >= Likeness.TYPO for level in levels.values())
        related = sum(level >= Likeness.RELATED for level in levels.values())
        against = sum(
            level == Likeness.DIFFERENT for column, level in levels.items() if column in self.stable
        )
        if name is not None and name > Likeness.PART:
            is_same = name == Likeness.SAME or not against or related > against or self._is_long(a, b)
        elif any(levels.get(column) == Likeness.SAME for column in self.aliases):
            is_same = against < related
        elif name is not None and is_respelled(*(self.listed.rows[r][self.name] for r in (a, b))):
            is_same = agreed > against or (self._is_long(a, b) and related > against)
        elif name == Likeness.RELATED and plain_form(self.listed.rows[a][self.name])[-1:].isdecimal():
            is_same = not against and any(levels[c] >= Likeness.PART for c in levels.keys() - self.categories)
        else:
            is_same = name == Likeness.PART and not against and related >= self._proof_needed(a, b)
        return (3 + (name or 0) + agreed + related / 2 - against) * is_same

    def is_near(self, a: int, b: int) -> bool:
        levels = self.levels(a, b)
        name = levels.get(self.name, Likeness.DIFFERENT)
        others = [
            level for column, level in levels.items() if column != self.name and column not in self.categories
        ]
        is_backed = bool(others) and min(others) >= Likeness.PART
        return name >= Likeness.SUBTITLE or (name >= Likeness.RELATED and is_backed)

    def _proof_needed(self, a: int, b: int) -> float:
        """How many other columns must agree for a name and the same with fewer words to be one thing."""
        short, long = sorted(
            (words_of(self.listed.rows[r][self.name]) for r in (a, b)), key=lambda w: len("".join(w))
        )
        if long[: len(short)] == short:  # as a sequel's title starts with the first book's
            return np.inf
        if (
            len(short) > 1
            and any(len(word) == 1 and word not in long for word in short)
            and len(short) == len(long)
        ):
            return 0
        is_telling = bulk_of("".join(short)) >= _TELLING_NAME
        return (
            1 if is_telling or (len(short) > 1 and short[0][0] == long[0][0] and short[-1] == long[-1]) else 2
        )

    def _is_long(self, a: int, b: int) -> bool:
        """Two things hardly share a long name by chance."""
        return min(bulk_of(plain_form(self.listed.rows[r][self.name])) for r in (a, b)) >= _LONG_NAME

    def _contradict(self, a: int, b: int, *, is_repeat: bool) -> bool:
        if is_repeat and not self.key_is_chosen:
            return self.twins[a] != self.twins[b]
        levels = self.levels(a, b)
        if any(levels.get(column) == Likeness.DIFFERENT for column in self.key):
            return True
        if is_repeat and levels.get(self.name, Likeness.SAME) < Likeness.TYPO:
            return not (levels[self.name] == Likeness.SUBTITLE and self._is_long(a, b))
        differing = [column for column in self.others if levels.get(column) == Likeness.DIFFERENT]
        if self.key_is_chosen:
            return False
        row = self.listed.rows[a]
        against = [column for column in differing if column in self.stable]
        if not against or self._is_long(a, b) or not any(map(str.isalpha, row[self.name])):
            return False
        # Sources often differ on one number or category. Another author, or all dates, is another thing.
        agreed = sum(levels.get(column, 0) >= Likeness.RELATED for column in self.others)
        is_slight = against[0] in self.categories or any(map(str.isdecimal, row[against[0]]))
        return len(against) > agreed and not (is_slight and len(against) == 1)

    def clash(self, ones: list[int], others: list[int]) -> bool:
        sources = self.listed.sources
        pairs = [(min(pair), max(pair)) for pair in product(ones[:_COMPARED], others[:_COMPARED])]
        if any(self._contradict(a, b, is_repeat=True) for a, b in pairs if sources[a] == sources[b]):
            return True
        twins = self.twins
        across = (self._twin_conflict(twins[a], twins[b]) for a, b in pairs if sources[a] != sources[b])
        return 2 * sum(across) > len(pairs)


def _similar(names: Sequence[str]) -> Iterator[Pair]:
    """Pairs of names that share rare words, or the letters at one end."""
    if len(names) < 2:
        return
    terms = term_matrix([[*words_of(n), f"{plain_form(n)[:4]}…", f"…{plain_form(n)[-4:]}"] for n in names])
    weighted = terms * rarities(terms)
    index = Index(scale_rows(weighted, weighted.sum(axis=1)))
    ones, others, shares = index.close_pairs(terms, _NEIGHBOURS, np.ones(len(names), bool))
    close = np.flatnonzero((shares >= 0.1) & (ones != others))
    yield from zip(ones[close].tolist(), others[close].tolist(), strict=True)

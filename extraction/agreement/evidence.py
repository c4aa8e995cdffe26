"""The odds that two records of different sources are one thing, after Fellegi and Sunter (1969).

The odds start from how much else the two sources share. Each column multiplies them by m / u: how often
records of one thing compare as these do, over how often those of two things would. The rarer an agreeing
value, the smaller u. The overlaps and m are estimated from the pairs themselves, by EM.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from extraction.agreement.key import Listed
from extraction.agreement.linkage import each_pair
from extraction.arrays import Floats, Ints, Mask, expit
from extraction.values.compare import Likeness, Value, compare, is_respelled, share_script
from extraction.values.numbers import are_scattered
from extraction.values.words import bulk_of, words_of

UNKNOWN = len(Likeness)
"""The level of a pair in which a value is missing."""
# By level, from DIFFERENT to SAME: how the name, other text, numbers and whole dates of one thing compare.
_USUAL = np.array([
    [0.0005, 0.004, 0.015, 0.03, 0.03, 0.92],
    [0.004, 0.03, 0.06, 0.01, 0.03, 0.866],
    [0.01, 0.005, 0.02, 0.002, 0.002, 0.96],
    [0.0001, 0.001, 0.02, 0.001, 0.001, 0.977],
])  # fmt: skip
_USUAL_WEIGHT = 10
"""In pairs."""
_LEAST_OF_USUAL = 0.25
"""Pairs that differ are not counted as matches, so the estimate alone would drive their share to 0."""
# By level: the least chance that the values of two things are so alike, and how much likelier than equality.
_LEAST_CHANCE = np.array([1, 1e-2, 1e-4, 1e-6, 1e-6, 1e-8])
_NEAR_MISSES = np.array([1, 10, 3, 0.3, 0.1, 1])
# A text's chance falls tenfold with so many letters, from that of a single one.
_LETTERS_PER_DECADE, _SHORTEST_CHANCE = 5, 0.003
# The same for the digits of a number, after as many as a year has.
_DIGITS_PER_DECADE, _NUMBER_CHANCE, _YEAR_DIGITS = 3, 0.01, 4
_TELLING_CHANCE = 1e-4
"""A value that is rarer by its length is not taken for common, though its column has many repeats."""
_LONG_NAME_CHANCE = 1e-7
"""That of about 22 letters."""
_LEAST_OVERLAP = 0.02
"""How many records two sources are expected to share where nothing shows that they share any."""
_TELLING_SHARE = 0.25
"""Two sources that share so many of their names list the same things, though no other column says so."""
_BACKING = 1.5
"""The weight from a second column that makes a pair a sign of overlap."""
_IDENTIFIER_REPEATS, _LEAST_IDENTIFIED = 0.1, 10
_SURNAME_BACKERS = 2
_TELLING_ENDING = 15
"""A name of so many letters is the same with a few words before it."""
_REWORDED, _LEAST_REWORDED = 0.4, 3
"""The share, and the number, of namesakes that must differ in a column. Misreadings are far fewer."""
_ROUNDS = 4
_WHOLE_DATE = re.compile(r"(\d{4}|-)-\d\d-\d\d")


class Evidence:
    def __init__(self, listed: Listed, key: Sequence[int], pairs: Ints) -> None:
        """`pairs` are the candidates, and `odds` are theirs, as logarithms."""
        self.listed, self.key, self.pairs = listed, key, pairs
        self.sources = np.unique(listed.sources, return_inverse=True)[1]
        self.sizes = np.bincount(self.sources)
        self.chances = np.column_stack([self._chances(column) for column in listed.columns])
        # One thing that a source lists twice doesn't make its name common.
        rare = self._chances(key[0], counts_repeats=False)
        self.chances[:, key[0]] = np.where(
            _are_ambiguous(listed, key[0], listed.columns), self.chances[:, key[0]], rare
        )
        kinds = np.array([_kind_of(listed, column) for column in listed.columns])
        self.is_typed = kinds > 1
        kinds[key[0]] = 0
        self.shares = usual = _USUAL[kinds]
        self.is_ambiguous = _are_ambiguous(listed, key[0], key[1:])
        self._levels_of = lru_cache(100_000)(self._compare)
        levels = self._compared(pairs)
        self.is_own_wording = self._own_wordings(levels) & (kinds == 1)
        """By source and column."""
        self.levels = self._excused(pairs, levels)
        self.is_contradicted = self.are_contradicted(pairs, self.levels)
        names = self.levels[:, key[0]]
        is_identified = self._are_identified()
        names[is_identified & (names == Likeness.RELATED)] = Likeness.PART
        # A sequel shares its author and much else with the first book, so no other evidence is enough.
        self.is_unnamed = (names <= Likeness.RELATED) | ((names == UNKNOWN) & ~is_identified)
        # "Ember Basket" is a typo of "Amber Basket" only while nothing else differs.
        is_short = (self.chances[pairs, key[0]].max(axis=1) > _LONG_NAME_CHANCE) & ~self.is_typed[key[0]]
        self.is_unnamed |= (
            is_short & (names < Likeness.SAME) & (self.levels == Likeness.DIFFERENT).any(axis=1)
        )
        self.are_namesakes = (
            (names == Likeness.SAME) & (rare[pairs].max(axis=1) < _TELLING_CHANCE) & ~self.is_typed[key[0]]
        )
        self.odds = np.zeros(0)
        prior = -np.log(self.sizes[self.sources[pairs]].max(axis=1))
        for _ in range(_ROUNDS):
            weights = self.weights(pairs, self.levels)
            prior = self._prior(self._one_to_one(prior + weights.sum(axis=1)), weights)
            self.odds = prior + weights.sum(axis=1)
            matches = self._one_to_one(self.odds)
            counts = np.array([np.bincount(own, matches, UNKNOWN + 1)[:-1] for own in self.levels.T])
            # A lone pair that differs must not vouch for itself.
            counts = (counts - 1).clip(0) + _USUAL_WEIGHT * usual
            self.shares = np.maximum(counts / counts.sum(axis=1, keepdims=True), _LEAST_OF_USUAL * usual)
            self.shares[key[0], 0] = usual[key[0], 0]

    def levels_of(self, pairs: Ints) -> Ints:
        """Shape (pairs, columns). A difference is unknown where a source words the column for itself."""
        return self._excused(pairs, self._compared(pairs))

    def _compared(self, pairs: Ints) -> Ints:
        rows = self.listed.rows
        found = (level for a, b in each_pair(pairs) for level in self._levels_of(rows[a], rows[b]))
        return np.fromiter(found, np.int64).reshape(len(pairs), len(self.listed.columns))

    def _excused(self, pairs: Ints, levels: Ints) -> Ints:
        is_excused = self.is_own_wording[self.sources[pairs]].any(axis=1) & (levels == Likeness.DIFFERENT)
        return np.where(is_excused, UNKNOWN, levels)

    def _own_wordings(self, levels: Ints) -> Mask:
        """A source words a column for itself if it shares many names with others, and differs there."""
        name = self.key[0]
        is_same = (levels[:, name] == Likeness.SAME) & ~self.is_ambiguous[self.pairs].any(axis=1)
        is_same &= _can_name(self.listed, name)
        ends = self.sources[self.pairs[is_same]].ravel()
        known, different = np.zeros((2, len(self.sizes), levels.shape[1]))
        np.add.at(known, ends, (levels[is_same] != UNKNOWN).repeat(2, axis=0))
        np.add.at(different, ends, (levels[is_same] == Likeness.DIFFERENT).repeat(2, axis=0))
        least = np.maximum(_LEAST_REWORDED, _TELLING_SHARE / 2 * self.sizes)[:, None]
        return np.asarray((different >= least) & (different >= _REWORDED * known))

    def _compare(self, one: tuple[Value, ...], other: tuple[Value, ...]) -> list[int]:
        return [
            _level(a, b, is_name=c == self.key[0]) for c, (a, b) in enumerate(zip(one, other, strict=True))
        ]

    def weights(self, pairs: Ints, levels: Ints) -> Floats:
        """Shape (pairs, columns): the logarithm of m / u."""
        known = levels % UNKNOWN
        chances = self.chances[pairs].max(axis=1) * _NEAR_MISSES[known] + _LEAST_CHANCE[known]
        weights = np.log(self.shares[np.arange(levels.shape[1]), known] / chances.clip(max=1))
        # A likeness that is no surprise says nothing either way, unless it is in the name.
        is_other = np.arange(levels.shape[1]) != self.key[0]
        weights = np.where(is_other & (known >= Likeness.RELATED), weights.clip(0), weights)
        return np.where(levels == UNKNOWN, 0, weights)

    def are_contradicted(self, pairs: Ints, levels: Ints) -> Mask:
        """The key's further columns tell things apart: dates and numbers, and text if a name needs it."""
        further = list(self.key[1:])
        counts = self.is_typed[further] | self.is_ambiguous[pairs].any(axis=1, keepdims=True)
        return np.asarray((counts & (levels[:, further] == Likeness.DIFFERENT)).any(axis=1))

    def _are_identified(self) -> Mask:
        """The pairs that an identifier, such as a serial number, shows to be one."""
        listed, names = self.listed, self.levels[:, self.key[0]]
        is_named = (names > Likeness.RELATED) & (names != UNKNOWN)
        is_identified = np.zeros(len(names), bool)
        for column in np.flatnonzero(self.is_typed).tolist():
            is_same = self.levels[:, column] == Likeness.SAME
            repeats = sum(len(group) - 1 for group in listed.twins([column], within_source=True))
            if (
                repeats <= _IDENTIFIER_REPEATS * listed.filled(column)
                and (is_same & is_named).sum() >= _LEAST_IDENTIFIED
            ):
                is_identified |= is_same
        # A surname alone will do where all else agrees.
        agreeing = ((self.levels >= Likeness.RELATED) & (self.levels != UNKNOWN)).sum(axis=1) - 1
        for number in np.flatnonzero((names == Likeness.RELATED) & (agreeing >= _SURNAME_BACKERS)):
            one, other = (listed.rows[record][self.key[0]].text for record in self.pairs[number])
            is_identified[number] |= _is_ending(one, other) and Likeness.DIFFERENT not in self.levels[number]
        return is_identified

    def _chances(self, column: int, *, counts_repeats: bool = True) -> Floats:
        """For each record, the chance that another thing has its value. Repeats within a source show that."""
        listed = self.listed
        forms = [row[column] for row in listed.forms]
        counts = Counter((source, form) for source, form in zip(listed.sources, forms, strict=True) if form)
        repeats: Counter[str] = Counter()
        for (_, form), count in counts.items():
            repeats[form] += count - 1
        # Good-Turing: the values seen twice say how common those seen once are.
        sizes = Counter(counts.values())
        unseen = 2 * sizes[2] / max(sizes[1], 2 * sizes[2], 1) / self.sizes.mean()
        seen = np.array([repeats[form] for form in forms]) / max(counts.total(), 1)
        by_length = np.array([_chance_of(row[column]) for row in listed.rows]).clip(
            max=1 / (len(repeats) + 1)
        )
        return np.asarray(
            seen * counts_repeats + unseen * (by_length / _TELLING_CHANCE).clip(max=1) + by_length
        )

    def _one_to_one(self, odds: Floats) -> Floats:
        """Each pair's probability, given that a record is at most one of another source's."""
        odds = np.where(self.is_contradicted | self.is_unnamed, 0, np.exp(odds.clip(max=50)))
        shares = []
        for own, other in (self.pairs.T, self.pairs.T[::-1]):
            rivals = np.unique(own * len(self.sizes) + self.sources[other], return_inverse=True)[1]
            shares.append(odds / (1 + np.bincount(rivals, odds)[rivals]))
        return np.asarray(np.minimum(*shares))

    def _prior(self, matches: Floats, weights: Floats) -> Floats:
        """For each pair, the odds before its values are seen, from the other pairs of its two sources."""
        ends = np.sort(self.sources[self.pairs], axis=1)
        kinds = np.unique(ends[:, 0] * len(self.sizes) + ends[:, 1], return_inverse=True)[1]
        sizes = self.sizes[ends]
        is_backed = expit(2 * (weights.sum(axis=1) - weights.max(axis=1) - _BACKING))
        backed, bare = (
            np.bincount(kinds, own)[kinds] - own for own in (matches * is_backed, matches * (1 - is_backed))
        )
        shared = backed + bare * ((backed + bare) / (_TELLING_SHARE * sizes.min(axis=1))).clip(0, 1) ** 2
        return np.asarray(np.log((shared.clip(0) + _LEAST_OVERLAP) / sizes.prod(axis=1)))


def _are_ambiguous(listed: Listed, name: int, columns: Sequence[int]) -> Mask:
    """The records whose name some source gives to things that differ in one of `columns`."""
    names = set()
    for first, *others in listed.twins([name], within_source=True):
        pairs = ((listed.rows[first][c], listed.rows[other][c]) for other in others for c in columns)
        if any(_level(a, b, is_name=False) == Likeness.DIFFERENT for a, b in pairs):
            names.add(listed.forms[first][name])
    return np.array([row[name] in names for row in listed.forms])


def _can_name(listed: Listed, column: int) -> bool:
    """Unrelated lists share their ranks, years and dates. They don't share words, or scattered numbers."""
    typed = {row[column].typed for row in listed.rows if row[column].text}
    numbers = [int(own) for own in typed if own and own.isdecimal()]
    return _kind_of(listed, column) == 1 or (2 * len(numbers) > len(typed) and are_scattered(numbers))


def _kind_of(listed: Listed, column: int) -> int:
    """The row of `_USUAL` for most of a column's values."""
    typed = [row[column].typed for row in listed.rows if row[column].text]
    kinds = Counter(1 if not own else 3 if _WHOLE_DATE.match(own) else 2 for own in typed)
    return max(kinds, key=kinds.__getitem__, default=1)


def _level(one: Value, other: Value, *, is_name: bool) -> int:
    if not one.text or not other.text or one.is_approximate or other.is_approximate:
        return UNKNOWN
    if not is_name and not share_script(one.text, other.text):
        return UNKNOWN
    level = compare(one, other)
    if not is_name or (one.typed and other.typed) or level > Likeness.PART:
        return level
    short, long = sorted((words_of(one.text), words_of(other.text)), key=len)
    if is_respelled(one.text, other.text) or (level == Likeness.RELATED and "".join(short).isdecimal()):
        return Likeness.PART
    # A sequel's title holds the first book's, where a person's name loses only its middle or its initials.
    is_short_ending = _is_ending(one.text, other.text) and bulk_of("".join(short)) < _TELLING_ENDING
    return min(level, Likeness.RELATED) if is_short_ending or long[: len(short)] == short else level


def _is_ending(one: str, other: str) -> bool:
    short, long = sorted((words_of(one), words_of(other)), key=len)
    return long[-len(short) :] == short


def _chance_of(value: Value) -> float:
    """That two things share it, by its length alone."""
    if value.typed:
        return _NUMBER_CHANCE / 10 ** (
            max(len(value.typed.rstrip("0.:")) - _YEAR_DIGITS, 0) / _DIGITS_PER_DECADE
        )
    return _SHORTEST_CHANCE / 10 ** min(bulk_of("".join(words_of(value.text))) / _LETTERS_PER_DECADE, 9)

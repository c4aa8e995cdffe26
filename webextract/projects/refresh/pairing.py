"""Recognises a row, or a record, after its page has changed."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial

from rapidfuzz import fuzz

from webextract.projects.keys import search_form

RESPELLED = 85
"""How alike, in per cent, a key must stay when all else about its row does."""

Values = Mapping[int, str]
"""A row's values by column id."""


def pair_by_values(
    new: Mapping[int, Values], old: Mapping[int, Values], keys: Sequence[Sequence[int]]
) -> dict[int, int]:
    """The old one that each new one continues, if any. `keys` has sets of columns that identify one."""
    partners: dict[int, int] = {}

    def groups(sign: Callable[[Values], Hashable]) -> Iterator[tuple[list[int], list[int]]]:
        sides: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (rows, paired) in enumerate([(new, set(partners)), (old, set(partners.values()))]):
            for name, values in rows.items():
                if name not in paired and (signature := sign(values)):
                    sides[signature][side].append(name)
        return iter(sides.values())

    for news, olds in groups(lambda values: frozenset(values.items())):
        partners.update(zip(news, olds, strict=False))
    for signature in (_whole_key, _worded_key):
        for key in keys:
            for news, olds in groups(partial(signature, key)):
                if len(news) == len(olds) == 1:
                    partners[news[0]] = olds[0]
    for key in keys:
        for news, olds in groups(partial(_all_but_key, key)):
            if len(news) == len(olds) == 1 and _is_respelled(key, new[news[0]], old[olds[0]]):
                partners[news[0]] = olds[0]
    return partners


def words_of_key(key: Sequence[int], values: Values) -> list[int]:
    """A price or a count may have helped to tell rows apart, and is what changes."""
    return [column for column in key if re.search(r"[^\W\d_]", values.get(column, ""))]


def _whole_key(key: Sequence[int], values: Values) -> Hashable:
    return frozenset((column, search_form(values[column])) for column in key if values.get(column))


def _worded_key(key: Sequence[int], values: Values) -> Hashable:
    return _whole_key(words_of_key(key, values), values)


def _all_but_key(key: Sequence[int], values: Values) -> Hashable:
    return frozenset(item for item in values.items() if item[0] not in key)


def _is_respelled(key: Sequence[int], one: Values, other: Values) -> bool:
    first, second = (" ".join(values.get(column, "") for column in key) for values in (one, other))
    # “Model 12” is not “Model 13”.
    return re.findall(r"\d+", first) == re.findall(r"\d+", second) and fuzz.ratio(first, second) >= RESPELLED

"""Recognises a row, or a record, after its page has changed."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product

from extraction.values.compare import Likeness, exact_form, is_respelled, likeness, unmarked_form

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
    # An exact match comes first. One that ignores marks counts only as the sole candidate.
    for signature, form, key in product((_whole_key, _worded_key), (exact_form, unmarked_form), keys):
        for news, olds in groups(partial(signature, form, key)):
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


def _whole_key(form: Callable[[str], str], key: Sequence[int], values: Values) -> Hashable:
    return frozenset((column, form(values[column])) for column in key if values.get(column))


def _worded_key(form: Callable[[str], str], key: Sequence[int], values: Values) -> Hashable:
    return _whole_key(form, words_of_key(key, values), values)


def _all_but_key(key: Sequence[int], values: Values) -> Hashable:
    return frozenset(item for item in values.items() if item[0] not in key)


def _is_respelled(key: Sequence[int], one: Values, other: Values) -> bool:
    first, second = (" ".join(values.get(column, "") for column in key) for values in (one, other))
    return likeness(first, second) >= Likeness.TYPO or is_respelled(first, second)

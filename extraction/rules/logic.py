"""Formulas over discrete variables. Everything is built from two forms, and constants fold away."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any


@dataclass(frozen=True)
class Is:
    """A variable has a value."""

    variable: Hashable
    value: Hashable


@dataclass(frozen=True, eq=False)
class Count:
    """The number of parts that hold is from `least` to `most`."""

    least: int
    most: int
    parts: tuple["Is | Count", ...]


@dataclass(frozen=True, eq=False)
class Among(Count):
    """A variable has one of some values. A count like any other, but quicker to test."""

    variable: Hashable
    values: frozenset[Hashable]


Formula = Is | Count | bool
Assignment = Any
"""Anything that gives a variable's value when indexed by it."""


def between(least: int, most: int, parts: Iterable[Formula]) -> Formula:
    open_parts = []
    for part in parts:
        if part is True:
            least, most = least - 1, most - 1
        elif part is not False:
            open_parts.append(part)
    least, most = max(least, 0), min(most, len(open_parts))
    if least > most or (least, most) == (0, len(open_parts)):
        return least <= most
    return open_parts[0] if least == len(open_parts) == 1 else Count(least, most, tuple(open_parts))


@lru_cache(maxsize=50_000)
def among(variable: Hashable, values: frozenset[Hashable]) -> Among:
    return Among(1, len(values), tuple(Is(variable, value) for value in values), variable, values)


def at_most(count: int, parts: Iterable[Formula]) -> Formula:
    return between(0, count, parts)


def at_least(count: int, parts: Iterable[Formula]) -> Formula:
    parts = list(parts)
    return between(count, len(parts), parts)


def exists(parts: Iterable[Formula]) -> Formula:
    return at_least(1, parts)


def for_all(parts: Iterable[Formula]) -> Formula:
    parts = list(parts)
    return at_least(len(parts), parts)


def negate(part: Formula) -> Formula:
    return at_most(0, [part])


def implies(condition: Formula, consequence: Formula) -> Formula:
    return True if condition is False else exists([negate(condition), consequence])


def holds(formula: Formula, assignment: Assignment) -> bool:
    if isinstance(formula, Among):
        return assignment[formula.variable] in formula.values
    if isinstance(formula, Count):
        return formula.least <= sum(holds(part, assignment) for part in formula.parts) <= formula.most
    return formula if isinstance(formula, bool) else bool(assignment[formula.variable] == formula.value)


def variables_of(formula: Formula) -> set[Hashable]:
    if isinstance(formula, Is | Among):
        return {formula.variable}
    return set() if isinstance(formula, bool) else {v for part in formula.parts for v in variables_of(part)}

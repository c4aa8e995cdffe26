"""The common rules as tables of costs, for the dynamic program."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.rules.kinds import Cuts, End, Order, Presence, Several, Statement, Values, Words
from extraction.rules.logic import Formula, holds, variables_of
from extraction.rules.view import View

Priced = tuple[Statement, float]


class Costs(NamedTuple):
    """A hard rule costs infinity."""

    words: Floats
    """Shape (words, labels)."""
    cuts: Floats
    """Of a change of label before each word."""
    values: Floats
    """Shape (labels, words, words + 1): of a field from a first word to a last."""
    orders: Floats
    """orders[a, b] is paid when field a starts after field b."""
    ends: Floats
    """Shape (2, labels): of being the first field, and the last."""
    presences: Ints
    """Rows of two sets of labels as bits. Its cost is paid if all the first appear and none of the second."""
    presence_costs: Floats


def tabulate(view: View, priced: Sequence[Priced]) -> tuple[Costs, list[Priced]]:
    """The tables, and the statements that don't fit in them."""
    size, labels = view.size, view.label_count
    words, cuts, values = np.zeros((size, labels)), np.zeros(size), np.zeros((labels, size, size + 1))
    orders, ends = np.zeros((labels, labels)), np.zeros((2, labels))
    presences: list[tuple[int, int]] = []
    presence_costs, others, pending = [], [], list(priced)
    while pending:
        statement, penalty = pending.pop()
        match statement:
            case Several(parts, None):
                pending += [(part, penalty) for part in parts]
            case Order(early, late):
                orders[early, late] += penalty
            case Presence(given, needed):
                presences.append((sum(1 << label for label in given), sum(1 << label for label in needed)))
                presence_costs.append(penalty)
            case End(allowed, is_first):
                ends[0 if is_first else 1, [n for n in range(1, labels) if n not in allowed]] += penalty
            case Cuts():
                cuts[np.logical_not(view.is_marked)] += penalty
            case Values(label, test):
                for first in range(size):
                    values[
                        label, first, [n for n in range(first + 1, size + 1) if not test(view, first, n)]
                    ] += penalty
            case Words() if all(len(variables_of(clause)) == 1 for clause in statement.clauses(view)):
                for clause in statement.clauses(view):
                    words[_barred(clause, labels)] += penalty
            case _:
                others.append((statement, penalty))
    sets = np.array(presences, dtype=np.int64).reshape(-1, 2)
    return Costs(words, cuts, values, orders, ends, sets, np.array(presence_costs, dtype=float)), others


@lru_cache(maxsize=50_000)
def _barred(clause: Formula, labels: int) -> tuple[Any, Ints]:
    """The one word that a clause is about, and the labels that break it."""
    (word,) = variables_of(clause)
    return word, np.flatnonzero([not holds(clause, {word: label}) for label in range(labels)])

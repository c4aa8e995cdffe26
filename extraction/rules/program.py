"""The best assignment of discrete variables under formulas, as an integer linear program.

Each value of a variable is a 0/1 unknown, and so is each formula, tied to its parts by inequalities.
"""

from collections.abc import Hashable, Iterable, Mapping
from math import inf
from typing import NamedTuple

import numpy as np
import scipy

from extraction.rules.logic import Count, Formula, Is, for_all, negate

_TIME_LIMIT_REACHED = 1


class Solution(NamedTuple):
    assignment: dict[Hashable, Hashable] | None
    """None if no assignment meets the hard formulas, or none was found in time."""
    score: float
    timed_out: bool


class Program:
    def __init__(self) -> None:
        self._gains: list[float] = []
        self._is_whole: list[bool] = []
        self._unknowns: dict[Is | Count, int] = {}
        self._values: dict[Hashable, list[Hashable]] = {}
        self._rows: list[tuple[list[tuple[int, float]], float, float]] = []
        self._constant = 0.0

    def add_variable(self, name: Hashable, scores: Mapping[Hashable, float]) -> None:
        """The variable takes one of these values, and gains its score."""
        self._values[name] = list(scores)
        for value, score in scores.items():
            self._unknowns[Is(name, value)] = self._new(score)
        self._rows.append(([(self._unknowns[Is(name, value)], 1) for value in scores], 1, 1))

    def add_pair(self, one: Hashable, other: Hashable, scores: Iterable[Iterable[float]]) -> None:
        """Scores for each pair of two variables' values, in the order that those were given."""
        flows = [[self._new(score, is_whole=False) for score in row] for row in scores]
        for name, groups in ((one, flows), (other, zip(*flows, strict=True))):
            for value, group in zip(self._values[name], groups, strict=True):
                self._rows.append(([(self._unknowns[Is(name, value)], -1), *((f, 1) for f in group)], 0, 0))

    def require(self, formula: Formula, penalty: float = inf) -> None:
        """Lose `penalty` unless the formula holds."""
        if penalty < inf:
            self._constant -= penalty
            self.reward(formula, penalty)
        elif isinstance(formula, Count):
            self._rows.append((self._terms(formula), formula.least, formula.most))
        elif formula is not True:
            self._rows.append(([(self._truth(formula), 1)] if formula else [], 1, 1))

    def reward(self, formula: Formula, score: float) -> None:
        if isinstance(formula, bool):
            self._constant += score * formula
        else:
            unknown = self._truth(formula)
            self._gains[unknown] += score

    def exclude(self, assignment: Mapping[Hashable, Hashable]) -> None:
        """Rule out one assignment, so that solving again gives the next best."""
        self.require(negate(for_all(Is(*pair) for pair in assignment.items())))

    def solve(self, seconds: float = 10.0) -> Solution:
        cells = [(row, *term) for row, (terms, _, _) in enumerate(self._rows) for term in terms]
        rows, columns, factors = zip(*cells, strict=True)
        matrix = scipy.sparse.csr_array(
            (factors, (rows, columns)), (len(self._rows), len(self._gains)), dtype=float
        )
        # Slow to import, and few rules need it.
        from scipy.optimize import Bounds, LinearConstraint, milp

        result = milp(
            -np.array(self._gains),
            integrality=self._is_whole,
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(
                matrix, [row[1] for row in self._rows], [row[2] for row in self._rows]
            ),
            options={"time_limit": seconds, "presolve": False, "mip_rel_gap": 0},
        )
        timed_out = result.status == _TIME_LIMIT_REACHED
        if result.x is None:
            return Solution(None, -inf, timed_out)
        assignment = {
            name: max(values, key=lambda value: result.x[self._unknowns[Is(name, value)]])
            for name, values in self._values.items()
        }
        return Solution(assignment, self._constant - result.fun, timed_out)

    def _new(self, gain: float = 0.0, *, is_whole: bool = True) -> int:
        self._gains.append(gain)
        self._is_whole.append(is_whole)
        return len(self._gains) - 1

    def _terms(self, formula: Count) -> list[tuple[int, float]]:
        return [(self._truth(part), 1) for part in formula.parts]

    def _truth(self, formula: Is | Count) -> int:
        """The unknown that is 1 just when the formula holds."""
        # A stack of its own, because a formula about a long record nests deeper than Python recurses.
        pending = [formula]
        while pending:
            top = pending[-1]
            if top in self._unknowns:
                pending.pop()
            elif isinstance(top, Is):
                raise ValueError(f"The variable {top.variable!r} has no value {top.value!r}.")
            elif missing := [part for part in top.parts if part not in self._unknowns]:
                pending += missing
            else:
                self._unknowns[top] = self._define(top)
        return self._unknowns[formula]

    def _define(self, formula: Count) -> int:
        terms, size = self._terms(formula), len(formula.parts)
        if formula.most == size:
            return self._reaches(terms, formula.least)
        # It holds if the count reaches `least` and doesn't reach one past `most`.
        truth, too_many = self._new(), self._reaches(terms, formula.most + 1)
        enough = [(self._reaches(terms, formula.least), -1.0)] if formula.least else []
        self._rows.append(([(truth, 1), (too_many, 1), *enough], 1 - len(enough), 1 - len(enough)))
        return truth

    def _reaches(self, terms: list[tuple[int, float]], count: int) -> int:
        if len(terms) == 1:
            return terms[0][0]
        truth = self._new()
        self._rows.append(([*terms, (truth, -count)], 0, inf))
        self._rows.append(([*terms, (truth, count - 1 - len(terms))], -inf, count - 1))
        return truth

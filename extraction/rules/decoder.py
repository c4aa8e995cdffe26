"""Decoding one record: the greatest score less each rule's penalty per violation."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import inf
from time import monotonic
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.rules.program import Program
from extraction.rules.search import best_under
from extraction.rules.tables import Costs, Priced, tabulate
from extraction.rules.view import Labels, Run, View, runs_of

SECONDS_PER_RECORD = 5.0
_TRIED_BEFORE_SOLVING = 24


class Potentials(NamedTuple):
    """One record's scores, as in `crf.chain`, and further scores for some whole fields."""

    token: Floats
    start: Floats
    end: Floats
    change: Floats
    bonuses: Mapping[Run, float] = {}


class Decoded(NamedTuple):
    labelings: list[tuple[float, tuple[int, ...]]]
    """Scores and labelings, best first. Empty if the hard rules cannot be met, or time ran out first."""
    timed_out: bool = False
    used_solver: bool = False


class Decoder:
    def __init__(self, view: View, priced: Sequence[Priced]) -> None:
        self.view, self.priced = view, priced

    @cached_property
    def _tables(self) -> tuple[Costs, list[Priced]]:
        return tabulate(self.view, self.priced)

    def cost(self, labels: Labels, priced: Sequence[Priced] | None = None) -> float:
        runs = runs_of(labels)
        counts = (
            (s.violations(self.view, labels, runs), p) for s, p in (self.priced if priced is None else priced)
        )
        return sum(count * penalty for count, penalty in counts if count)

    def best(
        self,
        potentials: Potentials,
        count: int = 1,
        margin: float = inf,
        seconds: float = SECONDS_PER_RECORD,
        exact_count: int | None = None,
    ) -> Decoded:
        """The solver runs only where the best labelings under the common rules all break the other ones.

        Past the first `exact_count`, good labelings will do in place of the very best.
        """
        costs, others = self._tables
        tried = count + _TRIED_BEFORE_SOLVING * bool(others)
        segments = _segments(potentials, costs)
        found, scores, finished = best_under(
            segments, potentials.change, costs, tried, inf if others else margin
        )
        ranked = [
            (score - self.cost(row, others), tuple(row))
            for score, row in zip(scores.tolist(), found.tolist(), strict=True)
        ]
        ranked = sorted((item for item in ranked if item[0] > -inf), key=lambda item: -item[0])[:count]
        # No labeling that the search didn't reach scores above this.
        ceiling = -inf if finished and len(found) < tried else scores[-1] if len(found) else inf
        proven = [item for item in ranked if item[0] >= ceiling and item[0] >= ranked[0][0] - margin]
        needed = exact_count or count
        if ceiling == -inf or len(proven) >= needed or (proven and ranked[0][0] - margin > ceiling):
            return Decoded([item for item in ranked if item[0] >= ranked[0][0] - margin])
        solved = self.solve(potentials, min(count, needed + 2), margin, seconds)
        return solved._replace(labelings=ranked) if solved.timed_out and not solved.labelings else solved

    def solve(
        self, potentials: Potentials, count: int = 1, margin: float = inf, seconds: float = SECONDS_PER_RECORD
    ) -> Decoded:
        """By the integer program alone."""
        deadline = monotonic() + seconds
        if seconds <= 0:
            return Decoded([], timed_out=True)
        program, labelings = self._program(potentials), list[tuple[float, tuple[int, ...]]]()
        while len(labelings) < count:
            assignment, score, timed_out = program.solve(max(deadline - monotonic(), 0.001))
            if assignment is not None and (not labelings or score >= labelings[0][0] - margin):
                labelings.append((score, tuple(map(int, np.array(list(assignment.values()))))))
                program.exclude(assignment)
            elif not timed_out:
                break
            if timed_out:
                return Decoded(labelings, timed_out=True, used_solver=True)
        return Decoded(labelings, used_solver=True)

    def _program(self, potentials: Potentials) -> Program:
        token, start, end, change, bonuses = potentials
        program, nodes = Program(), token.copy()
        nodes[0] += start[0]
        nodes[-1] += end[-1]
        for word, scores in enumerate(nodes.tolist()):
            program.add_variable(word, dict(enumerate(scores)))
            if word:
                edge = (end[word - 1, :, None] + change + start[word]) * (1 - np.eye(len(change)))
                program.add_pair(word - 1, word, edge.tolist())
        for run, bonus in bonuses.items():
            program.reward(self.view.is_run(run), bonus)
        for statement, penalty in self.priced:
            for clause in statement.clauses(self.view):
                program.require(clause, penalty)
        return program


def _segments(potentials: Potentials, costs: Costs) -> Floats:
    token, start, end, _, bonuses = potentials
    is_barred = np.isinf(costs.words)
    gains, barred = (
        np.vstack((np.zeros(token.shape[1]), np.cumsum(array, axis=0))).T
        for array in (token - np.where(is_barred, 0, costs.words), is_barred)
    )
    opening = start.T - gains[:, :-1] - np.append(0, costs.cuts[1:])
    closing = gains + np.vstack((np.zeros(token.shape[1]), end)).T
    segments = opening[:, :, None] + closing[:, None, :] - costs.values
    segments[barred[:, None, :] > barred[:, :-1, None]] = -inf
    for run, bonus in bonuses.items():
        segments[run] += bonus
    return np.ascontiguousarray(segments)

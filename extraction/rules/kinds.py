"""The kinds of statement that rules are made of.

Each gives its meaning as clauses, where a false clause is one violation. That is all the integer program
needs. The common kinds also count their violations directly, which is quicker.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf

from extraction.rules.logic import Formula, between, exists, for_all, holds, implies, negate
from extraction.rules.view import Labels, Run, View

WordTest = Callable[[View, int], Formula]
ValueTest = Callable[[View, int, int], bool]


class Statement:
    def clauses(self, view: View) -> list[Formula]:
        raise NotImplementedError

    def violations(self, view: View, labels: Labels, runs: list[Run]) -> int:
        return sum(not holds(clause, labels) for clause in self.clauses(view))


@dataclass(frozen=True)
class Rule:
    text: str
    line: int
    statement: Statement
    penalty: float | None = inf
    """Per violation: infinite for a hard rule, None for one to be learned."""
    source: str = ""
    """If given, the rule holds only on the sources whose name contains this."""
    is_exact: bool = False
    """Whether `source` is the whole name."""
    wording: tuple[str, ...] = ()
    """The statement's pieces, without their quotes and letter case."""

    @property
    def is_hard(self) -> bool:
        return self.penalty == inf

    def holds_on(self, source_name: str, members: Iterable[str] = ()) -> bool:
        """Item pages that are read as one source are its `members`, and each one's name stands for it."""
        if self.is_exact:
            return self.source.split() in (name.split() for name in (source_name, *members))
        return self.source.casefold() in source_name.casefold()

    def repeats(self, other: "Rule") -> bool:
        """Whether both say the same thing, as firmly and of the same sources, however it is spelled."""
        is_same_statement = self.wording == other.wording or self.statement == other.statement
        return is_same_statement and self._prefix == other._prefix

    @property
    def _prefix(self) -> tuple[float | None, bool, str]:
        return self.penalty, self.is_exact, self.source if self.is_exact else self.source.casefold()


@dataclass(frozen=True)
class Order(Statement):
    """No `early` field starts after a `late` one. If the two are the same, it appears at most once."""

    early: int
    late: int

    def clauses(self, view: View) -> list[Formula]:
        return [
            implies(view.starts(word, self.early), negate(view.anywhere(self.late, before=word)))
            for word in range(1, view.size)
        ]

    def violations(self, view: View, labels: Labels, runs: list[Run]) -> int:
        late = next((run.first for run in runs if run.label == self.late), view.size)
        return sum(run.label == self.early and run.first > late for run in runs)


@dataclass(frozen=True)
class Presence(Statement):
    """If all the `given` fields appear, then so does one of the `needed`."""

    given: frozenset[int]
    needed: frozenset[int]

    def clauses(self, view: View) -> list[Formula]:
        return [implies(for_all(map(view.anywhere, self.given)), exists(map(view.anywhere, self.needed)))]

    def violations(self, view: View, labels: Labels, runs: list[Run]) -> int:
        present = {run.label for run in runs}
        return self.given <= present and self.needed.isdisjoint(present)


@dataclass(frozen=True)
class End(Statement):
    """The first field of a record, or the last, is one of these."""

    allowed: frozenset[int]
    is_first: bool

    def clauses(self, view: View) -> list[Formula]:
        words = range(view.size)[:: 1 if self.is_first else -1]
        ways = (
            for_all(
                [*(view.has(w, 0) for w in words[:place]), exists(view.has(word, a) for a in self.allowed)]
            )
            for place, word in enumerate(words)
        )
        return [exists([for_all(view.has(word, 0) for word in words), *ways])]

    def violations(self, view: View, labels: Labels, runs: list[Run]) -> int:
        return bool(runs) and runs[0 if self.is_first else -1].label not in self.allowed


@dataclass(frozen=True)
class Values(Statement):
    """Each value of a field passes a test."""

    label: int
    test: ValueTest

    def clauses(self, view: View) -> list[Formula]:
        found = []
        for first in range(view.size):
            ends_well: Formula = False
            for last in range(view.size, first, -1):
                goes_on = view.has(last, self.label)
                stops = negate(goes_on) if self.test(view, first, last) else False
                ends_well = exists([stops, for_all([goes_on, ends_well])])
            found.append(implies(view.starts(first, self.label), ends_well))
        return found

    def violations(self, view: View, labels: Labels, runs: list[Run]) -> int:
        return sum(run.label == self.label and not self.test(view, run.first, run.last) for run in runs)


@dataclass(frozen=True)
class Cuts(Statement):
    """The label changes only at punctuation or markup."""

    def clauses(self, view: View) -> list[Formula]:
        return [
            exists(for_all([view.has(word - 1, n), view.has(word, n)]) for n in range(view.label_count))
            for word in range(1, view.size)
            if not view.is_marked[word]
        ]

    def violations(self, view: View, labels: Labels, runs: list[Run]) -> int:
        edges = {edge for run in runs for edge in run[1:]} - {0, view.size}
        return sum(not view.is_marked[edge] for edge in edges)


@dataclass(frozen=True)
class Words(Statement):
    """Every word passes a test or, given bounds, a number of words between them does."""

    test: WordTest
    bounds: tuple[int, int] | None = None

    def clauses(self, view: View) -> list[Formula]:
        if self not in view.remembered:
            tests = [self.test(view, word) for word in range(view.size)]
            found = [between(*self.bounds, tests)] if self.bounds else tests
            view.remembered[self] = [clause for clause in found if clause is not True]
        return view.remembered[self]


@dataclass(frozen=True)
class Several(Statement):
    """All of the parts hold or, given bounds, a number of them between those does."""

    parts: tuple[Statement, ...]
    bounds: tuple[int, int] | None = None

    def clauses(self, view: View) -> list[Formula]:
        if self.bounds:
            return [between(*self.bounds, (for_all(part.clauses(view)) for part in self.parts))]
        return [clause for part in self.parts for clause in part.clauses(view)]

    def violations(self, view: View, labels: Labels, runs: list[Run]) -> int:
        counts = [part.violations(view, labels, runs) for part in self.parts]
        return not self.bounds[0] <= counts.count(0) <= self.bounds[1] if self.bounds else sum(counts)

"""A record as rules see it. Its words are variables, whose values are labels: 0, or a column plus 1."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from extraction.rules.logic import Formula, Is, exists, for_all, negate

if TYPE_CHECKING:
    from extraction.records.entries import Entry

Labels = Sequence[int]
_QUOTES = set('"“„«‹「『《')


class Run(NamedTuple):
    label: int
    first: int
    last: int


def runs_of(labels: Labels) -> list[Run]:
    runs, first = [], 0
    for label, run in groupby(labels):
        last = first + sum(1 for _ in run)
        if label:
            runs.append(Run(label, first, last))
        first = last
    return runs


class View:
    def __init__(self, entry: "Entry", label_count: int) -> None:
        self.entry, self.size, self.label_count = entry, len(entry), label_count
        self.remembered: dict[object, list[Formula]] = {}

    @cached_property
    def texts(self) -> list[str]:
        page = self.entry.page
        return [page.text[page.tokens.starts[token] : page.tokens.ends[token]] for token in self.entry.tokens]

    @cached_property
    def is_marked(self) -> list[bool]:
        """For each word, whether punctuation, markup or a new line parts it from the one before."""
        return [not gap.is_inside_phrase for gap in self.entry.gaps[:-1]]

    @cached_property
    def is_quoted(self) -> list[bool]:
        return [not _QUOTES.isdisjoint(brackets) for brackets in self.entry.brackets]

    def has(self, word: int, label: int) -> Formula:
        return Is(word, label) if 0 <= word < self.size else False

    def starts(self, word: int, label: int) -> Formula:
        return for_all([self.has(word, label), negate(self.has(word - 1, label))])

    def is_run(self, run: Run) -> Formula:
        inside = (self.has(word, run.label) for word in range(run.first + 1, run.last))
        return for_all([self.starts(run.first, run.label), *inside, negate(self.has(run.last, run.label))])

    def anywhere(self, label: int, before: int | None = None) -> Formula:
        return exists(self.has(word, label) for word in range(self.size if before is None else before))

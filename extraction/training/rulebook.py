"""A project's rules, applied to its records."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, log
from time import monotonic

import numpy as np

from extraction.crf.chain import Layout, Scores
from extraction.labels.fields import Fields
from extraction.labels.label import labels_of
from extraction.pages import Page
from extraction.rules import Rule
from extraction.rules.decoder import SECONDS_PER_RECORD, Decoded, Decoder, Potentials
from extraction.rules.kinds import Order, Several
from extraction.rules.view import Labels, View, runs_of
from extraction.training.problem import Problem

SECONDS_PER_PASS = 120.0
_LABELINGS = 8
_MARGIN = 6.0


@dataclass
class Findings:
    """What the rules did. Rules are named by their positions."""

    penalties: list[float] = field(default_factory=list)
    changed: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The records that each rule has changed."""
    violating: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    flags: dict[int, str] = field(default_factory=dict)
    """By record, why it could not be decoded under the rules."""


def chain_potentials(layout: Layout, scores: Scores, record: int) -> Potentials:
    tokens = slice(layout.offsets[record], layout.offsets[record + 1])
    return Potentials(
        scores.token[tokens], scores.start[tokens], scores.end[tokens], scores.change[layout.sources[record]]
    )


class Rulebook:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.rules = problem, problem.options.rules
        self.findings = Findings([rule.penalty or 0.0 for rule in self.rules])
        self._label_count = len(problem.examples.columns) + 1
        self._holding = [
            [n for n, rule in enumerate(self.rules) if rule.holds_on(page.name, _members(page))]
            for page in (listing.page for listing in problem.listings)
        ]

    @cached_property
    def views(self) -> list[View]:
        return [View(entry, self._label_count) for entry in self.problem.entries]

    def violations(self, record: int, labels: Labels) -> dict[int, int]:
        """By rule, where there are any."""
        view, runs = self.views[record], runs_of(labels)
        counts = {n: self.rules[n].statement.violations(view, labels, runs) for n in self.holding_for(record)}
        return {n: count for n, count in counts.items() if count}

    def holding_for(self, record: int) -> list[int]:
        return self._holding[self.problem.sources[record]]

    def learn_penalties(self, labelings: Mapping[int, Labels]) -> None:
        """-log P(violation) among trusted records, smoothed, or a few obedient ones make it infinite."""
        broken = [self.violations(record, labels) for record, labels in labelings.items()]
        for number, rule in enumerate(self.rules):
            if rule.penalty is None:
                tested = sum(number in self.holding_for(record) for record in labelings)
                self.findings.penalties[number] = -log(
                    (sum(number in own for own in broken) + 0.5) / (tested + 1)
                )

    def decoder(self, record: int, numbers: Iterable[int] | None = None, *, once: bool = True) -> Decoder:
        """With `once`, as a table's cells need, no field appears twice."""
        numbers = self.holding_for(record) if numbers is None else numbers
        priced = [(self.rules[n].statement, self.findings.penalties[n]) for n in numbers]
        single = Several(tuple(Order(label, label) for label in range(1, self._label_count)))
        return Decoder(self.views[record], [*priced, (single, inf)] if once else priced)

    def enforce(
        self, fields: Fields, potentials_of: Callable[[int], Potentials], per_field: float = 0.0
    ) -> Fields:
        """Decode again the records that break a rule, and those whose doubts the rules may settle.

        `per_field` is a bias that the potentials give each field, and that probabilities must not have.
        """
        if not self.rules:
            return fields
        spans, probabilities, findings = fields.spans.copy(), fields.probabilities.copy(), self.findings
        findings.violating.clear()
        findings.flags.clear()
        deadline = monotonic() + SECONDS_PER_PASS
        in_doubt = (fields.filled & (fields.probabilities < 0.9)).any(axis=1) & (
            fields.spans[..., 1].max(axis=1) < 80
        )
        for record in np.flatnonzero(fields.filled.any(axis=1)).tolist():
            labels = labels_of(spans[record].tolist(), self.views[record].size)
            broken = self.violations(record, labels)
            if (broken or in_doubt[record]) and (record, 0) not in self.problem.corrections:
                labelings = self._decode(record, potentials_of(record), deadline)
                if labelings:
                    labels = list(labelings[0][1]) if broken else labels
                    spans[record], shares = _shares(labels, labelings, per_field, self._label_count)
                    probabilities[record] = shares if broken else np.maximum(shares, probabilities[record])
                now = self.violations(record, labels) if broken else {}
                for number in (n for n, count in broken.items() if now.get(n, 0) < count):
                    findings.changed[number].add(record)
                broken = now
            for number in broken:
                findings.violating[number].add(record)
        return replace(fields, spans=spans, probabilities=probabilities)

    def _decode(
        self, record: int, potentials: Potentials, deadline: float
    ) -> list[tuple[float, tuple[int, ...]]]:
        def decode(numbers: Sequence[int], count: int = 1) -> Decoded:
            if monotonic() > deadline:
                return Decoded([], timed_out=True)
            return self.decoder(record, numbers).best(
                potentials, count, _MARGIN, SECONDS_PER_RECORD, exact_count=1
            )

        holding = self.holding_for(record)
        decoded = decode(holding, _LABELINGS)
        if not decoded.labelings and not decoded.timed_out:
            # Leave out each hard rule that the clash doesn't need.
            clashing = [number for number in holding if self.rules[number].is_hard]
            for number in list(clashing):
                fewer = [other for other in clashing if other != number]
                clashing = clashing if decode(fewer).labelings else fewer
            self.findings.flags[record] = (
                f"No reading of it can meet {_naming([self.rules[n] for n in clashing])}."
            )
            decoded = decode([number for number in holding if number not in clashing], _LABELINGS)
        elif decoded.timed_out:
            self.findings.flags[record] = "The search for its best reading under the rules ran out of time."
        return decoded.labelings


def _members(page: Page) -> Iterable[str]:
    return (sheet.url for sheet in page.sheets if page.group)


def _shares(
    best: Labels, labelings: Sequence[tuple[float, Labels]], per_field: float, label_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The best labeling's spans, and the share of the top labelings that has each."""
    runs = [runs_of(labels) for _, labels in labelings]
    scores = np.array([score - per_field * len(own) for (score, _), own in zip(labelings, runs, strict=True)])
    weights = np.exp(scores - scores.max())
    spans, shares = np.zeros((label_count - 1, 2), np.int64), np.zeros(label_count - 1)
    for run in runs_of(best):
        spans[run.label - 1] = run[1:]
        shares[run.label - 1] = weights[[run in own for own in runs]].sum() / weights.sum()
    return spans, np.minimum(shares, 0.99)


def _naming(rules: Sequence[Rule]) -> str:
    quoted = " and ".join(f"“{rule.text}” (line {rule.line})" for rule in rules)
    return f"the rule {quoted}" if len(rules) == 1 else f"the rules {quoted} together"

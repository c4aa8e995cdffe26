"""What the rules did, and which further ones the table suggests."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations

import numpy as np

from extraction.arrays import spread_evenly
from extraction.labels.fields import Fields
from extraction.labels.label import labels_of
from extraction.resolve.sources import Places
from extraction.rules import parse_rules, quote
from extraction.rules.view import View, runs_of
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import RuleReport, Suggestion
from extraction.values.dates import parse_date

_SAMPLE = 200
_LEAST_RECORDS = 5
_OBEYED = 0.9
_MAX_SUGGESTIONS = 10
_MAX_CHOICES = 8
_DAY_AND_YEAR = re.compile(r"^\D{0,20}\d\d?\D{1,20}\d{4}\D{0,6}$")


def report_rules(problem: Problem, outcome: Outcome, places: Places) -> list[RuleReport]:
    findings, used = outcome.findings, {n: place[:2] for n, place in places.items() if not place[2]}
    return [
        RuleReport(
            rule.text,
            rule.line,
            None if rule.is_hard else findings.penalties[number],
            len(findings.changed[number] & used.keys()),
            tuple(used[record] for record in sorted(findings.violating[number]) if record in used),
        )
        for number, rule in enumerate(problem.options.rules)
    ]


def sum_of_reports(reports: Sequence[RuleReport]) -> RuleReport:
    """Of one rule, in groups of sources that were read apart."""
    violations = tuple(place for report in reports for place in report.violations)
    return replace(reports[0], changed=sum(report.changed for report in reports), violations=violations)


def suggest_rules(problem: Problem, fields: Fields) -> list[Suggestion]:
    """Rules that the examples and nine records in ten obey. Those that would mend something come first."""
    columns, is_read = problem.examples.columns, fields.filled.sum(axis=1) > 0
    examples = [label.record for label in problem.labels if is_read[label.record]]
    records = list(dict.fromkeys(examples + spread_evenly(np.flatnonzero(is_read).tolist())[:_SAMPLE]))
    if len(records) < _LEAST_RECORDS:
        return []
    views = [View(problem.entries[record], len(columns) + 1) for record in records]
    labelings = [
        labels_of(fields.spans[r].tolist(), view.size) for r, view in zip(records, views, strict=True)
    ]
    readings = list(zip(views, labelings, map(runs_of, labelings), strict=True))
    given = {rule.text.casefold() for rule in problem.options.rules}
    found: dict[object, Suggestion] = {}
    for topic, text, scope in _drafts(problem, fields, records):
        if topic not in found and sum(scope) >= _LEAST_RECORDS:
            (rule,) = parse_rules(text, columns)
            allowed = int((1 - _OBEYED) * sum(scope))
            if not any(rule.statement.violations(*reading) for reading in readings[: len(examples)]):
                violations = (rule.statement.violations(*reading) for reading in readings[len(examples) :])
                if (broken := len(list(islice(filter(None, violations), allowed + 1)))) <= allowed:
                    found[topic] = Suggestion(text, 1 - broken / sum(scope))
    fresh = (suggestion for suggestion in found.values() if suggestion.text.casefold() not in given)
    return sorted(fresh, key=lambda suggestion: suggestion.obeyed == 1)[:_MAX_SUGGESTIONS]


def _drafts(
    problem: Problem, fields: Fields, records: Sequence[int]
) -> Iterator[tuple[object, str, list[bool]]]:
    """Each with its topic, on which the first that holds is enough, and the records that it speaks of."""
    names, filled = list(map(quote, problem.examples.columns)), fields.filled[list(records)]
    everyone = [True] * len(records)
    for column, name in enumerate(names):
        scope = filled[:, column].tolist()
        # Trying a text as a date in every language is slow.
        may_be_date = all(
            parse_date(row[column], ("en",), partial=True) or _DAY_AND_YEAR.search(row[column])
            for row in problem.examples.rows
            if row[column]
        )
        for kind in ("a year", "a number", "a date") if may_be_date else ("a year", "a number"):
            yield ("type", column), f"{name} is {kind}", scope
        spans = (
            (problem.entries[r], fields.spans[r, column])
            for r, has in zip(records, scope, strict=True)
            if has
        )
        counts = Counter(entry.quote(*span).casefold() for entry, span in spans)
        choices = [value for value, count in counts.most_common() if count > 1 and len(value) <= 40]
        if 1 < len(choices) <= min(_MAX_CHOICES, sum(scope) / 5):
            yield ("type", column), f"{name} is one of {', '.join(map(quote, choices))}", scope
    for column, name in enumerate(names):
        yield ("always", column), f"{name} always appears", everyone
    yield "cuts", "fields change only at punctuation or markup", everyone
    for early, late in permutations(range(min(len(names), _MAX_CHOICES)), 2):
        scope = (filled[:, early] & filled[:, late]).tolist()
        yield ("order", max(early, late)), f"{names[early]} comes before {names[late]}", scope

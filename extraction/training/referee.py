"""The last word on each value: a small network that weighs the CRF's opinion against the other clues.

The CRFs learn from a handful of labels, and so are surer than they should be. The referee gives the
probability that a candidate is just right. benchmarks/fit_referee.py fits its weights.
"""

import json
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.special import expit

from extraction.arrays import Floats
from extraction.matching.labels import BY_USER
from extraction.training.clues import Case
from extraction.training.problem import Fields, FieldValue
from extraction.training.rounds import Round

_LEAST_PROBABILITY = 0.3
_LEAST_REPEAT = 0.5
_EXAMPLE_PROBABILITY = 0.99


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units."""

    clues: list[str]
    hidden: Floats
    """Shape (clues + 1, units); the last row is the bias."""
    output: Floats
    """Shape (units + 1,)."""

    def probabilities(self, clues: Floats) -> Floats:
        units = np.maximum(clues @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(expit(units @ self.output[:-1] + self.output[-1]))


@cache
def network() -> Network:
    return read_network(files(__package__).joinpath("referee.json").read_text(encoding="utf-8"))


def read_network(text: str) -> Network:
    stored = json.loads(text)
    return Network(
        list(stored["clues"]),
        np.array([*stored["clues"].values(), stored["bias"]]),
        np.array(stored["output"]),
    )


def judge(case: Case) -> Floats:
    clues = case.clues()
    return network().probabilities(np.column_stack([clues[name] for name in network().clues]).astype(float))


def review(last: Round, current: Fields) -> Fields:
    case = Case(last, current)
    return rule_on(case, judge(case))


def rule_on(case: Case, probabilities: Floats) -> Fields:
    """Give each column its likeliest candidate that no likelier value overlaps."""
    last, current = case.round, case.current
    records, columns, firsts, lasts = case.candidates
    fields = Fields(np.zeros_like(current.spans), np.zeros_like(current.probabilities))
    for label in last.problem.labels:
        found = [column for column, match in enumerate(label.places) if match and match.is_whole]
        said = [match[:2] for match in label.places if match] if label.example == BY_USER else None
        fields.spans[label.record, found] = (
            np.reshape(said, (-1, 2)) if said else last.fields.spans[label.record, found]
        )
        fields.probabilities[label.record, found] = _EXAMPLE_PROBABILITY
    for (record, row_number), answer in last.problem.answers.items():
        empty = [column for column, match in answer.places.items() if match is None and not row_number]
        probabilities = probabilities * ~((records == record) & np.isin(columns, empty))
    spans = fields.spans.tolist()
    likely = np.flatnonzero(probabilities >= _LEAST_PROBABILITY)
    for number in likely[np.argsort(-probabilities[likely], kind="stable")].tolist():
        row, column, first, end = spans[records[number]], columns[number], firsts[number], lasts[number]
        record, probability = int(records[number]), float(probabilities[number])
        taken = [*row, *(repeat[1:3] for repeat in fields.repeats.get(record, ()))]
        if any(start < end and first < stop for start, stop in taken):
            continue
        if not row[column][1]:
            row[column] = [first, end]
            fields.probabilities[record, column] = probability
        elif probability >= _LEAST_REPEAT or record in fields.repeats:
            fields.repeats.setdefault(record, []).append(
                FieldValue(int(column), int(first), int(end), probability)
            )
    fields.spans[:] = spans
    is_taken = (fields.spans[records, columns] == np.column_stack((firsts, lasts))).all(axis=1)
    runners_up = np.zeros_like(fields.probabilities)
    np.maximum.at(runners_up, (records, columns), np.where(is_taken, 0, np.minimum(probabilities, 0.5)))
    return replace(fields, runners_up=runners_up)

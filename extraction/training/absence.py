"""Whether a value that was not found is missing from its record, or only worded otherwise there."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from extraction.arrays import Floats
from extraction.labels.label import Label
from extraction.records.find import Match
from extraction.records.gaps import GapKind
from extraction.training.problem import Problem
from extraction.values.words import bulk_of

# Log-odds that a column is absent: where its source has none of it, where an example leaves it empty,
# and where nothing is known.
_ABSENT = 4.0
_LEFT_EMPTY = 2.0
_UNKNOWN = 1.0
_PROSE_BULK = 14
_GUESS_QUALITY = 0.2
_LEAST_FIT = -0.4


def judge_absence(problem: Problem, labels: Sequence[Label], fits: Floats) -> list[Label]:
    """A source lacks a column if it has none of the values that other sources repeat word for word.

    A column that each source words for itself, such as a description, is guessed at instead. `fits` has
    the log-odds of each token in each column.
    """
    found, stated = np.zeros((2, len(problem.listings), len(problem.examples.columns)))
    for label in labels:
        source = problem.sources[label.record]
        found[source] += [match.quality if match else 0 for match in label.places]
        stated[source] += label.stated
    rates = found / (stated + 1)
    verbatim = np.sort(rates, axis=0)[-2:].min(axis=0)  # the best source may be where the values came from
    typed = zip(*problem.examples.rows, strict=True)
    is_prose = np.array(
        [np.mean([bulk_of(v) for v in values if v] or [0]) >= _PROSE_BULK for values in typed]
    )
    is_prose &= verbatim < 0.55
    odds = np.where(stated > 0, _ABSENT * np.clip(1 - rates / 0.25, 0, 1) * stated / (stated + 1), _UNKNOWN)
    odds[:, is_prose] = 0
    judged = []
    for source, own in groupby(
        sorted(labels, key=lambda label: label.record), lambda label: problem.sources[label.record]
    ):
        guessed = list(own)
        for column in np.flatnonzero(is_prose & (rates[source] < 0.3)).tolist():
            guessed = _guess_prose(problem, guessed, column, fits[:, column])
        left_empty = np.maximum(odds[source], _LEFT_EMPTY * (found[source] == 0))
        for label in guessed:
            absent = odds[source] if not label.is_given else np.where(label.stated, odds[source], left_empty)
            judged.append(replace(label, absent=tuple(absent.tolist())))
    return judged


def _guess_prose(problem: Problem, labels: list[Label], column: int, fits: Floats) -> list[Label]:
    """Give the column each record's best fitting unclaimed line, if most of the records have one."""
    guesses = [label.places[column] or _free_line(problem, label, fits) for label in labels]
    if sum(map(bool, guesses)) < 0.6 * len(labels):
        return labels
    return [
        replace(label, places=(*label.places[:column], guess, *label.places[column + 1 :]))
        for label, guess in zip(labels, guesses, strict=True)
    ]


def _free_line(problem: Problem, label: Label, fits: Floats) -> Match | None:
    entry, offset = problem.entries[label.record], problem.chains.layout.offsets[label.record]
    taken = {token for match in label.places if match for token in range(match.first, match.last)}
    taken.update(np.flatnonzero(problem.gaps.before_caption[offset + label.record :][: len(entry)]).tolist())
    lines: list[list[int]] = []
    for token in (token for token in range(len(entry)) if token not in taken):
        if lines and lines[-1][-1] == token - 1 and entry.gaps[token].kind < GapKind.SEPARATOR:
            lines[-1].append(token)
        else:
            lines.append([token])
    best, best_fit = None, 0.0
    for line in lines:
        first = next((token for token in line if not entry.brackets[token]), line[0])
        last = line[-1] + 1
        fit = (np.minimum(fits[offset + first : offset + last], 0.5) - _LEAST_FIT).sum()
        if fit > best_fit and last - first > 1 and bulk_of(entry.quote(first, last)) >= _PROSE_BULK * 0.7:
            best, best_fit = Match(first, last, _GUESS_QUALITY), fit
    return best

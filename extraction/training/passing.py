"""What other sources read in a record's duplicates, as labels for that record."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from extraction.matching.find import Match, find_in_entry, specificity
from extraction.matching.labels import Label, place_alike, wholeness
from extraction.matching.sightings import Values, is_convincing
from extraction.matching.similarity import close_pairs, rarities, scale_rows, term_matrix
from extraction.pages.words import words_of
from extraction.training.problem import Fields, Problem

_LEAST_PROBABILITY = 0.5
_LEAST_CONTAINMENT = 0.3
_NEIGHBOURS = 4


def known_rows(problem: Problem, fields: Fields) -> list[Values]:
    """Each record's confident values."""
    spans = (fields.spans * (fields.probabilities >= _LEAST_PROBABILITY)[:, :, None]).tolist()
    return [
        tuple(entry.quote(first, last) if last else "" for first, last in row)
        for entry, row in zip(problem.entries, spans, strict=True)
    ]


def pass_labels(problem: Problem, fields: Fields) -> list[Label]:
    """A label for each record that holds a row of another source. Its weight says how sure it is."""
    rows = known_rows(problem, fields)
    neighbours = _neighbours(problem, rows)
    labels = []
    for records in problem.records_of:
        found = {}
        for record in records:
            donors = [(rows[n], fields.probabilities[n].tolist()) for n in neighbours[record]]
            if donors and (vote := _vote(problem, record, donors)):
                found[record] = vote
        placed = place_alike(
            [problem.entries[r] for r in found], [options for options, _, _ in found.values()]
        )
        for (record, (_, stated, weight)), places in zip(found.items(), placed, strict=True):
            labels.append(Label(record, places, stated, None, weight))
    return labels


def _neighbours(problem: Problem, rows: Sequence[Values]) -> dict[int, list[int]]:
    """For each record, the records of other sources whose values it holds most of."""
    count = len(rows)
    value_words = [[word for value in row for word in words_of(value)] for row in rows]
    terms = term_matrix([*(entry.words for entry in problem.entries), *value_words])
    weighted = terms[count:] * rarities(terms[:count])
    known = scale_rows(weighted, weighted.sum(axis=1))
    found = defaultdict(list)
    for source, records in enumerate(problem.records_of):
        others = np.flatnonzero(problem.sources != source)
        queries, matches, shares = close_pairs(
            terms[records.start : records.stop], known[others], _NEIGHBOURS
        )
        for query, match in zip(
            *(a[shares >= _LEAST_CONTAINMENT].tolist() for a in (queries, others[matches])), strict=True
        ):
            found[records.start + query].append(match)
    return found


def _vote(
    problem: Problem, record: int, donors: list[tuple[Values, list[float]]]
) -> tuple[list[list[Match]], tuple[bool, ...], float] | None:
    """Each column's best supported matches, the columns that the donors fill, and the least support."""
    entry = problem.entries[record]
    votes: list[dict[tuple[int, int], float]] = [defaultdict(float) for _ in problem.examples.columns]
    qualities: dict[tuple[int, int], float] = defaultdict(float)
    stated = [False] * len(votes)
    for values, probabilities in donors:
        options = [find_in_entry(entry, value) if value else [] for value in values]
        held = [specificity(v) * m[0].quality for v, m in zip(values, options, strict=True) if m]
        if sum(held) < 0.6 or not is_convincing(sum(held), len(held), values):
            continue
        for column, matches in enumerate(options):
            stated[column] |= bool(values[column])
            for match in matches:
                votes[column][match[:2]] += (
                    probabilities[column] * match.quality**2 * wholeness(entry, match) ** 4
                )
                qualities[match[:2]] = max(qualities[match[:2]], match.quality)
    tops = [max(column.values(), default=0.0) for column in votes]
    if not any(tops):
        return None
    best = [
        [Match(*span, qualities[span]) for span, vote in column.items() if vote >= 0.7 * top]
        for column, top in zip(votes, tops, strict=True)
    ]
    return best, tuple(stated), min(1.0, min(filter(None, tops)))

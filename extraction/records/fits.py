"""How well one candidate list holds the known rows: whole, and one row to a record."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean
from typing import NamedTuple

from extraction.pages.model import CandidateList, Parts, own_bounds
from extraction.records.cuts import cohesion
from extraction.records.looks import ALIKE, Look
from extraction.records.outline import Heading, Outline
from extraction.records.row_matches import RowMatch, is_convincing
from extraction.records.tables import SIDE_BY_SIDE, TURNED

_LOOSENESS_COST = 0.08
_LOOSE = 0.15
_COHESION = 0.12
_LONE_CELL = 0.4
_ROOM = 0.1
"""A value that was not found may be worded otherwise, so a record with words to spare for it is better."""
_CROWDING = 0.5
"""How much it counts against a list that its records hold several known rows each."""
# Cutting by count or by a last line fits anything by chance, so markup and first lines win a tie.
_FAMILY_TRUST = {
    "counted lines": 0.85,
    "closed lines": 0.9,
    "opened lines": 0.97,
    "split line": 0.9,
    "soft in pre": 0.9,  # these lines were only wrapped
    TURNED: 0.9,
    SIDE_BY_SIDE: 1.1,  # a header that repeats is no chance
}
_FEW_HITS = 6
"""With more, the hits speak for a list, and the way that it was cut counts ever less."""
_LOOSE_FAMILY = re.compile("soft in .*|.* onward")
_LOOSE_FAMILY_TRUST = 0.99
_FURTHER_HEADING = 0.8
"""Several kinds of line above each record are likelier the lines of a card."""
_LEAST_SHARING = 0.22
"""So is a line that seldom stands over more than one record."""
_NO_HEADING = 0.5
"""The worth of a value in a line that seems a part of the record, and no heading over several."""


class Hit(NamedTuple):
    """A known row in one record of a list."""

    row_match: RowMatch
    record: int
    columns: tuple[int, ...]
    tightness: float
    weight: float
    spare: int
    """The tokens that no value covers."""
    missing: int
    """How many the values that were not found usually have."""

    @property
    def room(self) -> float:
        """From 0 to 1, where it has enough words for those values."""
        return min(2 * self.spare / self.missing, 1) if self.missing else 1


@dataclass(frozen=True)
class Fit:
    candidate: CandidateList
    hits: list[Hit]
    headings: tuple[Heading, ...]
    columns: frozenset[int]
    """Those that most hits hold, in the record or in a heading."""
    score: float
    example_weight: float = 0.0
    """How much of the examples it holds."""

    def look(self, outline: Outline) -> Look:
        return Look.of(outline.traits(self.candidate.records[hit.record]) for hit in self.hits[:20])


def fit_list(outline: Outline, candidate: CandidateList, pairs: list[tuple[RowMatch, int]]) -> Fit:
    """`pairs` gives each known row the records that hold one of its anchors."""
    page = outline.page
    everyone = [_hit(row_match, record, candidate.records[record]) for row_match, record in pairs]
    hits = _one_to_one(everyone)
    headings, borrowed = _headings(outline, candidate, hits)
    trust = _trust_in_headings(outline, candidate, headings, hits) if headings else 0.0
    bounds = candidate.bounds[[hit.record for hit in hits]]
    cohesions = cohesion(outline.cuts, bounds)
    score, example_weight, kept = 0.0, 0.0, []
    held: list[int] = []
    for hit, hit_cohesion, first in zip(hits, cohesions.tolist(), bounds[:, 0].tolist(), strict=True):
        above = borrowed[hit.record]
        hit = (
            hit._replace(missing=hit.missing - sum(hit.row_match.lengths[c] for c in above)) if above else hit
        )
        weight_above = sum(hit.row_match.weights[column] for column in above) if above else 0.0
        cells, values = len(hit.columns) + len(above), hit.row_match.values
        is_rare = any(len(hit.row_match.matches[column]) <= 2 for column in hit.columns)
        if is_convincing(hit.weight + weight_above, cells, values, is_rare=is_rare):
            kept.append(hit)
            # One cell of an example, such as its maker, may well be another record's.
            is_lone = cells == 1 < sum(map(bool, values))
            example_weight += (hit.weight + weight_above) * (hit.row_match.is_example and not is_lone)
            held += (*hit.columns, *above)
            place = 0.3 if page.elements[page.tokens.elements[first]].in_navigation else 1.0
            form = _form_score(hit) * (1 + _COHESION * min(1.5 * hit_cohesion + 0.7, 1))
            is_slight = not is_convincing(hit.weight + weight_above, cells, values)
            form *= _LONE_CELL if is_lone or is_slight else 1
            score += place * form * (hit.weight + trust * weight_above) ** 1.5
    score *= _trust_in(candidate.family, len(kept))
    score *= _crowding(kept, everyone) ** -_CROWDING
    columns = frozenset(column for column, count in Counter(held).items() if 2 * count >= len(kept))
    return Fit(candidate, kept, headings, columns, score, example_weight)


def _trust_in(family: str, hits: int) -> float:
    """Among groups of lines, where a record starts is a guess until many rows have shown it."""
    trust = _FAMILY_TRUST.get(family, _LOOSE_FAMILY_TRUST if _LOOSE_FAMILY.fullmatch(family) else 1.0)
    best = _FAMILY_TRUST["opened lines"]
    return (
        float(best * (trust / best) ** (_FEW_HITS / max(hits, _FEW_HITS)))
        if family == "closed lines"
        else trust
    )


def _form_score(hit: Hit) -> float:
    """Highest for a record that is just long enough for all its values, found or not."""
    tightness = hit.tightness + (1 - hit.tightness) * min(hit.spare, hit.missing) / max(hit.spare, 1)
    return float((tightness * min(tightness / _LOOSE, 1) ** 2) ** _LOOSENESS_COST * (1 + _ROOM * hit.room))


def _crowding(kept: Sequence[Hit], everyone: Sequence[Hit]) -> float:
    """The mean number of known rows that each hit's record holds about as fully, and in other words."""
    names = {hit.record: {_name_in(hit)} for hit in kept}
    least, used = {hit.record: 0.8 * hit.weight for hit in kept}, {hit.row_match.row for hit in kept}
    for hit in everyone:
        if hit.row_match.row not in used and hit.weight >= least.get(hit.record, inf):
            names[hit.record].add(_name_in(hit))
    return fmean(map(len, names.values())) if names else 1.0


def _name_in(hit: Hit) -> int:
    return hit.row_match.names[0].first


def _hit(row_match: RowMatch, record: int, parts: Parts) -> Hit:
    stretches = [own_bounds(parts), *[(p.first, p.last) for p in parts if p.borrowed]]
    columns, covered, weight = [], 0, 0.0
    for column, matches in enumerate(row_match.matches):
        for first, last in stretches if matches else ():
            if match := row_match.inside(column, first, last):
                columns.append(column)
                covered += match.last - match.first
                weight += row_match.weights[column] * match.quality
                break
    size = sum([last - first for first, last in stretches])
    missing = sum(length for column, length in enumerate(row_match.lengths) if column not in columns)
    return Hit(
        row_match, record, tuple(columns), min(covered / size, 1), weight, max(size - covered, 0), missing
    )


def _one_to_one(hits: list[Hit]) -> list[Hit]:
    rows, records, kept = set(), set(), []
    for hit in sorted(hits, key=lambda hit: (-hit.weight, -hit.tightness)):
        if hit.row_match.row not in rows and hit.record not in records:
            kept.append(hit)
            records.add(hit.record)
        rows.add(hit.row_match.row)
    return kept


def _headings(
    outline: Outline, candidate: CandidateList, hits: list[Hit]
) -> tuple[tuple[Heading, ...], dict[int, list[int]]]:
    """The kinds of line above the records that give what the records lack, and each record's gain."""
    lacking: Counter[int] = Counter()
    givers: dict[tuple[object, int], list[tuple[Heading, int]]] = defaultdict(list)
    for hit in hits:
        first = own_bounds(candidate.records[hit.record])[0]
        for column, value in enumerate(hit.row_match.values):
            if value and column not in hit.columns:
                lacking[column] += 1
                match = hit.row_match.before(column, first)
                heading = outline.heading_for(match.first, candidate.records[hit.record]) if match else None
                if heading:
                    givers[heading.kind, column].append((heading, hit.record))
    headings: dict[object, Heading] = {}
    gained: dict[int, list[int]] = defaultdict(list)
    for (kind, column), given in givers.items():
        if len(given) >= max(0.4 * lacking[column], 0.2 * len(hits)):
            headings[kind] = max((heading for heading, _ in given), key=lambda heading: heading.reach)
            for _, record in given:
                gained[record].append(column)
    return tuple(headings.values()), gained


def _trust_in_headings(
    outline: Outline, candidate: CandidateList, headings: tuple[Heading, ...], hits: list[Hit]
) -> float:
    """A line is a heading if like records follow it. If unlike lines do, they are one record with it."""
    records = candidate.records
    wanted = {hit.record for hit in hits[:10]}
    look = Look.of(outline.traits(records[record]) for record in sorted(wanted))
    trust = 1.15 * _FURTHER_HEADING ** (len(headings) - 1)
    places = {outline.block_path(records[record]) for record in wanted}
    for heading in headings:
        above = [outline.line_above(heading, parts) for parts in records[:200]]
        sharing = {r for r in range(1, len(above)) if above[r] is not None and above[r] == above[r - 1]}
        peers = {
            peer
            for record in wanted
            for peer in range(max(record - 3, 0), min(record + 4, len(records)))
            if peer != record
            and outline.line_above(heading, records[peer]) == outline.line_above(heading, records[record])
        }
        alike = [
            look.likeness(outline.traits(records[peer])) * (outline.block_path(records[peer]) in places)
            for peer in sorted(peers or sharing)[:20]
        ]
        if not alike or fmean(alike) < ALIKE:
            return _NO_HEADING
        if len(sharing) < _LEAST_SHARING * len(above) or _is_one_field(outline, records, heading, wanted):
            trust = min(trust, _FURTHER_HEADING)
    return trust


def _is_one_field(outline: Outline, records: Sequence[Parts], heading: Heading, wanted: set[int]) -> bool:
    """Whether the hits all have the same rank under their headings, as one line of a card would."""
    ranks: Counter[int] = Counter()
    sizes = []
    for record in wanted:
        line = outline.line_above(heading, records[record])
        near = range(max(record - 8, 0), min(record + 9, len(records)))
        group = [r for r in near if outline.line_above(heading, records[r]) == line]
        ranks[group.index(record)] += 1
        sizes.append(len(group))
    return max(ranks.values()) >= 0.8 * len(wanted) and min(sizes) > 1 and max(sizes) - min(sizes) <= 2

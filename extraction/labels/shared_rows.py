"""What other sources read in a record's duplicates, as labels for that record."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice, permutations, product
from operator import add

import numpy as np

from extraction.labels.fields import Fields
from extraction.labels.label import Label, Origin
from extraction.labels.placing import drop_strays, place_alike, wholeness
from extraction.records.entries import Entry
from extraction.records.find import Match, find_abbreviated, find_in_entry, specificity
from extraction.records.gaps import GapKind
from extraction.records.record_set import RecordSet
from extraction.records.row_matches import Values, is_convincing, weight_of
from extraction.records.shared_keys import Codes, Keys, codes_in, shared_keys
from extraction.values.similarity import Index, rarities, scale_rows, term_matrix
from extraction.values.words import words_of

_LEAST_PROBABILITY = 0.5
_LEAST_CONTAINMENT = 0.33
_NEIGHBOURS = 4


def known_rows(records: RecordSet, fields: Fields) -> list[Values]:
    """Each record's confident values."""
    spans = (fields.spans * (fields.probabilities >= _LEAST_PROBABILITY)[:, :, None]).tolist()
    return [
        tuple(entry.quote(first, last) if last else "" for first, last in row)
        for entry, row in zip(records.entries, spans, strict=True)
    ]


@dataclass(frozen=True)
class FromSharedRows(Origin):
    fields: Fields

    def labels(self, records: RecordSet) -> list[Label]:
        """A label for each record that holds a row of another source. Its weight says how sure it is."""
        rows = known_rows(records, self.fields)
        neighbours = _neighbours(records, rows)
        probabilities, labels = self.fields.probabilities.tolist(), []
        codes = [codes_in(rows[own.start : own.stop]) for own in records.records_of]
        holders = _holders(records, rows, codes)
        for source, (listing, own) in enumerate(zip(records.listings, records.records_of, strict=True)):
            keys, found = shared_keys(listing.page, codes[:source] + codes[source + 1 :]), {}
            key_at = {match.first: cell for cell, matches in keys.items() for match in matches}
            for record in own:
                cells = filter(None, map(key_at.get, records.entries[record].tokens if keys else ()))
                namesakes = (other for cell in cells for other in holders[cell] if other not in own)
                known = islice(
                    dict.fromkeys([*neighbours[record], *islice(namesakes, _NEIGHBOURS)]), _NEIGHBOURS + 1
                )
                donors = [(rows[n], probabilities[n]) for n in known]
                if donors and (vote := _vote(records, record, donors, keys)):
                    found[record] = vote
            placed = place_alike(
                [records.entries[r] for r in found], [options for options, _, _ in found.values()]
            )
            placed = drop_strays([records.entries[record] for record in found], placed)
            for (record, (_, stated, weight)), places in zip(found.items(), placed, strict=True):
                labels.append(Label(record, places, stated, "shared row", weight))
        return labels


def _neighbours(records: RecordSet, rows: Sequence[Values]) -> dict[int, list[int]]:
    """For each record, the records of other sources whose values it holds most of."""
    count = len(rows)
    cells = [value for column in zip(*rows, strict=True) for value in column]
    terms = term_matrix([*(entry.words for entry in records.entries), *map(words_of, cells)])
    weighted = terms[count:] * rarities(terms[:count])
    # Each value counts by how telling it is, not by its length, or a description would drown its title.
    weighted = scale_rows(weighted, weighted.sum(axis=1) / np.array([specificity(value) for value in cells]))
    summed = reduce(add, (weighted[start : start + count] for start in range(0, len(cells), count)))
    index = Index(scale_rows(summed, summed.sum(axis=1)))
    found = defaultdict(list)
    for source, own in enumerate(records.records_of):
        queries, matches, shares = index.close_pairs(
            terms[own.start : own.stop], _NEIGHBOURS, records.sources != source
        )
        is_close = shares >= _LEAST_CONTAINMENT
        for query, match in zip(queries[is_close].tolist(), matches[is_close].tolist(), strict=True):
            found[own.start + query].append(match)
    return found


def _holders(
    records: RecordSet, rows: Sequence[Values], codes: Sequence[Codes]
) -> dict[tuple[int, str], list[int]]:
    """By column and code, the records that have it."""
    found = defaultdict(list)
    for own, columns in zip(records.records_of, codes, strict=True):
        for column, record in product(columns, own):
            found[column, rows[record][column]].append(record)
    return found


def _vote(
    records: RecordSet, record: int, donors: list[tuple[Values, list[float]]], keys: Keys
) -> tuple[list[list[Match]], tuple[bool, ...], float] | None:
    """Each column's best supported matches, the columns that the donors fill, and the least support."""
    entry = records.entries[record]
    votes: list[dict[tuple[int, int], float]] = [defaultdict(float) for _ in records.examples.columns]
    qualities: dict[tuple[int, int], float] = defaultdict(float)
    stated = [False] * len(votes)
    offers, found = [], dict[str, list[Match]]()
    for values, probabilities in donors:
        for value in values:
            if value not in found:
                found[value] = find_in_entry(entry, value) if value else []
        options = [found[value] for value in values]
        held = [
            weight_of(c, keys) * m[0].quality for c, m in zip(enumerate(values), options, strict=True) if m
        ]
        is_keyed = any(m and cell in keys for cell, m in zip(enumerate(values), options, strict=True))
        if sum(held) >= 0.6 and is_convincing(sum(held), len(held), values, is_rare=is_keyed):
            offers.append((sum(held), values, probabilities, options))
    offers.sort(key=lambda offer: -offer[0])
    for _, values, probabilities, options in offers:
        if not _is_same_row(values, offers[0][1]):
            continue
        options = [m or find_abbreviated(entry, v) if v else m for v, m in zip(values, options, strict=True)]
        for column, matches in enumerate(options):
            stated[column] |= bool(values[column])
            for match in matches:
                votes[column][match[:2]] += (
                    probabilities[column] * match.quality**2 * wholeness(entry, match) ** 4
                )
                qualities[match[:2]] = max(qualities[match[:2]], match.quality)
    for column_votes in votes:
        _prefer_subtitled(entry, column_votes)
    tops = [max(column.values(), default=0.0) for column in votes]
    if not any(tops):
        return None
    best = [
        [Match(*span, qualities[span]) for span, vote in column.items() if vote >= 0.7 * top]
        for column, top in zip(votes, tops, strict=True)
    ]
    return best, tuple(stated), min(1.0, max(tops))


def _is_same_row(one: Values, other: Values) -> bool:
    """A record may name a second thing in passing. Its row shares few words with the first one's."""
    pairs = [(words_of(a), words_of(b)) for a, b in zip(one, other, strict=True) if a and b]
    return one is other or 2 * sum(not set(a).isdisjoint(b) for a, b in pairs) >= len(pairs)


def _prefer_subtitled(entry: Entry, votes: dict[tuple[int, int], float]) -> None:
    """A source that leaves out a subtitle doesn't say that it is no part of the title."""
    for short, long in permutations(list(votes), 2):
        is_cut_after = (
            short[0] == long[0] and short[1] < long[1] and entry.gaps[short[1]].kind == GapKind.COLON
        )
        is_cut_before = (
            short[1] == long[1] and short[0] > long[0] and entry.gaps[short[0]].kind == GapKind.COLON
        )
        if is_cut_after or is_cut_before:
            votes[long] += votes[short]
            votes[short] = 0.0

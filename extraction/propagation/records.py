"""A record that was wrongly used or wrongly left out, and the others of its source that may be so too."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import count
from typing import NamedTuple

import numpy as np
import scipy  # its sparse matrices are slow to load, and so wait for their first use

from extraction.arrays import Floats, Ints, Mask, expit, offsets_of, spread_evenly
from extraction.network import Network
from extraction.propagation.baseline import Baseline, Features, Said, bounded_odds, joined
from extraction.records.looks import traits_of

_SURE = 0.9
_LEAST_COMPLETE = 0.25
"""An entry that was read with less of the usual columns is mostly a remark, and would make a wrong row."""
_ODDS_OF_A_PATTERN = 0.05
"""Before any answer, that the user rejects all records with some one piece of markup."""
_MAX_COMPARED = 60
_OF_RECORD = ("likeness", "complete", "usual place", "section is anchored", "anchored")
"""The reranker's features of a record that are higher for a wanted one."""


class Reversals(NamedTuple):
    """Used records that may be unwanted, and rejected ones that may be wanted."""

    records: Ints
    features: Features

    def probabilities(self, fitted: Network) -> Floats:
        return expit(fitted.log_odds(self.features))


def known_records(baseline: Baseline, said: Said) -> dict[int, bool]:
    """Whether each that the user has spoken of is wanted. Rejecting one of several rows leaves that open."""
    counts = baseline.row_counts([record for (record, _), own in said.items() if own.is_rejected])
    return {
        record: not own.is_rejected
        for (record, row), own in said.items()
        if not row and (counts[record] == 1 if own.is_rejected else any(own.places.values()))
    }


def misjudged_sources(baseline: Baseline, said: Said) -> list["JudgedSource"]:
    known, sources = known_records(baseline, said), baseline.problem.sources
    numbers = {int(sources[n]) for n, is_wanted in known.items() if is_wanted != baseline.is_used[n]}
    return [JudgedSource(baseline, source, known, [n for n, _ in said]) for source in sorted(numbers)]


class _Bags:
    """A set of things for each record. A rare thing counts for more."""

    def __init__(self, bags: Iterable[Iterable[Hashable]]) -> None:
        numbers: dict[Hashable, int] = defaultdict(count().__next__)
        rows = [sorted({numbers[thing] for thing in bag}) for bag in bags]
        columns = np.concatenate(rows)
        self.has = scipy.sparse.csr_array((np.ones(len(columns)), columns, offsets_of(list(map(len, rows)))))
        self.rarity = np.log(1 + len(rows) / np.bincount(columns))
        self.sizes = self.has @ self.rarity

    def likeness(self, models: Mask) -> Floats:
        """Of each record to the nearest model."""
        some = np.array(spread_evenly(np.flatnonzero(models).tolist())[:_MAX_COMPARED], np.int64)
        shared = (self.has @ (self.has[some] * self.rarity).T).toarray()
        return np.asarray((shared / (self.sizes[:, None] + self.sizes[some] - shared)).max(axis=1, initial=0))


class JudgedSource:
    """One in which the user has rejected a record that was used, or taken one back.

    Its arrays number the records within it.
    """

    def __init__(
        self, baseline: Baseline, source: int, known: Mapping[int, bool], spoken_of: list[int]
    ) -> None:
        problem, fields = baseline.problem, baseline.outcome.fields
        listing, records = problem.listings[source], problem.records_of[source]
        self.listing, self.own = listing, slice(records.start, records.stop)
        self.is_used, self.filled = baseline.is_used[self.own], fields.filled[self.own]
        self.surest = fields.probabilities[self.own].max(axis=1)
        self.said = np.array([{True: 1, False: -1, None: 0}[known.get(record)] for record in records])
        qualities = baseline.case.round.label_table.qualities[self.own]
        is_listed = (qualities > _SURE).sum(axis=1) >= min(2, qualities.shape[1])
        self.is_wanted = (self.said > 0) | (is_listed & self.is_used & (self.said == 0))
        """By the user's word, by an example, or because another source has its row."""
        self.is_open = ~np.isin(records, spoken_of) & ~self.is_wanted
        self.bags = {
            "look": _Bags(sorted(traits_of(entry), key=repr) for entry in listing.entries),
            "words": _Bags(entry.words for entry in listing.entries),
        }
        page = listing.page
        blocks = (page.lines[page.tokens.lines[entry.bounds[0]]].block for entry in listing.entries)
        named = {
            "section": listing.sections,
            "path": [page.styled_paths[block] for block in blocks],
            "reason": baseline.reasons[self.own],
            "columns": list(map(str, self.filled.tolist())),
        }
        self.groups = {name: np.unique(values, return_inverse=True)[1] for name, values in named.items()}
        self.signs = {name: baseline.case.record_features[name][self.own] for name in _OF_RECORD}
        """That a record is wanted."""
        self.signs |= {"odds": bounded_odds(self.surest) / 3, "filled": self.filled.mean(axis=1)}

    def reversals(self) -> Reversals:
        """A record comes once for each answer that it may follow."""
        records, features = [], []
        for teacher in np.flatnonzero(self.said == np.where(self.is_used, -1, 1)).tolist():
            is_open = self.is_open & self._may_follow(teacher)
            records.append(np.flatnonzero(is_open) + self.own.start)
            features.append(
                {name: (own * np.ones(len(is_open)))[is_open] for name, own in self._features(teacher)}
            )
        return Reversals(np.concatenate(records), joined(features))

    def shares_rejected_markup(self) -> Floats:
        """The probability that each record is unwanted for markup or a section that all rejections have.

        That is weighed against the chance that as many records, rejected for other reasons, all have it.
        """
        listing, is_rejected = self.listing, self.is_used & (self.said < 0)
        has = _Bags(map(listing.markup_of, range(len(listing.entries)))).has
        rejected, wanted, used = (
            has.T @ own.astype(float) for own in (is_rejected, self.is_wanted, self.is_used)
        )
        shared = np.flatnonzero((rejected == is_rejected.sum()) & (wanted == 0) & is_rejected.any())
        drawn = np.arange(1, is_rejected.sum())
        chances = ((used[shared, None] - drawn) / (self.is_used.sum() - drawn)).prod(axis=1)
        found = has[:, shared].toarray() * _ODDS_OF_A_PATTERN / (_ODDS_OF_A_PATTERN + chances)
        return np.asarray(found.max(axis=1, initial=0) * (self.is_open & self.is_used))

    def _may_follow(self, teacher: int) -> Mask:
        """No fitted weight may take away records of a kind that was read with confidence."""
        if not self.is_used[teacher]:
            return np.asarray(~self.is_used & (self.signs["complete"] > _LEAST_COMPLETE))
        is_kin = self.is_used & (self.filled == self.filled[teacher]).all(axis=1)
        # Several values that fit their columns are seldom chance, so one answer is not enough against them.
        is_enough = self.filled[teacher].sum() < 2 or (is_kin & (self.said < 0)).sum() > 1
        return np.asarray(is_kin & (is_enough and self.surest[is_kin].mean() < _SURE))

    def _features(self, teacher: int) -> Iterator[tuple[str, np.ndarray | float]]:
        """Each is higher where the record is likelier to be what the user said of the teacher."""
        sign, positions = self.said[teacher], np.arange(len(self.said))
        is_contrary = self.is_wanted if sign < 0 else self.said < 0
        is_alike = (self.said == sign) & (self.is_used == self.is_used[teacher])
        yield from (("takes back", float(sign > 0)), ("rejects", float(sign < 0)))
        for name, bags in self.bags.items():
            likeness = bags.likeness(positions == teacher)
            yield name, likeness
            yield f"{name} of the wanted", sign * (bags.likeness(self.is_wanted & self.is_used) - 0.5)
            yield f"lead in {name}", likeness - bags.likeness(is_contrary)
        for name, groups in self.groups.items():
            is_same = groups == groups[teacher]
            usual = self.surest[is_same & (self.is_used == self.is_used[teacher])].mean()
            yield f"same {name}", is_same
            yield f"same peculiar {name}", is_same & ~(is_same & is_contrary).any()
            yield f"doubt in its {name}", is_same * (_SURE - usual if sign < 0 else usual)
            yield f"answers in its {name}", np.log1p(np.bincount(groups, is_alike)[groups])
            yield (
                f"contrary answers in its {name}",
                -np.log1p(np.bincount(groups, self.said == -sign)[groups]),
            )
        yield "nearness", -np.log1p(np.abs(positions - teacher)) / 3
        for name, values in self.signs.items():
            yield name, sign * (values - 0.5)
            yield f"{name} against teacher's", np.minimum(sign * (values - values[teacher]), 0)

"""The probability of each part for each column, and of each list, on one source."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.labels.matching.features import (
    Features,
    cheap_features,
    meaning_features,
    peer_features,
    topic_features,
)
from extraction.labels.matching.profiles import FILLED
from extraction.labels.matching.source import Source, count_overlaps
from extraction.labels.matching.wanted import Known, Wanted
from extraction.labels.matching.writing import TYPES, WRITING
from extraction.network import Network

_PROMISING = 2
_SHORTLIST, _SHORTER = 14, 4
"""So many parts are kept for a column in the most promising lists, and in the others."""
_LEAST_SHORTLISTED = -9.0
"""In log-odds, against the best part."""
_CROWDING = 1.0
"""What a part loses for each better one that it overlaps, so that other slots get a hearing too."""
_START, _MAGNITUDE = FILLED + 1, WRITING.index("magnitude")
_SUMMED_UP = (
    "taught type", "taught writing", "taught shapes", "taught letters", "taught meaning",
    "taught own meaning", "taught nearest meaning", "meaning of the name", "meaning that the name suggests",
    "peers' own meaning", "caption means the name", "named by: header", "filled", "distinct", "is an element",
)  # fmt: skip
_FLAGS = ("is taught", "is taught on a page", "has an encoder", "peers")


def with_none(odds: Floats, groups: Ints) -> Floats:
    """The softmax within each group, beside the choice of none, whose log-odds are 0."""
    weights = np.exp(odds.clip(max=50))
    return np.asarray(weights / (1 + np.bincount(groups, weights)[groups]))


def flatten(features: Features, parts: Ints, columns: Ints) -> Features:
    """For these pairs of a part and a column."""
    return {
        name: own[parts % own.shape[0], columns % own.shape[1]].astype(float)
        for name, own in features.items()
    }


def _shortlisted(source: Source, odds: Floats) -> tuple[Ints, Floats]:
    """The places in `odds`, of shape (parts, columns), and how far each is behind the best of its group."""
    members = [np.flatnonzero(source.list_of == number) for number in range(len(source.lists))]
    promises = source.shapes["shape"] + [odds[own].max(axis=0).clip(0).mean() for own in members]
    kept, behind = [], []
    for own, rank in zip(members, np.argsort(np.argsort(-promises, kind="stable")), strict=True):
        spans = source.spans[own]
        firsts, lasts = spans.transpose(2, 0, 1)
        for column, scores in enumerate((odds[own] - odds[own].max(axis=0)).T):
            left = np.where(scores > _LEAST_SHORTLISTED, scores, -np.inf)
            for _ in range(min(_SHORTLIST if rank < _PROMISING else _SHORTER, np.isfinite(left).sum())):
                best = int(left.argmax())
                kept.append(own[best] * odds.shape[1] + column)
                behind.append(scores[best])
                overlaps = count_overlaps(spans, best)
                is_copy = ((firsts == firsts[best]) & (lasts == lasts[best])).sum(axis=1)
                left -= _CROWDING * (overlaps / 2 + is_copy) / (lasts > 0).sum(axis=1)
                left[best] = -np.inf
    return np.array(kept), np.array(behind)


class Shortlist:
    """For each list and column, its few likeliest parts. The arrays have an item for each such pair."""

    def __init__(self, source: Source, wanted: Wanted, network: Network) -> None:
        self.source, self.wanted, count = source, wanted, len(wanted.columns)
        parts, columns = np.divmod(np.arange(len(source.spans) * count), count)
        features = flatten(cheap_features(source.profiles, wanted), parts, columns)
        odds, groups = network.log_odds(features), source.list_of[parts] * count + columns
        kept, behind = _shortlisted(source, odds.reshape(-1, count))
        self.parts, self.columns, self.groups = parts[kept], columns[kept], groups[kept]
        self.lists = source.list_of[self.parts]
        distinct, self._places = np.unique(self.parts, return_inverse=True)
        self._profiles = source.profiles.only(distinct)
        self._features = (
            {name: own[kept] for name, own in features.items()}
            | flatten(meaning_features(self._profiles, wanted), self._places, self.columns)
            | {"first odds": odds[kept].clip(-8, 12), "behind the best": behind}
        )
        self.first_guess = with_none(odds, groups)[kept]
        self.topic_features = topic_features(source.topics, wanted)

    def relations(self) -> tuple[Floats, Floats, Floats]:
        """Of each two pairs in one list: the share of records where their values are equal, overlap, or
        where the first's comes first. They are too large to keep."""
        firsts, lasts = self.source.spans[self.parts].transpose(2, 0, 1)
        found = np.zeros((3, len(firsts), len(firsts)))
        for own in (np.flatnonzero(self.lists == number) for number in range(len(self.source.lists))):
            (a, b), (x, y) = (firsts[own, None], lasts[own, None]), (firsts[own], lasts[own])
            both = (b > 0) & (y > 0)
            tests = np.array([(a == x) & (b == y), (a < y) & (x < b), b <= x]) & both
            found[:, own[:, None], own] = tests.sum(axis=3) / (b > 0).sum(axis=2)
        return found[0], found[1], found[2]

    def features(self, peers: Known, guess: Floats) -> Features:
        """`guess` has each pair's probability so far."""
        equal, overlap, precedes = self.relations()
        is_own, taught, count = (
            self.columns[:, None] == self.columns,
            self.wanted.taught,
            len(self.wanted.columns),
        )
        places = taught.profiles.setting[:, _START] @ taught.shares(count)
        is_placed = (taught.profiles.setting[:, FILLED] @ taught.shares(count) > 0)[self.columns]
        order = np.sign(places[self.columns] - places[self.columns, None]) * is_placed * is_placed[:, None]
        # Of two prices, the one that is the higher on the taught source is likely so here too.
        own, shown = (
            self._profiles.writing[self._places],
            (taught.shares(count).T @ taught.profiles.writing)[self.columns],
        )
        sizes = [np.tanh(100 * (each[:, [_MAGNITUDE]] - each[:, _MAGNITUDE])) for each in (own, shown)]
        are_alike = [each[:, : len(TYPES)] @ each[:, : len(TYPES)].T for each in (own, shown)]
        listed = np.sign(self.columns - self.columns[:, None])
        return (
            self._features
            | flatten(peer_features(self._profiles, self.wanted, peers), self._places, self.columns)
            | {
                "guess": guess,
                "guess of its values": (equal * is_own) @ guess,
                "guess of its place": (overlap * is_own) @ guess,
                "is another column": (equal * ~is_own) @ guess,
                "overlaps another column": (overlap * ~is_own) @ guess,
                "in the taught order": ((precedes - precedes.T) * order) @ guess / count,
                "sized as taught": (
                    sizes[0] * sizes[1] * are_alike[0] * are_alike[1] * (overlap + precedes + precedes.T > 0)
                )
                @ guess,
                "in the columns' order": ((precedes - precedes.T) * listed) @ guess / count,
                "other columns found": ((self.lists[:, None] == self.lists) & ~is_own) @ guess / count,
            }
        )


@dataclass(frozen=True)
class Scores:
    shortlist: Shortlist
    features: Features
    odds: Floats

    @classmethod
    def of(cls, shortlist: Shortlist, peers: Known, guess: Floats, network: Network) -> "Scores":
        features = shortlist.features(peers, guess)
        return cls(shortlist, features, network.log_odds(features))

    @cached_property
    def probabilities(self) -> Floats:
        """Given that the pair's list is the wanted one."""
        return with_none(self.odds, self.shortlist.groups)

    @cached_property
    def list_features(self) -> Features:
        shortlist = self.shortlist
        shape = len(shortlist.source.lists), len(shortlist.wanted.columns)

        def summed(values: Floats) -> Floats:
            return np.bincount(shortlist.groups, values, shape[0] * shape[1]).astype(float).reshape(shape)

        present = summed(self.probabilities)
        given = self.probabilities / np.maximum(present.ravel()[shortlist.groups], 1e-12)
        odds = summed(given * self.odds.clip(-6, 10))
        found = {
            "columns found": present.mean(axis=1),
            "least found": present.min(axis=1),
            "first column found": present[:, 0],
            "odds": odds.mean(axis=1),
            "first column's odds": odds[:, 0],
            "overlap": summed(self.probabilities * self.features["overlaps another column"]).mean(axis=1),
        }
        is_text = present * summed(given * self.features["words"]) + 1e-6
        for name in _SUMMED_UP:
            own = summed(given * self.features[name])
            found[f"mean {name}"] = (own * present).mean(axis=1)
            found[f"text's {name}"] = (own * is_text).sum(axis=1) / is_text.sum(axis=1)
        for name in ("columns found", "odds", "mean taught meaning", "mean filled"):
            found[f"{name} against the most"] = found[name] - found[name].max()
        shapes = shortlist.source.shapes
        found |= {name: np.full(shape[0], self.features[name].mean()) for name in _FLAGS}
        found |= {
            name: shapes[name] for name in ("records", "cover", "tokens", "share of aside", "regularity")
        }
        return (
            found
            | shortlist.topic_features
            | {
                "shape": shapes["shape"].clip(-5, 15),
                "shape against the best": (shapes["shape"] - shapes["shape"].max()).clip(-8),
                "few columns": np.full(shape[0], 1 / shape[1]),
            }
        )

    def list_probabilities(self, network: Network) -> Floats:
        odds = network.log_odds(self.list_features)
        return with_none(odds, np.zeros(len(odds), np.int64))

"""Which of a value's matches in a record is the one meant."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from extraction.labels.label import Places
from extraction.records.entries import Entry
from extraction.records.find import Match
from extraction.records.gaps import STRENGTH

_MAX_PLACES = 6
_BEAM = 20
_DOUBTFUL = 0.5
_EDGE_WORTH = {kind: 0.06 * min(strength, 0.5) for kind, strength in STRENGTH.items()}


def wholeness(entry: Entry, match: Match) -> float:
    """Near 1 for a match between two delimiters, and lower for one that is part of a longer phrase."""
    return 1 + _EDGE_WORTH[entry.gaps[match.first].kind] + _EDGE_WORTH[entry.gaps[match.last].kind]


def place_alike(entries: Sequence[Entry], options: Sequence[list[list[Match]]]) -> list[Places]:
    """Where a value stands twice in a record, take the place that the source's other records use."""
    votes: Counter[Hashable] = Counter()
    for entry, columns in zip(entries, options, strict=True):
        for column, matches in enumerate(columns):
            for match in matches:
                for setting in _settings(entry, column, match):
                    votes[setting] += 1 / (len(matches) ** 2 * len(entries))  # type: ignore[assignment]
    return [place(entry, columns, votes) for entry, columns in zip(entries, options, strict=True)]


def drop_strays(entries: Sequence[Entry], placed: Sequence[Places]) -> list[Places]:
    """Keep a doubtful match only where it stands as that column's matches do in several other records."""

    def setting(entry: Entry, column: int, match: Match) -> Hashable:
        return column, entry.gaps[match.first], entry.inlines[match.first], entry.roles[match.first]

    pairs = list(zip(entries, placed, strict=True))
    counts = Counter(setting(e, c, match) for e, places in pairs for c, match in enumerate(places) if match)
    least = max(3, len(entries) / 5)
    return [
        tuple(
            match
            if match and (match.quality > _DOUBTFUL or counts[setting(entry, column, match)] >= least)
            else None
            for column, match in enumerate(places)
        )
        for entry, places in pairs
    ]


def _settings(entry: Entry, column: int, match: Match) -> Iterable[Hashable]:
    first, last = match.first, match.last
    yield column, "in", entry.blocks[first], entry.inlines[first], entry.roles[first]
    yield column, "after", entry.gaps[first]
    yield column, "before", entry.gaps[last]


def place(entry: Entry, options: Sequence[list[Match]], votes: Counter[Hashable] | None = None) -> Places:
    """One match per column, no two overlapping. Ties go to the columns' own order."""
    sole = sorted(matches[0] for matches in options if len(matches) == 1)
    if all(len(matches) < 2 for matches in options) and all(a.last <= b.first for a, b in pairwise(sole)):
        return tuple(matches[0] if matches else None for matches in options)
    beam: list[tuple[float, Places]] = [(0.0, ())]
    for column, matches in enumerate(options):
        worth = {
            match: (1 + 0.02 * min(match.last - match.first, 20)) * match.quality * wholeness(entry, match)
            + (0.1 * sum(votes[s] for s in _settings(entry, column, match)) if votes else 0)
            for match in matches
        }
        grown = [(score, (*places, None)) for score, places in beam]
        for match in sorted(worth, key=lambda match: -worth[match])[:_MAX_PLACES]:
            for score, places in beam:
                taken = [other for other in places if other]
                if all(other.last <= match.first or match.last <= other.first for other in taken):
                    in_order = 0.001 * all(other.first < match.first for other in taken)
                    grown.append((score + worth[match] + in_order, (*places, match)))
        beam = sorted(grown, key=lambda item: -item[0])[:_BEAM]
    return beam[0][1]

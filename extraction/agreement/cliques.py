"""The agreement set: stretches of text that sources share, and should therefore label alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.arrays import Ints
from extraction.records.entries import Entry
from extraction.values.words import bulk_of

MAX_MEMBERS = 8
"""A product of more probabilities than this risks underflow, so larger cliques are split."""
_LEAST_BULK = 3
_LEAST_DUPLICATES = 2

Place = tuple[int, int]


class Clique(NamedTuple):
    members: tuple[Place, ...]
    """Each a record and the token at which the stretch starts in it."""
    length: int


def agreement_set(entries: Sequence[Entry], sources: Ints, clusters: Sequence[Sequence[int]]) -> list[Clique]:
    """Segments repeated inside clusters, and single words for the sources that duplicate no records."""
    cliques = [clique for cluster in clusters for clique in segment_cliques(entries, cluster)]
    duplicates = Counter(int(sources[record]) for cluster in clusters for record in cluster)
    lonely = {source for source in sources.tolist() if duplicates[source] < _LEAST_DUPLICATES}
    return cliques + (unigram_cliques(entries, sources, lonely) if lonely else [])


def segment_cliques(entries: Sequence[Entry], cluster: Sequence[int]) -> Iterator[Clique]:
    """A clique for each repeated segment that cannot grow either way without losing a member."""

    def word_at(place: Place, offset: int) -> str | Place:
        words, index = entries[place[0]].words, place[1] + offset
        return words[index] if 0 <= index < len(words) else place

    def split(places: list[Place], offset: int) -> list[list[Place]]:
        groups = defaultdict(list)
        for place in places:
            groups[word_at(place, offset)].append(place)
        return list(groups.values())

    everywhere = [(record, token) for record in cluster for token in range(len(entries[record]))]
    pending = [(places, 1) for places in split(everywhere, 0)]
    while pending:
        places, length = pending.pop()
        if places[0][0] == places[-1][0] or len(split(places, -1)) == 1:
            continue
        longer = split(places, length)
        pending += [(group, length + 1) for group in longer]
        record, token = places[0]
        if len(longer) > 1 and bulk_of("".join(entries[record].words[token : token + length])) >= _LEAST_BULK:
            # Where a record repeats the segment, nothing says which of its copies is meant.
            copies = Counter(record for record, _ in places)
            yield from _cliques([place for place in places if copies[place[0]] == 1], length)


def unigram_cliques(entries: Sequence[Entry], sources: Ints, wanted: set[int]) -> list[Clique]:
    """A clique for each word that a wanted source shares with another, at its first place in each."""
    firsts: dict[str, dict[int, Place]] = defaultdict(dict)
    for record, (entry, source) in enumerate(zip(entries, sources.tolist(), strict=True)):
        for token, word in enumerate(entry.words):
            if len(word) > _LEAST_BULK:
                firsts[word].setdefault(source, (record, token))
    shared = (places for places in firsts.values() if not wanted.isdisjoint(places))
    return [clique for places in shared for clique in _cliques(list(places.values()), 1)]


def token_cliques(cliques: Sequence[Clique]) -> list[Clique]:
    """A clique for each token position, with all the members that any clique gives it."""
    found: dict[Place, tuple[Place, ...]] = {}
    for clique in sorted(cliques, key=lambda clique: len(clique.members)):
        for offset in range(clique.length):
            members = tuple((record, token + offset) for record, token in clique.members)
            found |= dict.fromkeys(members, members)
    return [Clique(members, 1) for members in dict.fromkeys(found.values())]


def _cliques(places: list[Place], length: int) -> Iterator[Clique]:
    for start in range(0, len(places) - 1, MAX_MEMBERS - 1):
        yield Clique(tuple(places[start : start + MAX_MEMBERS]), length)

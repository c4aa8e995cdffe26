"""Record linkage: from pairs of records that seem to be one thing, to groups that contradict nothing."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from extraction.arrays import Ints

_BATCH = 10_000

Pair = tuple[int, int]
Said = tuple[int, int, bool]
"""Two records, and whether the user said that they are one thing."""


class Linkage:
    """Groups of records. Two of one source share a group only if their identities are equal."""

    def __init__(self, sources: Sequence[int], identities: Sequence[Hashable]) -> None:
        self.group_of = list(range(len(sources)))
        self.members = {record: [record] for record in self.group_of}
        self._held = [{source: identity} for source, identity in zip(sources, identities, strict=True)]
        self._parted: list[Pair] = []

    def link(
        self,
        pairs: Iterable[Pair],
        said: Sequence[Said] = (),
        clash: Callable[[list[int], list[int]], bool] | None = None,
    ) -> list[list[int]]:
        """Join the pairs, which come surest first. In `said`, what comes first takes precedence."""
        self._parted = [
            (a, b)
            for n, (a, b, is_one) in enumerate(said)
            if not is_one and {(a, b, True), (b, a, True)}.isdisjoint(said[:n])
        ]
        clashed: set[tuple[int, ...]] = set()
        for a, b in pairs:
            if not self.may_join(a, b):
                continue
            one, other = sorted((self.group_of[a], self.group_of[b]))
            # Groups only grow, so two that clashed at these sizes need no second look.
            state = (one, other, len(self.members[one]), len(self.members[other]))
            if clash and (state in clashed or clash(self.members[one], self.members[other])):
                clashed.add(state)
            else:
                self._join(a, b)
        for n, (a, b, is_one) in enumerate(said):
            self._parted = [(x, y) for x, y, is_same in said[:n] if not is_same]
            if is_one and self.group_of[a] != self.group_of[b] and not self.are_parted(a, b):
                self._join(a, b)
        self._parted = [(a, b) for a, b, is_one in said if not is_one]
        return sorted(map(sorted, self.members.values()))

    def may_join(self, a: int, b: int) -> bool:
        one, other = self.group_of[a], self.group_of[b]
        if one == other or self.are_parted(a, b):
            return False
        few, many = sorted((self._held[one], self._held[other]), key=len)
        return all(many.get(source, identity) == identity for source, identity in few.items())

    def are_parted(self, a: int, b: int) -> bool:
        group_of = self.group_of
        return any({group_of[x], group_of[y]} == {group_of[a], group_of[b]} for x, y in self._parted)

    def _join(self, a: int, b: int) -> None:
        joined, kept = sorted((self.group_of[a], self.group_of[b]), key=lambda g: (len(self.members[g]), -g))
        for record in self.members[joined]:
            self.group_of[record] = kept
        self.members[kept] += self.members.pop(joined)
        self._held[kept] |= self._held[joined]


def each_pair(pairs: Ints) -> Iterator[Pair]:
    """A large table has a million pairs, which as tuples would take much memory."""
    for start in range(0, len(pairs), _BATCH):
        yield from pairs[start : start + _BATCH].tolist()

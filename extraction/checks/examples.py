"""Whether the table gives the user's examples back."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product, takewhile
from operator import attrgetter
from typing import NamedTuple

from extraction.checks.alerts import Address, Suspicion
from extraction.checks.notes import shorten
from extraction.records.entries import Entry
from extraction.records.find import Match
from extraction.resolve.amendments import BY_USER
from extraction.resolve.sources import Places
from extraction.training.problem import Problem
from extraction.types import Alert, Extraction, Record
from extraction.values.compare import Likeness, likeness, may_be_same

_MAX_PEERS = 8
"""So many other examples outvote a swapped one. Comparing hundreds in pairs would be slow."""


class _Holder(NamedTuple):
    """An entry that holds an example."""

    number: int
    """The example's, as the user counts."""
    typed: dict[str, str]
    matches: dict[str, Match]
    """Of the values that the entry's text has whole."""
    entry: Entry
    source: int
    rows: dict[int, Record]

    def read(self, column: str) -> list[str]:
        return [record.cells[column].value for record in self.rows.values() if column in record.cells]

    def gives(self, column: str, under: str = "", least: Likeness = Likeness.TYPO) -> bool:
        """The page's own spelling counts too, so whatever matching forgave is forgiven here."""
        match = self.matches.get(column)
        wanted = [self.typed[column], *([self.entry.quote(match.first, match.last)] if match else [])]
        pairs = product(wanted, self.read(under or column))
        return any(likeness(value, read) >= least or may_be_same(value, read) for value, read in pairs)

    def setting(self, column: str) -> object:
        """The markup and punctuation around a value."""
        entry, (first, last, _) = self.entry, self.matches[column]
        edges = (entry.gaps[first].kind, entry.gaps[last].kind)
        return entry.roles[first], entry.blocks[first], entry.inlines[first], edges


_Groups = dict[int, list[_Holder]]


def check_examples(
    table: Extraction, problem: Problem, places: Places, numbers: Sequence[int], settled: set[Address]
) -> Iterator[Suspicion]:
    """`numbers` gives the user's position of each of the problem's examples."""
    holders = list(_holders(table, problem, places, numbers, settled))
    yield from _rejected(table, problem, places, numbers, {holder.number for holder in holders})
    copies: _Groups = {}
    by_source: _Groups = {}
    for holder in holders:
        copies.setdefault(holder.number, []).append(holder)
        by_source.setdefault(holder.source, []).append(holder)
    swaps = list(_swaps(table, copies, by_source))
    yield from swaps
    explained = settled.union(*(cells for _, cells in swaps))
    for held in by_source.values():
        for column in problem.examples.columns:
            own = {h.number: h for h in reversed(held) if column in h.typed}
            missed = [
                holder
                for _, holder in sorted(own.items())
                if explained.isdisjoint((holder.source, record, column) for record in holder.rows)
                and _is_missed(holder, column, copies[holder.number])
            ]
            if missed:
                yield _not_given_back(table, column, missed, len(own))


def _holders(
    table: Extraction, problem: Problem, places: Places, numbers: Sequence[int], settled: set[Address]
) -> Iterator[_Holder]:
    columns = problem.examples.columns
    for label in problem.example_labels:
        source, first, is_rejected = places.get(label.record, (0, 0, True))
        if is_rejected or label.example is None:
            continue
        records, values = table.sources[source].records, problem.examples.rows[label.example]
        rows = [records[first], *takewhile(attrgetter("ref.row"), records[first + 1 :])]
        typed = {
            c: v for c, v in zip(columns, values, strict=True) if v and (source, first, c) not in settled
        }
        matches = {
            c: m for c, m in zip(columns, label.places, strict=True) if c in typed and m and m.is_whole
        }
        entry = problem.entries[label.record]
        yield _Holder(numbers[label.example] + 1, typed, matches, entry, source, dict(enumerate(rows, first)))


def _rejected(
    table: Extraction, problem: Problem, places: Places, numbers: Sequence[int], used: set[int]
) -> Iterator[Suspicion]:
    for label in problem.example_labels:
        if label.example is not None and label.record in places and numbers[label.example] + 1 not in used:
            source, position, _ = places[label.record]
            record, number = table.sources[source].rejected[position], numbers[label.example] + 1
            if record.reason != BY_USER:
                message = f"Example {number} gave no row. {record.reason} Give another example."
                yield Suspicion(Alert("example", source, message, record.text, position))


def _is_missed(holder: _Holder, column: str, copies: Sequence[_Holder]) -> bool:
    """Where some source gives the value, another may word it otherwise or lack it, but not overlook it."""
    giving = {other.source for other in copies if column not in other.typed or other.gives(column)}
    is_overlooked = column in holder.matches and not holder.gives(column, least=Likeness.RELATED)
    if giving:
        return is_overlooked and holder.source not in giving
    # One source is named: that which comes nearest to having the value.
    return holder is max(copies, key=lambda other: (column in other.matches, bool(other.read(column))))


def _not_given_back(table: Extraction, column: str, missed: Sequence[_Holder], count: int) -> Suspicion:
    first, source = missed[0], missed[0].source
    records, read = table.sources[source].records, first.read(column)
    message = f"Example {first.number} has “{shorten(first.typed[column])}” for “{column}”, but "
    if any(column in record.cells for record in records):
        message += f"“{shorten(read[0])}” was read." if read else "no value was read."
        message += f" {len(missed)} examples differ in that column." * (len(missed) > 1)
    else:
        message += "that column is empty on this source."
    message += " Type the value as the page writes it, or correct the row."
    # One example may be mistyped. Where most fail, the column has not been learned.
    is_lost = 2 * len(missed) > count and (
        len(missed) > 1 or sum(bool(s.records) for s in table.sources) == 1
    )
    rows = range(len(records)) if is_lost else [record for holder in missed for record in holder.rows]
    return Suspicion(Alert("example", source, message), [(source, record, column) for record in rows])


def _swaps(table: Extraction, copies: _Groups, by_source: _Groups) -> Iterator[Suspicion]:
    told = set()
    for holder in chain(*by_source.values()):
        others = chain(by_source[holder.source], *(held[:1] for held in copies.values()))
        peers = list(islice((peer for peer in others if peer.number != holder.number), _MAX_PEERS))
        for one, other in combinations(holder.matches, 2):
            votes = (_disagreement(holder, p, one, other) for p in peers if {one, other} <= p.matches.keys())
            is_read_so = not holder.gives(one) and holder.gives(one, other) and holder.gives(other, one)
            if (sum(votes) > 0 or is_read_so) and (holder.number, one, other) not in told:
                told.add((holder.number, one, other))
                message = (
                    f"Example {holder.number} seems to have “{one}” and “{other}” swapped: its “{one}” is "
                    f"“{shorten(holder.typed[one])}”. Check the order of its cells."
                )
                rows = {(h.source, record) for h in copies[holder.number] for record in h.rows}
                if not is_read_so:  # then the records that were read in its order have learned its mistake
                    order = holder.matches[one] < holder.matches[other]
                    rows |= {
                        (holder.source, number)
                        for number, record in enumerate(table.sources[holder.source].records)
                        if not {one, other} <= record.cells.keys()
                        or (record.cells[one].span.start < record.cells[other].span.start) == order
                    }
                cells = [(*row, column) for row in rows for column in (one, other)]
                yield Suspicion(Alert("swap", holder.source, message), cells)


def _disagreement(holder: _Holder, peer: _Holder, one: str, other: str) -> int:
    """1 if each of two values stands or looks as the peer's other one does, -1 if as its own, or else 0."""
    if holder.source == peer.source:
        if (holder.matches[one] < holder.matches[other]) == (peer.matches[one] < peer.matches[other]):
            return -1
        if (holder.setting(one), holder.setting(other)) == (peer.setting(other), peer.setting(one)):
            return 1
    own, theirs = ([any(map(str.isalpha, h.typed[c])) for c in (one, other)] for h in (holder, peer))
    return 0 if own[0] == own[1] else (own == theirs[::-1]) - (own == theirs)

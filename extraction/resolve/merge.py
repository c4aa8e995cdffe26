"""One table from the records of all sources."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from extraction.agreement.key import Listed, infer_key
from extraction.agreement.linkage import Said
from extraction.agreement.rows import Doubt, group_by_evidence, group_by_key
from extraction.corrections import Correction
from extraction.memo import NO_MEMO, Memo
from extraction.resolve.address_votes import AddressElection, page_address
from extraction.resolve.addresses.columns import AddressColumn, plain_address
from extraction.resolve.amendments import links_of
from extraction.resolve.votes import Ballot, Election, Witnesses, find_witnesses
from extraction.types import Cell, Duplicate, Examples, Mention, Reading, Record, Row, SourceResult
from extraction.values.compare import Value

_MAX_DUPLICATES = 200
_NO_VALUE = Value("")


class Merged(NamedTuple):
    rows: tuple[Row, ...]
    """In order of first appearance."""
    key: tuple[str, ...]
    duplicates: tuple[Duplicate, ...]


def merge(
    examples: Examples,
    sources: Sequence[SourceResult],
    order: Sequence[int],
    key: Sequence[str],
    corrections: Sequence[Correction] = (),
    addresses: Sequence[AddressColumn] = (),
    section: str = "",
    leads: Mapping[int, Sequence[str]] | None = None,
    memo: Memo = NO_MEMO,
) -> Merged:
    """Ties follow `order`, not the order in which the sources were given.

    `examples` has the text columns. Each site has its own addresses and sections, so across sources they
    identify only as a chosen key. `leads` has, by source, where each record links to.
    """
    address_names = [column.name for column in addresses]
    columns = (*examples.columns, *(name for name in (*address_names, section) if name in key))
    places = [(source, record) for source in order for record in range(len(sources[source].records))]
    if not places:
        return Merged((), tuple(key), ())
    records = [sources[source].records[record] for source, record in places]
    values = memo.results(
        "values",
        (columns, address_names),
        lambda record: tuple(value_of(record.cells.get(c), is_address=c in address_names) for c in columns),
        records,
    )
    link = next((column.name for column in addresses if column.kind == "link"), "")
    given = (
        Listed(values, [source for source, _ in places]),
        tuple(map(columns.index, key)),
        ([address and page_address(address) for address in _texts(records, link)], _texts(records, section)),
        [leads[s][r] if leads and not link else "" for s, r in places],
        list(links_of(corrections, records)),
        [record.text for record in records],
    )
    key_columns, groups, doubts, witnesses = memo.result("groups", given, partial(_grouped, *given))

    guessed = {number for number, source in enumerate(sources) if source.origin == "matched"}
    elections: dict[str, Election | AddressElection] = {
        name: Election([row[column] for row in examples.rows], witnesses, guessed)
        for column, name in enumerate(examples.columns)
    }
    elections |= {column.name: AddressElection(column) for column in addresses}
    elections |= {section: Election((), witnesses)} if section else {}
    trusts = [1.0] * len(groups)
    for one, other, probability in doubts:
        lesser = min(other, one, key=lambda number: len(groups[number]))
        trusts[lesser] = min(trusts[lesser], 1 - probability)
    rows = memo.results(
        "rows",
        (examples, addresses, section, witnesses, guessed),
        lambda group: _row(*group, elections),
        [
            ([(places[r], records[r]) for r in group], trust)
            for group, trust in zip(groups, trusts, strict=True)
        ],
    )
    in_order = sorted(range(len(rows)), key=lambda number: rows[number].records)
    position = {number: place for place, number in enumerate(in_order)}
    duplicates = (
        Duplicate(min(position[a], position[b]), max(position[a], position[b]), p) for a, b, p in doubts
    )
    return Merged(
        tuple(rows[number] for number in in_order),
        tuple(columns[c] for c in key_columns),
        tuple(sorted(duplicates, key=lambda pair: (-pair.probability, pair.row))[:_MAX_DUPLICATES]),
    )


def _grouped(
    listed: Listed,
    key: tuple[int, ...],
    marks: Sequence[Sequence[str]],
    leads: Sequence[str],
    said: Sequence[Said],
    texts: Sequence[str],
) -> tuple[tuple[int, ...], list[list[int]], list[Doubt], Witnesses]:
    """The key, as given or inferred; each row's records; the rows that may be one; and the witnesses."""
    if key:
        groups, doubts = group_by_key(listed, key, said), list[Doubt]()
    else:
        groups, doubts = group_by_evidence(listed, key := infer_key(listed), marks, leads, said)
    return key, groups, doubts, find_witnesses(listed.sources, groups, texts)


def _texts(records: Sequence[Record], column: str) -> list[str]:
    return [record.cells[column].value if column in record.cells else "" for record in records]


def value_of(reading: Reading | Cell | None, *, is_address: bool = False) -> Value:
    if not (reading and reading.value):
        return _NO_VALUE
    typed = f"//{plain_address(reading.value)}" if is_address else reading.typed
    return Value(reading.value, typed, reading.unit, reading.is_approximate)


def _row(
    members: Sequence[tuple[tuple[int, int], Record]],
    trust: float,
    elections: Mapping[str, Election | AddressElection],
) -> Row:
    cells, blanks = {}, {}
    for column, election in elections.items():
        readings = [(place, record.cells[column]) for place, record in members if column in record.cells]
        if readings:
            ballots = [
                Ballot(value_of(r), r.confidence, Mention(*at, r.span, r.place, r.location))
                for at, r in readings
            ]
            cells[column] = election.decide(ballots, trust)
        elif isinstance(election, Election) and (
            shares := [r.blanks[column] for _, r in members if column in r.blanks]
        ):
            # A value that any one record has overlooked makes the blank wrong.
            blanks[column] = trust * min(shares)
    return Row(cells, tuple(sorted(place for place, _ in members)), blanks)

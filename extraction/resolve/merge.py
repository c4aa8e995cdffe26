"""One table from the records of all sources."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b

from extraction.corrections import Correction
from extraction.resolve.address_votes import AddressElection, page_address, part_by
from extraction.resolve.addresses.columns import AddressColumn, plain_address
from extraction.resolve.amendments import links_of
from extraction.resolve.key import Listed, infer_key
from extraction.resolve.linkage import group_records
from extraction.resolve.votes import Ballot, Election, find_witnesses
from extraction.types import Examples, Mention, Record, Row, SourceResult

# How often a row that nearly joined another is indeed a row of its own.
_DUPLICATE_TRUST = 0.7


def merge(
    examples: Examples,
    sources: Sequence[SourceResult],
    order: Sequence[int],
    key: Sequence[str],
    corrections: Sequence[Correction] = (),
    addresses: Sequence[AddressColumn] = (),
    section: str = "",
    leads: Mapping[int, Sequence[str]] | None = None,
) -> tuple[tuple[Row, ...], tuple[str, ...]]:
    """The rows in order of first appearance, and the key. Ties follow `order`, not the order given.

    `examples` has the text columns. Each site has its own addresses and sections, so across sources they
    identify only as a chosen key. `leads` has, by source, where each record links to.
    """
    others = (*(column.name for column in addresses), section)
    columns = (*examples.columns, *(name for name in others if name in key))
    places = [(source, record) for source in order for record in range(len(sources[source].records))]
    if not places:
        return (), tuple(key)
    records = [sources[source].records[record] for source, record in places]
    values = [
        tuple(_identity(r, c, is_text=c in (*examples.columns, section)) for c in columns) for r in records
    ]
    listed = Listed(values, [source for source, _ in places])
    key_columns = tuple(map(columns.index, key)) or infer_key(listed)
    links = list(links_of(corrections, {record.ref: number for number, record in enumerate(records)}))
    groups = group_records(listed, key_columns, links, key_is_chosen=bool(key))
    joined = {record for a, b, is_one in links if is_one for record in (a, b)}
    link = next((column.name for column in addresses if column.kind == "link"), "")
    own = [page_address(r.cells[link].value) if link in r.cells else "" for r in records] if link else None
    headings = [r.cells[section].value if section in r.cells else "" for r in records]
    for marks in () if key else (own or [leads[s][r] if leads else "" for s, r in places], headings):
        groups = [part for group in groups for part in part_by(group, listed.sources, marks, joined)]
    witnesses = find_witnesses(listed, [group.records for group in groups], [r.text for r in records])
    elections: dict[str, Election | AddressElection] = {
        name: Election(own, witnesses)
        for name, own in zip(examples.columns, zip(*examples.rows, strict=True), strict=True)
    }
    elections |= {column.name: AddressElection(column) for column in addresses}
    elections |= {section: Election((), witnesses)} if section else {}
    rows = []
    for group, may_be_duplicate in groups:
        cells, trust = {}, _DUPLICATE_TRUST if may_be_duplicate else 1.0
        for column, election in elections.items():
            readings = [(places[r], records[r].cells[column]) for r in group if column in records[r].cells]
            ballots = [
                Ballot(r.value, r.confidence, Mention(*place, r.span, r.place)) for place, r in readings
            ]
            if ballots:
                cell = election.decide(ballots, trust)
                read = next(r for _, r in readings if r.value == cell.value)
                cells[column] = replace(
                    cell,
                    typed=read.typed,
                    unit=read.unit,
                    is_approximate=read.is_approximate,
                    is_disputed=bool(cell.alternatives) and cell.support < 1,
                )
        # A value that any one record has overlooked makes the blank wrong.
        blanks = {
            column: trust * min(shares)
            for column in examples.columns
            if column not in cells
            and (shares := [records[r].blanks[column] for r in group if column in records[r].blanks])
        }
        rows.append(Row(cells, tuple(sorted(places[record] for record in group)), blanks))
    return tuple(sorted(rows, key=lambda row: row.records)), tuple(columns[c] for c in key_columns)


def _identity(record: Record, column: str, *, is_text: bool) -> str:
    """An address becomes a number, since two are equal or not, and never each other's typo."""
    value = record.cells[column].value if column in record.cells else ""
    if is_text or not value:
        return value
    return str(2**64 + int.from_bytes(blake2b(plain_address(value).encode(), digest_size=8).digest()))

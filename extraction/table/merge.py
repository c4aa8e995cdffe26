"""One table from the records of all sources."""

from collections.abc import Sequence

from extraction.corrections import Correction
from extraction.table.amendments import links_of
from extraction.table.identity import group_records
from extraction.table.key import Listed, infer_key
from extraction.table.votes import Ballot, Election, find_witnesses
from extraction.types import Examples, Mention, Row, SourceResult

# How often a row that nearly joined another is indeed a row of its own.
_DUPLICATE_TRUST = 0.7


def merge(
    examples: Examples,
    sources: Sequence[SourceResult],
    order: Sequence[int],
    key: Sequence[str],
    corrections: Sequence[Correction] = (),
) -> tuple[tuple[Row, ...], tuple[str, ...]]:
    """The rows in order of first appearance, and the key. Ties follow `order`, not the order given."""
    columns = examples.columns
    places = [(source, record) for source in order for record in range(len(sources[source].records))]
    if not places:
        return (), tuple(key)
    records = [sources[source].records[record] for source, record in places]
    values = [tuple(r.cells[c].value if c in r.cells else "" for c in columns) for r in records]
    listed = Listed(values, [source for source, _ in places])
    key_columns = tuple(map(columns.index, key)) or infer_key(listed)
    links = list(links_of(corrections, {record.ref: number for number, record in enumerate(records)}))
    groups = group_records(listed, key_columns, links, key_is_chosen=bool(key))
    witnesses = find_witnesses(listed, [group.records for group in groups], [r.text for r in records])
    elections = [Election([row[c] for row in examples.rows], witnesses) for c in range(len(columns))]
    rows = []
    for group, may_be_duplicate in groups:
        cells = {}
        for column, election in zip(columns, elections, strict=True):
            readings = [(places[r], records[r].cells[column]) for r in group if column in records[r].cells]
            ballots = [Ballot(r.value, r.confidence, Mention(*place, r.span)) for place, r in readings]
            if ballots:
                cells[column] = election.decide(ballots, _DUPLICATE_TRUST if may_be_duplicate else 1.0)
        rows.append(Row(cells, tuple(sorted(places[record] for record in group))))
    return tuple(sorted(rows, key=lambda row: row.records)), tuple(columns[c] for c in key_columns)

"""One table from the records of all sources."""

from collections.abc import Sequence

from extraction.table.identity import Listed, group_records, infer_key
from extraction.table.votes import Ballot, Election, find_witnesses
from extraction.types import Examples, Mention, Row, SourceResult


def merge(
    examples: Examples, sources: Sequence[SourceResult], order: Sequence[int], key: Sequence[str]
) -> tuple[tuple[Row, ...], tuple[str, ...]]:
    """The rows in order of first appearance, and the key. Ties follow `order`, not the order given."""
    columns = examples.columns
    places = [(source, record) for source in order for record in range(len(sources[source].records))]
    if not places:
        return (), tuple(key)
    records = [sources[source].records[record] for source, record in places]
    listed = Listed(
        [tuple(r.cells[c].value if c in r.cells else "" for c in columns) for r in records],
        [source for source, _ in places],
    )
    key_columns = tuple(map(columns.index, key)) or infer_key(listed)
    groups = group_records(listed, key_columns)
    witnesses = find_witnesses(listed, groups, [record.text for record in records])
    elections = [Election([row[c] for row in examples.rows], witnesses) for c in range(len(columns))]
    rows = []
    for group in groups:
        cells = {}
        for column, election in zip(columns, elections, strict=True):
            readings = [(places[r], records[r].cells[column]) for r in group if column in records[r].cells]
            if readings:
                cells[column] = election.decide(
                    [Ballot(r.value, r.confidence, Mention(*place, r.span)) for place, r in readings]
                )
        rows.append(Row(cells, tuple(sorted(places[record] for record in group))))
    return tuple(sorted(rows, key=lambda row: row.records)), tuple(columns[c] for c in key_columns)

"""Keeps a rejected row out of the table when another source, or a refreshed page, comes to list it."""

from collections.abc import Collection, Sequence

from django.db.models import Q

from extraction.resolve.amendments import BY_USER
from extraction.resolve.lookup import AbsentRow, look_up
from extraction.types import Extraction, RecordRef
from webextract.projects.keys import digest_of
from webextract.projects.models import Correction, Record, Run


def reject_returning(
    table: Run,
    run: Run,
    extraction: Extraction,
    stored: Sequence[Correction],
    reworded: Collection[RecordRef],
) -> bool:
    """Adds such records to their rejections. True if there are any, so that the run must learn again.

    A row is spared if the user has had any of its records before them, in `table` or in a correction.
    """
    rejections = [each for each in stored if each.kind == Correction.Kind.REJECT and each.rows]
    if not (rejections and extraction.key):
        return False
    rows = [[extraction.sources[s].records[r].ref for s, r in row.records] for row in extraction.rows]
    shown = Record.objects.filter(Q(row__isnull=False) | Q(rejection=BY_USER), source__run=table)
    seen = {
        *shown.order_by().values_list("digest", flat=True),
        *(digest_of(ref) for each in stored for ref in (*each.records, *each.others)),
        *(digest_of(vars(ref)) for ref in reworded),
    }
    new = {n for n, refs in enumerate(rows) if seen.isdisjoint(digest_of(vars(ref)) for ref in refs)}
    used = {ref for refs in rows for ref in refs}
    rejections = [each for each in rejections if used.isdisjoint(_refs(each))]
    if not (new and rejections):
        return False

    sources = {each.ref: n for n, source in enumerate(extraction.sources) for each in source.rejected}
    absent = [
        AbsentRow(run.by_name(each.rows[0]), next((sources[r] for r in _refs(each) if r in sources), None))
        for each in rejections
    ]
    own = {*extraction.address_columns, *(each["name"] for each in run.columns if "is_section" in each)}
    columns = [name for name in extraction.columns if name in extraction.key or name not in own]
    found = look_up(extraction, absent, columns, is_key_chosen=bool(run.chosen_key))
    for rejection, positions in zip(rejections, found, strict=True):
        if returning := sorted(positions & new):
            rejection.others += [vars(ref) for position in returning for ref in rows[position]]
            rejection.save(update_fields=["others"])
    return any(positions & new for positions in found)


def _refs(rejection: Correction) -> list[RecordRef]:
    return [RecordRef(**ref) for ref in (*rejection.records, *rejection.others)]

"""Keeps a rejected row out of the table when another source, or a refreshed page, comes to list it."""

from collections.abc import Collection

from django.db.models import Q

from extraction.corrections import Reject
from extraction.resolve.amendments import BY_USER
from extraction.resolve.lookup import AbsentRow, look_up
from extraction.types import Extraction, RecordRef
from webextract.projects.engine_corrections import EngineCorrections
from webextract.projects.keys import digest_of
from webextract.projects.models import Correction, Record, Run


def reject_returning(
    table: Run,
    run: Run,
    extraction: Extraction,
    translated: EngineCorrections,
    reworded: Collection[RecordRef],
) -> bool:
    """Adds such records to their rejections. True if there are any, so that the run must learn again.

    A row is spared if `table` showed the user any of its records, or a correction has named one since.
    """
    stored = translated.stored
    rejections = [each for each in stored if each.kind == Correction.Kind.REJECT and each.rows]
    if not (rejections and extraction.key):
        return False
    rows = [[extraction.sources[s].records[r].ref for s, r in row.records] for row in extraction.rows]
    shown = Record.objects.filter(Q(row__isnull=False) | Q(rejection=BY_USER), source__run=table)
    seen = {
        *shown.order_by().values_list("digest", flat=True),
        *(digest_of(vars(ref)) for ref in reworded),
    }
    new = {n for n, refs in enumerate(rows) if seen.isdisjoint(digest_of(vars(ref)) for ref in refs)}
    used = {ref for refs in rows for ref in refs}
    rejections = [each for each in rejections if used.isdisjoint(_refs(each))]
    if not (new and rejections):
        return False

    places = {source.name: position for position, source in enumerate(extraction.sources)}
    lost = set(extraction.lost_corrections)
    sources = {
        owner: places.get(part.record.source)
        for at, (owner, part) in enumerate(zip(translated.owners, translated.for_engine, strict=True))
        if isinstance(part, Reject) and at not in lost
    }
    absent = [AbsentRow(run.by_name(each.rows[0]), sources.get(each.pk)) for each in rejections]
    own = {*extraction.address_columns, *(each["name"] for each in run.columns if "is_section" in each)}
    columns = [name for name in extraction.columns if name in extraction.key or name not in own]
    found = look_up(extraction, absent, columns, is_key_chosen=bool(run.chosen_key))
    last_named = {ref: each.pk for each in stored for ref in _refs(each)}
    has_grown = False
    for rejection, positions in zip(rejections, found, strict=True):
        for refs in (rows[position] for position in sorted(positions & new)):
            if all(last_named.get(ref, 0) < rejection.pk for ref in refs):
                rejection.others += map(vars, refs)
                rejection.save(update_fields=["others"])
                has_grown = True
    return has_grown


def _refs(correction: Correction) -> list[RecordRef]:
    return [RecordRef(**ref) for ref in (*correction.records, *correction.others)]

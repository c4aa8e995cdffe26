"""Keeps corrections with their rows, as records are worded anew, go and come."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz import fuzz

from extraction import types
from webextract.projects.engine_corrections import EngineCorrections
from webextract.projects.keys import digest_of
from webextract.projects.models import Correction, Run, RunSource
from webextract.projects.refresh.changes import keys_of
from webextract.projects.refresh.pairing import Values, pair_by_values, words_of_key
from webextract.projects.refresh.returning import reject_returning
from webextract.projects.runs import last_table

Kind = Correction.Kind

# What the user vouched for as a whole says nothing of a record that now reads otherwise.
MOVING_KINDS = (Kind.OVERRIDE, Kind.REREAD, Kind.REJECT, Kind.JOIN, Kind.SEPARATE, Kind.APART)
ROW_KINDS = (Kind.OVERRIDE, Kind.CONFIRM, Kind.JOIN, Kind.APART)
STILL_ALIKE = 70


@dataclass(frozen=True)
class _Entry:
    ref: types.RecordRef
    values: Values


def follow_rewording(run: Run, extraction: types.Extraction, translated: EngineCorrections) -> bool:
    """True if that finds a record which the engine did not, so that the run must learn again.

    The caller holds the project's lock.
    """
    table, stored = last_table(run.project), translated.stored
    if table is None or not any(each.records for each in stored):
        return False
    lost = {translated.owners[position] for position in extraction.lost_corrections}
    moves = _reworded(table, run, extraction, stored)
    moving = [
        each
        for each in stored
        if each.kind in MOVING_KINDS or (each.kind == Kind.CONFIRM and each.pk not in lost)
    ]
    moved = [each.pk for each in moving if _move(each, moves)]
    used = {extraction.sources[s].records[r].ref for row in extraction.rows for s, r in row.records}
    found = [each.pk for each in stored if each.pk in lost and _put_first(each, used)]
    return bool(lost.intersection(moved) or found) or reject_returning(
        table, run, extraction, translated, moves.values()
    )


def _reworded(
    table: Run, run: Run, extraction: types.Extraction, stored: Sequence[Correction]
) -> dict[types.RecordRef, types.RecordRef]:
    ids = {column["name"]: column["id"] for column in run.columns}
    keys = [[ids[name] for name in extraction.key], *keys_of(table)]
    rejections = (each for each in stored if each.kind == Kind.REJECT)
    rejected = {types.RecordRef(**ref) for each in rejections for ref in (*each.records, *each.others)}
    before = {source.name: source for source in table.sources.all()}
    moves: dict[types.RecordRef, types.RecordRef] = {}
    for source, result in zip(run.sources.all(), extraction.sources, strict=True):
        if (old := before.get(source.name)) and old.snapshot_ids != source.snapshot_ids:
            moves.update(_known_by_links(old, source, result))
            moves.update(_moves(old, result, ids, keys, rejected))
    return moves


def _move(correction: Correction, moves: Mapping[types.RecordRef, types.RecordRef]) -> bool:
    sides = ([types.RecordRef(**ref) for ref in refs] for refs in (correction.records, correction.others))
    return _renamed(correction, *([vars(moves.get(ref, ref)) for ref in refs] for refs in sides))


def _put_first(correction: Correction, used: Collection[types.RecordRef]) -> bool:
    """The engine knows a row by its first record. Where that has gone, another takes its place."""
    sides = correction.records, correction.others
    in_order = (sorted(refs, key=lambda ref: types.RecordRef(**ref) not in used) for refs in sides)
    return correction.kind in ROW_KINDS and _renamed(correction, *in_order)


def _renamed(correction: Correction, records: list[dict[str, Any]], others: list[dict[str, Any]]) -> bool:
    """Whether that changed it."""
    if (records, others) == (correction.records, correction.others):
        return False
    correction.records, correction.others = records, others
    correction.save(update_fields=["records", "others"])
    return True


def _moves(
    old: RunSource,
    result: types.SourceResult,
    ids: dict[str, int],
    keys: Sequence[Sequence[int]],
    rejected: set[types.RecordRef],
) -> Iterator[tuple[types.RecordRef, types.RecordRef]]:
    """From a record that has gone to one that is new, so that nothing moves twice."""
    olds = [
        _Entry(types.RecordRef(**ref), {int(column): cell["value"] for column, cell in cells.items()})
        for ref, cells in old.records.values_list("ref", "cells")
    ]
    old_refs = {entry.ref for entry in olds}
    new_refs = {record.ref for record in result.records} | {record.ref for record in result.rejected}
    gone = [entry for entry in olds if entry.ref not in new_refs]
    come = [
        _Entry(record.ref, {ids[name]: cell.value for name, cell in record.cells.items()})
        for record in result.records
        if record.ref not in old_refs
    ]
    partners = pair_by_values(
        {at: entry.values for at, entry in enumerate(come)},
        {at: entry.values for at, entry in enumerate(gone)},
        keys,
    )
    yield from ((gone[was].ref, come[now].ref) for now, was in partners.items())

    # A rejected record was not read, so it has only its text to be known by.
    unpaired = [entry for at, entry in enumerate(come) if at not in partners]
    for ref in rejected.intersection(entry.ref for entry in gone):
        matches = [entry.ref for entry in unpaired if _has_key(ref.text, entry, keys[0])]
        if len(matches) == 1:
            yield ref, matches[0]


def _known_by_links(
    old: RunSource, source: RunSource, result: types.SourceResult
) -> Iterator[tuple[types.RecordRef, types.RecordRef]]:
    if source.renamed:
        refs = dict(old.records.values_list("digest", "ref"))
        for record in result.records:
            if was := refs.get(source.renamed.get(digest_of(vars(record.ref)))):
                yield types.RecordRef(**was), record.ref


def _has_key(text: str, entry: _Entry, key: Sequence[int]) -> bool:
    words = [entry.values[column] for column in words_of_key(key, entry.values)]
    has_all = bool(words) and all(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", text) for each in words)
    return has_all and fuzz.ratio(text, entry.ref.text) >= STILL_ALIKE

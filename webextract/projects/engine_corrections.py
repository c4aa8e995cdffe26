"""A run's corrections, in the engine's terms."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from extraction import corrections as engine
from extraction.types import RecordRef
from webextract.projects.models import Correction, Run

Kind = Correction.Kind
NOT_LEARNED = (Kind.EXAMPLE, Kind.KEEP)
"""The engine is not told of these."""


@dataclass(frozen=True)
class EngineCorrections:
    stored: list[Correction]
    for_engine: list[engine.Correction]
    owners: list[int]
    """For each of the engine's corrections, the id of the stored one that it comes from."""

    @classmethod
    def of(cls, run: Run) -> "EngineCorrections":
        wanted = set(run.correction_ids)
        stored = [each for each in run.project.corrections.all() if each.pk in wanted]
        names = {str(column["id"]): column["name"] for column in run.columns}
        usable = set(run.sources.exclude(snapshot=None).values_list("name", flat=True))
        rejected = {RecordRef(**ref) for each in stored if each.kind == Kind.REJECT for ref in each.records}
        pairs = [(each.pk, part) for each in stored for part in _translate(each, names, usable, rejected)]
        return cls(stored, [part for _, part in pairs], [owner for owner, _ in pairs])

    def lost_ids(self, lost_positions: Collection[int]) -> list[int]:
        """The stored corrections of which nothing could be applied."""
        applied = {owner for position, owner in enumerate(self.owners) if position not in lost_positions}
        return [each.pk for each in self.stored if each.pk not in applied and each.kind not in NOT_LEARNED]


def _translate(
    correction: Correction, names: Mapping[str, str], usable: set[str], rejected: set[RecordRef]
) -> Iterator[engine.Correction]:
    def anchor(refs: Sequence[dict[str, Any]]) -> RecordRef:
        """Any of a row's records names the row, so take one that is still in the table."""
        records = [RecordRef(**ref) for ref in refs]
        return next((each for each in records if each.source in usable and each not in rejected), records[0])

    values = {id_: value for id_, value in correction.values.items() if id_ in names}
    match correction.kind:
        case Kind.REREAD | Kind.ACCEPT:
            for id_, value in values.items():
                if correction.kind == Kind.ACCEPT and value and id_ not in correction.occurrences:
                    yield engine.Override(anchor(correction.records), names[id_], value)
                else:
                    occurrence = correction.occurrences.get(id_, 0)
                    yield engine.Reread(anchor(correction.records), names[id_], value, occurrence)
        case Kind.OVERRIDE:
            for id_, value in values.items():
                yield engine.Override(anchor(correction.records), names[id_], value)
        case Kind.CONFIRM if values:
            cells = tuple((name, values[id_]) for id_, name in names.items() if id_ in values)
            yield engine.Confirm(anchor(correction.records), cells)
        case Kind.REJECT:
            yield from (engine.Reject(RecordRef(**ref)) for ref in correction.records)
        case Kind.JOIN:
            yield engine.Join(anchor(correction.records), anchor(correction.others))
        case Kind.SEPARATE | Kind.APART:
            yield from (
                engine.Separate(anchor(correction.records), RecordRef(**r)) for r in correction.others
            )
        case Kind.INCLUDE | Kind.EXCLUDE:
            yield engine.ChooseRegion(correction.source, correction.region, correction.kind == Kind.INCLUDE)
        case Kind.TEACH:
            rows = [
                tuple((name, row[id_]) for id_, name in names.items() if row.get(id_))
                for row in correction.rows
            ]
            # Rows whose columns have all gone must not come to say that the page lists something else.
            if any(rows) or not rows:
                yield engine.Teach(correction.source, tuple(filter(None, rows)))
        case Kind.FORMAT:
            yield from (
                engine.ChooseFormat(correction.source, names[id_], name) for id_, name in values.items()
            )

"""A run's corrections, in the engine's terms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from extraction import corrections as engine
from extraction.types import RecordRef
from webextract.projects.models import Correction, Run

Kind = Correction.Kind
NOT_LEARNED = (Kind.EXAMPLE, Kind.KEEP)
"""The engine is not told of these."""


@dataclass(frozen=True)
class EngineCorrections:
    stored: list[Correction] = field(default_factory=list)
    for_engine: list[engine.Correction] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    """For each of the engine's corrections, the id of the stored one that it comes from."""

    @classmethod
    def of(cls, run: Run) -> "EngineCorrections":
        wanted = set(run.correction_ids)
        stored = [each for each in run.project.corrections.all() if each.pk in wanted]
        translator = _Translator(run, stored)
        # These come first, so that they give way to whatever else was said of their cells.
        pairs = [(each.pk, part) for each in stored for part in translator.unmarked(each)]
        pairs += [(each.pk, part) for each in stored for part in translator.parts(each)]
        return cls(stored, [part for _, part in pairs], [owner for owner, _ in pairs])


class Splits:
    """What was said of a row stays with it, and not with a record that is split off it later."""

    def __init__(self, corrections: Sequence[Correction]) -> None:
        self._of: dict[RecordRef, list[Correction]] = defaultdict(list)
        for each in corrections:
            if each.kind == Kind.SEPARATE:
                self._of[RecordRef(**each.records[0])].append(each)

    def remaining(self, correction: Correction, refs: Sequence[dict[str, Any]]) -> list[RecordRef]:
        """Of a row's records, as the correction has them. The last one takes what was said with it."""
        records = [RecordRef(**ref) for ref in refs]
        later = {s.pk: s for record in records for s in self._of.get(record, ()) if s.pk > correction.pk}
        for _, split in sorted(later.items()):
            if any(RecordRef(**ref) in records for ref in split.others):
                records = [record for record in records if record != RecordRef(**split.records[0])]
        return records


class _Translator:
    def __init__(self, run: Run, stored: Sequence[Correction]) -> None:
        self.names = {str(column["id"]): column["name"] for column in run.columns}
        self.usable = set(run.sources.exclude(snapshot=None).values_list("name", flat=True))
        self.nonteaching, self.splits = set(run.nonteaching_ids), Splits(stored)
        self.rejected: set[RecordRef] = set()
        for each in stored:
            if each.kind == Kind.REJECT:
                self.rejected.update(RecordRef(**ref) for ref in (*each.records, *each.others))
            elif each.kind == Kind.REREAD:
                self.rejected.discard(RecordRef(**each.records[0]))

    def _anchor(self, correction: Correction, refs: Sequence[dict[str, Any]]) -> RecordRef:
        """Any of a row's records names the row, so take one that is still in the table."""
        records = self.splits.remaining(correction, refs)
        kept = (each for each in records if each.source in self.usable and each not in self.rejected)
        return next(kept, records[0])

    def unmarked(self, correction: Correction) -> Iterator[engine.Correction]:
        """An accepted value that its record's text doesn't spell is confirmed in its row."""
        for id_, value in correction.values.items() if correction.kind == Kind.ACCEPT else ():
            if id_ in self.names and value and id_ not in correction.occurrences:
                yield engine.Override(RecordRef(**correction.records[0]), self.names[id_], value)

    def parts(self, correction: Correction) -> Iterator[engine.Correction]:
        names, teaches = self.names, correction.pk not in self.nonteaching
        values = {id_: value for id_, value in correction.values.items() if id_ in names}

        def anchor(refs: Sequence[dict[str, Any]] = correction.records) -> RecordRef:
            return self._anchor(correction, refs)

        match correction.kind:
            case Kind.REREAD | Kind.ACCEPT:
                for id_, value in values.items():
                    if correction.kind == Kind.REREAD or not value or id_ in correction.occurrences:
                        make = engine.Reread if id_ in correction.changed_values else engine.Accept
                        yield make(anchor(), names[id_], value, correction.occurrences.get(id_, 0), teaches)
            case Kind.OVERRIDE:
                yield from (engine.Override(anchor(), names[id_], value) for id_, value in values.items())
            case Kind.CONFIRM if values:
                cells = tuple((name, values[id_]) for id_, name in names.items() if id_ in values)
                yield engine.Confirm(anchor(), cells, teaches)
            case Kind.REJECT:
                yield from (engine.Reject(RecordRef(**ref), teaches) for ref in correction.records)
                # The user has not seen these, so they are no sign of what an unwanted record looks like.
                yield from (engine.Reject(RecordRef(**ref), teaches=False) for ref in correction.others)
            case Kind.JOIN:
                yield engine.Join(anchor(), anchor(correction.others))
            case Kind.SEPARATE:
                yield from (engine.Separate(anchor(), RecordRef(**ref)) for ref in correction.others)
            case Kind.APART:
                others = self.splits.remaining(correction, correction.others)
                yield from (engine.Separate(anchor(), other) for other in others)
            case Kind.INCLUDE | Kind.EXCLUDE:
                yield engine.ChooseRegion(
                    correction.source, correction.region, correction.kind == Kind.INCLUDE
                )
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

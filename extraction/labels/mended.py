"""The records that rules have changed, as labels: they show what the model doesn't know yet."""

from collections.abc import Collection
from dataclasses import dataclass

from extraction.arrays import spread_evenly
from extraction.labels.fields import Fields
from extraction.labels.label import Label, Origin
from extraction.records.find import Match
from extraction.records.record_set import RecordSet

_WEIGHT = 0.15
_PER_SOURCE = 20


@dataclass(frozen=True)
class FromMendedRecords(Origin):
    known: Fields
    mended: Collection[int]

    def labels(self, records: RecordSet) -> list[Label]:
        chosen = []
        for own in records.records_of if self.mended else ():
            for record in [record for record in spread_evenly(own) if record in self.mended][:_PER_SOURCE]:
                spans = self.known.spans[record].tolist()
                places = tuple(Match(first, last, 1.0) if last else None for first, last in spans)
                chosen.append(Label(record, places, tuple(map(bool, places)), "own reading", _WEIGHT))
        return chosen

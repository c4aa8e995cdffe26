"""Self-training: a source's sure records as labels, which show its layout whatever the words."""

from collections.abc import Collection
from dataclasses import dataclass

from extraction.arrays import spread_evenly
from extraction.labels.fields import Fields
from extraction.labels.label import Label, Origin
from extraction.records.find import Match
from extraction.records.record_set import RecordSet

_WEIGHT = 0.15
_PER_SOURCE = 10
_ALONE = 20
_MENDED_PER_SOURCE = 20
_SURE = 0.85


@dataclass(frozen=True)
class FromOwnReadings(Origin):
    known: Fields
    mended: Collection[int]
    """The records that rules have changed. They are labels too: they show what the model doesn't know yet."""
    labelled: Collection[int]

    def labels(self, records: RecordSet) -> list[Label]:
        is_sure, mended = self.known.certainty >= _SURE, self.mended
        chosen, most = [], _PER_SOURCE if len(records.listings) > 1 else _ALONE
        for own in records.records_of:
            free = [record for record in spread_evenly(own) if record not in self.labelled]
            sure = [record for record in free if is_sure[record] and record not in mended]
            for record in sure[:most] + [record for record in free if record in mended][:_MENDED_PER_SOURCE]:
                spans = self.known.spans[record].tolist()
                places = tuple(Match(first, last, 1.0) if last else None for first, last in spans)
                chosen.append(Label(record, places, tuple(map(bool, places)), "own reading", _WEIGHT))
        return chosen

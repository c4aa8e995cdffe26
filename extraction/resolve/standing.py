"""Which corrections hold. The finished table itself is asked, so that no stage can drop one unnoticed."""

from collections.abc import Collection, Iterator, Sequence

from extraction.corrections import (
    ChooseFormat,
    ChooseRegion,
    Confirm,
    Correction,
    Join,
    Override,
    Reject,
    Reread,
    Separate,
    Teach,
)
from extraction.resolve.amendments import BY_USER, corrected_records, settled_values
from extraction.types import Row, SourceResult


class Standing:
    def __init__(
        self,
        corrections: Sequence[Correction],
        rows: Sequence[Row],
        sources: Sequence[SourceResult],
        columns: Sequence[str],
        unfound: Collection[int],
    ) -> None:
        """`unfound` has the positions of the corrections that an earlier stage could not place."""
        self._corrections, self._columns = corrections, columns
        places = corrected_records(corrections, rows, sources).items()
        self._records = {ref: sources[source].records[record] for ref, (_, source, record) in places}
        self._rows = {ref: rows[row] for ref, (row, _, _) in places}
        self._rejected = {each.ref for s in sources for each in s.rejected if each.reason == BY_USER}
        self._regions = {(s.name, region.name): region.included for s in sources for region in s.regions}
        self._formats = {
            (s.name, name): own.format for s in sources for name, own in s.formats.items() if own.is_chosen
        }
        self._answers = {each.source: each for each in corrections if isinstance(each, Teach)}
        self.lost = {*unfound, *(n for n, each in enumerate(corrections) if self._is_lost(each))}

    def overruled(self) -> Iterator[tuple[int, str]]:
        """As `Extraction.overruled_corrections` has them."""
        for position, said in enumerate(self._corrections):
            if position in self.lost:
                continue
            if isinstance(said, Override | Confirm):
                cells = self._rows[said.record].cells
                for column, value in settled_values(said, self._columns).items():
                    if value != (cells[column].value if column in cells else ""):
                        yield position, column
            elif not self._holds(said):
                yield position, said.column if isinstance(said, Reread | ChooseFormat) else ""

    def _is_lost(self, said: Correction) -> bool:
        match said:
            case Override() | Confirm():
                return said.record not in self._rows or not settled_values(said, self._columns)
            case Reread():
                return said.record not in self._rows and said.record not in self._rejected
            case Join() | Separate():
                return said.record not in self._rows or said.other not in self._rows
            case ChooseRegion():
                return (said.source, said.name) not in self._regions
            case ChooseFormat():
                return (said.source, said.column) not in self._formats
        return False

    def _holds(self, said: Reread | Reject | Join | Separate | ChooseRegion | ChooseFormat | Teach) -> bool:
        match said:
            case Reread():
                record = self._records.get(said.record)
                reading = record.cells.get(said.column) if record else None
                read, wanted = (
                    "".join(text.split()) for text in (reading.value if reading else "", said.value)
                )
                # A relative address may have been completed.
                is_completed = bool(record and wanted and said.value in record.addresses)
                return read.endswith(wanted.lstrip("./")) if is_completed else read == wanted
            case Reject():
                return said.record not in self._rows
            case Join() | Separate():
                return (self._rows[said.record] is self._rows[said.other]) == isinstance(said, Join)
            case ChooseRegion():
                return self._regions[said.source, said.name] == said.included
            case ChooseFormat():
                return self._formats[said.source, said.column] == said.format
            case Teach():
                return self._answers[said.source] == said

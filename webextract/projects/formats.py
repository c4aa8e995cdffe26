"""How each source writes a column's numbers or dates, where there is more than one way to read them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from extraction.resolve.typed_columns import format_notes
from extraction.types import ColumnFormat, SourceResult
from webextract.projects.models import Run, RunSource


@dataclass(frozen=True)
class SourceFormat:
    source: RunSource
    column_id: int
    column_name: str
    own: ColumnFormat

    @property
    def notes(self) -> Iterator[str]:
        """What the run's notes say of its being open."""
        formats = {self.column_name: replace(self.own, undated=0)}
        return format_notes([SourceResult(self.source.name, formats=formats)])


def formats_of(run: Run, sources: Iterable[RunSource]) -> Iterator[SourceFormat]:
    for source in sources:
        for column in run.columns:
            if (stored := source.formats.get(str(column["id"]))) and stored["choices"]:
                yield SourceFormat(source, column["id"], column["name"], ColumnFormat(**stored))

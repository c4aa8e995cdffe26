"""A run's table, with all that is needed to save its model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from extraction.errors import InputError
from extraction.reading import Group
from extraction.resolve.addresses.reader import Patterns
from extraction.resolve.assembly import Frame
from extraction.types import Examples, Extraction, SourceResult


@dataclass(frozen=True)
class FinishedRun:
    table: Extraction
    results: Sequence[SourceResult]
    """Of the frame's pages, among which a group of item pages is one."""
    examples: Examples
    rules: str
    frame: Frame
    groups: Sequence[Group]
    patterns: Mapping[int, Patterns]

    def model_file(self) -> bytes:
        # Imported here, since most runs save no model and pydantic is slow to load.
        from extraction.saved.file import write_model
        from extraction.saved.model import SavedModel
        from extraction.saved.teach import teach_site

        if not self.table.rows:
            raise InputError("A run that made no table has no model to save.")
        sites = [
            teach_site(problem, outcome, source, result, self.patterns[position], apart)
            for problem, outcome, positions, *_, apart in self.groups
            for source, position in enumerate(positions)
            if outcome and (result := self.results[position]).records
        ]
        penalties, frame = [report.penalty for report in self.table.rules], self.frame
        # A model learns from its examples which marks belong to a value, so it needs some.
        text = next(group.problem.examples for group in self.groups if group.outcome)
        return write_model(
            SavedModel(self.examples, text, frame.addresses, frame.key, self.rules, penalties, sites)
        )

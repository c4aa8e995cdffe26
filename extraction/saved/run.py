"""A run's table, with all that is needed to save its model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from extraction.resolve.addresses.reader import Patterns
from extraction.resolve.assembly import Frame
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.types import Examples, Extraction, InputError


@dataclass(frozen=True)
class FinishedRun:
    table: Extraction
    examples: Examples
    rules: str
    frame: Frame
    problem: Problem
    outcome: Outcome | None
    positions: Sequence[int]
    """Of each of the problem's listings among the user's sources."""
    patterns: Mapping[int, Patterns]

    def model_file(self) -> bytes:
        # Imported here, since most runs save no model and pydantic is slow to load.
        from extraction.saved.file import write_model
        from extraction.saved.model import SavedModel
        from extraction.saved.teach import teach_site

        if not self.outcome or not self.table.rows:
            raise InputError("A run that made no table has no model to save.")
        sites = [
            teach_site(self.problem, self.outcome, source, result, self.patterns[position])
            for source, position in enumerate(self.positions)
            if (result := self.table.sources[position]).records
        ]
        penalties, frame = [report.penalty for report in self.table.rules], self.frame
        return write_model(
            SavedModel(self.examples, frame.text, frame.addresses, frame.key, self.rules, penalties, sites)
        )

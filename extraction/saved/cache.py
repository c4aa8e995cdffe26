"""The work of a run that its corrections don't change: finding the records, and training without them."""

from collections.abc import Mapping, Sequence

from extraction.options import Options
from extraction.pages import Page
from extraction.records.listing import Listing
from extraction.records.outline import Outline
from extraction.records.scope import Scopes
from extraction.records.survey import survey
from extraction.rerank.auto import Draft, make_draft, train
from extraction.saved.checkpoint import Checkpoint, write_checkpoint
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.training.rounds import quick_rows
from extraction.types import Examples


class RunCache:
    """Serves one set of examples, pages and options."""

    def __init__(self, stored: bytes = b"") -> None:
        """`stored` is what `dump` gave for the same set, perhaps in another process."""
        self._checkpoint = Checkpoint.read(stored)
        self._scopes: dict[int, Scopes] | None = None
        self._problem: Problem | None = None
        self._draft: Draft | None = None
        self._is_new = False

    def scopes(self, examples: Examples, pages: Mapping[int, Page]) -> dict[int, Scopes]:
        if self._scopes is None and self._checkpoint:
            self._scopes = self._checkpoint.scopes(pages)
        if self._scopes is None:
            outlines = list(map(Outline, pages.values()))
            found = survey(examples, outlines, quick_rows)
            self._scopes = {number: Scopes.of(outlines[at], found.get(at)) for at, number in enumerate(pages)}
        return self._scopes

    def problem(self, examples: Examples, listings: Sequence[Listing], options: Options) -> Problem:
        if self._problem is None or self._problem.listings != listings:
            self._problem = Problem(examples, listings, options)
            self._draft = self._checkpoint.draft(self._problem) if self._checkpoint else None
            self._is_new = False
        return self._problem

    def train(self, problem: Problem) -> Outcome:
        """`problem` is the last one made here, with any corrections."""
        if not self._draft and problem.options.method == "auto" and problem.example_labels:
            self._draft, self._is_new = make_draft(problem), True
        return train(problem, self._draft)

    def dump(self) -> bytes:
        """Empty if there is nothing that has not been dumped already."""
        is_new, self._is_new = self._is_new, False
        return write_checkpoint(self._scopes, self._draft) if is_new and self._scopes and self._draft else b""

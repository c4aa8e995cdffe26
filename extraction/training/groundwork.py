"""The work of a run that its corrections don't change: finding the records, and training without answers."""

from collections.abc import Mapping, Sequence

from extraction.matching.context import Outline
from extraction.options import Options
from extraction.pages import Page
from extraction.training.listing import Listing
from extraction.training.problem import Problem
from extraction.training.scope import Scopes
from extraction.training.survey import survey
from extraction.types import Examples


class Groundwork:
    """Serves one set of examples, pages and options."""

    def __init__(self) -> None:
        self._scopes: dict[int, Scopes] | None = None
        self._problem: Problem | None = None

    def scopes(self, examples: Examples, pages: Mapping[int, Page]) -> dict[int, Scopes]:
        if self._scopes is None:
            outlines = list(map(Outline, pages.values()))
            found = survey(examples, outlines)
            self._scopes = {number: Scopes(outlines[at], found.get(at)) for at, number in enumerate(pages)}
        return self._scopes

    def problem(self, examples: Examples, listings: Sequence[Listing], options: Options) -> Problem:
        if self._problem is None or self._problem.listings != listings:
            self._problem = Problem(examples, listings, options)
            # Now, so that the copies with answers share them.
            _ = listings and (self._problem.example_labels, self._problem.gaps, self._problem.cliques)
        return self._problem

"""The work of a run that its corrections don't change: finding records, matching columns, training."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b

from extraction.labels.corrections import ByRow
from extraction.labels.examples import pins_of
from extraction.labels.matching.matches import Matches
from extraction.memo import Memo
from extraction.options import Options
from extraction.pages import Page
from extraction.propagation.outcome import train
from extraction.records.listing import Listing
from extraction.records.outline import Outline
from extraction.records.scope import Scopes
from extraction.records.survey import survey
from extraction.rerank.auto import Draft, make_draft
from extraction.saved.checkpoint import Checkpoint, read_bundle, write_bundle, write_checkpoint
from extraction.training.outcome import Outcome
from extraction.training.problem import Problem
from extraction.training.rounds import quick_rows
from extraction.training.slots_only import read_by_slots
from extraction.types import Examples

_SHARED = ""


class RunCache:
    """Serves one set of examples, pages and options."""

    def __init__(self, stored: bytes = b"", memo: Memo | None = None) -> None:
        """`stored` is what `dump` gave for the same set, perhaps in another process."""
        self.memo = memo or Memo()
        self.matches, self._stored = read_bundle(stored)
        """None until columns have been matched."""
        self._are_matches_new = False
        self._checkpoint = Checkpoint.read(self._stored.get(_SHARED, b""))
        self._own: dict[str, RunCache] = {}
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

    def problem(
        self, examples: Examples, listings: Sequence[Listing], options: Options, said: ByRow
    ) -> Problem:
        """`said` has the corrections that teach."""
        problem = self._problem
        if problem is None or problem.listings != listings:
            problem = Problem(examples, listings, options)
        if (pins := pins_of(problem, problem.example_labels, said)) != problem.pins:
            problem = Problem(examples, listings, options, pins=pins)
        if problem is not self._problem:
            self._problem, self._is_new = problem, False
            self._draft = self._checkpoint.draft(problem) if self._checkpoint else None
        return problem.with_corrections(said)

    def train(self, problem: Problem) -> Outcome:
        """`problem` is the last one made here, with any corrections."""
        if problem.options.method == "auto" and (outcome := read_by_slots(problem)):
            return outcome
        if not self._draft and problem.options.method == "auto" and problem.example_labels:
            self._draft, self._is_new = make_draft(problem), True
        inputs = (self._problem, problem.corrections)
        return self.memo.result(("outcome", self), inputs, lambda: train(problem, self._draft))

    def keep(self, matches: Matches) -> None:
        self.matches, self._are_matches_new = matches, bool(matches.found or matches.refused)

    def of_source(self, position: int, examples: Examples) -> "RunCache":
        """For a source that is read by rows of its own."""
        name = blake2b(repr((position, examples.rows)).encode(), digest_size=16).hexdigest()
        if name not in self._own:
            self._own[name] = RunCache(memo=self.memo)
            self._own[name]._checkpoint = Checkpoint.read(self._stored.get(name, b""))
        return self._own[name]

    def dump(self) -> bytes:
        """Empty if there is nothing that has not been dumped already."""
        new = {name: body for name, own in (self._own | {_SHARED: self}).items() if (body := own._news())}
        is_new, self._are_matches_new = bool(new) or self._are_matches_new, False
        self._stored = {
            name: body for name, body in (self._stored | new).items() if name in (_SHARED, *self._own)
        }
        return write_bundle(self.matches, self._stored) if is_new else b""

    def _news(self) -> bytes:
        is_new, self._is_new = self._is_new, False
        return write_checkpoint(self._scopes, self._draft) if is_new and self._scopes and self._draft else b""

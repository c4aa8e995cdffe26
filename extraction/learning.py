"""Trains on a run's sources, and reads them. Those that were matched or taught apart are each read alone."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from extraction.checks.advice import advise
from extraction.corrections import Correction, Teach
from extraction.labels.corrections import ByRow, pin_corrections, within
from extraction.labels.matching.matches import Matches
from extraction.labels.untaught import is_read_well, untaught_sources
from extraction.memo import NO_MEMO
from extraction.options import Options
from extraction.reading import Group, read_table
from extraction.records.scope import Scope
from extraction.resolve.addresses.reader import Patterns
from extraction.resolve.assembly import Frame
from extraction.resolve.guesses import as_guess
from extraction.resolve.sources import OTHER_THINGS, Rows, rows_of, unread
from extraction.saved.answers import AnswerFolder
from extraction.saved.cache import RunCache
from extraction.training.problem import Problem
from extraction.types import Examples, Extraction, Matching, Progress, SourceResult

MERGING = "Merging the records"


class Learned(NamedTuple):
    table: Extraction
    groups: list[Group]
    patterns: Mapping[int, Patterns]


class _Plan(NamedTuple):
    """What a group is trained on."""

    cache: RunCache
    examples: Examples
    scopes: dict[int, Scope]
    example_numbers: Sequence[int] = ()
    matching: Matching | None = None


class Learner:
    def __init__(
        self, frame: Frame, options: Options, numbers: Sequence[int], cache: RunCache | None, report: Progress
    ) -> None:
        """`numbers` gives the user's position of each of the frame's text examples."""
        self.frame, self.options, self.numbers, self.report = frame, options, numbers, report
        self.cache = cache or RunCache(memo=NO_MEMO)
        self._has_reported_shared = False

    def read(self, corrections: Sequence[Correction], matches: Matches, *, is_final: bool = True) -> Learned:
        """A run may read twice, but reports each step once."""
        plans, refusals, lost = self._plans(corrections, matches)
        listings = [[scope.listing for scope in plan.scopes.values() if scope.listing] for plan in plans]
        addresses = [column.name for column in self.frame.addresses]
        everyone = [listing for own in listings for listing in own]
        pinned = pin_corrections(corrections, self.frame.text.columns, everyone, addresses)
        pinned.lost += lost
        groups, start = [], 0
        for plan, own in zip(plans, listings, strict=True):
            size, outcome = sum(len(listing.choices) for listing in own), None
            problem = plan.cache.problem(
                plan.examples, own, self.options, within(pinned.teaching, start, size)
            )
            said, start = within(pinned.by_row, start, size), start + size
            if own and problem.labels:
                self._report_training(problem, is_shared=plan is plans[0])
                outcome = plan.cache.train(problem)
            excluded = {number: scope.excluded for number, scope in plan.scopes.items() if scope.listing}
            guesses = {n: partial(as_guess, matching=plan.matching) for n in excluded if plan.matching}
            apart = _read_apart(problem, said, plan.cache) if outcome else {}
            groups.append(Group(problem, outcome, excluded, plan.example_numbers, guesses, apart))

        if is_final:
            self.report("merge", MERGING)
        lists = {number: scope.lists for plan in plans for number, scope in plan.scopes.items()}
        table, places, patterns = read_table(
            replace(self.frame, other_lists=lists, memo=self.cache.memo), groups, pinned, None, refusals
        )
        trained = [
            (group, group.outcome, own) for group, own in zip(groups, places, strict=True) if group.outcome
        ]
        for rank, (group, outcome, placed) in enumerate(trained):
            positions, numbers = list(group.excluded), group.example_numbers
            unasked = {record: place for record, place in placed.items() if record not in group.apart}
            table = advise(table, group.problem, outcome, unasked, positions, numbers, is_first=not rank)
        return Learned(table, groups, patterns)

    def _report_training(self, problem: Problem, *, is_shared: bool) -> None:
        if not is_shared:
            self.report("train", f"Learning to read {problem.listings[0].page.name}")
        elif not self._has_reported_shared:
            self._has_reported_shared = True
            self.report("agree", f"Comparing {len(problem.entries):,} records")
            self.report(
                "train", f"Learning from {len(problem.labels)} records and {len(problem.cliques):,} cliques"
            )

    def _plans(
        self, corrections: Sequence[Correction], matches: Matches
    ) -> tuple[list[_Plan], dict[int, SourceResult], list[int]]:
        """The shared group and the others; the refused sources; and the answers that found no record."""
        text, pages = self.frame.text, self.frame.readable
        answers = {c.source: (n, c) for n, c in enumerate(corrections) if isinstance(c, Teach)}
        shared, own = {}, []
        refusals = {
            number: replace(unread(pages[number], why), matching=matches.found.get(number))
            for number, why in matches.refused.items()
        }
        for number, scopes in self.cache.scopes(text, pages).items():
            _, answer = answers.get(pages[number].name, (0, None))
            rows = (
                [[dict(row).get(name, "") for name in text.columns] for row in answer.rows] if answer else []
            )
            plan = self._alone(number, rows, corrections) if any(map(any, rows)) else None
            if plan or (answer and not answer.rows):
                del answers[pages[number].name]
            if answer and not answer.rows:
                refusals[number] = unread(pages[number], OTHER_THINGS)
            elif not plan and (matching := matches.accepted.get(number)):
                plan = self._alone(number, matching.rows, corrections, matching)
            if plan:
                own.append(plan)
            elif answer and not answer.rows:
                shared[number] = Scope(None, (), set())
            else:
                shared[number] = (scopes.unchosen() if number in refusals else scopes).under(corrections)
        lost = [position for position, _ in answers.values()]
        return [_Plan(self.cache, text, shared, self.numbers), *own], refusals, lost

    def _alone(
        self,
        number: int,
        rows: Sequence[Sequence[str]],
        corrections: Sequence[Correction],
        matching: Matching | None = None,
    ) -> _Plan | None:
        """None if the page has no list that holds the rows."""
        examples = Examples(
            self.frame.text.columns, tuple(sorted({tuple(map(str.strip, row)) for row in rows}))
        )
        cache = self.cache.of_source(number, examples)
        scopes = cache.scopes(examples, {number: self.frame.readable[number]})[number]
        return (
            _Plan(cache, examples, {number: scopes.under(corrections)}, (), matching)
            if scopes.chosen
            else None
        )


def _read_apart(problem: Problem, said: ByRow, cache: RunCache) -> Rows:
    """A record whose correction is kept to itself reads as if that taught; the others, as if it weren't."""
    records = {record for (record, row), own in said.items() if own != problem.corrections.get((record, row))}
    corrected = problem.with_corrections(said)
    return rows_of(corrected, cache.train(corrected), records) if records else {}


def match_untaught(
    frame: Frame,
    table: Extraction,
    teacher_answers: MutableMapping[str, str] | None,
    report: Callable[[str], None],
) -> Matches:
    """`table` is the run without matching."""
    numbers, sources = untaught_sources(frame.text, table, frame.readable), table.sources
    untaught = {number: page for number, page in frame.readable.items() if number in numbers}
    if not untaught:
        return Matches()
    # Imported here, since most runs need none of it.
    from extraction.labels.matching.matcher import match_sources
    from extraction.labels.matching.teacher import consult_teacher

    taught = [
        (page, sources[number].records) for number, page in frame.readable.items() if number not in untaught
    ]
    matches = match_sources(frame.text, taught, untaught, report)
    matches = matches.without({n for n in matches.refused if is_read_well(sources[n], frame.text.columns)})
    if teacher_answers is not None:
        return consult_teacher(matches, frame.text, untaught, teacher_answers, report)
    folder = AnswerFolder()
    matches = consult_teacher(matches, frame.text, untaught, folder, report)
    return replace(matches, notes=matches.notes + folder.notes)

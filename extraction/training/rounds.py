"""Collective training in rounds. Each labels records with what the round before read on other sources."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Mask, spread_evenly
from extraction.crf.agreement import CliqueTerm
from extraction.crf.chain import infer
from extraction.crf.decode import Labelings
from extraction.crf.model import Weights, score_chains
from extraction.crf.spans import SpanOdds
from extraction.labels.fields import Fields
from extraction.labels.label import Label, LabelTable, tabulate_labels
from extraction.labels.mended import FromMendedRecords
from extraction.labels.shared_rows import FromSharedRows, known_rows
from extraction.records.listing import Listing
from extraction.records.row_matches import Values
from extraction.training.absence import judge_absence
from extraction.training.agreement import agreement_for
from extraction.training.decoding import best_fields, decode
from extraction.training.evidence import with_slack
from extraction.training.objective import fit
from extraction.training.overlong import without_overlong
from extraction.training.problem import Problem
from extraction.training.profiles import Odds, Profiles
from extraction.training.separators import cut_at, find_separators
from extraction.training.slots_only import read_by_slots
from extraction.types import Examples

_PASSED_WEIGHT = 0.3
_PASSED_PER_SOURCE = 16
_AGREEING_PER_SOURCE = 10
_QUICK_RECORDS = 4_000
"""So many rows are plenty to find the lists of other pages."""
_BATCH = 5_000
"""So many records are scored at a time. Their scores take several times the memory of what is kept."""
_COLLAPSED = 0.6
_NO_FIELD_REWARD = 0.7


class Trained(NamedTuple):
    """What is slow to come by in a round. The rest follows from it."""

    labels: list[Label]
    separators: Mask
    weights: Weights
    converged: bool
    known: Fields | None
    """The reading that the round started from."""


class Start(NamedTuple):
    """All that a round needs of the one before, whose arrays can then go."""

    problem: Problem
    profiles: Profiles
    weights: Weights


@dataclass(frozen=True)
class Round:
    problem: Problem
    profiles: Profiles
    trained: Trained
    labels: list[Label]
    """The examples' and the answers' labels, and all the passed ones."""
    odds: Odds
    labelings: Labelings
    fields: Fields
    marginals: NDArray[np.float32]
    span_odds: SpanOdds

    @property
    def start(self) -> Start:
        return Start(self.problem, self.profiles, self.trained.weights)

    @cached_property
    def label_table(self) -> LabelTable:
        return tabulate_labels(self.labels, *self.fields.filled.shape)

    @property
    def taught(self) -> Fields:
        """The values of the columns that some label has shown on their source. The rest are guesses."""
        sources = self.problem.sources
        shown = np.zeros((len(self.problem.listings), len(self.problem.examples.columns)), bool)
        for label in self.labels:
            shown[sources[label.record]] |= [match is not None for match in label.places]
        return without_overlong(self.fields.only(shown[sources]), self.problem)


def first_round(problem: Problem) -> Round:
    return _train(problem, Profiles(problem), None, (), None, agree=False)


def next_round(last: Start, known: Fields, mended: Collection[int] = (), *, agree: bool) -> Round:
    """Sources can agree that nothing is a field. If known values vanish so, train without agreement."""
    trained = _train(last.problem, last.profiles, known, mended, last.weights, agree=agree)
    if agree and (trained.fields.filled & known.filled).sum() < _COLLAPSED * known.filled.sum():
        return next_round(last, known, mended, agree=False)
    return trained


def quick_rows(examples: Examples, listings: list[Listing], pass_on: bool) -> list[list[Values]]:
    """The rows of each listing that labels reach, read with no agreement and no reranker."""
    problem = Problem(examples, listings)
    if not problem.labels:
        return []
    if len(problem.entries) > _QUICK_RECORDS:
        problem = _sample_of(problem)
    if outcome := read_by_slots(problem):
        fields = outcome.fields
    else:
        last = first_round(problem)
        fields = (next_round(last.start, last.taught, agree=False) if pass_on else last).taught
    rows = known_rows(problem, fields)
    return [[rows[record] for record in records if any(rows[record])] for records in problem.records_of]


def _sample_of(problem: Problem) -> Problem:
    """The labelled records, and a fair share of each source's others."""
    labelled, listings = {label.record for label in problem.labels}, []
    for listing, own in zip(problem.listings, problem.records_of, strict=True):
        some = spread_evenly(own)[: _QUICK_RECORDS // len(problem.listings)]
        kept = sorted({*some, *filter(own.__contains__, labelled)})
        listings.append(replace(listing, choices=[listing.choices[record - own.start] for record in kept]))
    return Problem(problem.examples, listings)


def _train(
    problem: Problem,
    profiles: Profiles,
    known: Fields | None,
    mended: Collection[int],
    start: Weights | None,
    *,
    agree: bool,
) -> Round:
    labelled = {label.record for label in problem.labels}
    passed = FromSharedRows(known).labels(problem) if known and len(problem.listings) > 1 else []
    passed = [label for label in passed if label.record not in labelled]
    common_odds = profiles.odds(known, with_rare_words=False)
    labels = judge_absence(problem, problem.labels + passed)
    separators = find_separators(problem, labels)
    labels = [label for label in labels if label.origin != "correction"]
    sampled = _sample(problem, [label for label in labels if not label.is_given])
    sample = _examples(problem, labels, separators) + [with_slack(problem, n, separators) for n in sampled]
    if known:
        sample += FromMendedRecords(known, set(mended) - {label.record for label in sample}).labels(problem)
    guided = replace(problem.chains, prior=common_odds.added_to(cut_at(separators, problem.chains.prior)))
    agreement = None
    if agree:
        agreement = agreement_for(problem, sum(label.weight for label in sample), _AGREEING_PER_SOURCE)
        agreement = replace(agreement, term=partial(CliqueTerm, no_field_reward=_NO_FIELD_REWARD))
    weights, converged = fit(guided, sample, agreement, share=True, start=start)
    del guided, common_odds
    # Rounded as a checkpoint stores them, so that one gives the very same table.
    weights = Weights._make(array.astype(np.float32) for array in weights)
    return conclude(problem, profiles, Trained(labels, separators, weights, converged, known))


def conclude(problem: Problem, profiles: Profiles, trained: Trained) -> Round:
    """Reads every record with a round's weights."""
    labels, separators, weights, _, known = trained
    odds, offsets = profiles.odds(known, with_rare_words=True), problem.offsets
    shown, size = _examples(problem, labels, separators), len(problem.entries)
    decoded, span_odds = [], SpanOdds(problem.chains.layout, len(problem.examples.columns))
    marginals = np.empty((offsets[-1], len(problem.examples.columns) + 1), np.float32)
    for start in range(0, size, _BATCH):
        end = min(start + _BATCH, size)
        chains, tokens = problem.chains.select(np.arange(start, end)), slice(offsets[start], offsets[end])
        scores = score_chains(replace(chains, prior=cut_at(separators[tokens], chains.prior)), weights)
        scores = Odds(*(own[tokens] for own in odds)).added_to(scores)
        own = [replace(label, record=label.record - start) for label in shown if start <= label.record < end]
        decoded.append(decode(chains.layout, scores, own))
        posterior = infer(chains.layout, scores)
        marginals[tokens] = posterior.marginals
        span_odds.fill(tokens, chains.layout, posterior)
    labelings = Labelings(*map(np.concatenate, zip(*decoded, strict=True)))
    everyone, fields = labels + problem.correction_labels, best_fields(labelings)
    return Round(problem, profiles, trained, everyone, odds, labelings, fields, marginals, span_odds)


def _examples(problem: Problem, labels: list[Label], separators: Mask) -> list[Label]:
    shown = [with_slack(problem, label, separators) for label in labels if label.is_given]
    return shown + problem.correction_labels


def _sample(problem: Problem, passed: list[Label]) -> list[Label]:
    chosen = []
    for records in problem.records_of:
        own = [label for label in passed if label.record in records]
        own = sorted(spread_evenly(own), key=lambda label: label.weight < 0.6)[:_PASSED_PER_SOURCE]
        chosen += [replace(label, weight=_PASSED_WEIGHT * label.weight) for label in own]
    return chosen

"""A reread value, carried over to the records in which its column may be misread in the same way."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, Mask
from extraction.propagation.baseline import Baseline, Features, Said, bounded_odds, joined
from extraction.propagation.boundaries import TRAITS, Boundaries
from extraction.rerank import network
from extraction.rerank.candidates import Candidates

_PER_RECORD = 3
_LEAST_LIKENESS = 0.25
"""Most stretches are less alike, and are not worth the reranker's time."""


class Proposals(NamedTuple):
    """Other values for some cells. An empty one has 0 for its first and last token."""

    values: Candidates
    features: Features


def known_spans(baseline: Baseline, said: Said) -> dict[tuple[int, int], tuple[int, int]]:
    """By record and column, what the user has given. The same words in another place are no correction."""
    known, slots = {}, baseline.problem.slots
    for (record, row), own in said.items():
        words = baseline.problem.entries[record].words
        for column, match in () if row or own.is_rejected else own.places.items():
            first, last = baseline.spans[record, column].tolist()
            given = match[:2] if match else (0, 0)
            if not last and slots.is_settled[record, column] and not slots.spans[record, column, 1]:
                continue
            known[record, column] = (first, last) if words[first:last] == words[slice(*given)] else given
    return known


def propose_values(baseline: Baseline, said: Said, is_used: Mask) -> Proposals | None:
    known, sources = known_spans(baseline, said), baseline.problem.sources
    mistakes = [cell for cell, span in sorted(known.items()) if baseline.spans[cell].tolist() != list(span)]
    boundaries = {source: Boundaries(baseline, source) for source in {sources[r] for r, _ in mistakes}}
    is_open = is_used & ~np.isin(np.arange(len(is_used)), [record for record, _ in said])
    found = [_Mistake(baseline, boundaries[sources[r]], r, c, known).proposals(is_open) for r, c in mistakes]
    if not found:
        return None
    values = Candidates(*map(np.concatenate, zip(*(own.values for own in found), strict=True)))
    features = joined([own.features for own in found])
    given = np.array([(*cell, *known[cell]) for cell in mistakes])
    odds = _odds(baseline, np.vstack((given, np.column_stack(values))))
    features["odds"] = odds[len(given) :]
    features["teacher's odds"] = np.repeat(odds[: len(given)], [len(own.values.records) for own in found])
    features["odds against teacher's"] = np.minimum(features["odds"] - features["teacher's odds"], 0)
    return Proposals(values, features)


def _odds(baseline: Baseline, values: Ints) -> Floats:
    """What the reranker makes of each value: a record, a column and two tokens. 0 for an empty one."""
    odds, is_filled = np.zeros(len(values)), values[:, 3] > 0
    distinct, numbers = np.unique(values[is_filled], axis=0, return_inverse=True)
    judged = network.judge_values(baseline.case.of(Candidates(*np.ascontiguousarray(distinct.T))))
    odds[is_filled] = bounded_odds(judged)[numbers.ravel()]
    return odds


class _Mistake:
    """One cell that the user has corrected. Records are numbered within its source."""

    def __init__(
        self,
        baseline: Baseline,
        boundaries: Boundaries,
        record: int,
        column: int,
        known: dict[tuple[int, int], tuple[int, int]],
    ) -> None:
        own = boundaries.records
        self.baseline, self.boundaries, self.column = baseline, boundaries, column
        self.own, self.teacher = slice(own.start, own.stop), record - own.start
        self.read = baseline.spans[self.own, column]
        self.given = np.full_like(self.read, -1)
        """What the user has said of the column in each record."""
        for (other, which), span in known.items():
            if which == column and other in own:
                self.given[other - own.start] = span
        self.old, self.new = self.read[self.teacher], self.given[self.teacher]

    def proposals(self, is_open: Mask) -> Proposals:
        records, spans = self._stretches()
        is_answered = self.given[records, 0] >= 0
        kept = (spans != self.read[records]).any(axis=1) & (is_open[self.own][records] | is_answered)
        records, spans = records[kept], spans[kept]
        features = dict(self._likeness(records, spans))
        likeness = features["likeness"]
        order = np.lexsort((features["other length"] / 20 - likeness, records))
        ranks = np.arange(len(order)) - np.searchsorted(records[order], records[order])
        kept = order[(ranks < _PER_RECORD) & (likeness[order] >= _LEAST_LIKENESS)]
        records, spans = records[kept], spans[kept]
        features = {name: values[kept] for name, values in features.items()}
        features |= dict(self._evidence(records, spans, features["likeness"]))
        features |= dict(self._doubt(records, spans))
        repeats = self.baseline.outcome.fields.repeats
        several = [n for n, own in repeats.items() if any(value.column == self.column for value in own)]
        is_open = (
            (is_open & ~np.isin(np.arange(len(is_open)), several))[self.own][records]
            & (self.given[records, 0] < 0)
            & ~self._is_example[records]
        )
        records, spans = records[is_open] + self.own.start, spans[is_open]
        return Proposals(
            Candidates(records, np.full_like(records, self.column), *spans.T),
            {name: values[is_open] for name, values in features.items()},
        )

    @property
    def _is_example(self) -> Mask:
        table = self.baseline.case.round.label_table
        return np.asarray(table.is_example[self.own] & (table.qualities[self.own, self.column] > 0.9))

    def _stretches(self) -> tuple[Ints, Ints]:
        """Records, and a first and last token in each."""
        if not self.new[1]:
            return np.arange(len(self.read)), np.zeros_like(self.read)
        starts = self.boundaries.starts
        gaps = self.boundaries.stretches_like(self.new + starts[self.teacher], self.read)
        records = self.boundaries.record_of[gaps[:, 0]]
        return records, gaps - starts[records, None]

    def _likeness(self, records: Ints, spans: Ints) -> Iterator[tuple[str, np.ndarray]]:
        """Of each change to the teacher's, at the boundaries that it moves."""
        boundaries, read = self.boundaries, self.read[records]
        starts, start = boundaries.starts[records, None], boundaries.starts[self.teacher]
        is_moved = (spans != read) | (read[:, 1:] == 0) | (spans[:, 1:] == 0)
        shares, total, count = is_moved / is_moved.sum(axis=1, keepdims=True), np.zeros(len(records)), 0
        for name, own, model in (("new", spans, self.new), ("old", read, self.old)):
            has_both = (own[:, 1] > 0) & (model[1] > 0)
            sides = [boundaries.agreement(n, (own + starts)[:, n], model[n] + start) for n in (0, 1)]
            traits = sum(is_same * shares[:, n, None] for n, (is_same, _) in enumerate(sides))
            yield from zip(
                (f"{name} {trait}" for trait in TRAITS), np.transpose(traits) * has_both, strict=True
            )
            likeness = np.column_stack([share for _, share in sides]) * has_both[:, None]
            yield f"{name} likeness", (likeness * shares).sum(axis=1)
            yield f"{name} least likeness", likeness.min(axis=1)
            total, count = total + (likeness * shares).sum(axis=1), count + bool(model[1])
        is_same_move = (_moves(read, spans) == _moves(self.old[None], self.new[None])).all(axis=1)
        yield "likeness", total / count * np.where(is_same_move, 1, 0.8)
        yield "same move", is_same_move
        yield "fills", read[:, 1] == 0
        yield "clears", spans[:, 1] == 0
        yield "shortens", (read[:, 0] <= spans[:, 0]) & (spans[:, 1] <= read[:, 1]) & (spans[:, 1] > 0)
        yield "lengthens", (spans[:, 0] <= read[:, 0]) & (read[:, 1] <= spans[:, 1]) & (read[:, 1] > 0)
        yield "other length", np.abs(_size(spans) - _size(self.new[None])).clip(max=2)
        shift, model = (
            np.log1p(np.abs(a - b).sum(axis=-1)) for a, b in ((spans, read), (self.new, self.old))
        )
        yield "other shift", np.abs(shift - model).clip(max=2) * (read[:, 1] > 0) * (spans[:, 1] > 0)
        inner = boundaries.strongest_within(np.vstack((spans + starts, self.new + start)))
        yield "spans a stronger gap", (inner[:-1] - inner[-1]).clip(0, 5) / 5
        at_ends = [boundaries.parts_slots(n)[(spans + starts)[:, n]] for n in (0, 1)]
        yield "at slots' ends", np.mean(at_ends, axis=0)

    def _evidence(self, records: Ints, spans: Ints, likeness: Floats) -> Iterator[tuple[str, np.ndarray]]:
        """How the same change fares on the records whose value is known."""
        given, read = self.given[records], self.read[records]
        table = self.baseline.case.round.label_table
        matched = table.spans[self.own, self.column]
        is_shared = (matched == self.read).all(axis=1) & (self.read[:, 1] > 0)
        is_borne_out = (given == spans).all(axis=1) & (records != self.teacher)
        against = {
            "an answer": (given == read).all(axis=1),
            "an example": self._is_example[records] & (given[:, 0] < 0),
            "another source": is_shared[records] & (given[:, 0] < 0),
        }
        for name, is_against in against.items():
            yield f"lead over {name}", (likeness - likeness[is_against].max(initial=0)).clip(-0.3, 0.3) / 0.3
        yield "answers alike", np.full(len(records), np.log1p(is_borne_out.sum()))
        yield (
            "lead over an answer alike",
            (likeness - likeness[is_borne_out].min(initial=1)).clip(-0.3, 0.1) / 0.3,
        )
        yield "old is shared", is_shared[records]
        yield "teacher's old is shared", np.full(len(records), is_shared[self.teacher])
        yield "new is shared", (matched[records] == spans).all(axis=1) & (spans[:, 1] > 0)
        best = np.zeros(len(self.read))
        np.maximum.at(best, records, likeness)
        rivals = len(best) - np.searchsorted(np.sort(best), likeness - 0.05)
        yield "records as alike", np.log1p(rivals)
        yield "share as alike", rivals / max(self.baseline.is_used[self.own].sum(), len(np.unique(records)))
        yield "behind the record's best", best[records] - likeness

    def _doubt(self, records: Ints, spans: Ints) -> Iterator[tuple[str, np.ndarray]]:
        fields, everyone = self.baseline.outcome.fields, self.baseline.spans[self.own]
        assert fields.blanks is not None
        sure = np.where(fields.filled, fields.probabilities, fields.blanks)[self.own]
        odds = bounded_odds(sure[:, self.column])
        yield "old odds", odds[records]
        yield "teacher's old odds", np.full(len(records), odds[self.teacher])
        yield "old odds against teacher's", np.maximum(odds[records] - odds[self.teacher], 0)

        def overlaps(own: Ints, held: Ints) -> Mask:
            found = (own[:, :1] < held[..., 1]) & (held[..., 0] < own[:, 1:])
            return np.asarray(found & (np.arange(found.shape[1]) != self.column))

        takes, model = overlaps(spans, everyone[records]), overlaps(self.new[None], everyone[[self.teacher]])
        yield "takes from another column", (sure[records] * (takes & ~model)).max(axis=1)
        yield "displaces", np.asarray(takes.any(axis=1))
        yield "takes as the teacher does", (takes == model).all(axis=1)
        filled = everyone[..., 1] > 0
        yield "same columns", (filled[records] == filled[self.teacher]).all(axis=1)


def _size(spans: Ints) -> Floats:
    return np.asarray(np.log1p(spans[:, 1] - spans[:, 0]))


def _moves(old: Ints, new: Ints) -> Ints:
    """Which way each boundary goes, and whether there is a value before and after."""
    has_value = np.column_stack((old[:, 1] > 0, new[:, 1] > 0))
    return np.column_stack((np.sign(new - old) * has_value.all(axis=1, keepdims=True), has_value))

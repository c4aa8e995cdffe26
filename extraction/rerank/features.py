"""What the reranker is told about a candidate value. No feature names a word, a tag or a column."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from extraction.arrays import Floats, Ints, running_sums
from extraction.compiled import kernel
from extraction.crf.features import Numbers
from extraction.crf.templates import GAP_TEMPLATES, TOKEN_TEMPLATES
from extraction.labels.fields import Fields
from extraction.records.gaps import STRENGTH, GapKind
from extraction.rerank.candidates import Candidates, propose
from extraction.rerank.clique_votes import CliqueVotes
from extraction.rerank.known_values import KnownValues
from extraction.rerank.numbers import NumberForms
from extraction.rerank.record_features import record_features
from extraction.rerank.slot_features import Feature, slot_features
from extraction.rerank.wording import Wording
from extraction.training.problem import Problem
from extraction.training.rounds import Round
from extraction.values.words import word_count

_PART = 50_000
_STRENGTHS = np.array([0.0, *(STRENGTH[kind] for kind in GapKind)])
_GAP = {template.name: number for number, template in enumerate(GAP_TEMPLATES)}
_TOKEN = {template.name: number for number, template in enumerate(TOKEN_TEMPLATES)}


class FeatureSource(Protocol):
    """What is worked out once from a reading of all records, to describe any candidates."""

    def features(self, candidates: Candidates) -> Iterator[Feature]: ...


class CandidateSet:
    """The candidates of a trained round, seen against the `current` reading of all records."""

    def __init__(
        self,
        problem: Problem,
        last: Round,
        current: Fields,
        part: tuple[Candidates, Sequence[FeatureSource]] | None = None,
    ) -> None:
        self.problem, self.round, self.current = problem, last, current
        self.marginals, self.span_odds = last.marginals, last.span_odds
        self.weights = current.probabilities * current.filled
        if not part:
            wording = Wording(last, current)
            feature_sources = (
                wording,
                KnownValues(problem, current),
                CliqueVotes(problem, current),
                NumberForms(last, current),
            )
            part = propose(problem, last, current, wording.spare_stretches()), feature_sources
        self.candidates, self._feature_sources = part
        self.records, self.columns = self.candidates.records, self.candidates.columns

    @cached_property
    def sources(self) -> Ints:
        return self.problem.sources[self.records]

    @cached_property
    def firsts(self) -> Ints:
        """Among the tokens of all records, as `left` and `right` are among their gaps."""
        return self.problem.offsets[self.records] + self.candidates.firsts

    @cached_property
    def lasts(self) -> Ints:
        return self.firsts + self.lengths

    @cached_property
    def left(self) -> Ints:
        return self.firsts + self.records

    @cached_property
    def right(self) -> Ints:
        return self.lasts + self.records

    @cached_property
    def lengths(self) -> Ints:
        return self.candidates.lasts - self.candidates.firsts

    @cached_property
    def _tokens(self) -> slice:
        """The stretch of all records' tokens in which the candidates lie."""
        return slice(self.firsts.min(), self.lasts.max())

    @cached_property
    def own_weight(self) -> Floats:
        return self.weights[self.records, self.columns]

    def parts(self) -> Iterator["CandidateSet"]:
        """The same set with a share of the candidates each, so that their features fit in little memory."""
        for start in range(0, len(self.records), _PART):
            yield self.of(Candidates(*(array[start : start + _PART] for array in self.candidates)))

    def of(self, candidates: Candidates) -> "CandidateSet":
        """Other candidates, seen against the same reading."""
        return CandidateSet(self.problem, self.round, self.current, (candidates, self._feature_sources))

    def features(self) -> dict[str, np.ndarray]:
        """Those of each candidate."""
        groups = (
            self._model,
            self._boundaries,
            self._profile,
            self._template,
            self._slots,
            self._other_sources,
        )
        return {
            name: values if values.dtype == bool else values.astype(np.float32)
            for group in groups
            for name, values in group()
        }

    @cached_property
    def record_features(self) -> dict[str, Floats]:
        return record_features(self.round, self.current)

    def _sum(self, by_token: np.ndarray, skip: int = 0) -> Floats:
        """`by_token` has the rows of `_tokens`."""
        totals, start = running_sums(by_token), self._tokens.start
        return np.asarray(
            totals[self.lasts - start, self.columns] - totals[self.firsts + skip - start, self.columns]
        )

    def _relation(self, name: str, spans: Ints) -> Iterator[Feature]:
        """How each candidate lies to another span of its record and column."""
        first, last = spans[self.records, self.columns].T
        a, b = self.candidates.firsts, self.candidates.lasts
        is_same = (a == first) & (b == last)
        yield f"is {name}", is_same
        yield f"holds {name}", (a <= first) & (last <= b) & (last > 0) & ~is_same
        yield f"within {name}", (first <= a) & (b <= last) & ~is_same
        yield f"apart from {name}", (last > 0) & ((b <= first) | (last <= a))

    def _model(self) -> Iterator[Feature]:
        odds, marginals = self.span_odds, self.marginals
        span = odds.of(self.firsts, self.lasts, self.columns)
        yield "span odds", np.log1p(-np.clip(span, -40, 0))
        yield "start odds", np.log1p(-np.clip(odds.opens[self.firsts, self.columns], -40, 0))
        ends = odds.closes[self.lasts - 1, self.columns] + np.log(
            marginals[self.lasts - 1, self.columns + 1] + 1e-30
        )
        yield "end odds", np.log1p(-np.clip(ends, -40, 0))
        own = marginals[self._tokens]
        yield "in column", self._sum(own[:, 1:]) / self.lengths
        yield "in other column", self._sum(1 - own[:, 1:] - own[:, :1]) / self.lengths
        spans, scores = self.round.labelings
        shares = np.exp(scores - scores[:, :1])
        shares /= shares.sum(axis=1, keepdims=True)
        share = _share_holding(self.candidates, spans, shares)
        yield "share of labelings", share
        yield "doubt", -np.log(np.maximum(1 - share, 1e-4))
        yield from self._relation("decoded", self.round.fields.spans)
        # A second record in one line is set off as the first one is.
        chains, records = self.problem.chains, self.records
        first, last = (
            self.round.fields.spans[records, self.columns] + chains.layout.offsets[records, None]
        ).T
        is_other = (last > first) & (self.firsts != first) & (self.lasts != last)
        gaps, markup = chains.gaps.numbers, chains.tokens.numbers[:, _TOKEN["inline"]]
        opens = gaps[self.left, _GAP["last mark"]] == gaps[first + records, _GAP["last mark"]]
        closes = gaps[self.right, _GAP["first mark"]] == gaps[last + records, _GAP["first mark"]]
        yield "twin of decoded", is_other * (markup[self.firsts] == markup[first]) * (1.0 * opens + closes)

    def _boundaries(self) -> Iterator[Feature]:
        gaps = self.problem.gaps
        inner = np.column_stack((self.left + 1, self.right)).ravel()
        for name, strengths in (("plain", _STRENGTHS[gaps.kinds]), ("habitual", gaps.strengths)):
            left, right = strengths[self.left], strengths[self.right]
            strongest = np.where(self.lengths > 1, np.maximum.reduceat(strengths, inner)[::2], -6).clip(-6, 4)
            yield f"{name} left", left
            yield f"{name} right", right
            yield f"{name} inner", strongest
            yield f"{name} overreach", np.maximum(strongest - np.minimum(left, right), 0)
        for side, gap in (("left", self.left), ("right", self.right)):
            yield f"colon {side}", gaps.kinds[gap] == GapKind.COLON
            yield f"comma {side}", gaps.kinds[gap] == GapKind.COMMA
            yield f"semicolon {side}", gaps.has_semicolon[gap]
            yield f"cuts markup {side}", gaps.in_markup[gap]
        separators = np.append(self.round.trained.separators, False)
        yield "separator beside", separators[self.firsts - 1] | separators[self.lasts]
        yield (
            "separator inside",
            self._sum(np.repeat(separators[self._tokens, None], self.weights.shape[1], 1)) > 0,
        )
        depth_in, depth_out = gaps.depths[self.left], gaps.depths[self.right - 1]
        yield "in brackets", np.minimum(depth_in, depth_out) > 0
        yield "cuts brackets left", gaps.in_brackets[self.left]
        yield "cuts brackets right", gaps.in_brackets[self.right]
        yield "ends in brackets", depth_out > depth_in
        yield "starts in brackets", depth_out < depth_in

    def _profile(self) -> Iterator[Feature]:
        inside, run_on = self.round.odds
        yield "words fit", self._sum(inside[self._tokens]) / self.lengths
        yield "first word fits", inside[self.firsts, self.columns]
        yield "last word fits", inside[self.lasts - 1, self.columns]
        yield "gaps fit", np.clip(self._sum(run_on[self._tokens], 1), -8, 4)
        inside = inside[self._tokens]
        second, best = np.sort(np.pad(inside, ((0, 0), (1, 0)), constant_values=-1), axis=1)[:, -2:].T
        rivals = np.where(inside == best[:, None], second[:, None], best[:, None]).clip(-1)
        yield "words fit a rival", self._sum(rivals) / self.lengths
        before = self.problem.words_before
        length = np.log(np.maximum(before[self.lasts] - before[self.firsts], 1))
        typed = [
            np.log([word_count(v) for v in values if v] or [2])
            for values in zip(*self.problem.examples.rows, strict=True)
        ]
        yield "first column", self.columns == 0
        yield "length", length
        yield "length of examples", np.array([lengths.mean() for lengths in typed])[self.columns]
        yield "longer than examples", np.maximum(length - np.array([t.max() for t in typed])[self.columns], 0)
        yield (
            "shorter than examples",
            np.maximum(np.array([t.min() for t in typed])[self.columns] - length, 0),
        )
        read = np.log(np.maximum(self.current.spans[..., 1] - self.current.spans[..., 0], 1))
        total, mean, square = (self._by_source(self.weights * read**power) for power in range(3))
        mean, square = mean / (total + 0.01), square / (total + 0.01)
        deviation = (np.log(self.lengths) - mean) / np.sqrt(np.maximum(square - mean**2, 0) + 0.1)
        yield "longer than its source's", deviation.clip(0, 4)
        yield "shorter than its source's", (-deviation).clip(0, 4)

    def _by_source(self, by_record: Floats) -> Floats:
        """Sum an array of shape (records, columns) over each candidate's source."""
        totals = np.add.reduceat(by_record, [records.start for records in self.problem.records_of])
        return np.asarray(totals[self.sources, self.columns])

    @property
    def settings(self) -> dict[str, tuple[Numbers | Ints, Ints, Ints]]:
        """By name: each token's or gap's feature, and where the current values and the candidates meet it."""
        chains = self.problem.chains
        offsets, count = chains.layout.offsets[:-1, None], len(self.problem.entries)
        firsts, lasts = (
            offsets + self.current.spans[..., 0],
            offsets + np.maximum(self.current.spans[..., 1], 1),
        )
        numbers = np.arange(count)[:, None]
        gaps, tokens = chains.gaps.numbers, chains.tokens.numbers
        return {
            "left gap": (gaps[:, _GAP["text"]], firsts + numbers, self.left),
            "right gap": (gaps[:, _GAP["text"]], lasts + numbers, self.right),
            "left repeat": (gaps[:, _GAP["repeat"]], firsts + numbers, self.left),
            "word before": (gaps[:, _GAP["word before"]], firsts + numbers, self.left),
            "word after": (gaps[:, _GAP["word after"]], lasts + numbers, self.right),
            "first shape": (tokens[:, _TOKEN["shape"]], firsts, self.firsts),
            "last shape": (tokens[:, _TOKEN["shape"]], lasts - 1, self.lasts - 1),
            "first markup": (tokens[:, _TOKEN["inline"]], firsts, self.firsts),
            "last markup": (tokens[:, _TOKEN["inline"]], lasts - 1, self.lasts - 1),
            "first line": (tokens[:, _TOKEN["line"]], firsts, self.firsts),
            "last line": (tokens[:, _TOKEN["line"]], lasts - 1, self.lasts - 1),
            "block": (tokens[:, _TOKEN["block"]], firsts, self.firsts),
            "first slot": (self.problem.token_slots[0], firsts, self.firsts),
            "last slot": (self.problem.token_slots[0], lasts - 1, self.lasts - 1),
            "segment": (tokens[:, _TOKEN["segment position"]], firsts, self.firsts),
        }

    def _template(self) -> Iterator[Feature]:
        """How many of the source's other records have this column in the same setting."""
        total = self._by_source(self.weights) - self.own_weight
        yield (
            "source has column",
            total
            / self._by_source(
                np.repeat(self.weights.max(axis=1, keepdims=True), self.weights.shape[1], 1) + 1e-3
            ),
        )
        yield (
            "source's certainty",
            self._by_source(self.weights) / (self._by_source(self.current.filled.astype(float)) + 0.5),
        )
        width = self.weights.shape[1]
        cells = self.records * width + self.columns
        for name, (features, read, asked) in self.settings.items():
            # Numbered by feature and column.
            taken, offered = features[read] * width + np.arange(width), features[asked] * width + self.columns
            counts = np.bincount(taken.ravel(), self.weights.ravel(), offered.max(initial=0) + 1)
            own = self.own_weight * (taken.ravel()[cells] == offered)
            yield f"usual {name}", np.sqrt(np.maximum(counts[offered] - own, 0) / (total + 0.3))

    def _slots(self) -> Iterator[Feature]:
        yield from self._relation("slot's value", self.problem.slots.spans)
        yield from slot_features(self.problem, self.round, self.candidates)

    def _other_sources(self) -> Iterator[Feature]:
        matched, quality, stated, absent, is_example = self.round.label_table
        yield from self._relation("matched", matched)
        yield "match quality", quality[self.records, self.columns]
        told = self._by_source(stated)
        yield "labels in source", np.log1p(told).clip(0, 3.5)
        yield "found in source", self._by_source(quality) / (told + 0.5)
        yield "found in examples", np.minimum(self._by_source(quality * is_example[:, None]), 2)
        yield "absent from source", self._by_source(absent * stated) / (told + 0.5)
        is_read = (matched == self.current.spans).all(axis=2) * quality
        yield "matches were read", self._by_source(is_read) / (self._by_source(quality) + 0.5)
        for feature_source in self._feature_sources:
            yield from feature_source.features(self.candidates)


@kernel
def _share_holding(candidates: Candidates, spans: Numbers, shares: Floats) -> Floats:
    """Of each candidate's record's labelings, the share that hold it."""
    records, columns, firsts, lasts = candidates
    found = np.zeros(len(records))
    for n in range(len(records)):
        for rank in range(spans.shape[1]):
            first, last = spans[records[n], rank, columns[n], 0], spans[records[n], rank, columns[n], 1]
            found[n] += shares[records[n], rank] * (first == firsts[n] and last == lasts[n])
    return found

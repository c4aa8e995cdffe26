"""How many cells an answer on a cell, or on a whole record, is expected to mend."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import count

import numpy as np

from extraction.arrays import Floats, Ints, ranges
from extraction.crf.templates import GAP_TEMPLATES
from extraction.labels.fields import Fields
from extraction.propagation import network
from extraction.propagation.baseline import Features
from extraction.records.gaps import GapKind
from extraction.records.screening import NOTICE
from extraction.resolve.rejection import LEAST_CONFIDENCE, UNFIT, UNLIKE
from extraction.training.problem import Problem
from extraction.values.words import words_of

_GAP = {template.name: number for number, template in enumerate(GAP_TEMPLATES)}
_LEAST_DOUBT = 0.002
_MOST_PER_CELL = 0.4
"""Of those between the same marks. A very odd value is likely wrong, but its answer mends no other."""
_NOTICE_DOUBT = 0.3
_FOLLOWING, _FOLLOWING_DESPITE_EXAMPLE = 0.5, 0.1
"""Of the other misjudged records with the same columns, the share that follow an answer."""


class Gains:
    """Cells or records of one kind are likely to be right or wrong together."""

    def __init__(self, problem: Problem, fields: Fields, reasons: Mapping[int, str]) -> None:
        """`reasons` says why each record was rejected; "" for one that is used."""
        self.problem, self.fields, self.filled = problem, fields, fields.filled
        records = np.arange(len(problem.entries))
        self.reasons = np.array([reasons.get(record, "?") for record in records.tolist()])
        self.is_used, self.surest = self.reasons == "", fields.probabilities.max(axis=1)
        self.is_example = np.isin(records, [label.record for label in problem.example_labels])
        self.offsets = problem.offsets
        # The gaps before and after each value.
        self.left, self.right = fields.spans.transpose(2, 0, 1) + (self.offsets[:-1] + records)[:, None]
        self.places = problem.sources * 2 + self.is_used
        self.builds = _together(self.places, _numbered(map(bytes, self.filled)))

    @cached_property
    def cell_kinds(self) -> dict[str, Ints]:
        """Shape (records, columns). Blanks are of a kind if their records have the same columns."""
        width, gaps = self.filled.shape[1], self.problem.chains.gaps.numbers
        columns = (self.places[:, None] * width + np.arange(width)) * 2 + self.filled

        def kind(left: str, right: str) -> Ints:
            traits = gaps[self.left, _GAP[left]], gaps[self.right, _GAP[right]]
            return _together(columns, *(np.where(self.filled, own, self.builds[:, None]) for own in traits))

        return {
            "gaps": kind("text", "text"),
            "marks": kind("last mark", "first mark"),
            "shapes": kind("shape after", "shape before"),
            "column": _together(columns),
        }

    @cached_property
    def record_kinds(self) -> dict[str, Ints]:
        markup = _numbered((entry.blocks[0], entry.inlines[-1]) for entry in self.problem.entries)
        return {"markup": _together(self.builds, markup), "columns": self.builds, "source": self.places}

    def of_cells(self) -> Floats:
        gains = np.exp(network.fitted().gains.log_odds(self.cell_features())).reshape(self.filled.shape)
        kinds = self.cell_kinds["marks"]
        return np.asarray(
            np.minimum(gains, _MOST_PER_CELL * np.bincount(kinds.ravel())[kinds]) * self.is_used[:, None]
        )

    def of_records(self) -> Floats:
        """For a record that is wrongly used, or wrongly left out."""
        likeness = np.array([own.likeness for each in self.problem.listings for own in each.choices]).clip(
            0, 1
        )
        is_unread = np.isin(self.reasons, (UNLIKE, UNFIT))
        nearly = self.surest.clip(max=LEAST_CONFIDENCE) ** 2 / LEAST_CONFIDENCE
        rejected = np.where(is_unread, nearly, _NOTICE_DOUBT * self.surest * (self.reasons == NOTICE))
        doubts = np.where(self.is_used, 1 - self.surest**2, rejected * likeness)
        sizes, totals, examples = (
            np.bincount(self.builds, own)[self.builds] for own in (None, doubts, self.is_example)
        )
        others = np.minimum(totals - doubts, doubts * (sizes - 1))
        following = np.where(examples > 0, _FOLLOWING_DESPITE_EXAMPLE, _FOLLOWING)
        return np.asarray((doubts + following * others) * self.filled.sum(axis=1))

    def cell_features(self) -> Features:
        features = (*self._doubt(), *self._place())
        return {name: np.broadcast_to(own, self.filled.shape).ravel() for name, own in features}

    def _doubt(self) -> Iterator[tuple[str, np.ndarray]]:
        fields, filled = self.fields, self.filled
        sure = np.where(filled, fields.probabilities, 1 if fields.blanks is None else fields.blanks)
        doubts, is_example = (1 - sure).clip(_LEAST_DOUBT), self.is_example.repeat(filled.shape[1])
        yield from (
            ("doubt", np.log(doubts)),
            ("blank", ~filled),
            ("record's doubt", 1 - self.surest[:, None]),
        )
        yield "runner-up", np.log(fields.runners_up + np.full(filled.shape, _LEAST_DOUBT))
        for name, kinds in self.cell_kinds.items():
            sizes, totals, examples = (
                np.bincount(kinds.ravel(), own)[kinds] for own in (None, doubts.ravel(), is_example)
            )
            yield f"others with its {name}", np.log(sizes - 0.7)
            yield f"doubt with its {name}", np.log(totals / sizes)
            yield f"example with its {name}", examples > 0

    def _place(self) -> Iterator[tuple[str, np.ndarray]]:
        problem, filled, left, right = self.problem, self.filled, self.left, self.right
        kinds, lengths = problem.gaps.kinds, right - left
        # A token has the number of the gap before it.
        is_read = np.zeros(len(kinds), bool)
        is_read[ranges(left.ravel(), right.ravel())] = True
        beside = (
            ~is_read[token] & (kinds[gap] < GapKind.LINE) for token, gap in ((left - 1, left), (right, right))
        )
        yield "unread words beside it", filled * sum(beside)
        weakest = np.minimum(kinds[left], kinds[right])
        yield "ends in a phrase", filled & (weakest < GapKind.SOFT_LINE)
        yield "ends in a line", filled & (weakest < GapKind.MARKUP)
        inner = np.maximum.reduceat(
            kinds, np.stack((left + 1, right), axis=2).ravel().clip(max=len(kinds) - 1)
        )
        yield "spans a gap like its ends", inner[::2].reshape(filled.shape) * (lengths > 1) >= weakest
        yield "in brackets", filled & (problem.gaps.depths[left] > 0)
        unread = (1 - lengths.sum(axis=1) / np.diff(self.offsets))[:, None]
        yield from (("unread share", unread), ("unread share, if blank", unread * ~filled))
        typed = [
            [len(words_of(v)) or 1 for v in values] for values in zip(*problem.examples.rows, strict=True)
        ]
        size = np.log(lengths.clip(1))
        yield "longer than examples", filled * (size - np.log(list(map(max, typed)))).clip(0, 0.7)
        yield "shorter than examples", filled * (np.log(list(map(min, typed))) - size).clip(0, 2)
        starts, is_used = [own.start for own in problem.records_of], self.is_used[:, None]
        having, used = (np.add.reduceat(own, starts, dtype=int) for own in (filled & is_used, is_used))
        yield "source has column", (having / used.clip(1))[problem.sources]


def _numbered(things: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    return np.array([numbers[thing] for thing in things])


def _together(*codes: Ints) -> Ints:
    """One number for each combination."""
    found = np.zeros_like(codes[0])
    for own in codes:
        found = np.unique(found * (int(own.max()) + 1) + own, return_inverse=True)[1].reshape(own.shape)
    return found

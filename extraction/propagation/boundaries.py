"""Where a value starts and ends, and the places in other records that are like those."""

import numpy as np

from extraction.arrays import Floats, Ints, Mask, ranges
from extraction.crf.templates import GAP_TEMPLATES
from extraction.propagation.baseline import Baseline
from extraction.records.gaps import GapKind

TRAITS = (
    "mark",
    "gap",
    "repeat",
    "word outside",
    "word inside",
    "shape outside",
    "shape inside",
    "slot outside",
    "slot inside",
    "column outside",
)
_MARK, _WORDS, _SLOT_OUTSIDE, _SLOT_INSIDE = 0, slice(3, 5), 7, 8
_ENDS_PER_START = 6


class Boundaries:
    """Of one source. Records and gaps are numbered within it."""

    def __init__(self, baseline: Baseline, source: int) -> None:
        problem = baseline.problem
        self.records = own = problem.records_of[source]
        offsets = problem.offsets[own.start : own.stop + 1]
        self.starts = offsets - offsets[0] + np.arange(len(offsets))
        gaps = slice(offsets[0] + own.start, offsets[-1] + own.stop)
        self.kinds = problem.gaps.kinds[gaps]
        self.record_of = np.repeat(np.arange(len(own)), np.diff(self.starts))
        named = dict(zip((t.name for t in GAP_TEMPLATES), problem.chains.gaps.numbers[gaps].T, strict=True))

        # Of the token after each gap. The gap that ends a record has none.
        slots, columns = np.full((2, len(self.kinds)), -1)
        tokens = ranges(self.starts[:-1], self.starts[1:] - 1)
        slots[tokens], columns[tokens] = problem.token_slots[0][offsets[0] : offsets[-1]], 0
        for column, spans in enumerate(baseline.spans[own.start : own.stop].transpose(1, 2, 0), 1):
            columns[ranges(*(spans + self.starts[:-1]))] = column
        before, after = (
            (named[f"word {side}"], named[f"shape {side}"], np.roll(slots, step), np.roll(columns, step))
            for side, step in (("before", 1), ("after", 0))
        )

        def traits(mark: str, outside: tuple[np.ndarray, ...], inside: tuple[np.ndarray, ...]) -> Ints:
            sides = (own for pair in zip(outside, inside, strict=True) for own in pair)
            return np.column_stack([named[mark], named["text"], named["repeat"], *sides][: len(TRAITS)])

        self.traits = traits("last mark", before, after), traits("first mark", after, before)
        """For a value that starts at each gap, and for one that ends there."""

    def agreement(self, side: int, gaps: Ints, model: int) -> tuple[Mask, Floats]:
        """Which traits each gap shares with the model, and their share of all. Rare ones count more."""
        is_same = self.traits[side] == self.traits[side][model]
        rarity = 1 - np.log(is_same.mean(axis=0)).clip(-4)
        return is_same[gaps], is_same[gaps] @ rarity / rarity.sum()

    def stretches_like(self, model: Ints, spans: Ints) -> Ints:
        """Pairs of gaps. Each is like the model's, or is one that `spans` has in its record."""
        starts, ends = (self._like(side, gap) for side, gap in enumerate(model))
        read = (spans + self.starts[:-1, None])[spans[:, 1] > 0]
        starts[read[:, 0]] = ends[read[:, 1]] = True
        firsts, lasts = np.flatnonzero(starts), np.flatnonzero(ends)

        def near(gaps: Ints, others: Ints, steps: range) -> Ints:
            places = np.searchsorted(others, gaps, "right")[:, None] + np.array(steps)
            return np.ravel(others[places.clip(0, len(others) - 1)])

        # A value may be longer than a few such gaps, so its own boundaries also move from where they are.
        around = range(-_ENDS_PER_START // 2, _ENDS_PER_START // 2)
        pairs = (
            (np.repeat(firsts, _ENDS_PER_START), near(firsts, lasts, range(_ENDS_PER_START))),
            (np.repeat(read[:, 0], len(around)), near(read[:, 1], lasts, around)),
            (near(read[:, 0], firsts, around), np.repeat(read[:, 1], len(around))),
        )
        first, last = np.divmod(np.unique(np.concatenate([a * len(ends) + b for a, b in pairs])), len(ends))
        is_stretch = (first < last) & (self.record_of[first] == self.record_of[last])
        return np.column_stack((first[is_stretch], last[is_stretch]))

    def strongest_within(self, stretches: Ints) -> Ints:
        """The kind of the strongest gap inside each, or 0."""
        kinds = np.maximum.reduceat(np.append(self.kinds, 0), (stretches + np.array([1, 0])).ravel())[::2]
        return np.asarray(kinds * (stretches[:, 1] - stretches[:, 0] > 1))

    def parts_slots(self, side: int) -> Mask:
        return np.asarray(self.traits[side][:, _SLOT_OUTSIDE] != self.traits[side][:, _SLOT_INSIDE])

    def _like(self, side: int, model: int) -> Mask:
        """Any two words have a space between them, so that counts only beside the same word."""
        is_same = self.traits[side] == self.traits[side][model]
        levels = np.digitize(self.kinds, (GapKind.LINK, GapKind.SOFT_LINE))
        is_marked = is_same[:, _MARK] & (levels == levels[model])
        if not levels[model]:
            is_marked &= is_same[:, _WORDS].any(axis=1)
        parts_slots = self.parts_slots(side)
        return np.asarray(is_marked | (is_same[:, _SLOT_INSIDE] & parts_slots & parts_slots[model]))

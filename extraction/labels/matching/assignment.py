"""From one source's scores to a part for each column, and to the records that show those best."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extraction.arrays import Floats, Ints, spread_evenly
from extraction.labels.matching.scoring import Scores
from extraction.labels.matching.source import FIRST_RECORDS
from extraction.labels.matching.wanted import Known

_LEAST_PRESENT = 0.4
"""A column is left empty unless one of its parts is right with at least this probability."""
_CLASH = 0.3
"""Two parts that overlap in more of the records cannot both be columns."""
_ABSENCE_POWER = 3
"""That no part gives a column often means that the parts miss it, not that the page lacks it."""
_FROM_A_HEADING = 0.8
"""A heading may speak of its section as a whole, as in "Updated today", and not of each record."""
_EXAMPLES = 4
_LEAST_SHOWN = 2


@dataclass(frozen=True)
class Assignment:
    scores: Scores
    list_probabilities: Floats
    chosen: int
    """Which of the source's lists."""

    @cached_property
    def pairs(self) -> dict[int, int]:
        """By column, its place in the shortlist. The surest column picks first."""
        shortlist, chosen = self.scores.shortlist, {}
        equal, overlap, _ = shortlist.relations()
        weights = np.exp(self.scores.odds.clip(max=50)) * (shortlist.lists == self.chosen)
        is_own = shortlist.columns[:, None] == shortlist.columns
        while weights.any():
            probabilities = weights / (1 + is_own @ weights)
            # The part whose values are likeliest right, by all the parts that give them.
            best = int(
                np.argmax(
                    (weights > 0)
                    * ((np.minimum(equal, equal.T) * is_own) @ probabilities + 0.2 * probabilities)
                )
            )
            if is_own[best] @ probabilities >= _LEAST_PRESENT:
                chosen[int(shortlist.columns[best])] = best
                weights[np.maximum(overlap[best], overlap[:, best]) > _CLASH] = 0
            weights[is_own[best]] = 0
        return dict(sorted(chosen.items()))

    @property
    def probability(self) -> float:
        """That the page lists the wanted things at all."""
        return float(self.list_probabilities.sum()) * bool(self.pairs)

    @cached_property
    def spans(self) -> Ints:
        """Shape (columns, sampled records, 2)."""
        shortlist = self.scores.shortlist
        size = len(shortlist.source.samples[self.chosen])
        found = np.zeros((len(shortlist.wanted.columns), size, 2), np.int64)
        found[list(self.pairs)] = shortlist.source.spans[shortlist.parts[list(self.pairs.values())], :size]
        return found

    @cached_property
    def sureness(self) -> Floats:
        """Shape (columns, sampled records): the probability of each value, or of its absence."""
        shortlist, found = self.scores.shortlist, np.zeros(self.spans.shape[:2])
        for column, spans in enumerate(self.spans):
            own = np.flatnonzero((shortlist.lists == self.chosen) & (shortlist.columns == column))
            probabilities = self.scores.probabilities[own]
            agree = (shortlist.source.spans[shortlist.parts[own], : len(spans)] == spans).all(axis=2)
            found[column] = probabilities @ agree + (1 - probabilities.sum()) * (spans[:, 1] == 0)
        return found

    def confidence(self, column: int) -> float:
        """That its values are right, or its absence, if the list is."""
        is_filled = self.spans[column, :, 1] > 0
        if not is_filled.any():
            return float(self.sureness[column].mean() ** _ABSENCE_POWER)
        shortlist = self.scores.shortlist
        is_heading = shortlist.source.profiles.trait(int(shortlist.parts[self.pairs[column]]), "above") > 0.5
        return min(float(self.sureness[column, is_filled].mean()), _FROM_A_HEADING if is_heading else 1)

    def known(self) -> Known:
        shortlist, columns = self.scores.shortlist, list(self.pairs)
        profiles = shortlist.source.profiles.only(shortlist.parts[list(self.pairs.values())])
        return Known(
            profiles, np.array(columns, np.int64), self.probability * self.sureness[columns].mean(axis=1)
        )

    def surest_records(self) -> list[int]:
        """Places in the sample: a few full and typical records, and more until each column has been shown."""
        lengths = np.diff(self.spans)[:, :, 0]
        is_filled = lengths > 0
        worths = np.zeros(lengths.shape[1])
        for own, filled, sureness in zip(lengths, is_filled, self.sureness, strict=True):
            if filled.any():
                oddness = abs(np.log((own + 1) / (np.median(own[filled]) + 1)))
                worths += filled * (1 + sureness - np.maximum(oddness - 0.4, 0).clip(max=1.5))
        order = sorted(
            dict.fromkeys([*range(len(worths))[:FIRST_RECORDS], *spread_evenly(range(len(worths)))]),
            key=lambda record: -round(float(worths[record]), 1),
        )
        chosen = [record for record in order[:_EXAMPLES] if is_filled[:, record].any()]
        for filled in is_filled:
            more = [record for record in order if filled[record] and record not in chosen]
            chosen += more[: max(_LEAST_SHOWN - filled[chosen].sum(), 0)]
        return sorted(chosen)

"""What every method is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, Mask, offsets_of
from extraction.crf.features import Chains, GapTable, SourceFeatures, build_chains, describe_source
from extraction.matching.choose import Chosen
from extraction.matching.cliques import Clique, agreement_set
from extraction.matching.clusters import cluster_records
from extraction.matching.labels import Label, label_examples
from extraction.pages.entries import Entry
from extraction.pages.model import HEADINGS
from extraction.types import Examples

_TYPICAL = 0.6


@dataclass(frozen=True, eq=False)
class Listing:
    """The records chosen on one source."""

    entries: list[Entry]
    choices: Sequence[Chosen]

    @cached_property
    def features(self) -> SourceFeatures:
        return describe_source(self.entries, [choice.likeness >= _TYPICAL for choice in self.choices])

    @cached_property
    def section_starts(self) -> list[int]:
        """The first tokens of the page's headings, unless they are records."""
        page, firsts = self.entries[0].page, {entry.bounds[0] for entry in self.entries}
        return [e.first for e in page.elements if e.tag in HEADINGS and e.first not in firsts]


@dataclass(frozen=True, eq=False)
class Problem:
    """The records of all sources, numbered in one run."""

    examples: Examples
    listings: Sequence[Listing]

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for listing in self.listings for entry in listing.entries]

    @cached_property
    def records_of(self) -> list[range]:
        offsets = offsets_of([len(listing.entries) for listing in self.listings]).tolist()
        return list(map(range, offsets, offsets[1:]))

    @cached_property
    def chains(self) -> Chains:
        return build_chains([listing.features for listing in self.listings], len(self.examples.columns))

    @cached_property
    def gaps(self) -> GapTable:
        return GapTable(
            *map(np.concatenate, zip(*(listing.features.gap_table for listing in self.listings), strict=True))
        )

    @property
    def sources(self) -> Ints:
        return self.chains.layout.sources

    @cached_property
    def labels(self) -> list[Label]:
        return [
            label
            for listing, records in zip(self.listings, self.records_of, strict=True)
            for label in label_examples(listing.entries, records.start, self.examples.rows)
        ]

    @cached_property
    def clusters(self) -> list[list[int]]:
        return cluster_records(self.entries, self.sources)

    @cached_property
    def cliques(self) -> list[Clique]:
        return agreement_set(self.entries, self.sources, self.clusters) if len(self.listings) > 1 else []


class FieldValue(NamedTuple):
    column: int
    first: int
    last: int
    probability: float


@dataclass(frozen=True)
class Fields:
    """Each record's split into columns."""

    spans: Ints
    """Shape (records, columns, 2): first and last token, or (0, 0) for an empty cell."""
    probabilities: Floats
    """Shape (records, columns): the model's probability of just that span."""
    repeats: dict[int, list[FieldValue]] = field(default_factory=dict)
    """By record, further values of columns that it has already: signs that it holds several rows."""

    @property
    def filled(self) -> Mask:
        return self.spans[:, :, 1] > 0

    def only(self, cells: Mask) -> "Fields":
        """Empty the cells that a mask of shape (records, columns or 1) leaves out."""
        return Fields(self.spans * cells[:, :, None], self.probabilities * cells)

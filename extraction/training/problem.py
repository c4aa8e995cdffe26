"""What every method is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np

from extraction.agreement.cliques import Clique, agreement_set, unigram_cliques
from extraction.agreement.clusters import cluster_records
from extraction.arrays import Floats, Ints, Mask, running_sums
from extraction.crf.features import Chains, GapTable, build_chains, features_of
from extraction.labels.corrections import FromCorrections, RecordCorrection
from extraction.labels.examples import FromExamples, Pins
from extraction.labels.label import Label
from extraction.labels.slot_fields import ColumnSlots, SlotFields, choose_slots, read_slots
from extraction.options import Options
from extraction.records.record_set import RecordSet, memoized
from extraction.values.words import word_share


@dataclass(frozen=True, eq=False)
class Problem(RecordSet):
    """The records with their features, cliques and labels."""

    options: Options = field(default_factory=Options)
    corrections: Mapping[tuple[int, int], RecordCorrection] = field(default_factory=dict)
    """By record and row within it."""
    other_labels: Sequence[Label] = ()
    """If there are any, they take the place of the user's."""
    pins: Pins = field(default_factory=dict)

    @property
    @memoized
    def chains(self) -> Chains:
        return build_chains(list(map(features_of, self.listings)), len(self.examples.columns))

    @property
    @memoized
    def gaps(self) -> GapTable:
        tables = (features_of(listing).gap_table for listing in self.listings)
        return GapTable(*map(np.concatenate, zip(*tables, strict=True)))

    @property
    @memoized
    def example_labels(self) -> list[Label]:
        return FromExamples(self.pins).labels(self)

    @property
    @memoized
    def slot_choice(self) -> list[ColumnSlots]:
        return choose_slots(self, self.example_labels, self.pins)

    @property
    @memoized
    def slots(self) -> SlotFields:
        return read_slots(self, self.slot_choice)

    @property
    @memoized
    def token_slots(self) -> tuple[Ints, Mask]:
        """For each token: its slot, numbered through all sources, and whether it is struck out."""
        slots, is_struck, count = [], [], 0
        for listing in self.listings:
            tokens, page = np.concatenate([entry.tokens for entry in listing.entries]), listing.page
            slots.append(count + listing.alignment.summary[0][tokens])
            is_struck.append(
                np.array([e.is_struck for e in page.elements])[np.take(page.tokens.elements, tokens)]
            )
            count += len(listing.alignment.template.slots)
        return np.concatenate(slots), np.concatenate(is_struck)

    @property
    @memoized
    def words_before(self) -> Floats:
        """For each token and the end: the words before it, counted as `word_count` does."""
        shapes = chain.from_iterable(entry.shapes for entry in self.entries)
        return running_sums(np.fromiter(map(word_share, shapes), float))

    @cached_property
    def correction_labels(self) -> list[Label]:
        return FromCorrections(self.corrections).labels(self)

    @cached_property
    def labels(self) -> list[Label]:
        """What the user has shown. A correction takes the place of the example's match."""
        shown = [label for label in self.example_labels if (label.record, 0) not in self.corrections]
        return list(self.other_labels) or shown + self.correction_labels

    @property
    @memoized
    def clusters(self) -> list[list[int]]:
        return cluster_records(self.entries, self.sources) if len(self.listings) > 1 else []

    @cached_property
    def cliques(self) -> list[Clique]:
        if len(self.listings) < 2:
            return []
        if self.options.cliques == "unigrams":
            return unigram_cliques(self.entries, self.sources, set(range(len(self.listings))))
        return self._segment_cliques()

    @property
    @memoized
    def clique_members(self) -> Ints:
        """Four rows: each member's clique, record, first token and length."""
        members = [(n, *place, own.length) for n, own in enumerate(self.cliques) for place in own.members]
        return np.array(members, np.int64).reshape(-1, 4).T

    @memoized
    def _segment_cliques(self) -> list[Clique]:
        return agreement_set(self.entries, self.sources, self.clusters)

    def with_corrections(self, corrections: Mapping[tuple[int, int], RecordCorrection]) -> "Problem":
        return replace(self, corrections=corrections)

    def with_labels(self, labels: list[Label]) -> "Problem":
        return replace(self, other_labels=labels)

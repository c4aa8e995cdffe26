"""What every method is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from extraction.agreement.cliques import Clique, agreement_set, unigram_cliques
from extraction.agreement.clusters import cluster_records
from extraction.arrays import Floats, Ints, Mask, offsets_of
from extraction.crf.features import Chains, GapTable, build_chains
from extraction.labels.corrections import RecordCorrection
from extraction.labels.label import BY_USER, Label, label_examples
from extraction.options import Options
from extraction.records.entries import Entry
from extraction.records.listing import TYPICAL, Listing
from extraction.types import MAX_RECORDS, Examples, InputError

_ANSWER_WEIGHT = 1.5
_ANSWERED_EMPTY = 25.0
_NO_SLACK = (25.0, 25.0)


@dataclass(frozen=True, eq=False)
class Problem:
    """The records of all sources, numbered in one run."""

    examples: Examples
    listings: Sequence[Listing]
    options: Options = field(default_factory=Options)
    answers: Mapping[tuple[int, int], RecordCorrection] = field(default_factory=dict, init=False)
    """What the user has said, by record and row within it."""
    unanswered: "Problem | None" = field(default=None, init=False)
    drafts: dict[str, Any] = field(default_factory=dict, init=False)
    """What a method keeps of its work, for when answers come."""

    def __post_init__(self) -> None:
        if (count := sum(len(listing.choices) for listing in self.listings)) > MAX_RECORDS:
            raise InputError(f"The sources have {count:,} records together; the limit is {MAX_RECORDS:,}.")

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
    def example_labels(self) -> list[Label]:
        return [
            label
            for listing, records in zip(self.listings, self.records_of, strict=True)
            for label in label_examples(listing.entries, records.start, self.examples.rows)
        ]

    @cached_property
    def answer_labels(self) -> list[Label]:
        columns = range(len(self.examples.columns))
        return [
            Label(
                record,
                tuple(answer.places.get(column) for column in columns),
                tuple(answer.places.get(column) is not None for column in columns),
                BY_USER,
                _ANSWER_WEIGHT,
                tuple(_ANSWERED_EMPTY * (column in answer.places) for column in columns),
                (_NO_SLACK,) * len(columns),
            )
            for (record, row), answer in sorted(self.answers.items())
            if not row and answer.places and not answer.is_rejected
        ]

    @cached_property
    def labels(self) -> list[Label]:
        """What the user has shown. An answer takes the place of the example's match."""
        return [
            label for label in self.example_labels if (label.record, 0) not in self.answers
        ] + self.answer_labels

    @cached_property
    def clusters(self) -> list[list[int]]:
        return cluster_records(self.entries, self.sources)

    @cached_property
    def cliques(self) -> list[Clique]:
        if len(self.listings) < 2:
            return []
        if self.options.cliques == "unigrams":
            return unigram_cliques(self.entries, self.sources, set(range(len(self.listings))))
        return agreement_set(self.entries, self.sources, self.clusters)

    @cached_property
    def learnable(self) -> list[int]:
        """The records that look like those wanted, and so may be learned from without labels."""
        choices = (choice for listing in self.listings for choice in listing.choices)
        return [record for record, choice in enumerate(choices) if choice.likeness >= TYPICAL]

    def with_answers(self, answers: Mapping[tuple[int, int], RecordCorrection]) -> "Problem":
        """The same records, with all that has been worked out about them."""
        if not answers:
            return self
        other = copy(self)
        vars(other).update(answers=answers, unanswered=self)
        for name in ("labels", "answer_labels"):
            vars(other).pop(name, None)
        return other

    def with_labels(self, labels: list[Label]) -> "Problem":
        """The same records, with all that has been worked out about them, under other labels."""
        other = copy(self)
        vars(other)["labels"] = labels
        return other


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
    runners_up: Floats | float = 0.0
    """Shape (records, columns): the probability of the likeliest value that was not taken."""

    @property
    def filled(self) -> Mask:
        return self.spans[:, :, 1] > 0

    @property
    def certainty(self) -> Floats:
        """For each record, the probability of its least sure value; 0 if it has none."""
        return np.asarray(np.where(self.filled, self.probabilities, 1).min(axis=1) * self.filled.any(axis=1))

    def only(self, cells: Mask) -> "Fields":
        """Empty the cells that a mask of shape (records, columns or 1) leaves out."""
        return Fields(self.spans * cells[:, :, None], self.probabilities * cells)

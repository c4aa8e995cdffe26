"""A saved model. Its fields are the keys of the model file, so a change to them needs a new version."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from extraction.arrays import frozen
from extraction.labels.slot_fields import ColumnSlots
from extraction.limits import MAX_SOURCES
from extraction.options import Options, for_text_columns
from extraction.pages.layout import Layout
from extraction.records.delimiter_stats import DelimiterStats
from extraction.records.looks import Look
from extraction.records.slots import Template
from extraction.resolve.addresses.columns import AddressColumn
from extraction.resolve.addresses.patterns import Pattern
from extraction.rules import parse_rules
from extraction.types import Examples

Weight = Annotated[float, Field(ge=-1000, le=1000)]
Share = Annotated[float, Field(ge=0, le=1)]
Effects = dict[str, list[tuple[Any, list[Weight]]]]
"""By template: each of its values, and what that adds to each label's score."""


@dataclass(frozen=True)
class ListStyle:
    """How to know one of a site's lists again."""

    family: str
    openings: list[str]
    """The tags above the first token of its records."""
    styled_openings: list[str]
    """The same, with their classes."""
    length: Annotated[float, Field(ge=1, le=10_000)]
    """The median record's, in tokens."""
    traits: list[tuple[Any, Annotated[int, Field(ge=1, le=10**6)]]]
    usual_likeness: Annotated[float, Field(ge=0.001, le=2)]
    least_likeness: Share
    """Below it, an entry is not a record."""
    headings: list[tuple[Any, Annotated[int, Field(ge=0, le=1000)]]]
    """The kind and the reach of each line that its records borrow."""
    headers: tuple[tuple[int, str], ...] = ()
    """The number and the name of each table column that its values stood in."""

    @cached_property
    def look(self) -> Look:
        return Look({frozen(trait): count for trait, count in self.traits}, self.usual_likeness)


@dataclass(frozen=True)
class Site:
    """What was learned from one source."""

    name: str
    host: str
    lists: Annotated[list[ListStyle], Field(max_length=20)]
    excluded_sections: list[str]
    habits: DelimiterStats
    tokens: Effects
    gaps: Effects
    changes: list[Weight]
    filled: list[Share]
    """By text column, the share of the records that had a value."""
    trust: list[Share]
    """By text column, the run's mean confidence. The model repeats the run's mistakes, so is no surer."""
    patterns: dict[str, Pattern]
    addressed: tuple[str, ...] = ()
    """The columns of links and images that most records filled."""
    template: Template | None = None
    slots: ColumnSlots | None = None
    """By text column, the template's slots that hold it. Without any, the CRF reads alone."""
    guess: list[Share] | None = None
    """By text column, how sure its matching was. None for a source that was taught."""
    layout: Layout | None = None

    @cached_property
    def effects(self) -> tuple[dict[str, dict[Hashable, list[float]]], ...]:
        """`tokens` and `gaps`, ready to be looked up."""
        return tuple(
            {name: {frozen(value): row for value, row in rows} for name, rows in own.items()}
            for own in (self.tokens, self.gaps)
        )


@dataclass(frozen=True)
class SavedModel:
    examples: Examples
    text: Examples
    """The examples of the columns that hold text, which the labels number from 1."""
    addresses: tuple[AddressColumn, ...]
    key: tuple[str, ...]
    rules: str
    penalties: list[Weight | None]
    """By rule; None for one whose penalty the run did not settle: a hard one, or one added since."""
    sites: Annotated[list[Site], Field(min_length=1, max_length=MAX_SOURCES)]

    @property
    def layouts(self) -> list[Layout]:
        return [site.layout for site in self.sites if site.layout]

    def with_rules(self, rules: str) -> "SavedModel":
        """A rule that it had keeps the penalty that was learned for it. Raises InputError."""
        if rules == self.rules:
            return self
        known = list(zip(parse_rules(self.rules, self.text.columns), self.penalties, strict=True))
        penalties = [
            next((penalty for old, penalty in known if rule.repeats(old)), None)
            for rule in for_text_columns(Options(), rules, self.text).rules
        ]
        return replace(self, rules=rules, penalties=penalties)

"""A correction that only agrees with what was read."""

from dataclasses import dataclass

from extraction.corrections import Reread


@dataclass(frozen=True)
class Accept(Reread):
    """The record was read rightly here. That says nothing against a value that the user gave its row."""

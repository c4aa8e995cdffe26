"""What column matching found in a run."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import Any

from extraction.arrays import frozen
from extraction.types import MatchedColumn, Matching


@dataclass(frozen=True)
class Matches:
    found: dict[int, Matching] = field(default_factory=dict)
    """By the source's position. The guess at a refused source is not read, but the user may take it up."""
    refused: dict[int, str] = field(default_factory=dict)
    """With the reason."""
    notes: tuple[str, ...] = ()

    @property
    def accepted(self) -> dict[int, Matching]:
        return {number: own for number, own in self.found.items() if number not in self.refused}

    def without(self, numbers: Container[int]) -> "Matches":
        found = {number: own for number, own in self.found.items() if number not in numbers}
        return Matches(found, {n: why for n, why in self.refused.items() if n not in numbers}, self.notes)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Matches":
        found = {
            int(number): Matching(
                own["confidence"],
                tuple(own["records"]),
                {name: MatchedColumn(*map(frozen, each.values())) for name, each in own["columns"].items()},
                own["by"],
            )
            for number, own in stored["found"].items()
        }
        return cls(found, {int(n): why for n, why in stored["refused"].items()}, tuple(stored["notes"]))

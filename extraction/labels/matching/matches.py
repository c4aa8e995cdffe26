"""What column matching found in a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from extraction.arrays import frozen
from extraction.types import MatchedColumn, Matching


@dataclass(frozen=True)
class Matches:
    found: dict[int, Matching] = field(default_factory=dict)
    """By the source's position."""
    refused: dict[int, str] = field(default_factory=dict)
    """With the reason."""
    notes: tuple[str, ...] = ()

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

"""What tells a column's link from a record's other links, learned from the few that are known."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from extraction.resolve.addresses.places import Place

# How much each kind of trait says. Only the portable ones mean the same on another site.
_WEIGHTS = {
    "on": 4.0, "label": 4.0, "shared": 1.5, "host": 1.0, "extension": 0.7,
    "path": 1.5, "step": 1.0, "folder": 1.0, "side": 1.0, "rank": 1.0,
}  # fmt: skip
_PORTABLE = ("on", "label", "host", "extension", "shared")
_LEAST_FIT = 0.5
_LEAST_CARRIED = 0.45
_OWN_TRUST = 0.99
_CARRIED_TRUST = 0.85

Shown = Sequence[tuple[Place, Sequence[Place]]]
"""Known places, each with all those of its record."""


@dataclass(frozen=True)
class Pattern:
    """How one source holds one column's addresses."""

    weights: dict[str, float]
    """By trait. They add up to 1."""
    is_image: bool
    variant: int
    trust: float
    prefix: str = ""
    """What the examples put before the relative addresses of a page that doesn't know its own."""

    def choose(self, places: Sequence[Place]) -> tuple[Place, float] | None:
        """The record's best place, if it fits well enough, and the confidence in it."""
        fits = {
            place: sum(self.weights.get(trait, 0.0) for trait in sorted(place.traits))
            for place in places
            if place.is_image == self.is_image and place.variant in (0, self.variant)
        }
        best = max(fits, key=lambda place: fits[place] + (place.variant == self.variant), default=None)
        if best is None or fits[best] < _LEAST_FIT:
            return None
        rivals = (fit for p, fit in fits.items() if p.address != best.address and p.variant == best.variant)
        lead = fits[best] - max(rivals, default=0.0)
        return best, self.trust * min(0.25 + fits[best], 1) * min(0.5 + 4 * max(lead, 0), 1)


def own_pattern(shown: Shown, records: Sequence[Sequence[Place]]) -> Pattern:
    """For a source that has some of the column's known addresses."""
    is_image = shown[0][0].is_image
    variant = Counter(place.variant for place, _ in shown).most_common(1)[0][0]
    weights = _weigh(shown, _spread(records, is_image))
    return Pattern(_normalized(weights), is_image, variant, _OWN_TRUST)


def carried_pattern(patterns: Sequence[Pattern], records: Sequence[Sequence[Place]]) -> Pattern | None:
    """For a source with none, from the patterns of the others: the link on the title, the one picture."""
    is_image = patterns[0].is_image
    spread = _spread(records, is_image)
    telling = ("shared",) if is_image else _PORTABLE[:-1]
    best: dict[str, float] = {}
    for pattern in patterns:
        own = {trait: weight for trait, weight in pattern.weights.items() if _kind(trait) in telling}
        if sum(w for trait, w in own.items() if trait in spread) >= _LEAST_CARRIED * sum(own.values()) > 0:
            found = {t: w * spread[t] ** 0.5 for t, w in pattern.weights.items() if t in spread}
            best = max(best, found, key=lambda weights: sum(weights.values()))
    if not best:
        return None
    # The traits that carry over pick some places; those show how this source lays the column out.
    portable = {trait: weight for trait, weight in best.items() if _kind(trait) in telling}
    rough = Pattern(_normalized(portable), is_image, 0, 1.0)
    shown = [(chosen[0], places) for places in records if (chosen := rough.choose(places))]
    return Pattern(_normalized(_weigh(shown, spread)), is_image, 0, _CARRIED_TRUST) if shown else None


def _spread(records: Sequence[Sequence[Place]], is_image: bool) -> dict[str, float]:
    """The share of the records that have each trait somewhere."""
    counts = Counter(
        trait
        for places in records
        for trait in {t for p in places if p.is_image == is_image for t in p.traits}
    )
    return {trait: count / len(records) for trait, count in counts.items()}


def _weigh(shown: Shown, spread: Mapping[str, float]) -> dict[str, float]:
    """A trait counts if the known places have it, their rivals don't, and it recurs over the source."""
    have = Counter(trait for place, _ in shown for trait in place.traits)
    rivals = Counter(
        trait
        for place, places in shown
        for trait in {
            trait
            for other in places
            if other.is_image == place.is_image and other.variant == place.variant
            if other.address != place.address
            for trait in other.traits
        }
    )
    return {
        trait: _WEIGHTS[_kind(trait)]
        * (count / len(shown)) ** 2
        * (1 - 0.8 * rivals[trait] / len(shown))
        * min(3 * spread.get(trait, 0), 1)
        for trait, count in sorted(have.items())
    }


def _normalized(weights: Mapping[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {trait: weight / total for trait, weight in weights.items() if weight >= 0.005 * total}


def _kind(trait: str) -> str:
    return trait.partition(" ")[0]

"""What is known of the wanted columns: their names, and their values on other sources."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extraction.arrays import Floats, Ints, spread_evenly
from extraction.labels.matching.encoder import DIMENSIONS, Encoder
from extraction.labels.matching.profiles import Profiles, unit
from extraction.labels.matching.topics import Topic
from extraction.labels.matching.weights import NameModel

_ENCODED = 5
"""So many of a profile's values give its meaning."""
_MARKUP_WORDS = 4


@dataclass(frozen=True)
class Known:
    """Profiles of columns, from any number of sources."""

    profiles: Profiles
    columns: Ints
    weights: Floats
    """How sure it is that each profile is its column's."""

    @classmethod
    def join(cls, several: Sequence["Known"]) -> "Known":
        return cls(
            Profiles.join([Profiles.of_values([]), *(own.profiles for own in several)]),
            np.concatenate([np.zeros(0, np.int64), *(own.columns for own in several)]),
            np.concatenate([np.zeros(0), *(own.weights for own in several)]),
        )

    def shares(self, count: int) -> Floats:
        """Shape (profiles, columns): multiplying by it gives the weighted mean over a column's profiles."""
        weights = np.eye(count)[self.columns] * self.weights[:, None]
        return np.asarray(weights / np.maximum(weights.sum(axis=0), 1e-9))


@dataclass(frozen=True)
class Wanted:
    columns: Sequence[str]
    taught: Known
    encoder: Encoder | None
    name_model: NameModel
    topic: Topic = Topic()  # noqa: RUF009 (a tuple)
    """Of the taught sources."""

    @cached_property
    def names(self) -> list[str]:
        return list(map(spoken, self.columns))

    @cached_property
    def name_vectors(self) -> Floats:
        return self.vectors(self.names)

    @cached_property
    def expected(self) -> tuple[Floats, Floats]:
        writing, meaning = self.name_model.expect(self.name_vectors)
        return writing, unit(meaning)

    def vectors(self, texts: Sequence[str]) -> Floats:
        return self.encoder.vectors(texts) if self.encoder else np.zeros((len(texts), DIMENSIONS))

    def centre(self, texts: Sequence[str]) -> Floats:
        """How the texts' meaning differs from that of any values, or 0."""
        if not (self.encoder and texts):
            return np.zeros(DIMENSIONS)
        return unit(self.vectors(texts).mean(axis=0) - self.name_model.components[-1])

    def value_vectors(self, profiles: Profiles) -> Floats:
        return value_vectors(self.encoder, profiles)

    def caption_vectors(self, profiles: Profiles) -> Floats:
        """Shape (profiles, 2, dimensions): of what the reader sees, and of the markup."""
        texts = [
            (spoken(header or key or before or after), " ".join(markup.split()[:_MARKUP_WORDS]))
            for header, before, after, key, markup in profiles.captions.tolist()
        ]
        return self.vectors([text for pair in texts for text in pair]).reshape(-1, 2, DIMENSIONS)


def value_vectors(encoder: Encoder | None, profiles: Profiles) -> Floats:
    """Shape (profiles, values, dimensions)."""
    if not encoder:
        return np.zeros((len(profiles), _ENCODED, DIMENSIONS))
    order = spread_evenly(range(profiles.values.shape[1]))
    filled = ([text for text in own if text] or [""] for own in profiles.values[:, order].tolist())
    texts = [text for own in filled for text in (own * _ENCODED)[:_ENCODED]]
    return encoder.vectors(texts).reshape(-1, _ENCODED, DIMENSIONS)


def spoken(name: str) -> str:
    """With the words of `old_price` or `oldPrice` apart."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_:]", " ", name).lower().split())

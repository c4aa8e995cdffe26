"""What a page is about, which tells a list of the wanted things from another with columns of like types."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from extraction.arrays import spread_evenly
from extraction.pages.model import Page

_RECORDS, _PASSAGES, _PASSAGE_WORDS = 6, 20, 20


class Topic(NamedTuple):
    records: tuple[str, ...] = ()
    """The text of a few."""
    passages: tuple[str, ...] = ()
    """From all over the page, its menus too."""

    @classmethod
    def of(cls, page: Page, records: Sequence[str]) -> "Topic":
        starts = np.linspace(0, len(page.words), _PASSAGES, endpoint=False).astype(int)
        return cls(
            tuple(spread_evenly(records)[:_RECORDS]),
            tuple(" ".join(page.words[start : start + _PASSAGE_WORDS]) for start in starts.tolist()),
        )

    @classmethod
    def join(cls, several: Iterable["Topic"]) -> "Topic":
        return cls(*(sum(own, ()) for own in zip(*several, strict=True)))

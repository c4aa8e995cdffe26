"""A profile sums up the values of a slot's part, or of a column on a source that was read."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain

import numpy as np
import regex
from scipy import sparse

from extraction.arrays import Floats, Ints, offsets_of
from extraction.labels.matching.captions import NO_CAPTIONS, CaptionReader
from extraction.labels.matching.settings import SETTING, Settings
from extraction.labels.matching.writing import (
    LETTER_BUCKETS,
    SHAPE_BUCKETS,
    TYPES,
    WRITING,
    buckets_of,
    writing_of,
)
from extraction.pages.model import Page
from extraction.values.parse import Context
from extraction.values.words import words_of

SAMPLE = 16
"""So many records stand for a list."""
SPREAD = ("distinct", "spread of length", "same opening", "same ending", "rising")
PLACING = ("filled", "start", "end", "spread of start", "share of the record", "opens", "above", "unsteady")
FILLED = len(SETTING)

_SIGN_BEFORE = regex.compile(r"(?:\p{Sc} ?|(?<![\w-])[-−])$")
_SIGN_AFTER = regex.compile(r" ?[\p{Sc}%]|\)")


@dataclass(frozen=True)
class Profiles:
    """Every array has a row for each profile."""

    values: np.ndarray
    """SAMPLE texts, empty where a record has none."""
    writing: Floats
    """The mean of what `WRITING` names, and then SPREAD."""
    setting: Floats
    """The mean of what `SETTING` names, and then PLACING. All 0 for values that are on no page."""
    shapes: Floats
    letters: Floats
    """Like `shapes`, a vector of length 1 over hashed features."""
    captions: np.ndarray
    """The texts that `Captions` names."""

    def __len__(self) -> int:
        return len(self.values)

    def type_of(self, number: int) -> str:
        """The one of `TYPES` that most of a profile's values have."""
        return TYPES[int(self.writing[number, : len(TYPES)].argmax())]

    def trait(self, number: int, name: str) -> float:
        return float(self.setting[number, (SETTING + PLACING).index(name)])

    def only(self, chosen: Ints | Sequence[int]) -> "Profiles":
        return Profiles(*(getattr(self, each.name)[chosen] for each in fields(self)))

    @classmethod
    def join(cls, several: Sequence["Profiles"]) -> "Profiles":
        return cls(*(np.concatenate([getattr(own, each.name) for own in several]) for each in fields(cls)))

    @classmethod
    def of_values(cls, columns: Sequence[Sequence[str]]) -> "Profiles":
        values = np.array([[*own, *[""] * SAMPLE][:SAMPLE] for own in columns], object).reshape(-1, SAMPLE)
        writing, shapes, letters = _sum_up(values, ("en",))
        captions = np.array([NO_CAPTIONS] * len(values), object).reshape(-1, len(NO_CAPTIONS))
        return cls(
            values, writing, np.zeros((len(values), len(SETTING + PLACING))), shapes, letters, captions
        )


class Profiler:
    """Makes the profiles of one page."""

    def __init__(self, page: Page) -> None:
        self.page, self._settings, self._captions = page, Settings(page), CaptionReader(page)
        self._known: dict[tuple[int, int], tuple[str, tuple[float, ...]]] = {
            (0, 0): ("", (0,) * len(SETTING))
        }

    def profiles(self, spans: Ints, bounds: Ints, *, is_turned: bool = False) -> Profiles:
        """`spans` has shape (profiles, records, 2), and `bounds` has each record's first and last token."""
        distinct, places = np.unique(spans.reshape(-1, 2), axis=0, return_inverse=True)
        texts, settings = zip(*map(self._describe, map(tuple, distinct.tolist())), strict=True)
        places, is_filled = places.reshape(spans.shape[:2]), spans[:, :, 1] > 0
        values = np.full((len(spans), SAMPLE), "", object)
        values[:, : len(bounds)] = np.array(texts, object)[places]
        shares = is_filled / is_filled.sum(axis=1, keepdims=True)
        # A heading, or a cell of a turned table, lies outside its record's bounds.
        starts, ends = ((spans - bounds[:, :1]) / np.diff(bounds)).clip(-0.2, 1).transpose(2, 0, 1)
        start = (shares * starts).sum(axis=1)
        each = np.array(settings, np.float32)[places]
        means = np.einsum("pr,prs->ps", shares, each)
        placing = (
            is_filled.mean(axis=1),
            start,
            (shares * ends).sum(axis=1),
            np.sqrt((shares * (starts - start[:, None]) ** 2).sum(axis=1)),
            (shares * (ends - starts)).sum(axis=1),
            (shares * (starts == 0)).sum(axis=1),
            (shares * (starts < 0)).sum(axis=1),
            np.einsum("pr,prs->p", shares, abs(each - means[:, None])) / 3,
        )
        setting = np.column_stack((means, *placing))
        captions = [
            self._captions.of([s for s in own if s[1]], is_turned=is_turned) for own in spans.tolist()
        ]
        writing, shapes, letters = _sum_up(values, Context(self.page.language).languages)
        return Profiles(values, writing, setting, shapes, letters, np.array(captions, object))

    def _describe(self, span: tuple[int, int]) -> tuple[str, tuple[float, ...]]:
        if span not in self._known:
            text, start, end = (
                self.page.text,
                self.page.tokens.starts[span[0]],
                self.page.tokens.ends[span[1] - 1],
            )
            if text[start].isdecimal() and (sign := _SIGN_BEFORE.search(text, max(start - 2, 0), start)):
                start = sign.start()
            if (sign := _SIGN_AFTER.match(text, end)) and (
                text.count("(", start, end) > text.count(")", start, end)
                if sign[0] == ")"
                else text[end - 1].isdecimal()
                and not text[sign.end() : sign.end() + 2].strip()[:1].isdecimal()
            ):
                end = sign.end()
            self._known[span] = text[start:end].replace("\n", " "), self._settings.of(*span)
        return self._known[span]


def _sum_up(values: np.ndarray, languages: tuple[str, ...]) -> tuple[Floats, Floats, Floats]:
    rows, _ = np.nonzero(values != "")
    texts = values[values != ""].tolist()
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    shares = 1 / np.bincount(rows, minlength=1)[rows]
    means = sparse.csr_array((shares, (rows, [numbers[text] for text in texts])), (len(values), len(numbers)))
    writing = np.array([writing_of(text, languages) for text in numbers], float).reshape(-1, len(WRITING))
    buckets = [buckets_of(text) for text in numbers]
    hashed = sparse.csr_array(
        (
            np.ones(sum(map(len, buckets)), np.float32),
            np.fromiter(chain.from_iterable(buckets), np.int64),
            offsets_of(list(map(len, buckets))),
        ),
        (len(numbers), SHAPE_BUCKETS + LETTER_BUCKETS),
    )
    shapes, letters = np.split((means @ hashed).astype(np.float32).toarray(), [SHAPE_BUCKETS], axis=1)
    spreads = np.array([_spread([text for text in own if text]) for own in values.tolist()], float)
    return np.column_stack((means @ writing, spreads.reshape(-1, len(SPREAD)))), unit(shapes), unit(letters)


def _spread(texts: Sequence[str]) -> tuple[float, ...]:
    """The figures that SPREAD names."""
    if len(texts) < 2:
        return 1, 0, 0, 0, 0
    words = [words_of(text[:20] + " " + text[-20:] if len(text) > 40 else text) or ("",) for text in texts]
    lengths, more = sorted(map(len, texts)), len(texts) - 1
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 5]
    return (
        (len(set(texts)) - 1) / more,
        min((lengths[-1 - more // 5] - lengths[more // 5]) / lengths[more // 2], 2),
        *((max(map(own.count, own)) - 1) / more for own in ([w[0] for w in words], [w[-1] for w in words])),
        len(set(numbers)) == len(texts) > 3 and numbers == sorted(numbers),
    )


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length 1 along the last axis, where they aren't 0."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))

"""Find a value in running text, whatever its case, accents, punctuation, typos and word order."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from extraction.pages import Page
from extraction.pages.entries import Entry
from extraction.pages.gaps import GapKind
from extraction.pages.words import bulk_of, words_of

_LEAST_TYPO_RATIO = 84
_LEAST_TYPO_LENGTH = 6
_LEAST_OVERLAP = 0.45


class Match(NamedTuple):
    first: int
    last: int
    quality: float
    """1 for the same letters; less for a typo, or for only some of the value's words."""


@lru_cache(maxsize=100_000)
def spellings(value: str) -> tuple[str, ...]:
    """The value's letters as written, and with a name's two halves swapped."""
    words = words_of(value)
    found = ["".join(words)]
    if value.count(",") == 1:
        before, after = map(words_of, value.split(","))
        found.append("".join(after + before))
    elif 2 <= len(words) <= 3 and min(len(words[0]), len(words[-1])) > 1 and found[0].isalpha():
        found.append("".join(words[-1:] + words[:-1]))
    return tuple(filter(None, dict.fromkeys(found)))


def _occurrences(letters: str, text: str) -> Iterator[int]:
    position = text.find(letters)
    while position >= 0:
        yield position
        position = text.find(letters, position + 1)


def find_on_page(page: Page, value: str, *, forgive_typos: bool) -> list[Match]:
    """Matches in the page's tokens, in order."""
    token_at = page.token_at_letter
    found = [
        Match(token_at[start], token_at[start + len(letters)], 1.0)
        for letters in spellings(value)
        for start in _occurrences(letters, page.letters)
        if start in token_at and start + len(letters) in token_at
    ]
    if not found and forgive_typos:
        return _with_typos(value, page.letters, list(token_at))
    return sorted(found)


def find_in_entry(entry: Entry, value: str) -> list[Match]:
    """Matches in the entry's tokens: the exact ones if there are any, or else the nearest."""
    offsets = entry.letter_offsets
    found = []
    for letters in spellings(value):
        for start in _occurrences(letters, entry.letters):
            first, last = bisect_left(offsets, start), bisect_left(offsets, start + len(letters))
            if offsets[first] == start and offsets[last] == start + len(letters):
                found.append(Match(first, last, 1.0))
    return found or _with_typos(value, entry.letters, offsets) or _some_words(entry, words_of(value))


def _with_typos(value: str, text: str, offsets: list[int]) -> list[Match]:
    letters = "".join(words_of(value))
    if len(letters) < _LEAST_TYPO_LENGTH or letters.isnumeric() or len(letters) > len(text) + 2:
        return []
    near = fuzz.partial_ratio_alignment(letters, text, score_cutoff=_LEAST_TYPO_RATIO - 4)
    if near is None:
        return []
    starts, ends = (bisect_left(offsets, place) for place in (near.dest_start, near.dest_end))
    ratio, first, last = max(
        (fuzz.ratio(letters, text[offsets[first] : offsets[last]]), first, last)
        for first in range(max(starts - 1, 0), min(starts + 2, len(offsets)))
        for last in range(max(ends - 1, 0), min(ends + 2, len(offsets)))
    )
    return [Match(first, last, 0.95 * ratio / 100)] if ratio >= _LEAST_TYPO_RATIO else []


def _some_words(entry: Entry, words: tuple[str, ...]) -> list[Match]:
    """The stretch that holds most of the value's words in any order, with initials for names."""
    wanted = {word: bulk_of(word) for word in words}
    if len(wanted) < 2:
        return []
    initials = {word[0] for word in words}
    places = [i for i, word in enumerate(entry.words) if word in wanted]
    total = sum(wanted.values())
    best = Match(0, 0, 0.0)
    for start, first in enumerate(places[:30]):
        seen: set[str] = set()
        held, strays, previous = 0.0, 0.0, first
        for place in places[start:]:
            between = range(previous + 1, place + 1)
            if len(between) > 4 or any(entry.gaps[i].kind >= GapKind.BLOCK for i in between):
                break
            strays += sum(bulk_of(entry.words[i]) for i in between[:-1] if entry.words[i] not in initials)
            word, previous = entry.words[place], place
            if word in seen:
                strays += wanted[word]
                continue
            seen.add(word)
            held += wanted[word]
            overlap = 2 * held / (total + held + strays)
            if overlap > best.quality and held >= 4 and not word.isnumeric():
                best = Match(first, place + 1, overlap)
    return [best._replace(quality=0.8 * best.quality)] if best.quality >= _LEAST_OVERLAP else []


def specificity(value: str) -> float:
    """How much finding this value says, from 0 to 1: "1925" says less than "Mrs Dalloway"."""
    return min(0.2 + bulk_of("".join(words_of(value))) / 14, 1.0)

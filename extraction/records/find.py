"""Find a value in running text, whatever its case, accents, punctuation, typos, word order and format."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rapidfuzz import fuzz

from extraction.pages import Page
from extraction.pages.model import Element, Part
from extraction.records.entries import Entry
from extraction.records.gaps import GapKind
from extraction.records.numerals import is_other_number, may_be_negative
from extraction.records.typed_matches import TypedMatch, anchor, anchors_of, typed_matches
from extraction.values.words import bulk_of, words_of

_LEAST_TYPO_RATIO = 84
_LEAST_TYPO_LENGTH = 6
_LEAST_OVERLAP = 0.45
_PARTIAL = 0.79
_RESPELLED = 0.98
"""The quality of the same number, date or time in another format."""
_DIGIT = re.compile(r"\d")
ABBREVIATED = 0.3
"""The quality of a match that counts only where a source has many like it."""


class Match(NamedTuple):
    first: int
    last: int
    quality: float
    """1 for the same letters; less for another format, a typo, or for only some of the value's words."""

    @property
    def is_whole(self) -> bool:
        return self.quality >= _PARTIAL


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
    """Matches in the page's tokens, in order. Another format is forgiven where typos are."""
    found = find_letters(page, value)
    if found or not forgive_typos:
        return found
    respelled = [Match(each.first, each.last, _RESPELLED) for each in find_typed(page, value)]
    return respelled or _with_typos(value, page.letters, list(page.letter_offsets))


def find_letters(page: Page, value: str) -> list[Match]:
    """The matches that have the value's own letters and digits, in order."""
    offsets, found = page.letter_offsets, []
    for letters in spellings(value):
        for start in _occurrences(letters, page.letters):
            first, end = bisect_right(offsets, start) - 1, start + len(letters)
            if offsets[first] == start and offsets[last := bisect_right(offsets, end, first) - 1] == end:
                found.append(Match(first, last, _quality(page, first, last, value)))
    return sorted(match for match in found if match.quality)


def _quality(page: Page, first: int, last: int, value: str) -> float:
    """Of tokens with the value's letters and digits; 0 if they say another number."""
    if not _DIGIT.search(value):
        return 1.0
    if is_other_number(page, first, last, value):
        return 0.0
    return _PARTIAL if may_be_negative(page, first, value) else 1.0


def find_typed(page: Page, value: str, mark: str = ".") -> list[TypedMatch]:
    """Every spelling of a number, a date or a time. `mark` parts cents that only markup sets apart."""
    if not (anchors := anchors_of(value)):
        return []
    if page not in _DIGIT_TOKENS:
        index = _DIGIT_TOKENS.setdefault(page, {})
        for token, word in enumerate(page.words):
            if word.isdecimal():
                index.setdefault(anchor(word), []).append(token)
    return typed_matches(
        page, (t for each in anchors for t in _DIGIT_TOKENS[page].get(each, ())), value, mark
    )


_DIGIT_TOKENS: WeakKeyDictionary[Page, dict[str, list[int]]] = WeakKeyDictionary()


def as_shown(page: Page, values: tuple[str, ...]) -> tuple[str, ...]:
    """An example without the values that only symbols or attributes hold, since records are found by words.

    If that leaves nothing, the line beside the attribute stands in for its value.
    """
    bearers = [_bearer(page, value) if words_of(value) else None for value in values]
    shown = tuple(
        value * (bool(words_of(value)) and not own) for value, own in zip(values, bearers, strict=True)
    )
    column, element = next(((n, own) for n, own in enumerate(bearers) if own), (0, None))
    if any(shown) or not element or not page.tokens:
        return shown if any(shown) else values
    twins = page.bearers[element.tag, element.attributes[0][0]]
    while element.first == element.last:
        element = page.elements[element.parent]
    if 2 * sum(element.start <= twin.start <= element.end for twin in twins) > max(len(twins), 4):
        return values  # the text belongs to the whole list
    last = min(element.last, page.lines[page.tokens.lines[element.first]].last)
    return (*shown[:column], page.quote(page.span_of(Part(element.first, last))), *shown[column + 1 :])


def _bearer(page: Page, value: str) -> Element | None:
    """The first element with an attribute that holds a value which the visible text doesn't."""
    if find_letters(page, value):
        return None
    wanted = value.casefold()
    holders = (e for e in page.elements if any(wanted in text.casefold() for _, text in e.attributes))
    if anchors_of(value):  # 1299 is not in "129900"
        holders = (e for e in holders if any(in_attribute(value).search(text) for _, text in e.attributes))
    return min(
        holders, key=lambda e: all(text.casefold() != wanted for _, text in e.attributes), default=None
    )


def in_attribute(value: str) -> re.Pattern[str]:
    """The value as whole words and whole numbers."""
    return re.compile(rf"(?<![^\W_])(?<!\d[.,]){re.escape(value)}(?![^\W_]|[.,]\d)", re.IGNORECASE)


def find_in_entry(entry: Entry, value: str) -> list[Match]:
    """Matches in the entry's tokens: the exact ones if there are any, or else the nearest."""
    offsets = entry.letter_offsets
    found = []
    for letters in spellings(value):
        for start in _occurrences(letters, entry.letters):
            first, last = bisect_left(offsets, start), bisect_left(offsets, start + len(letters))
            if offsets[first] == start and offsets[last] == start + len(letters):
                start, end = entry.tokens[first], entry.tokens[last - 1] + 1
                is_unbroken = end - start == last - first
                if quality := _quality(entry.page, start, end, value) if is_unbroken else 1.0:
                    found.append(Match(first, last, quality))
    return (
        found
        or _respelled(entry, value)
        or _with_typos(value, entry.letters, offsets)
        or _some_words(entry, words_of(value))
    )


def _respelled(entry: Entry, value: str) -> list[Match]:
    if not (anchors := anchors_of(value)):
        return []
    words = zip(entry.tokens, entry.words, strict=True)
    tokens = [token for token, word in words if word.isdecimal() and anchor(word) in anchors]
    return [
        Match(first, first + each.last - each.first, _RESPELLED)
        for each in typed_matches(entry.page, tokens, value)
        if all(token in entry.tokens for token in range(each.first, each.last))
        for first in [entry.tokens.index(each.first)]
    ]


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
    if ratio < _LEAST_TYPO_RATIO:
        return []
    # Digits are never typos. The very same letters were refused already, as another number.
    near_letters = text[offsets[first] : offsets[last]]
    ours, theirs = _DIGIT.findall(letters), _DIGIT.findall(near_letters)
    if ours and theirs and (ours != theirs or letters == near_letters):
        return []
    return [Match(first, last, 0.95 * ratio / 100)]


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
    if best.quality < _LEAST_OVERLAP:
        return []
    first = best.first
    while first and entry.gaps[first].kind <= GapKind.INITIAL and entry.words[first - 1] in initials:
        first -= 1
    return [Match(first, best.last, 0.78 * best.quality)]


def find_abbreviated(entry: Entry, value: str) -> list[Match]:
    """Phrases that may stand for a short value: D or Demokraten for Democratic, 19 for 2019."""
    words = words_of(value)
    letters = "".join(words)
    if not 1 <= len(words) <= 8:
        return []
    cuts = [i for i, gap in enumerate(entry.gaps) if gap.kind >= GapKind.LINK or letters.isdecimal()]
    found = []
    for first, last in pairwise(cuts):
        phrase = "".join(entry.words[first:last])
        if letters.isdecimal():
            is_like = sorted(map(len, (letters, phrase))) == [2, 4] and letters[-2:] == phrase[-2:]
        else:
            is_like = (
                letters.startswith(phrase)
                or (len(words) > 1 and phrase == "".join(word[0] for word in words))
                or (len(words) <= 3 and letters[:2] == phrase[:2] and fuzz.ratio(letters, phrase) >= 65)
            )
        if is_like and (phrase.isdecimal() or not letters.isdecimal()):
            found.append(Match(first, last, ABBREVIATED))
    return found


@lru_cache(maxsize=100_000)
def specificity(value: str) -> float:
    """How much finding this value says, from 0 to 1: "1925" says less than "Mrs Dalloway"."""
    return min(0.2 + bulk_of("".join(words_of(value))) / 14, 1.0)

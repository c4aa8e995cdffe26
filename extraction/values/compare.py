"""Whether two values of a column name the same thing."""

import re
import unicodedata
from collections import Counter
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz

from extraction.values.words import bulk_of, words_of

_SUBTITLE = re.compile(r"\s*[:：(（\[/]\s*|\s[-–—]+\s|[—;,]\s*|[.?!]\s")
_NUMERAL = re.compile(r"\d+|[ivx]{1,4}")
_SHORT_WORD = 3


class Likeness(IntEnum):
    DIFFERENT = 0
    RELATED = 1
    """They share telling words, or one abbreviates the other."""
    PART = 2
    """One is the other with words left out, as a surname is."""
    SUBTITLE = 3
    TYPO = 4
    SAME = 5


@lru_cache(maxsize=100_000)
def plain_form(value: str) -> str:
    """Equal for values that differ only in case, accents, punctuation or the order of a name."""
    before, comma, after = value.partition(",")
    is_inverted = comma and "," not in after and not re.search(r"\d", value) and len(words_of(value)) <= 5
    words = words_of(f"{after} {before}" if is_inverted else value)
    if all(map(str.isdecimal, words)):
        is_grouped = len(words) > 1 and words[0] != "0" and all(len(word) == 3 for word in words[1:])
        return "-" * value.startswith(("-", "−")) + ("" if is_grouped else ".").join(words)
    return "".join(words) + "".join(re.findall(r"(?<=\w)[+#]+", value))


@lru_cache(maxsize=200_000)
def likeness(one: str, other: str) -> Likeness:
    if len(plain_form(one)) > len(plain_form(other)):
        one, other = other, one
    short, long = words_of(one), words_of(other)
    if plain_form(one) == plain_form(other):
        return Likeness.SAME
    if _is_same_date(short, long):
        return Likeness.RELATED
    if "".join(short).isdecimal() or "".join(long).isdecimal():
        return Likeness.RELATED if _is_shortened_number(short, long) else Likeness.DIFFERENT
    if _signs(one) == _signs(other):
        if "".join(short) == "".join(long) or (len(short) <= 3 and sorted(short) == sorted(long)):
            return Likeness.SAME
        if _is_typo(short, long):
            return Likeness.TYPO
        if _has_subtitle(short, other):
            return Likeness.SUBTITLE
    if short and _is_part(short, long):
        return Likeness.PART
    return Likeness.RELATED if _are_related(short, long) else Likeness.DIFFERENT


def _signs(value: str) -> list[str]:
    """Those that make another name of C or F."""
    return re.findall(r"\w[+#]+", value.lower()) if "+" in value or "#" in value else []


def share_script(one: str, other: str) -> bool:
    """A name in one script says nothing about a name in another."""
    if one.isascii() and other.isascii():
        return True
    ones, others = _scripts(one[:40]), _scripts(other[:40])
    return not ones or not others or not ones.isdisjoint(others)


@lru_cache(maxsize=20_000)
def _scripts(text: str) -> frozenset[str]:
    return frozenset(unicodedata.name(c, " ")[:3] for c in set(text) if c.isalpha())


def is_respelled(one: str, other: str) -> bool:
    """Whether two names differ by a letter or so in the middle. A number or an ending would mark a sequel."""
    one, other = plain_form(one), plain_form(other)
    if one[-1:] != other[-1:] or one[:1] != other[:1]:
        return False
    ratio = fuzz.ratio(one, other)
    if list(filter(str.isnumeric, one)) != list(filter(str.isnumeric, other)):
        return len(one) >= 60 and ratio >= 96
    return bulk_of(one) >= 10 and ratio >= (87 if one.isascii() else 75)


def _is_shortened_number(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """As '19 is for 2019, and 20 for 20/21."""
    if len(short) == len(long) == 1:
        return len(short[0]) == 2 and len(long[0]) == 4 and long[0].endswith(short[0])
    return len(short) == 1 and short[0] in long


def _is_same_date(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Two spellings of a date share its numbers, though one may have a word for the month."""
    if not 3 <= len(one) <= 4 or not 3 <= len(other) <= 4:
        return False
    few, many = sorted(
        (Counter(int(w) for w in words if w.isdecimal() and len(w) <= 4) for words in (one, other)),
        key=Counter.total,
    )
    return few.total() >= 2 and max(few) > 999 and few <= many and one != other


def _is_typo(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    ratio = fuzz.ratio("".join(short), "".join(long))
    if ratio < 60 or [*filter(_NUMERAL.fullmatch, short)] != [*filter(_NUMERAL.fullmatch, long)]:
        return False
    only_short, only_long = ([w for w in a if w not in b] for a, b in ((short, long), (long, short)))
    rest_short, rest_long = "".join(only_short), "".join(only_long)
    if all(bulk_of(word) <= _SHORT_WORD and word.isascii() for word in only_short + only_long):
        # An article or an "and" more or less; but a short word swapped for another makes another name.
        if not only_short or not only_long:
            return ratio >= 88 or (long[1:] == short and len(long[0]) in (1, 2, 3) and ratio >= 60)
        return ratio >= 95
    return ratio >= 88 and (fuzz.ratio(rest_short, rest_long) >= 75 or ratio >= 96)


def _has_subtitle(short: tuple[str, ...], other: str) -> bool:
    for cut in _SUBTITLE.finditer(other):
        head, tail = words_of(other[: cut.start()]), words_of(other[cut.end() :])
        if head and tail and not (len(tail) <= 2 and _NUMERAL.fullmatch(tail[-1])):
            if "".join(head) == "".join(short) or _is_typo(*sorted((short, head), key=len)):
                return True
            if len(short) >= (2 if "/" in cut[0] else 3) and "".join(tail) == "".join(short):
                return True
    return False


def _is_part(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """Every word of one, or its initial, is in the other."""
    if len(short) > len(long):
        short, long = long, short
    rest = [word for word in long if word not in short]
    for word in (word for word in short if word not in long):
        twin = next((w for w in rest if w.startswith(word) or word.startswith(w)), None)
        if twin is None or word.isdecimal():
            return False
        rest.remove(twin)
    return any(word in long and bulk_of(word) >= _SHORT_WORD for word in short)


def _are_related(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    letters, others = "".join(short), "".join(long)
    if others.startswith(letters) or letters == "".join(word[0] for word in long):
        return True
    shared = sum(bulk_of(word) for word in set(short) & set(long))
    return shared > max(0.3 * bulk_of(letters), _SHORT_WORD) or fuzz.ratio(letters, others) >= 70

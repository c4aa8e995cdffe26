"""Whether two values of a column name the same thing."""

import re
import unicodedata
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

import regex
from rapidfuzz import fuzz

from extraction.values.order import search_form
from extraction.values.parse import meanings
from extraction.values.units import currency_of, measure_of
from extraction.values.words import bulk_of, words_of

_SUBTITLE = re.compile(r"\s*[:：(（\[/]\s*|\s[-–—]+\s|[—;,]\s*|[.?!]\s")
_NUMERAL = re.compile(r"\d+|[ivx]{1,4}")
_PLAIN_WORDS = re.compile("[A-Za-z ]+")
_SHORT_WORD = 3
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_GROUPING = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[,'’]\d{3})+(?![\d,])")
# What makes another value of the same letters and digits: C++, A-, -5, <5, €10, 4%.
_SIGN = regex.compile(
    r"(?<=\w)[+#]+|(?<=\b\p{L}{1,3})[-−](?=$|\))|(?<=^|[ (\p{Sc}])[-−](?=\p{Sc}?\d)"
    r"|[<>≤≥±](?= ?\p{Sc}?\d)|\p{Sc}(?= ?\d)|(?<=\d ?)[\p{Sc}%‰]|(?<=^| )\.(?=\d)"
)
_TYPOGRAPHY = str.maketrans("‘’“”–—−", "''\"\"---")


class Likeness(IntEnum):
    DIFFERENT = 0
    RELATED = 1
    """They share telling words, or one abbreviates the other."""
    PART = 2
    """One is the other with words left out, as a surname is."""
    SUBTITLE = 3
    TYPO = 4
    SAME = 5


class Value(NamedTuple):
    """A text, and what its column's type makes of it."""

    text: str
    typed: str | None = None
    unit: str = ""
    is_approximate: bool = False


@lru_cache(maxsize=100_000)
def exact_form(text: str, typed: str | None = None, unit: str = "") -> str:
    """Equal for spellings of one typed value, and for texts that differ only in case and spacing."""
    if typed is None:
        return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_TYPOGRAPHY).split())
    measure, size = measure_of(unit)
    if _NUMBER.fullmatch(typed):
        typed = f"{(Decimal(typed) * size).normalize() + 0:f}"
    return f"{typed} {measure}"


@lru_cache(maxsize=100_000)
def plain_form(value: str) -> str:
    """Equal for texts that differ only in case, accents, punctuation or the order of a name."""
    if _PLAIN_WORDS.fullmatch(value):
        return value.lower().replace(" ", "")
    before, comma, after = value.partition(",")
    is_inverted = comma and "," not in after and not re.search(r"\d", value) and len(words_of(value)) <= 5
    words = _words(f"{after} {before}" if is_inverted else value)
    # Two numbers must not run together: 1.5 is not 15.
    parts = ("." * (last.isdecimal() and word.isdecimal()) + word for last, word in pairwise(("", *words)))
    return "".join(parts) + _signs(value)


@lru_cache(maxsize=100_000)
def unmarked_form(value: str) -> str:
    """The plain form without tone marks either."""
    return search_form(plain_form(value))


def differ_in_marks(one: str, other: str) -> bool:
    """Whether accents or tone marks are what tells two texts apart."""
    if one.isascii() and other.isascii():
        return False
    ones, others = (sorted(regex.findall(r"[\p{L}\p{M}]", exact_form(text))) for text in (one, other))
    return ones != others and unmarked_form(one) == unmarked_form(other)


def compare(one: Value, other: Value) -> Likeness:
    """Typed values are the same or different, unless one says less, as a year does of a date."""
    if one.typed is None or other.typed is None:
        return likeness(one.text, other.text)
    if exact_form(*one[:3]) == exact_form(*other[:3]):
        return Likeness.SAME
    units = {measure_of(value.unit)[0] for value in (one, other)} - {""}
    # A bare $ or ¥ may be any of the currencies that use it.
    if len(units) > 1 and not (all(map(currency_of, (one.unit, other.unit))) and _share_sign(*units)):
        return Likeness.DIFFERENT
    if exact_form("", one.typed) == exact_form("", other.typed):
        return (
            Likeness.SAME
            if len({measure_of(v.unit)[1] for v in (one, other) if v.unit}) < 2
            else Likeness.DIFFERENT
        )
    short, long = sorted((one.typed, other.typed), key=len)
    is_date = bool(re.match(r"\d{4}-|--", long))
    if is_date and (long.startswith(short) or (short[:2] == "--" and short[1:] in long)):
        return Likeness.PART
    return Likeness.DIFFERENT


def _share_sign(one: str, other: str) -> bool:
    sign, code = sorted((one, other), key=len)
    return (sign == "$" and code.endswith("d")) or (sign == "¥" and code in ("jpy", "cny"))


def may_be_same(one: str, other: str) -> bool:
    """Whether two texts can spell one number, date or time, where their formats are not known."""
    pairs = product(meanings(one), meanings(other))
    return any(compare(Value(one, *a[1:]), Value(other, *b[1:])) == Likeness.SAME for a, b in pairs)


@lru_cache(maxsize=200_000)
def likeness(one: str, other: str) -> Likeness:
    """Of two texts. Numbers, signs, units and codes in them are never typos."""
    if len(plain_form(one)) > len(plain_form(other)):
        one, other = other, one
    short, long = _words(one), _words(other)
    if plain_form(one) == plain_form(other):
        return Likeness.SAME
    if meanings(one) and meanings(other) and may_be_same(one, other):
        return Likeness.RELATED
    if "".join(short).isdecimal() or "".join(long).isdecimal():
        return Likeness.RELATED if _is_shortened_number(short, long) else Likeness.DIFFERENT
    if _signs(one) == _signs(other):
        if len(short) <= 3 and sorted(short) == sorted(long) and _numerals(short) == _numerals(long):
            return Likeness.SAME
        if _is_typo(short, long) or unmarked_form(one) == unmarked_form(other):
            return Likeness.TYPO
        if _has_subtitle(short, other):
            return Likeness.SUBTITLE
    elif short == long or (_signs(one) and _signs(other)):
        return Likeness.DIFFERENT
    if _have_other_codes(one, other):
        return Likeness.DIFFERENT
    if short and _is_part(short, long):
        return Likeness.PART
    return Likeness.RELATED if _are_related(short, long) else Likeness.DIFFERENT


@lru_cache(maxsize=100_000)
def _words(value: str) -> tuple[str, ...]:
    return words_of(_GROUPING.sub(lambda digits: re.sub(r"\D", "", digits[0]), value))


@lru_cache(maxsize=100_000)
def _signs(value: str) -> str:
    return "".join(_SIGN.findall(value)).replace("−", "-")


def _numerals(words: tuple[str, ...]) -> list[str]:
    return list(filter(_NUMERAL.fullmatch, words))


def _have_other_codes(one: str, other: str) -> bool:
    """Whether one is the other with a number, a unit or a letter changed: "Cable 15 m", "Cable 1.5 m"."""
    ones, others = _words(one), _words(other)
    if [w for w in ones if not _is_code(w)] != [w for w in others if not _is_code(w)]:
        return False
    few, many = sorted(([w for w in words if _is_code(w)] for words in (ones, others)), key=len)
    return bool(few) and few != many and (len(few) == len(many) or any(map(str.isdecimal, few)))


def _is_code(word: str) -> bool:
    return word.isdecimal() or (word.isascii() and len(word) <= 2) or bool(_NUMERAL.fullmatch(word))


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
    if _have_other_codes(one, other):
        return False
    one, other = plain_form(one), plain_form(other)
    if one[-1:] != other[-1:] or one[:1] != other[:1]:
        return False
    if list(filter(str.isnumeric, one)) != list(filter(str.isnumeric, other)):
        return False
    return bulk_of(one) >= 10 and fuzz.ratio(one, other) >= (87 if one.isascii() else 75)


def _is_shortened_number(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """As '19 is for 2019, and 20 for 20/21."""
    if len(short) == len(long) == 1:
        return len(short[0]) == 2 and len(long[0]) == 4 and long[0].endswith(short[0])
    return len(short) == 1 and short[0] in long


def _is_typo(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    ratio = fuzz.ratio("".join(short), "".join(long))
    if ratio < 60 or _numerals(short) != _numerals(long):
        return False
    only_short, only_long = ([w for w in a if w not in b] for a, b in ((short, long), (long, short)))
    beside_numbers = {w for words in (short, long) for p in pairwise(words) for w in p if _numerals(p)}
    if any(len(word) <= _SHORT_WORD and word in beside_numbers for word in only_short + only_long):
        return "".join(short) == "".join(long)
    rest_short, rest_long = "".join(only_short), "".join(only_long)
    if all(bulk_of(word) <= _SHORT_WORD and word.isascii() for word in only_short + only_long):
        # An article or an "and" more or less; but a short word swapped for another makes another name.
        if not only_short or not only_long:
            is_article = long[1:] == short and len(long[0]) <= _SHORT_WORD
            return is_article or (ratio >= 88 and all(len(w) > 1 or w == "a" for w in only_short + only_long))
        return ratio >= 95 and min(map(len, only_short + only_long)) > 1
    return ratio >= 88 and (fuzz.ratio(rest_short, rest_long) >= 75 or ratio >= 96)


def _has_subtitle(short: tuple[str, ...], other: str) -> bool:
    for cut in _SUBTITLE.finditer(other):
        head, tail = _words(other[: cut.start()]), _words(other[cut.end() :])
        if head and tail and not (len(tail) <= 2 and _NUMERAL.fullmatch(tail[-1])):
            if head == short or _is_typo(*sorted((short, head), key=len)):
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

"""Where dates, times, amounts and codes stand in running text."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache

import regex

from extraction.values.dates import TIME, parse_date, parse_relative
from extraction.values.locales import calendar_of
from extraction.values.numbers import DIGITS
from extraction.values.units import currency_of
from extraction.values.words import fold

KINDS = ("date", "time", "money", "year", "number", "measure", "code")
"""A measure is a number with the word after it, and a code is any unspaced run with a digit."""

_ANY_DAY = datetime(2000, 1, 1)
_NUMBER = re.compile(rf"(?<![\w.,/:-])(?:{DIGITS})(?![\d/:]|[-.]\w)")
_YEAR = re.compile(r"(?<![\w.:/-])(?:1[89]|20)\d\d(?![\d:/]|[-.]\d)")
_CODE = re.compile(r"\w+(?:[-/.:]\w+)+|\w*(?:\d[^\W\d]|[^\W\d]\d)\w*")
_UNIT = regex.compile(r" ?(\p{L}+[23²³]?|%)")
_SIGNED = regex.compile(
    rf"(?P<unit>[A-Z]{{0,2}}\p{{Sc}}|\b\p{{L}}{{2,3}}\.?) ?{DIGITS}"
    rf"|{DIGITS}(?:,-)? ?(?P<unit>\p{{Sc}}|\p{{L}}{{1,4}}\b)"
)
_NUMERIC_DATE = re.compile(
    r"(?<![\d./-])\d{1,4}([-./])\d{1,2}\1\d{1,4}(?![\d/-])|(?:\d{4} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일]"
)
_WORD = regex.compile(r"\p{L}{3,}")
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_BEFORE_MONTH = re.compile(rf"(?<![\d:]){_DAY}[ -]?(?:of |de )?$")
_AFTER_MONTH = re.compile(rf"\.?(?:\s{_DAY}(?![\d:]))?(?:,?[\s-](?:de )?\d{{4}}(?!\d))?")
_AFTER_DAY_AND_MONTH = re.compile(r"(?:\.?,?[\s-](?:de )?\d{4}(?!\d))?")
_RELATIVE = regex.compile(r"\d+\+? ?\p{L}+ \p{L}+|\p{L}+(?: \p{L} \p{L})? \d+ \p{L}+")

Found = tuple[str, int, int]


@lru_cache(maxsize=20_000)
def scan(text: str, languages: tuple[str, ...]) -> tuple[Found, ...]:
    """The kind, start and end of each, in order. A date or a time hides its numbers, but not its year."""
    if not any(map(str.isdecimal, text)):
        return ()
    whole = [("date", *span) for span in _dates(text, languages)]
    whole += [("time", *m.span()) for m in TIME.finditer(text) if not _is_in(m.end() - 1, whole)]
    whole = [(kind, start + text.startswith(" ", start), end) for kind, start, end in whole]
    found = [("money", *m.span()) for m in _SIGNED.finditer(text, overlapped=True) if currency_of(m["unit"])]
    found = [each for n, each in enumerate(found) if not _is_in(each[2] - 1, found[:n])]
    for number in _NUMBER.finditer(text):
        found.append(("number", *number.span()))
        if unit := _UNIT.match(text, number.end()):
            found.append(("measure", number.start(), unit.end()))
    found += [("code", *m.span()) for m in _CODE.finditer(text) if any(map(str.isdecimal, m[0]))]
    free = [each for each in found if not _is_in(each[1], whole)]
    years = [("year", *m.span()) for m in _YEAR.finditer(text)]
    return tuple(sorted(whole + free + years, key=lambda each: each[1]))


def _is_in(position: int, found: list[Found]) -> bool:
    return any(start <= position < end for _, start, end in found)


def _dates(text: str, languages: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    yield from (m.span() for m in _NUMERIC_DATE.finditer(text) if parse_date(m[0], languages))
    calendars = [calendar_of(language) for language in languages]
    for word in _WORD.finditer(text):
        if any(fold(word[0]) in calendar.months for calendar in calendars):
            day = _BEFORE_MONTH.search(text, max(word.start() - 10, 0), word.start())
            rest = (_AFTER_DAY_AND_MONTH if day else _AFTER_MONTH).match(text, word.end())
            if rest and (day or any(map(str.isdecimal, rest[0]))):
                yield (day or word).start(), rest.end()
    for phrase in _RELATIVE.finditer(text, overlapped=True):
        is_whole = not text[phrase.start() - 1 : phrase.start()].isalnum()
        if is_whole and parse_relative(phrase[0].replace("+", ""), languages, _ANY_DAY):
            yield phrase.span()

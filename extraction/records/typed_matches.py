"""Where a page has a number, a date or a time in another spelling than the one that is looked for."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import regex

from extraction.pages.model import Page
from extraction.records.numerals import (
    MAX_GROUPS,
    cuts_number,
    gap_before,
    is_cents,
    is_digits,
    text_of,
    with_cents,
)
from extraction.types import Span
from extraction.values.compare import Likeness, Value, compare
from extraction.values.dates import BUDDHIST_ERA, TIME, parse_date, parse_time
from extraction.values.locales import LANGUAGES, calendar_of
from extraction.values.numbers import parse_number, plain_digits
from extraction.values.parse import Context, meanings
from extraction.values.typed import Typed
from extraction.values.units import currency_of, is_known

_UNIT_BEFORE = regex.compile(r"(?:(?<!\w)[A-Z]{1,3})?\p{Sc}\s?|(?<!\w)\p{L}{1,3}\.? ?")
_LEAD = regex.compile(
    rf"(?P<sign>(?<![^\s(])[-−–])?(?P<unit>{_UNIT_BEFORE.pattern})?(?P<inner>(?<=\p{{Sc}})[-−–])?$"
)
_TRAIL = regex.compile(r"\s?(%|\p{Sc}|°?\p{L}+)")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_LEAD_LENGTH = 7
_TIME_LENGTH = 24
_DATE_REACH = 12
"""In tokens, from a day to its year. Each letter of a Thai month is one."""
_MONTH_REACH = 3
_TIME_REACH = 8


class TypedMatch(NamedTuple):
    """The page's tokens `first:last`."""

    first: int
    last: int
    text: str
    """As the page has it. A number has a unit here only if the wanted one has."""
    with_unit: str = ""
    """A number with the currency or the per cent sign that stands beside it, if one does."""


@lru_cache(maxsize=100_000)
def _wanted(value: str) -> tuple[Typed, ...]:
    found = _plausible(meanings(value))
    # Programs give a date midnight as its time.
    days = [Typed("date", each.form[:-6]) for each in found if each.form.endswith("T00:00")]
    return (*found, *days)


def _plausible(parses: Iterable[Typed]) -> list[Typed]:
    """Nobody writes 2 as "2,000"."""
    found = sorted(set(parses))
    return [each for each in found if len(found) == 1 or not each.form.endswith(".000")]


@lru_cache(maxsize=100_000)
def anchors_of(value: str) -> frozenset[str]:
    """Digits of which any spelling of the value has one, as `anchor` writes them. Empty for mere text."""
    found: set[str] = set()
    for typed in _wanted(value):
        if typed.type in ("number", "money"):
            sizes = (Decimal(typed.form), 100 * Decimal(typed.form))
            found.update(str(abs(int(size)))[:length] for size in sizes for length in (1, 2, 3, None))
        elif typed.type == "time":
            found.update((typed.form[:2], str(int(typed.form[:2]) % 12 or 12)))
        else:
            found.add(typed.form[:4] if re.fullmatch(r"\d+-\d+", typed.form) else _day_of(typed)[-2:])
    return frozenset(map(anchor, found))


def anchor(word: str) -> str:
    return plain_digits(word).lstrip("0") or "0"


def typed_matches(page: Page, tokens: Iterable[int], value: str, mark: str = ".") -> list[TypedMatch]:
    """`tokens` are those with one of the value's anchors. `mark` parts cents that only markup sets apart."""
    found: set[TypedMatch] = set()
    for token, wanted in product(tokens, _wanted(value)):
        if wanted.type in ("number", "money"):
            found.update(_number_at(page, token, wanted, mark))
        else:
            found.update((_time_at if wanted.type == "time" else _dates_at)(page, token, wanted))
    return sorted(found)


def _is_among(wanted: Typed, parses: Iterable[Typed]) -> bool:
    return any(compare(Value("", *wanted[1:]), Value("", *each[1:])) == Likeness.SAME for each in parses)


def _number_at(page: Page, first: int, wanted: Typed, mark: str) -> Iterator[TypedMatch]:
    """The longest that starts here: a space may group its digits, or end it."""
    if cuts_number(page, first) or (is_cents(page, first) and not gap_before(page, first)):
        return
    end = first + 1
    while end - first <= MAX_GROUPS and is_digits(page, end) and _may_join(page, end):
        end += 1
    figures = re.sub(r"\D", "", wanted.form).strip("0")
    for last in range(end, first, -1):
        if plain_digits("".join(page.words[first:last])).strip("0") != figures:
            continue
        is_cut = cuts_number(page, last) or (is_cents(page, last) and not gap_before(page, last))
        if not is_cut and (match := _number(page, first, last, wanted, mark)):
            yield match
            return


def _may_join(page: Page, token: int) -> bool:
    return gap_before(page, token) in (".", ",", "'", "’", " ") or is_cents(page, token)


def _number(page: Page, first: int, last: int, wanted: Typed, mark: str) -> TypedMatch | None:
    start, end = page.tokens.starts[first], page.tokens.ends[last - 1]
    digits = with_cents(page, Span(start, end), mark)
    lead = _LEAD.search(page.text, max(start - _LEAD_LENGTH, 0), start)
    assert lead
    has_currency = bool(currency_of((lead["unit"] or "").strip()))
    sign = lead["sign"] or lead["inner"] or "" if has_currency or not lead["unit"] else ""
    before = lead[0] if has_currency else sign
    after = trail[0] if (trail := _TRAIL.match(page.text, end)) else ""
    parses = list(parse_number(" ".join(f"{before}{digits}{after}".split())).values())
    # Any word can follow a number. Only a known unit, or one such as "million", belongs to it.
    if not any(each.is_approximate or is_known(each.unit) or each.unit == wanted.unit for each in parses):
        after, parses = "", list(parse_number(" ".join(f"{before}{digits}".split())).values())
    parses = _plausible(parses)
    if after.strip() == "%" and not wanted.unit:  # a spreadsheet keeps 4.7% as 0.047
        parses += [Typed("number", f"{Decimal(each.form).scaleb(-2):f}") for each in parses]
    if not _is_among(wanted, parses):
        return None
    whole = " ".join(f"{before}{digits}{after}".split())
    is_whole = wanted.unit or parses[0].is_approximate
    is_marked = parses[0].type == "money" or parses[0].unit == "%"
    if is_whole:
        first -= any(map(str.isalpha, before))
        last += any(map(str.isalpha, after))
    return TypedMatch(first, last, whole if is_whole else sign + digits, whole * is_marked)


def _time_at(page: Page, hour: int, wanted: Typed) -> Iterator[TypedMatch]:
    start, line = page.tokens.starts[hour], page.lines[page.tokens.lines[hour]]
    for found in TIME.finditer(
        page.text, max(start - _TIME_LENGTH, line.start), min(start + _TIME_LENGTH, line.end)
    ):
        if found.start("hour") == start and _is_among(wanted, parse_time(text := found[0].strip()).values()):
            first, last = (bisect_left(page.tokens.starts, place) for place in found.span())
            yield TypedMatch(first, last, text)


def _day_of(typed: Typed) -> str:
    return typed.form.partition("T")[0]


def _dates_at(page: Page, token: int, wanted: Typed) -> Iterator[TypedMatch]:
    """The shortest stretch that says the date, and its whole element if that says no more."""
    year, month, *_ = wanted.form.replace("--", "-").split("-")
    languages = Context(page.language).languages
    if _has_other_month(page, token, int(month), languages):
        return
    spelled = {year, year[2:], str(int(year) + BUDDHIST_ERA)} if year else set()
    near = range(max(token - _DATE_REACH, 0), min(token + _DATE_REACH + 1, len(page.tokens)))
    numbers = [at for at in near if page.words[at].isdecimal()]
    place = numbers.index(token)  # only the month may stand between a day and its year
    years = [at for at in numbers[max(place - 2, 0) : place + 3] if plain_digits(page.words[at]) in spelled]
    cores = [(min(token, at), max(token, at) + 1) for at in years]
    found = _shortest(page, cores, wanted, languages) or _shortest(page, cores, wanted, LANGUAGES)
    if not found and wanted.form.count("-") > 1:  # the page may leave the year out
        wanted = wanted._replace(form=wanted.form if not year else f"-{wanted.form[4:]}")
        found = _shortest(page, [(token, token + 1)], wanted, languages)
        if found and year and _has_year(page, found, languages):
            return
    if not found:
        return
    yield found
    element = page.elements[page.tokens.elements[token]]
    if element.first <= found.first and found.last <= element.last <= element.first + 2 * _DATE_REACH:
        text = page.quote(Span(element.start, element.end))
        if element.last - element.first > found.last - found.first and _says(text, wanted, languages):
            yield TypedMatch(element.first, element.last, text)


def _has_other_month(page: Page, token: int, month: int, languages: tuple[str, ...]) -> bool:
    """A quick test that spares most parsing: the words around a day name other months, and not this one."""
    words = page.words[max(token - _MONTH_REACH, 0) : token + _MONTH_REACH + 1]
    if any(word.isdecimal() and anchor(word) == str(month) for word in words):
        return False
    named = {calendar_of(language).months.get(word) for language in languages for word in words} - {None}
    is_numeric = any(is_digits(page, at) and _goes_on(page, at) for at in (token, token + 1))
    return month not in named and (bool(named) or is_numeric)


def _shortest(
    page: Page, cores: list[tuple[int, int]], wanted: Typed, languages: tuple[str, ...]
) -> TypedMatch | None:
    margins = range((_TIME_REACH if wanted.type == "datetime" else _MONTH_REACH) + 1)
    stretches = {
        (first - left, last + right) for (first, last), left, right in product(cores, margins, margins)
    }
    for first, last in sorted(stretches, key=lambda stretch: (stretch[1] - stretch[0], stretch)):
        if first >= 0 and last <= len(page.tokens) and not (_goes_on(page, first) or _goes_on(page, last)):
            text = " ".join(text_of(page, first, last).split())
            if _says(text, wanted, languages):
                return TypedMatch(first, last, text)
    return None


def _goes_on(page: Page, token: int) -> bool:
    """Whether a date that ended before the token would be cut short, as 4/1 would be in 4/1/2031."""
    if not 0 < token < len(page.tokens) or not is_digits(page, token - 1):
        return False
    gap = gap_before(page, token)
    if is_digits(page, token):
        return gap in (".", "/", "-", ":")
    return page.words[token] in (_ORDINAL_ENDINGS if not gap else ()) or (
        gap in ("", " ") and page.words[token] in ("am", "pm")
    )


def _says(text: str, wanted: Typed, languages: tuple[str, ...]) -> bool:
    is_yearless = wanted.form.startswith("--") and "/" in text
    return any(each.form == wanted.form for each in parse_date(text, languages, partial=is_yearless).values())


def _has_year(page: Page, match: TypedMatch, languages: tuple[str, ...]) -> bool:
    wider = ((max(match.first - 1, 0), match.last), *((match.first, match.last + more) for more in (1, 2)))
    texts = (text_of(page, first, last) for first, last in wider if last <= len(page.tokens))
    return any(each.form[0] != "-" for text in texts for each in parse_date(text, languages).values())

"""How languages write dates and numbers, from the Unicode CLDR. Babel, being slow, is imported late."""

import re
from datetime import timedelta
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Literal, NamedTuple

from extraction.values.words import folded_words

if TYPE_CHECKING:
    from babel import Locale

LANGUAGES = (
    "en", "af", "ar", "az", "be", "bg", "bn", "ca", "cs", "cy", "da", "de", "el", "es", "et", "eu", "fi",
    "fil", "fr", "ga", "gl", "he", "hi", "hr", "hu", "hy", "id", "is", "it", "ja", "ka", "kk", "ko", "lt",
    "lv", "mk", "ms", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sq", "sr", "sr_Latn", "sv", "sw",
    "ta", "th", "tr", "uk", "ur", "vi", "zh",
)  # fmt: skip
"""Those that are tried where a page does not say its own."""

Period = Literal["second", "minute", "hour", "day", "week", "month", "year"]
PERIODS: dict[Period, timedelta] = {
    "second": timedelta(seconds=1),
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": timedelta(days=30.44),
    "year": timedelta(days=365.25),
}
# These counts meet every plural form of a language.
_COUNTS = (1, 2, 3, 5, 11, 21)
_WIDTHS: tuple[Literal["long", "short", "narrow"], ...] = ("narrow", "short", "long")
# Babel leaves these out. Each has yesterday, today and tomorrow.
_NEAR_DAYS = {
    "en": "yesterday, today, tomorrow", "de": "gestern, heute, morgen", "fr": "hier, aujourd'hui, demain",
    "es": "ayer, hoy, mañana", "it": "ieri, oggi, domani", "pt": "ontem, hoje, amanhã",
    "nl": "gisteren, vandaag, morgen", "pl": "wczoraj, dzisiaj, jutro", "sv": "igår, idag, imorgon",
    "ru": "вчера, сегодня, завтра", "uk": "вчора, сьогодні, завтра", "tr": "dün, bugün, yarın",
    "zh": "昨天, 今天, 明天", "ja": "昨日, 今日, 明日", "ko": "어제, 오늘, 내일",
}  # fmt: skip
_ENGLISH_PERIODS: dict[str, Period] = {
    "h": "hour", "hrs": "hour", "mins": "minute", "d": "day", "w": "week", "wks": "week", "mo": "month",
    "mos": "month", "y": "year", "yrs": "year",
}  # fmt: skip
COUNT = "#"


class Calendar(NamedTuple):
    """A language's words, folded."""

    months: dict[str, int]
    others: frozenset[str]
    """Weekdays, and the words that join a date's parts."""


@cache
def _locale(language: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return _locale(language.partition("-")[0]) if "-" in language else None


@cache
def calendar_of(language: str) -> Calendar:
    if not (locale := _locale(language)):
        return Calendar({}, frozenset())
    styles = list(product(("format", "stand-alone"), ("abbreviated", "wide")))
    literals = re.findall("'([^']+)'", " ".join(each.pattern for each in locale.date_formats.values()))
    others = {word for literal in literals for word in folded_words(literal)}
    months: dict[str, int] = {}
    for context, width in styles:
        for number, name in locale.months[context][width].items():
            words = [word for word in folded_words(name.replace(".", "")) if word not in others]
            if len(words) == 1 and not words[0].isdecimal():
                months[words[0]] = number
        others.update(word for name in locale.days[context][width].values() for word in folded_words(name))
    # People cut a name where they like, as in "Sept".
    cuts = {(name[:length], number) for name, number in months.items() for length in (3, 4)}
    starts = [start for start, _ in cuts]
    months = {start: number for start, number in cuts if starts.count(start) == 1} | months
    return Calendar(months, frozenset(others | {word[:length] for word in others for length in (2, 3, 4, 5)}))


@cache
def relative_phrases(language: str) -> dict[tuple[str, ...], tuple[Period, int]]:
    """Such as "# days ago", with its period and how many of them one count is."""
    from babel.dates import format_timedelta

    phrases: dict[tuple[str, ...], tuple[Period, int]] = {}
    if not (locale := _locale(language)):
        return phrases
    for width, (period, length), count, sign in product(_WIDTHS, PERIODS.items(), _COUNTS, (1, -1)):
        text = format_timedelta(sign * count * length, period, 1000, True, width, locale)
        words = tuple(COUNT if word.isdecimal() else word for word in folded_words(text))
        if "+" not in text and "-" not in text:
            phrases[words] = period, sign if COUNT in words else sign * count
    for offset, name in enumerate(filter(None, _NEAR_DAYS.get(locale.language, "").split(", ")), -1):
        phrases[folded_words(name)] = "day", offset
    if locale.language == "en":
        for word, period in _ENGLISH_PERIODS.items():
            phrases[COUNT, word] = phrases[COUNT, word, "ago"] = period, -1
        for period, article in product(PERIODS, ("a", "an", "one")):
            phrases[article, period, "ago"] = period, -1
        phrases["just", "now"] = "second", 0
    return phrases


@cache
def formats_of(language: str) -> tuple[str, ...]:
    """The decimal mark and the order of dates that a page's language calls for."""
    from babel.numbers import get_decimal_symbol

    if not language or not (locale := _locale(language)):
        return ()
    mark = "decimal-comma" if get_decimal_symbol(locale) == "," else "decimal-point"
    first = re.sub("[^dMy]", "", locale.date_formats["short"].pattern)[:1]
    # Sites all over the world keep their theme's "en-US", so month first is never taken on trust.
    return (mark, *({"d": ["day-first"], "y": ["year-first"]}.get(first, [])))


@cache
def currency_codes() -> frozenset[str]:
    from babel.numbers import list_currencies

    return frozenset(list_currencies())

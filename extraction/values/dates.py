"""Dates and times of day, under each order of their parts and in each language."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import lru_cache

from extraction.values.locales import COUNT, PERIODS, calendar_of, relative_phrases
from extraction.values.numbers import plain_digits
from extraction.values.typed import ANY_FORMAT, Parses, Typed
from extraction.values.words import folded_words

ORDERS = {"day-first": "dmy", "month-first": "mdy", "year-first": "ymd"}

_LONGEST = 70
_YEARS = range(1000, 2400)
# A year of two digits is taken to lie between 1950 and 2049.
_CENTURY_PIVOT = 50
BUDDHIST_ERA = 543
_MERIDIEM = r"[ap]\.? ?m\b\.?"
TIME = re.compile(
    r"(?P<half>午前|午後|上午|下午|晚上|오전|오후)? ?(?<![\d:])(?<!\d[./])(?P<hour>\d{1,2})"
    rf"(?:(?:[:時时시]|h| h |\.(?=\d\d ?(?:{_MERIDIEM}|uhr|uur|h\b))) ?(?P<minute>\d\d)[分분]?"
    rf"(?::(?P<second>\d\d)(?:\.\d+)?)?(?!\d)|(?= ?(?:{_MERIDIEM}|uhr|uur)))"
    rf"(?: ?(?P<meridiem>{_MERIDIEM})| ?(?:uhr|uur|hrs?|h)\b)?"
    r"(?: ?\(?(?P<zone>(?-i:Z|(?:UTC|GMT)(?:[-+]\d\d?(?::?\d\d)?)?|[A-Z]{1,3}T)\b"
    r"|(?<=:\d\d:\d\d)[-+]\d\d:?\d\d|(?<=\.\d{3})[-+]\d\d:?\d\d|\+\d\d:?\d\d)\)?)?"
    r"|\b(?P<noon>(?:12 )?noon|midday)\b",
    re.IGNORECASE,
)
_NUMERIC = re.compile(r"(\d{1,4})([-./]) ?(\d{1,2})\2 ?(\d{1,4})\.?|(\d{1,4})[-./](\d{1,4})\.?|(\d{4})")
_IDEOGRAPHIC = re.compile(r"(?:(\d{4}) ?[年년] ?)?(\d{1,2}) ?[月월] ?(?:(\d{1,2}) ?[日号일])?")
_THAI_MARKS = re.compile(r"(?<=[ก-๎])\.")
_RANGE = re.compile(r"\d ?[–—&+] ?|\d - \d|\d-\d\d?\b(?!-)|\d, ?\d\d?\b")
_CAPTION = re.compile(r"(?:(?:posted|published|updated|added):? )?(?:about )?", re.IGNORECASE)
BARE_AGE = re.compile(r"[(\[·•|\s]*\d+ ?[a-z]+[.,)\]·•|\s]*", re.IGNORECASE)
"""Such as "3d" and "25 mins", which lack their "ago". With any other mark, as in "$317/mo", it is no age."""
_JOINERS = frozenset({
    "st", "nd", "rd", "th", "of", "the", "on", "at", "t", "er", "o", "º", "e", "de", "del", "le", "a", "as",
    "las", "den", "am", "um", "om", "kl", "alle", "ore", "r", "г", "года", "року", "в", "о",
})  # fmt: skip


@lru_cache(maxsize=50_000)
def parse_time(text: str) -> Parses:
    found = TIME.fullmatch(plain_digits(text)) if len(text) <= _LONGEST else None
    return {ANY_FORMAT: typed} if found and (typed := _time_of(found)) else {}


def _time_of(found: re.Match[str]) -> Typed | None:
    if found["noon"]:
        return Typed("time", "12:00")
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if half := (found["meridiem"] or "")[:1].lower() or found["half"]:
        is_late = half not in ("a", "午前", "上午", "오전")
        if hour > 12 and not is_late:
            return None
        hour = hour if hour > 12 else hour % 12 + 12 * is_late
    if hour > 23 or max(minute, second) > 59:
        return None
    return Typed("time", f"{hour:02}:{minute:02}" + f":{second:02}" * bool(second), found["zone"] or "")


@lru_cache(maxsize=100_000)
def parse_date(text: str, languages: tuple[str, ...], *, partial: bool = False) -> Parses:
    """A date, perhaps with a time. With `partial`, also what is often no date: `2031`, `2031-01`, `4/1`."""
    if len(text) > _LONGEST:
        return {}
    text, time = _CAPTION.sub("", plain_digits(text), 1), None
    if found := TIME.search(text):
        if not (time := _time_of(found)):
            return {}
        text = f"{text[: found.start()]} {text[found.end() :]}".strip(" ,-–|@·")
    dates = dict(_dates(text, languages, partial=partial))
    if len(dates) > 1 and dates.keys() >= ORDERS.keys() - {"year-first"} and len(set(dates.values())) == 1:
        dates = {ANY_FORMAT: dates["day-first"]}
    if not time:
        return {name: Typed("date", form) for name, form in dates.items()}
    days = ((name, form) for name, form in dates.items() if form.count("-") > 1)
    return {name: Typed("datetime", f"{form}T{time.form}", time.unit) for name, form in days}


def _dates(text: str, languages: Sequence[str], *, partial: bool) -> Iterator[tuple[str, str]]:
    found = _IDEOGRAPHIC.search(text) or _NUMERIC.search(text)
    if found and len(re.findall(r"\d+", text)) == len(re.findall(r"\d+", found[0])):
        rest = set(folded_words(text.replace(found[0], " "))) - _JOINERS
        if not rest or any(rest <= calendar_of(language).others for language in languages):
            yield from _from_numbers(found, partial=partial)
    numbers = re.findall(r"\d+", text)
    if not 1 <= len(numbers) <= 2 or _RANGE.search(text):
        return
    for language in languages:
        if month := _month_in(text, language):
            # A number beside a month's name is a day, unless an apostrophe or a hyphen makes it a year.
            is_year = len(numbers[0]) == 4 or re.search(r"\D['’-]\d\d$", text)
            order = ("yd" if len(numbers[0]) == 4 else "dy") if len(numbers) == 2 else "y" if is_year else "d"
            parts = dict(zip(order, numbers, strict=True))
            if language == "th" and int(parts.get("y", 0)) >= _YEARS.stop:
                parts["y"] = str(int(parts["y"]) - BUDDHIST_ERA)
            if form := _form_of(m=str(month), **parts):
                yield language, form


def _month_in(text: str, language: str) -> int:
    """0 unless it has one month's name, and no other word than a date has. "mar" may be a weekday too."""
    calendar = calendar_of(language)
    words = [word for word in folded_words(_THAI_MARKS.sub("", text)) if not word.isdecimal()]
    for place in reversed(range(len(words))):
        rest = {*words[:place], *words[place + 1 :]} - _JOINERS
        if words[place] in calendar.months and rest <= calendar.others:
            return calendar.months[words[place]]
    return 0


def _from_numbers(found: re.Match[str], *, partial: bool) -> Iterator[tuple[str, str]]:
    numbers = re.findall(r"\d+", found[0])
    if found.re is _IDEOGRAPHIC:
        orders = {ANY_FORMAT: "".join(part for part, own in zip("ymd", found.groups(), strict=True) if own)}
    elif len(numbers) < 3 and not partial:
        return
    elif len(numbers[0]) == 4:
        orders = {ANY_FORMAT: "ymd"[: len(numbers)]}
    elif len(numbers) == 2:
        orders = {ANY_FORMAT: "my"} if len(numbers[1]) == 4 else {"day-first": "dm", "month-first": "md"}
    elif found[2] == "." and len(numbers[2]) < 4 and min(map(len, numbers)) < 2 and not partial:
        return  # as likely a version
    else:
        orders = ORDERS
    for name, order in orders.items():
        if form := _form_of(**dict(zip(order, numbers, strict=True))):
            yield name, form


def _form_of(y: str = "", m: str = "", d: str = "") -> str:
    """Empty for a day that the calendar lacks. What is not given is left out."""
    year = int(y or 2000)  # a leap year
    if len(y) == 2:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    if year not in _YEARS or len(d) > 2 or not (y or d):
        return ""
    try:
        form = date(year, int(m or 1), int(d or 1)).isoformat()
    except ValueError:
        return ""
    return f"-{form[4:]}" if not y else form[: 10 if d else 7 if m else 4]


@lru_cache(maxsize=20_000)
def parse_relative(text: str, languages: tuple[str, ...], now: datetime) -> Parses:
    """Such as "3 days ago". "30+ days ago" is only a bound. "Today, 14:30" gives its day."""
    text = _CAPTION.sub("", text, 1)
    if (clock := TIME.search(text)) and ":" in clock[0] and not re.search(r"\d", rest := TIME.sub("", text)):
        text = " ".join(word for word in folded_words(rest) if word not in _JOINERS)
    words = folded_words(text) if len(text) <= _LONGEST and not re.search(r"[+<>]|\d[.,]\d", text) else ()
    counts = [int(word) for word in words if word.isdecimal()]
    phrase, found = tuple(COUNT if word.isdecimal() else word for word in words), {}
    if len(phrase) == 2 and phrase[0] == COUNT and phrase[1].isascii() and not BARE_AGE.fullmatch(text):
        return {}
    for language in languages if words and max(counts, default=0) < 1000 else ():
        if meaning := relative_phrases(language).get(phrase):
            period, step = meaning
            day = now + PERIODS[period] * step * (counts[0] if counts else 1)
            found[language] = Typed("date", day.date().isoformat(), "", True)
    return found

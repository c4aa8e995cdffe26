"""A column's type, from its examples and its values."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from extraction.types import ValueType
from extraction.values.dates import BARE_AGE, TIME, parse_date, parse_relative, parse_time
from extraction.values.locales import LANGUAGES
from extraction.values.numbers import parse_number
from extraction.values.parse import Context, parse
from extraction.values.typed import Parses, Typed
from extraction.values.units import is_known
from extraction.values.words import folded_words

# The examples say what is wanted, so where they have a type, fewer of the values need to.
_LEAST_SHARE, _LEAST_WITH_EXAMPLES = 0.8, 0.5
_SAMPLE = 60
_MIXED_SHARE = 0.2
"""So many values with a currency make numbers money, and so many with a time make dates dates with times."""
_PLAIN_DATES_SHARE = 0.1
"""Fewer dates than this among lengths of time are strays."""
_CODE_DIGITS = 8
"""From this width on, unbroken digits that always fill it are an identifier."""
_MAX_UNKNOWN_UNITS = 2
_MONTHS_AND_DAYS = 45
"""Dates in words have no more different words than this, however many there are."""
_ANY_DAY = datetime(2000, 1, 1)
_IN_WORDS = re.compile(r"\D{0,30}\d{1,4}\D{1,24}(?:\d{1,4}\D{0,12})?")


def infer_type(examples: Sequence[str], sources: Sequence[tuple[Sequence[str], Context]]) -> ValueType:
    """`sources` has each source's values. All are filled."""
    samples = [(own[:: len(own) // _SAMPLE + 1], context) for own, context in sources if own]
    shown = _typed(examples, Context()) if examples else []
    if sum(bool(re.search(r"\d|^http", text)) for text in examples) == 0 and not any(shown) and examples:
        return "text"
    found = [_typed(own, context) for own, context in samples] or [shown]
    # Each source counts alike, however long it is.
    shares: Counter[str] = Counter()
    for own in found:
        for typed in filter(None, own):
            shares[_family(typed.type)] += 1 / (len(own) * len(found))  # type: ignore[assignment]
    if not shares:
        return "text"
    family = max(shares, key=shares.__getitem__)
    is_shown = 2 * sum(bool(typed) and _family(typed.type) == family for typed in shown if typed) > len(shown)
    if shares[family] < (_LEAST_WITH_EXAMPLES if is_shown else _LEAST_SHARE) - 1e-9:
        return "text"
    typed_values = [each for own in (shown, *found) for each in own if each and _family(each.type) == family]
    texts = [examples, *(own for own, _ in sources)]
    if family == "number" and (any(map(_are_codes, texts[1:] or texts)) or _has_many_units(typed_values)):
        return "text"
    if family == "time" and not any(_is_clock(text) for own in texts for text in own):
        return "time" if all(typed.form[-1] in "05" for typed in typed_values) else "text"
    richer = [typed.type for typed in typed_values if typed.type != family]
    return richer[0] if len(richer) >= _MIXED_SHARE * len(typed_values) else _family(typed_values[0].type)


def _family(kind: ValueType) -> ValueType:
    return "number" if kind == "money" else "date" if kind == "datetime" else kind


def languages_for(values: Sequence[str], context: Context) -> tuple[str, ...]:
    """Those in which a source's dates may be: the page's own, or all if that reads few of them."""
    sample = values[:: len(values) // _SAMPLE + 1]
    unread = [text for text in sample if not parse(text, "date", context.languages, _ANY_DAY)]
    in_words = [rest for text in unread if _IN_WORDS.fullmatch(rest := TIME.sub("", text))]
    words = {word for text in in_words for word in folded_words(text) if not word.isdecimal()}
    is_foreign = 4 * len(in_words) >= len(sample) and 0 < len(words) <= _MONTHS_AND_DAYS
    # One word throughout is a unit, unless there is a day and a year too.
    if is_foreign and (len(words) > 1 or len(re.findall(r"\d+", in_words[0])) > 1):
        return tuple(dict.fromkeys(context.languages + LANGUAGES))
    return context.languages


def _typed(values: Sequence[str], context: Context) -> list[Typed | None]:
    """One meaning of each value. A date goes before a number with a unit, which "4 May" could be too."""
    numbers = [parse_number(text) for text in values]
    if all(own and all(not t.unit or is_known(t.unit) for t in own.values()) for own in numbers):
        return [next(iter(own.values())) for own in numbers]
    if 2 * sum(len(text) < 70 and bool(re.search(r"\d|^\S+$", text)) for text in values) < len(values):
        return [next(iter(parse(text, "link").values()), None) for text in values]
    languages = languages_for(values, context)
    found = (
        parse(text, "link") or parse_time(text) or date or number
        for text, date, number in zip(values, _dates(values, languages), numbers, strict=True)
    )
    return [next(iter(own.values()), None) for own in found]


def _dates(values: Sequence[str], languages: tuple[str, ...]) -> list[Parses]:
    """A length of time, such as "25 mins", is an age only among values that are plainly dates."""
    dates = [parse_date(text, languages) or parse_relative(text, languages, _ANY_DAY) for text in values]
    plain = [
        parse_date(text, languages) if _is_length(text) else own
        for text, own in zip(values, dates, strict=True)
    ]
    return dates if sum(map(bool, plain)) >= _PLAIN_DATES_SHARE * len(values) else plain


def _is_length(text: str) -> bool:
    """Feeds and job boards write ages as "3d" and "2w", and hardly anyone writes a duration so."""
    return bool(BARE_AGE.fullmatch(text)) and not re.search(r"\d(?:d|w|mo)\b", text)


def _are_codes(values: Sequence[str]) -> bool:
    """Postcodes show by a leading zero, identifiers by their width, and versions by 3.1 beside 3.10."""
    distinct = set(values)
    widths = {len(text) if text.isdecimal() else 0 for text in distinct}
    decimals = [text for text in distinct if re.fullmatch(r"\d+\.\d+", text)]
    return (
        any(re.fullmatch(r"0\d+", text) for text in distinct)
        or (len(widths) == 1 and min(widths) >= _CODE_DIGITS)
        or len(set(map(Decimal, decimals))) < len(decimals)
    )


def _has_many_units(values: Sequence[Typed]) -> bool:
    """As street addresses and seat numbers would have."""
    unknown = {typed.unit.casefold()[:3] for typed in values if typed.unit and not is_known(typed.unit)}
    return len(unknown) > (1 if any(len(unit) == 1 for unit in unknown) else _MAX_UNKNOWN_UNITS)


def _is_clock(text: str) -> bool:
    """`3:47` may as well be the length of a song."""
    return bool(parse_time(text)) and bool(re.search(r"[^\d:]|^0\d:|^(?:1[3-9]|2\d):\d[05]$", text))

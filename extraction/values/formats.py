"""The format in which one source writes one column, decided from all its values together."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from extraction.types import FORMATS, ColumnFormat, ValueType
from extraction.values.dates import ORDERS
from extraction.values.inference import languages_for
from extraction.values.locales import formats_of
from extraction.values.numbers import MARKS
from extraction.values.parse import Context, parse
from extraction.values.typed import ANY_FORMAT, Parses, Typed
from extraction.values.units import currency_of

_STRAY_SHARE = 0.1
"""A format that explains fewer values than this beside the column's own is a slip, not a rival."""
_BARE_HOUR = re.compile(r"(?:[1-9]|1[01]):\d\d")
_MERIDIEM = re.compile(r"[ap]\.? ?m", re.IGNORECASE)


class TypedColumn(NamedTuple):
    values: dict[str, Typed]
    """By text; those that don't parse are absent."""
    parses: dict[str, Parses]
    format: ColumnFormat
    is_tied: bool
    """Whether several formats read its values equally well, and the user has chosen none."""


def type_values(
    texts: Sequence[str], wanted: ValueType, context: Context, chosen: str = "", shown: str = ""
) -> TypedColumn:
    """`chosen` is the user's format. `shown` is one that other evidence points to, for use in a tie."""
    is_date = wanted in ("date", "datetime")
    languages = languages_for(texts, context) if is_date else ()
    parses = {text: parse(text, wanted, languages, context.fetched_at) for text in dict.fromkeys(texts)}
    family = tuple(ORDERS if is_date else MARKS)
    formats = _contenders(parses.values(), family)
    is_tied = chosen not in family and len(formats) > 1
    if chosen in family:
        formats = [chosen]
    elif is_tied:
        formats = _break_tie(formats, parses, wanted, context, shown)
    spoken = _contenders(parses.values(), languages)
    spoken = [language for language in spoken if language == context.language] or spoken
    typed, ambiguous = {}, []
    for text, own in parses.items():
        fitting = {own[name] for name in (ANY_FORMAT, *formats, *spoken) if name in own}
        # A stray "May" among German months can only mean one thing, unlike a stray "1,5".
        fitting = fitting or {each for name, each in own.items() if name not in FORMATS}
        if len(fitting) == 1:
            typed[text] = _as_type(fitting.pop(), wanted)
        elif fitting and not own.keys().isdisjoint(family):
            ambiguous.append(text)
    if wanted == "time" and 2 * sum(bool(_MERIDIEM.search(text)) for text in typed) > len(typed):
        typed = {text: each for text, each in typed.items() if not _BARE_HOUR.fullmatch(text)}
    counts = Counter(texts)
    undated = [t for t in parses if is_date and not parses[t] and parse(t, wanted, languages, datetime.now())]
    return TypedColumn(
        typed,
        parses,
        ColumnFormat(
            formats[0] if len(formats) == 1 else "",
            chosen in family,
            tuple(name for name in family if name in formats or _count(parses.values(), name)),
            sum(counts[text] for text in ambiguous),
            next(iter(ambiguous), ""),
            sum(counts[text] for text in undated),
        ),
        is_tied,
    )


def _count(parses: Collection[Parses], name: str) -> int:
    return sum(name in own for own in parses)


def _contenders(parses: Collection[Parses], family: Sequence[str]) -> list[str]:
    """Those that read the most values, and any that reads a fair share of others."""
    counts = Counter(name for own in parses for name in own if name in family)
    most = max(counts.values(), default=0)
    best = [name for name in family if counts[name] == most > 0]
    unread = [own for own in parses if own.keys().isdisjoint(best)]
    return best + [name for name in counts if _count(unread, name) > _STRAY_SHARE * most]


def _break_tie(
    formats: list[str], parses: Mapping[str, Parses], wanted: ValueType, context: Context, shown: str
) -> list[str]:
    doubtful = [text for text, own in parses.items() if all(name in own for name in formats)]
    if any(_count(parses.values(), name) > len(doubtful) for name in formats):
        return formats  # the column mixes them
    if shown in formats:
        return [shown]
    declared = [name for name in formats_of(context.language) if name in formats]
    if formats[0] in ORDERS:
        firsts, lasts = ({re.findall(r"\d+", text)[at] for text in doubtful[:200]} for at in (0, 1))
        years = {parses[text][formats[0]].form[:4] for text in doubtful}
        # Years change more slowly than days, and few people write a short year first.
        is_year_last = len(years) <= len(firsts) or len(lasts) < 2
        return declared or [name for name in formats if name != "year-first" or not is_year_last]
    # Every doubtful number has one mark, with three digits after it.
    marks = {mark for text in doubtful for mark in re.findall(r"\d([.,])\d", text)}
    if len(marks) > 1:
        return declared or formats
    grouping = [name for name in formats if MARKS[name] not in marks]
    if any(ANY_FORMAT in own and not own[ANY_FORMAT].is_approximate for own in parses.values()):
        return grouping  # beside whole numbers, true decimals would come in other lengths too
    if wanted == "money":
        return _by_custom(doubtful, parses, grouping, declared) or formats
    return declared or formats


def _by_custom(
    doubtful: Sequence[str], parses: Mapping[str, Parses], grouping: list[str], declared: list[str]
) -> list[str]:
    """Only small prices, as of fuel, have three decimals. Those who write "$1,299" or "1.299 €" group."""
    units = {currency_of(parses[text][grouping[0]].unit) for text in doubtful}
    if not units.isdisjoint({"kwd", "bhd", "omr", "jod", "tnd", "lyd", "iqd"}):  # these have thousandths
        return declared
    if units <= {"jpy", "¥", "krw", "vnd", "idr"}:  # these have no cents
        return grouping
    if any(re.search(r"\d\d[.,]", text) for text in doubtful) or declared == grouping:
        return grouping
    sign_leads = not doubtful[0][0].isdecimal()
    is_custom = units != {""} and sign_leads == (grouping == ["decimal-point"])
    return ([] if declared else grouping) if is_custom else declared


def _as_type(typed: Typed, wanted: ValueType) -> Typed:
    if wanted == "date" and typed.type == "datetime":
        return Typed("date", typed.form.partition("T")[0])
    return typed

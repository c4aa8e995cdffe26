"""Any type's parser, behind one door."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from extraction.types import ValueType
from extraction.values.dates import parse_date, parse_relative, parse_time
from extraction.values.locales import LANGUAGES
from extraction.values.numbers import parse_number
from extraction.values.typed import ANY_FORMAT, Parses, Typed

_ADDRESS = re.compile(r"(?:https?://|mailto:|tel:)\S+", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_LONGEST = 70
_WITH_YEAR = re.compile(r"(?:\D{1,12} )?\d{1,2}\D{3,20}\d{4}\D{0,6}|\d{4}\D{3,16}\d{1,2}\D{0,12}")


class Context(NamedTuple):
    """What is known of a source beside its values."""

    language: str = ""
    """As its page declares it."""
    fetched_at: datetime | None = None

    @property
    def languages(self) -> tuple[str, ...]:
        """Those to try first."""
        return ("en",) if self.language[:2].lower() in ("", "en") else (self.language, "en")


def parse(
    text: str, wanted: ValueType, languages: tuple[str, ...] = ("en",), now: datetime | None = None
) -> Parses:
    """What a text can mean in a column of this type."""
    if wanted in ("number", "money"):
        return parse_number(text)
    if wanted == "time":
        return parse_time(text)
    if wanted == "link":
        return {ANY_FORMAT: Typed("link", text)} if _ADDRESS.fullmatch(text) else {}
    if wanted == "text":
        return {}
    return parse_date(text, languages, partial=True) or (parse_relative(text, languages, now) if now else {})


@lru_cache(maxsize=100_000)
def meanings(text: str) -> frozenset[Typed]:
    """All that a text may mean where its column is not known."""
    if len(text) > _LONGEST or not _DIGIT.search(text):
        return frozenset()
    if text.isdecimal():
        return frozenset(parse_number(text).values())
    found = parse_time(text) or parse_date(text, ("en",))
    # Loading every language takes a while, so only a whole date is worth it.
    if not found and _WITH_YEAR.fullmatch(text):
        found = parse_date(text, LANGUAGES)
    return frozenset((found or parse_number(text)).values())

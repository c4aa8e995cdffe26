"""What "is a date" and its like ask of a value."""

import re
from collections.abc import Callable

from extraction.values.dates import parse_date
from extraction.values.locales import LANGUAGES
from extraction.values.numbers import parse_number

_YEAR = re.compile(r"1[0-9]{3}|2[01][0-9]{2}")


def _is_number(text: str) -> bool:
    return text.isdecimal() or any(not typed.unit for typed in parse_number(text).values())


def _is_price(text: str) -> bool:
    return text.isdecimal() or bool(parse_number(text))


def _is_date(text: str) -> bool:
    return not text.isdecimal() and bool(parse_date(text, LANGUAGES, partial=True))


VALUE_TESTS: dict[str, Callable[[str], bool]] = {
    "a year": lambda text: bool(_YEAR.fullmatch(text)),
    "a number": _is_number,
    "a price": _is_price,
    "a date": _is_date,
}
"""Each is given a value from its first letter or digit to its last, so without a sign or a symbol."""

"""Values in order: for sorting, for ranges, and for search."""

import re
import struct
import unicodedata
from datetime import datetime
from decimal import Decimal

from extraction.types import ValueType
from extraction.values.units import measure_of
from extraction.values.words import PLAIN_LETTERS

_DIGITS = re.compile(r"\d+")
_SORTED_LENGTH = 80
_DAY = 86_400


def search_form(text: str) -> str:
    """Without case, accents and tone marks."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each)).translate(PLAIN_LETTERS)


def magnitude(kind: ValueType, typed: str) -> float | None:
    """A typed form's place on its scale: the number itself, or days since the year 1, or since midnight.

    A month or a year counts from its start. A date without a year has no place, nor has a link.
    """
    if kind in ("number", "money"):
        return float(typed)
    if kind in ("text", "link") or typed.startswith("--"):
        return None
    whole = f"0001-01-01T{typed}" if kind == "time" else typed + "-01-01"[len(typed) - 4 :]
    return (datetime.fromisoformat(whole) - datetime.min).total_seconds() / _DAY


def sort_key(kind: ValueType, text: str, typed: str | None = None, unit: str = "") -> str:
    """To compare by code point. Typed values come first, by size; then text, with “A2” before “A10”."""
    if typed and kind in ("number", "money"):
        (bits,) = struct.unpack(">Q", struct.pack(">d", float(Decimal(typed) * measure_of(unit)[1]) + 0.0))
        # With these bits flipped, floats stand in the order of their digits.
        return f"0{bits ^ (2**64 - 1 if bits >> 63 else 2**63):020d}"
    if typed and kind != "link":
        return f"0{typed}"
    plain = search_form(text[:_SORTED_LENGTH]).lstrip("\"'“‘«„([¿¡")
    return text and "1" + _DIGITS.sub(lambda digits: digits[0].zfill(12), plain)

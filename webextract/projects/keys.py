"""The forms of text by which the database searches, sorts and recognises things."""

import hashlib
import json
import re
import struct
import unicodedata
from collections.abc import Mapping

from webextract.projects.fields import storable

_NUMBER = re.compile(r"[$€£¥]?\s?([-−+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)\s?[%$€£¥]?")
_DIGITS = re.compile(r"\d+")
_SORTED_LENGTH = 80


def search_form(text: str) -> str:
    """Case and accents are folded here, since SQLite folds ASCII only."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def sort_key(value: str) -> str:
    """Numbers by size, then text, in which “Part 2” precedes “Part 10”."""
    if not value:
        return ""
    if number := _NUMBER.fullmatch(value):
        (bits,) = struct.unpack(">Q", struct.pack(">d", float(number[1].replace(",", "").replace("−", "-"))))
        # With these bits flipped, floats stand in the order of their digits.
        return f"0{bits ^ (2**64 - 1 if bits >> 63 else 2**63):020d}"
    text = search_form(value[:_SORTED_LENGTH]).lstrip("\"'“‘«„([¿¡")
    return "1" + _DIGITS.sub(lambda digits: digits[0].zfill(12), text)


def digest_of(ref: Mapping[str, object]) -> str:
    """A short name for a record, the same in every run that finds it."""
    parts = storable([ref["source"], ref["text"], ref["occurrence"], ref["row"]])
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=8).hexdigest()


def secret_digest(secret: str) -> str:
    """For a token, which is random throughout, so that a salt or a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

"""How one value is written: its type, its length, its capitals and marks."""

import re
import unicodedata
from datetime import datetime
from functools import lru_cache
from itertools import pairwise
from math import log, log1p
from zlib import crc32

import numpy as np

from extraction.values.dates import parse_date, parse_relative, parse_time
from extraction.values.numbers import parse_number
from extraction.values.scan import scan
from extraction.values.units import is_known
from extraction.values.words import bulk_of, find_tokens, shape_of, words_of

TYPES = ("date", "time", "money", "number", "measure", "year", "code", "words")
WRITING = (
    *TYPES, "length", "tokens", "magnitude", "decimal", "digits", "capitals", "capitalised", "lower case",
    "initials", "opens with a digit", "opens in lower case", "ends with a digit", "ends in a small word",
    "commas", "has a comma", "has a colon", "has a stop", "has brackets", "unbalanced", "has a separator",
    "has an at", "holds a date", "holds money",
)  # fmt: skip
SHAPE_BUCKETS, LETTER_BUCKETS = 256, 768

_ANY_DAY = datetime(2000, 1, 1)
_LONGEST_TYPED = 45
_HASHED = 100
_YEAR = re.compile(r"(?:1[6-9]|20)\d\d")
_CODE = re.compile(r"\S*\d\S*")
_PATTERNS = tuple(
    map(
        re.compile,
        (r"[,，、] ?\D", r"[:：]\s", r"[a-z]{2}[.!?] |。", r"[()\[\]（）]", r"\s[-–—|·•/]\s|[\t;]", r"@|://"),
    )
)


@lru_cache(maxsize=50_000)
def writing_of(text: str, languages: tuple[str, ...]) -> tuple[float, ...]:
    """The figures that WRITING names."""
    tokens = [found[0] for found in find_tokens(text[: 4 * _HASHED])] or [text]
    shapes, size = list(map(shape_of, tokens)), len(tokens)
    kind, magnitude, is_decimal = _type_of(text, languages)
    held = {each[0] for each in scan(text[:_HASHED], languages)} - {kind}
    comma, colon, stop, brackets, separator, at = (bool(pattern.search(text)) for pattern in _PATTERNS)
    return (
        *(float(kind == name) for name in TYPES),
        log(bulk_of(text)) / 2,
        log(size) / 2,
        magnitude,
        is_decimal,
        sum(shape[0] == "9" for shape in shapes) / size,
        shapes.count("AA") / size,
        shapes.count("Aa") / size,
        shapes.count("aa") / size,
        shapes.count("A") / size,
        shapes[0][0] == "9",
        shapes[0] in ("a", "aa"),
        shapes[-1][0] == "9",
        shapes[-1] in ("a", "aa") and len(tokens[-1]) < 4,
        min(3 * text.count(", ") / size, 1),
        comma,
        colon,
        stop,
        brackets,
        text.count("(") != text.count(")") or text.count("[") != text.count("]") or text.count('"') % 2,
        separator,
        at,
        "date" in held,
        "money" in held,
    )


def _type_of(text: str, languages: tuple[str, ...]) -> tuple[str, float, bool]:
    """With a number's order of magnitude, and whether it has decimals."""
    if len(text) > _LONGEST_TYPED:
        return "words", 0, False
    if parse_relative(text.replace("+", ""), languages, _ANY_DAY):
        return "date", 0, False
    if not any(map(str.isdecimal, text)):
        return "words", 0, False
    if _YEAR.fullmatch(text):
        return "year", 0, False
    if parse_time(text):
        return "time", 0, False
    if parse_date(text, languages):
        return "date", 0, False
    for typed in parse_number(text).values():
        kind = "money" if typed.type == "money" else "measure" if typed.unit else "number"
        if kind != "measure" or is_known(typed.unit) or " " in text:
            return kind, min(log1p(abs(float(typed.form))) / 8, 2), "." in typed.form
    return "code" if _CODE.fullmatch(text) else "words", 0, False


@lru_cache(maxsize=50_000)
def buckets_of(text: str) -> np.ndarray:
    """Hashed: the pairs of its tokens' shapes and marks, then its words and their triples of letters."""
    text, marks, passed = text[:_HASHED], ["^"], 0
    for token in find_tokens(text):
        gap = text[passed : token.start()].strip()
        marks += [*("$" if unicodedata.category(c) == "Sc" else c for c in gap), shape_of(token[0])]
        passed = token.end()
    marks += [*text[passed:].strip(), "^"]
    shapes = {*marks, *map(" ".join, pairwise(marks)), " ".join(marks)}
    words = [f" {word} " for word in words_of(text) if not word.isdecimal()]
    letters = {*words, *(word[n : n + 3] for word in words for n in range(len(word) - 2))}
    return np.array(
        [crc32(each.encode()) % SHAPE_BUCKETS for each in shapes]
        + [SHAPE_BUCKETS + crc32(each.encode()) % LETTER_BUCKETS for each in letters],
        np.int16,
    )

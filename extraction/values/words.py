"""Tokens and their folded forms, in any script. Punctuation is no token: it lies in the gaps."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = rf"[\p{{L}}--[{_UNSPACED}ℹ]]"
_WORD = rf"{_LETTER}[{_LETTER}\p{{M}}\u200c\u200d]*"
TOKEN = regex.compile(
    rf"[[{_UNSPACED}]&&[\p{{L}}\p{{Nl}}]]\p{{M}}*|{_WORD}(?:['’]{_WORD})*|\p{{N}}+", regex.VERSION1
)
_ASCII_TOKEN = re.compile("[A-Za-z]+(?:'[A-Za-z]+)*|[0-9]+")
SYMBOLS = regex.compile(r"[\p{So}\p{Sc}]+")
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
# Marks in other scripts are vowels, not accents, and stay.
_IGNORED = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u200c\u200d'’]")
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})
_RUN = regex.compile(r"\d+|[\p{L}\p{M}]+(?:['’]\p{L}+)*")


def find_tokens(text: str) -> Iterator[Any]:
    """The matches of TOKEN. Most text is ASCII, for which a plain pattern is several times as fast."""
    return (_ASCII_TOKEN if text.isascii() else TOKEN).finditer(text)


@lru_cache(maxsize=200_000)
def fold(word: str) -> str:
    """Drop case, accents, width and apostrophes."""
    if word.isascii():
        return word.lower().replace("'", "") or word
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", plain).translate(PLAIN_LETTERS) or word


@lru_cache(maxsize=100_000)
def words_of(text: str) -> tuple[str, ...]:
    """The folded tokens of a value. One without letters or digits, such as ★★★, is its symbols."""
    return tuple(
        map(fold, (_ASCII_TOKEN if text.isascii() else TOKEN).findall(text) or SYMBOLS.findall(text))
    )


@lru_cache(maxsize=100_000)
def folded_words(text: str) -> tuple[str, ...]:
    """As `words_of`, but a word of a script without spaces stays whole."""
    return tuple(map(fold, _RUN.findall(text)))


@lru_cache(maxsize=200_000)
def shape_of(token: str) -> str:
    """A token's kind: `9` and its digit count, `Aa`, `AA`, `A`, `aa`, `a`, `aA`, `字`, `x` or `$`."""
    if token[0].isnumeric() and not _IS_UNSPACED.match(token):
        return f"9{min(len(token), 6)}"
    if _IS_UNSPACED.match(token):
        return "字"
    if not token[0].isalpha():
        return "$"
    if token.isupper():
        return "A" if len(token) == 1 else "AA"
    if token.islower():
        return "a" if len(token) == 1 else "aa"
    if token.lower() == token.upper():
        return "x"
    return "Aa" if token[1:].islower() else "aA"


def word_share(shape: str) -> float:
    """How much of a word a token of this shape is. Without spaces, a word is about two characters."""
    return 0.5 if shape == "字" else 1


def word_count(text: str) -> float:
    """A value's length, comparable across scripts. It is at least 1."""
    return max(sum(word_share(shape_of(word)) for word in words_of(text)), 1)


def bulk_of(letters: str) -> float:
    """A text's length in Latin letters: an ideograph says about as much as three of them."""
    return len(letters) if letters.isascii() else sum(3 if c >= "\u2e80" else 1 for c in letters)


@lru_cache(maxsize=20_000)
def script_of(letter: str) -> str:
    """Such as LATIN or CYRILLIC; empty for what is no letter."""
    if _IS_UNSPACED.match(letter):
        return "unspaced"
    return unicodedata.name(letter, "").partition(" ")[0] if letter.isalpha() else ""

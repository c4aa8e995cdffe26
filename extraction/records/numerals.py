"""Numbers in a page's tokens. A token is a run of digits, so one number may be several."""

import re
from bisect import bisect_left
from itertools import accumulate

from extraction.pages.model import Page
from extraction.types import Span

MAX_GROUPS = 6
"""Of digits in one number."""

_RUN = re.compile(r"\d+")
_MARK_AMID_DIGITS = re.compile(r"(?<=\d)[.,](?=\d)")
_DECIMAL_MARK = re.compile(r"\.|,(?!\d{3}(?!\d))")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3})+(?:,\d+)?")
# With a longer fraction, it is as likely a month and its year.
_DECIMAL = re.compile(r"\d+[.,]\d{1,3}")
_NEGATIVE = re.compile(r"[-−][^\w\s]?\d")
_MINUS_BEFORE = re.compile(r"[-−–] ?[^\w\s]{0,2} ?$")
_HYPHEN_BEFORE = re.compile(r"(?<![^\s(])[-−][$€£¥]?$")
_IN_FIELDS = re.compile(r"[^\d\s],$")
_SPLIT_DIGITS = re.compile(r"\d\D*\d")
_HAS_DECIMALS = re.compile(r"[.,]\d\d?$")
_SIGN_LENGTH = 5


def is_digits(page: Page, token: int) -> bool:
    return 0 <= token < len(page.tokens) and page.words[token].isdecimal()


def gap_before(page: Page, token: int) -> str:
    return page.text[page.tokens.ends[token - 1] if token else 0 : page.tokens.starts[token]]


def text_of(page: Page, first: int, last: int) -> str:
    return page.text[page.tokens.starts[first] : page.tokens.ends[last - 1]]


def _is_marked_off(page: Page, token: int) -> bool:
    """Whether a point or a comma alone parts these digits from others before them."""
    return is_digits(page, token) and is_digits(page, token - 1) and gap_before(page, token) in (".", ",")


def cuts_number(page: Page, token: int) -> bool:
    """Whether the token goes on with a number that began before it, as the 5 of 1.5 does."""
    if not _is_marked_off(page, token):
        return False
    first, last = token - 1, token + 1
    while token - first < MAX_GROUPS and _is_marked_off(page, first):
        first -= 1
    while last - token < MAX_GROUPS and _is_marked_off(page, last):
        last += 1
    start, end = page.tokens.starts[first], page.tokens.ends[last - 1]
    # In "Emma,1815,12", commas part fields.
    around = page.text[max(start - 2, 0) : start], page.text[end : end + 2][::-1]
    if gap_before(page, token) == "," and any(map(_IN_FIELDS.search, around)):
        return False
    return any(pattern.fullmatch(page.text, start, end) for pattern in (_DECIMAL, _GROUPED))


def numerals_differ(one: str, other: str) -> bool:
    """Of two texts with the same digits: 1.5 is not 15, nor 1/12 11/2. But 1,299 is 1299."""
    ones, others = _splits(one), _splits(other)
    only_one, only_other = (
        [own[at] for at in own.keys() - rest] for own, rest in ((ones, others), (others, ones))
    )
    return bool(only_one and only_other) or any(only_one + only_other)


def _splits(text: str) -> dict[int, bool]:
    """After how many digits each run of them ends, and whether a decimal mark stands there."""
    runs = list(_RUN.finditer(text))
    counts = accumulate(len(run[0]) for run in runs)
    return {
        count: after.start() == run.end() + 1 and bool(_DECIMAL_MARK.match(text, run.end()))
        for count, run, after in zip(counts, runs, runs[1:], strict=False)
    }


def is_other_number(page: Page, first: int, last: int, value: str) -> bool:
    """Whether tokens that have the value's letters and digits say another number."""
    if cuts_number(page, first) or cuts_number(page, last):
        return True
    before = _before(page, first)
    if _NEGATIVE.match(value):
        if not _MINUS_BEFORE.search(before):
            return True
    elif value[0].isdecimal() and before.endswith("−"):
        return True
    if last - first == 1 and value.isdecimal():
        return False
    tokens = page.tokens
    parted = "".join(
        (gap_before(page, at) or " ") * (at > first) + page.text[tokens.starts[at] : tokens.ends[at]]
        for at in range(first, last)
    )
    return numerals_differ(value, parted)


def may_be_negative(page: Page, first: int, value: str) -> bool:
    """Whether a hyphen that the value lacks stands before its digits. It may be a bullet or a dash too."""
    return (
        is_digits(page, first)
        and not _NEGATIVE.match(value)
        and bool(_HYPHEN_BEFORE.search(_before(page, first)))
    )


def _before(page: Page, token: int) -> str:
    start = page.tokens.starts[token]
    return page.text[max(start - _SIGN_LENGTH, 0) : start]


def is_cents(page: Page, token: int) -> bool:
    """Whether only markup sets these two digits apart from those before them, as in $12<sup>40</sup>."""
    return (
        is_digits(page, token)
        and is_digits(page, token - 1)
        and len(page.words[token]) == 2
        and page.tokens.elements[token] != page.tokens.elements[token - 1]
        and not gap_before(page, token).strip()
    )


def with_cents(page: Page, span: Span, mark: str) -> str:
    """The span's text, with a decimal mark before cents that only markup sets apart. "" adds none."""
    if not mark or not _SPLIT_DIGITS.search(page.text, span.start, span.end):
        return page.quote(span)
    first, last = (bisect_left(page.tokens.starts, place) for place in (span.start, span.end))
    digits = [token for token in range(first, last) if is_digits(page, token)]
    if len(digits) < 2 or digits[-1] - digits[0] >= len(digits) or not is_cents(page, digits[-1]):
        return page.quote(span)
    whole = page.quote(Span(span.start, page.tokens.ends[digits[-1] - 1]))
    if _HAS_DECIMALS.search(whole):
        return page.quote(span)
    if grouping := _MARK_AMID_DIGITS.search(whole):
        mark = "," if grouping[0] == "." else "."
    return whole + mark + page.quote(Span(page.tokens.starts[digits[-1]], span.end))

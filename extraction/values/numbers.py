"""Numbers and amounts of money, under either decimal mark."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import lru_cache

import regex

from extraction.values.typed import ANY_FORMAT, Parses, Typed
from extraction.values.units import currency_of

MARKS = {"decimal-point": ".", "decimal-comma": ","}
DIGITS = r"\d+(?:[.,'’]\d+| \d{3}(?!\d))*"

_LONGEST = 48
_SCATTERED = 3
"""The mean step between neighbours. Ranks and years go up by one."""
# A spreadsheet keeps 15 digits, and a longer run of them is some identifier.
_MAX_DIGITS = 15
_WORD = r"[\p{L}\p{M}]{1,14}\.?"
_AMOUNT = regex.compile(
    rf"(?P<sign>[-−–+]?) ?(?P<before>[A-Z]{{0,3}} ?\p{{Sc}}|%|\p{{L}}{{1,3}}\.?)?? ?(?P<inner_sign>[-−–]?)"
    rf"(?P<digits>{DIGITS}|[.,]\d+)(?:[.,][-–—]{{1,2}}|/-)? ?"
    rf"(?P<after>[%‰°\"″]|[A-Z]{{0,3}} ?\p{{Sc}}(?: ?[A-Z]{{2,3}})?"
    rf"|°? ?{_WORD}[²³]?(?:[ /]{_WORD}[²³]?| ?\p{{Sc}})?)?(?P<per> ?/ ?{_WORD})?"
)
_CENTS = re.compile(r"\d([.,])\d\d?(?![\d.,]*\d)")
_CURRENCY_AS_MARK = regex.compile(r"(\d+) ?(\p{Sc})(\d\d)")
_REMARK = re.compile(
    r" ?(?:\*+|each|ea\.?|\(?(?:in|ex)cl?\.? (?:vat|tax|gst)\)?|[(（]税[込抜][)）])$", re.IGNORECASE
)
_RATING = re.compile(r"(\d+(?:[.,]\d\d?)?) ?(?:/|out of) ?(5|10|100)(?: stars)?")
_ORDINAL = re.compile("st|nd|rd|th|er|ème|e|º|ª|am|pm", re.IGNORECASE)
_POWERS = {
    "thousand": 3, "lakh": 5, "lakhs": 5, "million": 6, "mio": 6, "mn": 6, "crore": 7, "billion": 9, "bn": 9,
    "mrd": 9, "trillion": 12, "万": 4, "萬": 4, "亿": 8, "億": 8,
}  # fmt: skip
_LETTER_POWERS = {"k": 3, "K": 3, "M": 6}
_MONEY_POWERS = {"m": 6, "B": 9, "b": 9}
"""Without a currency these are metres and bytes."""


def plain_digits(text: str) -> str:
    """With ASCII digits and plain spaces."""
    if text.isascii():
        return text
    text = text.translate({0x66B: ".", 0x66C: ",", 0xFF05: "%", 0xFF0C: ",", 0xFF0E: ".", 0xFFE5: "¥"})
    return " ".join(re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), text).split())


@lru_cache(maxsize=100_000)
def parse_number(text: str) -> Parses:
    """A bound such as `<5`, a range, and a code such as `007` are no numbers."""
    if len(text) > _LONGEST:
        return {}
    text = _REMARK.sub("", plain_digits(text))
    if found := _CURRENCY_AS_MARK.fullmatch(text):  # 12€40
        return {ANY_FORMAT: Typed("money", f"{int(found[1])}.{found[3]}", found[2])}
    if (rating := _RATING.fullmatch(text)) and Decimal(form := rating[1].replace(",", ".")) <= int(rating[2]):
        return {ANY_FORMAT: Typed("number", form, f"/{rating[2]}")} if not re.match(r"0\d", form) else {}
    is_bracketed = text[:1] + text[-1:] == "()"
    if not (found := _AMOUNT.fullmatch(text[1:-1] if is_bracketed else text)):
        return {}
    before, after, digits = (found[name] or "" for name in ("before", "after", "digits"))
    power, after = _power_of(after.strip(), digits, text, is_money=bool(before))
    is_money = bool(currency_of(before or after))
    if (
        (before and not is_money and before != "%")
        or _ORDINAL.fullmatch(after)
        or (before and after and not currency_of(after))
        or (found["sign"] and found["inner_sign"])
        or (is_bracketed and is_money)  # a loss in accounts, and a remark elsewhere
    ):
        return {}
    sign = "-" * ((found["sign"] or found["inner_sign"]) not in ("", "+"))
    unit = (after or before) + (found["per"] or "").replace(" ", "")
    forms = {name: form for name, mark in MARKS.items() if (form := _form_of(digits, mark, power))}
    if len(forms) == len(MARKS) and len(set(forms.values())) == 1:
        forms = {ANY_FORMAT: forms.popitem()[1]}
    return {
        name: Typed("money" if is_money else "number", sign + form, unit, power > 0)
        for name, form in forms.items()
    }


def decimal_mark_of(values: Iterable[str]) -> str:
    """The mark that most of these amounts have before their cents; empty if none has cents."""
    marks = [found[1] for value in values if parse_number(value) and (found := _CENTS.search(value))]
    return max(sorted(marks), key=marks.count, default="")


def _power_of(after: str, digits: str, text: str, *, is_money: bool) -> tuple[int, str]:
    """The power of ten that a word such as "million" stands for, and the unit that is left."""
    word, rest = regex.match(r"([万萬亿億]|\p{L}*)\.? ?(.*)", after).groups()  # type: ignore[union-attr]
    if power := _POWERS.get(word.lower()):
        return power, rest
    is_money = is_money or bool(currency_of(rest))
    # 2700K is a temperature.
    is_short = is_money or (digits + word in text and not re.match(r"\d{4}", digits))
    power = (_LETTER_POWERS | _MONEY_POWERS if is_money else _LETTER_POWERS).get(word)
    return (power, rest) if power and is_short and rest[:1] != "/" else (0, after)


def _form_of(digits: str, mark: str, power: int) -> str:
    """With a point and no grouping; empty if the digits cannot be read with this mark."""
    whole, has_mark, fraction = digits.partition(mark)
    first, *groups = re.split(r"\D", whole)
    is_grouped_well = not groups or (
        len(set(re.findall(r"\D", whole))) == 1
        and 0 < len(first) <= 3
        and first != "0"
        and len(groups[-1]) == 3
        and set(map(len, groups[:-1])) in (set(), {3}, {2})  # India groups by two
    )
    whole = "".join((first, *groups)) or "0"
    if not is_grouped_well or (has_mark and not fraction.isdecimal()) or re.match(r"0\d", whole):
        return ""
    form = f"{whole}.{fraction}" if fraction else whole
    return "" if len(whole) > _MAX_DIGITS else f"{Decimal(form).scaleb(power):f}"


def are_scattered(numbers: Collection[int]) -> bool:
    """Whether these distinct numbers leave most of their range empty, as codes do and ranks don't."""
    ordered = sorted(numbers)
    return bool(ordered) and ordered[len(ordered) * 9 // 10] - ordered[0] >= _SCATTERED * len(ordered)

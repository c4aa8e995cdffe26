"""Currencies and units: which spellings are one, and how those of one quantity compare."""

import re
from decimal import Decimal
from functools import lru_cache

import regex

from extraction.values.locales import currency_codes

_SIGN = regex.compile(r"[A-Z]{0,3} ?\p{Sc}|\p{Sc} ?[A-Z]{2,3}")
# Each line is one currency. A sign that several share, such as $ or kr, is a currency of its own.
_CURRENCIES = """
    eur € euro euros | gbp £ | usd us$ $usd usd$ | cad ca$ c$ $cad | aud a$ au$ | nzd nz$ | hkd hk$
    | inr ₹ | rs ₨ | ngn ₦ | rub ₽ руб р | uah ₴ грн | krw ₩ 원 | try ₺ tl | ils ₪ | thb ฿ บาท
    | pln zł | czk kč | huf ft | ron lei | bgn лв | chf fr sfr | jpy 円 | cny 元 rmb | ¥ | kr | idr rp
    | myr rm | vnd ₫ đ | brl r$ | php ₱ | kes ksh | $ dollar dollars
"""
_CURRENCY_OF = {name: names.split()[0] for names in _CURRENCIES.split("|") for name in names.split()}
# Each line has a quantity's base unit and its other units, with their size in the base.
_MEASURES = """
    g gram gramme = 1, mg = 0.001, kg kilo kilogram = 1000, oz ounce = 28.349523125, lb pound = 453.59237
    m metre meter = 1, mm = 0.001, cm = 0.01, km kilometre kilometer = 1000, in inch inche = 0.0254, \
        ft foot feet = 0.3048, mi mile = 1609.344
    l litre liter = 1, ml = 0.001, cl = 0.01, dl = 0.1
    byte = 1, kb = 1e3, mb = 1e6, gb = 1e9, tb = 1e12
    s sec second = 1, ms = 0.001, min minute = 60, h hr hour = 3600, day = 86400, week = 604800
    w watt = 1, kw = 1000
    hz = 1, khz = 1e3, mhz = 1e6, ghz = 1e9
    % percent = 1
    °c = 1
    °f = 1
"""
_SIZES = {
    name: (line.split()[0], Decimal(size))
    for line in _MEASURES.strip().splitlines()
    for names, size in (part.split("=") for part in line.split(","))
    for name in names.split()
}


@lru_cache(maxsize=10_000)
def currency_of(unit: str) -> str:
    """The same for all spellings of a currency, and empty for what is none."""
    name = unit.casefold().replace(" ", "").rstrip(".")
    if name in _CURRENCY_OF and (name != "ft" or unit[:2] == "Ft"):  # forints, not feet
        return _CURRENCY_OF[name]
    is_code = re.fullmatch("[A-Z]{3}", unit) and unit in currency_codes()
    return name if is_code or _SIGN.fullmatch(unit) else ""


@lru_cache(maxsize=10_000)
def measure_of(unit: str) -> tuple[str, Decimal]:
    """What a unit measures, and its size in the units of that kind. An unknown one is a kind of its own."""
    if currency := currency_of(unit):
        return currency, Decimal(1)
    name = unit.casefold().replace(" ", "").rstrip(".")
    singular = name.removesuffix("s") or name
    return _SIZES.get(name) or _SIZES.get(singular) or (singular, Decimal(1))


def is_known(unit: str) -> bool:
    return bool(currency_of(unit)) or measure_of(unit)[0] in _SIZES

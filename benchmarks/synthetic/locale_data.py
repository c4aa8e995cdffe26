"""Relations in real words and many languages, from the Unicode CLDR data that Babel ships."""

from collections.abc import Callable

from babel import Locale
from babel.core import get_global
from babel.localedata import exists
from babel.numbers import get_territory_currencies

from benchmarks.synthetic.layouts import Row
from benchmarks.synthetic.overlapping import Relation
from benchmarks.synthetic.values import Language

_LOCALES = ("en",) * 8 + ("de", "fr", "es", "pl", "ru", "zh", "ja", "tr")


def _country(code: str, locale: Locale) -> Row:
    currency = next(iter(get_territory_currencies(code)), "")
    return {"code": code, "country": locale.territories.get(code, ""), "currency": currency}


def _currency(code: str, locale: Locale) -> Row:
    countries = get_global("all_currencies")[code]
    country = locale.territories.get(countries[0], "")
    return {"code": code, "currency": locale.currencies.get(code, ""), "country": country}


def _language(code: str, locale: Locale) -> Row:
    own = Locale(code).languages.get(code, "")
    return {"code": code, "language": locale.languages.get(code, ""), "own name": own}


def _script(code: str, locale: Locale) -> Row:
    return {"code": code, "script": locale.scripts.get(code, "")}


def _zone(zone: str, locale: Locale) -> Row:
    return {"zone": zone, "country": locale.territories.get(get_global("zone_territories")[zone], "")}


def real_relation(language: Language) -> Relation:
    random, english = language.random, Locale("en")
    subjects: list[tuple[Callable[[str, Locale], Row], list[str]]] = [
        (_country, [code for code in map(str, english.territories) if code.isalpha()]),
        (_currency, list(get_global("all_currencies"))),
        (_language, [own for own in map(str, english.languages) if len(own) == 2 and exists(own)]),
        (_script, list(english.scripts)),
        (_zone, list(get_global("zone_territories"))),
    ]
    describe, codes = random.choice(subjects)
    locales = list(map(Locale, dict.fromkeys(_LOCALES)))
    codes = [code for code in sorted(codes) if all(all(describe(code, own).values()) for own in locales)]
    codes = sorted(random.sample(codes, min(random.choice((20, 40, 60)), len(codes))))
    columns = list(describe(codes[0], english))[: random.choice((2, 3, 3))]

    def wording() -> Callable[[int], Row]:
        locale = Locale(random.choice(_LOCALES))
        return lambda number: describe(codes[number], locale)

    return Relation(columns, len(codes), wording)

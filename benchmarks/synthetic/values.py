"""A made-up language, and values in it. Each source spells a value in its own style."""

from calendar import month_abbr, month_name
from collections.abc import Callable
from random import Random
from typing import Any


class Language:
    def __init__(self, random: Random, *, unspaced: bool) -> None:
        self.random, self.unspaced = random, unspaced
        self.space = "" if unspaced else " "
        self.small = [self.coin(1) for _ in range(8)]
        self.common = [self.coin(random.randint(2, 3)) for _ in range(400)]

    def coin(self, syllables: int) -> str:
        choice = self.random.choice
        if self.unspaced:
            return "".join(chr(0x4E00 + 7 * self.random.randrange(1500)) for _ in range(min(syllables, 2)))
        return "".join(
            choice("bdfghklmnprstvz") + choice("aeiou") + choice(("", "", "n", "r")) for _ in range(syllables)
        )

    def word(self) -> str:
        return self.common[int(len(self.common) * self.random.random() ** 2)]

    def proper(self) -> str:
        return self.coin(self.random.randint(2, 3)).title()

    def phrase(self, least: int, most: int, *, titled: bool = False) -> str:
        count = self.random.randint(least, most)
        words = [
            self.random.choice(self.small) if 0 < i < count - 1 and self.random.random() < 0.3
            else self.word().title() if titled or not i else self.word()
            for i in range(count)
        ]  # fmt: skip
        return self.space.join(words)

    def sentence(self) -> str:
        aside = f", {self.phrase(2, 5).lower()}" * (self.random.random() < 0.3)
        return f"{self.phrase(4, 10)}{aside}{'。' if self.unspaced else '.'}"


class Maker:
    """The values of one column."""

    def __init__(self, kind: str, language: Language) -> None:
        self.language, self.random = language, language.random
        self.choices = [
            language.phrase(1, self.random.choice((1, 2))) for _ in range(self.random.randint(3, 9))
        ]
        self.scale = self.random.choice((2, 3, 4, 7))
        self.owners = [_person(self) for _ in range(4 * self.scale)]
        self._make, self._write = KINDS[kind]

    def make(self) -> Any:
        return self._make(self)

    def write(self, value: Any, style: int) -> str:
        return self._write(self, value, style)


def _title(maker: Maker) -> tuple[str, str]:
    language, chance = maker.language, maker.random.random
    title = language.phrase(1, maker.scale + 2, titled=True)
    if chance() < 0.15:
        title += maker.random.choice((", ", " & ", "-", "'s ")) + language.phrase(1, 2, titled=True)
    if chance() < 0.1:
        title += maker.random.choice((" 2", " II", " 451", "!", "?"))
    return title, f": {language.phrase(2, 5, titled=True)}" * (chance() < 0.2)


def _person(maker: Maker) -> tuple[str, str, str]:
    language = maker.language
    middle = maker.random.choice(
        ("", "", "", "", f"{language.proper()[0]}.", language.proper(), language.small[0])
    )
    return language.proper(), middle, language.proper()


def _write_person(maker: Maker, person: tuple[str, str, str], style: int) -> str:
    first, middle, last = person
    if maker.language.unspaced:
        return last[:1] + first
    if style % 6 == 0:
        return f"{last}, {first} {middle}".strip()
    return f"{first[0]}. {last}" if style % 12 == 1 else " ".join(filter(None, person))


def _write_people(maker: Maker, people: list[tuple[str, str, str]], style: int) -> str:
    *others, last = (_write_person(maker, person, 2 - (style % 4 == 0)) for person in people)
    return (", ", " and ", " & ")[style % 3].join(filter(None, (", ".join(others), last)))


def _write_date(maker: Maker, date: tuple[int, int, int], style: int) -> str:
    year, month, day = date
    return (
        f"{month_name[month]} {day}, {year}",
        f"{day} {month_name[month]} {year}",
        f"{month_abbr[month]} {day}, {year}",
        f"{year}-{month:02}-{day:02}",
        f"{day}.{month}.{year}",
    )[style % 5]


def _plain(maker: Maker, value: Any, style: int) -> str:
    return str(value)


KINDS: dict[str, tuple[Callable[[Maker], Any], Callable[[Maker, Any, int], str]]] = {
    "title": (_title, lambda m, v, style: v[0] + v[1] * (style % 3 > 0)),
    "person": (_person, _write_person),
    "owner": (lambda m: m.random.choice(m.owners), _write_person),
    "people": (lambda m: [_person(m) for _ in range(m.random.randint(1, 4))], _write_people),
    "place": (
        lambda m: m.language.space.join(m.language.proper() for _ in range(m.random.choice((1, 1, 2)))),
        _plain,
    ),
    "command": (
        lambda m: m.random.choice("-_").join(m.language.coin(2) for _ in range(m.random.choice((1, 1, 2)))),
        _plain,
    ),
    "code": (
        lambda m: (
            "".join(m.random.choices("ABCDEFGHKLMNPRSTUXZ", k=3))
            + str(m.random.randrange(999)) * (m.scale > 3)
        ),
        _plain,
    ),
    "year": (lambda m: m.random.randint(2020 - 12 * m.scale, 2020), _plain),
    "count": (
        lambda m: m.random.randrange(1, 10**m.scale),
        lambda m, v, style: f"{v:,}" if style % 2 else str(v),
    ),
    "price": (lambda m: m.random.uniform(1, 200), lambda m, v, style: f"{'$' * (m.scale > 2)}{v:.2f}"),
    "date": (
        lambda m: (m.random.randint(1950, 2020), m.random.randint(1, 12), m.random.randint(1, 28)),
        _write_date,
    ),
    "category": (
        lambda m: m.random.choice(m.choices),
        lambda m, v, style: v.lower() if style % 4 == 0 else v,
    ),
    "gloss": (
        lambda m: m.language.phrase(2, 5),
        lambda m, v, style: v if m.random.random() < 0.4 else m.language.phrase(2, 5),
    ),
    "prose": (
        lambda m: None,
        lambda m, v, style: " ".join(m.language.sentence() for _ in range(m.random.choice((1, 1, 2)))),
    ),
}
NAMING_KINDS = ("title", "title", "title", "person", "person", "place", "command", "code")

"""Made-up tasks in which several sites list one kind of thing in real words, and share no row."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, partial
from html import unescape
from pathlib import Path
from random import Random
from typing import NamedTuple

from babel.dates import format_date
from faker import Faker

from benchmarks.synthetic.catalogue import Catalogue
from benchmarks.synthetic.files import write_files
from benchmarks.synthetic.layouts import Row, render_page
from benchmarks.synthetic.sites import write_listing
from benchmarks.synthetic.theme import Theme
from benchmarks.synthetic.values import Language

_DATES = (
    "MMMM d, y", "d MMMM y", "MMM d, y", "y-MM-dd", "M/d/y", "dd.MM.y", "MM/dd/yy", "EEEE, MMMM d, y",
    "EEE d MMM", "MMM d",
)  # fmt: skip
_TIMES = ("{0}:{2:02} PM", "{0}:{2:02}pm", "{1}:{2:02}", "{0}:{2:02} p.m.")
_MONEY = ("${:,.2f}", "${:,.0f}", "£{:,.0f}", "{:.2f} €", "{:,.0f} kr", "USD {:,.0f}", "{:,.0f}")
_LOCALES = ("en_US", "en_US", "en_US", "en_US", "en_CA", "en_AU", "en_IN")
_SMALL_WORDS = ("of", "the", "and", "for", "in", "to", "on", "with")
_CHOICE, _TYPED = re.compile(r"\[([^][]*)\]"), re.compile(r"<(\w+)([ \d]*)>")


class Field(NamedTuple):
    kind: str
    names: list[str]
    ways: list[str]


@cache
def subjects() -> dict[str, list[Field]]:
    _, *blocks = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").strip().split("\n\n")
    return {
        noun: [Field(kind, names.split(", "), ways.split(" | ")) for kind, names, ways in cells]
        for noun, *lines in map(str.splitlines, blocks)
        for cells in [[line.split("; ", 2) for line in lines]]
    }


class Site(Language):
    """Its words are real ones, and it has its own formats."""

    def __init__(self, random: Random) -> None:
        self.faker = Faker(random.choice(_LOCALES))
        self.faker.seed_instance(random.random())
        self.english = Faker("en_US")
        self.english.seed_instance(random.random())
        super().__init__(random, unspaced=False)
        self.small = list(_SMALL_WORDS)
        self.formats = [random.choice(own) for own in (_DATES, _TIMES, _MONEY, ("{}", "{:,}"))]
        self.case: Callable[[str], str] = random.choice((str, str.title))

    def coin(self, syllables: int) -> str:
        return self.english.word()

    def write(self, way: str) -> str:
        way = _CHOICE.sub(lambda found: self.random.choice(found[1].split("/")), way)
        way = self.faker.bothify(way, letters="ABCDEFGHKLMNPRSTUVW")
        way = re.sub(r"{{(\w+)}}", lambda found: self._fake(found[1]), way)
        return _TYPED.sub(lambda found: self._typed(found[1], *map(int, found[2].split())), way)

    def _fake(self, name: str) -> str:
        if name == "bs_word":
            return self.english.bs().split()[-1].title()
        return str(getattr(self.faker if hasattr(self.faker, name) else self.english, name)())

    def _typed(self, kind: str, least: int = 0, most: int = 0) -> str:
        random, case, (day, time, money, number) = self.random, self.case, self.formats
        hour, amount = random.randint(1, 9), least + (most - least) * random.random() ** 2
        writers: dict[str, Callable[[], str]] = {
            "date": lambda: format_date(date(2024, 1, 1) + timedelta(random.randrange(500)), day, "en"),
            "ago": lambda: f"{random.randint(2, 11)} {random.choice(('hours', 'days', 'weeks'))} ago",
            "time": lambda: time.format(hour, hour + 12, random.choice((0, 0, 15, 30))),
            "year": lambda: str(random.randint(1985, 2024)),
            "money": lambda: money.format(round(amount, -2 if least > 500 else 2)),
            "number": lambda: number.format(round(amount)),
            "decimal": lambda: f"{random.uniform(least, most):.1f}",
            "title": lambda: self.phrase(1, 5, titled=True),
            "words": lambda: self.english.bs(),
            "headline": lambda: case(
                f"{self.english.catch_phrase()} {random.choice(self.small)} {self.phrase(2, 6).lower()}"
            ),
            "people": lambda: ", ".join(self.faker.name() for _ in range(random.randint(1, 4))),
            "prose": lambda: " ".join(self.sentence() for _ in range(random.randint(1, 3))),
        }
        return writers[kind]()


def _catalogue(site: Site, noun: str, shown: dict[str, Field]) -> Catalogue:
    random, name = site.random, next(iter(shown))
    makers = {key: partial(site.write, random.choice(field.ways)) for key, field in shown.items()}
    gaps = {key: random.choice((0, 0, 0, 0.1, 0.4)) * (key != name) for key in shown}
    rows = [
        {key: make() for key, make in makers.items() if random.random() >= gaps[key]}
        for _ in range(random.choice((6, 10, 12, 20, 30)))
    ]
    labels = {key: random.choice(field.names) for key, field in shown.items()}
    kinds = {key: field.kind for key, field in shown.items()}
    return Catalogue(noun, kinds, dict(makers), [row for row in rows if len(row) > 1], labels)


def write_subject_task(folder: Path, seed: int) -> None:
    """Three or four sites. The first shows every wanted column, and each shows some that aren't wanted."""
    random = Random(f"subject {seed}")
    noun = list(subjects())[seed % len(subjects())]
    fields = {f"{field.kind}{number}": field for number, field in enumerate(subjects()[noun])}
    name, *others = fields
    wanted = [name, *sorted(random.sample(others, random.randint(2, min(4, len(others)))), key=others.index)]
    columns = {key: random.choice(fields[key].names[:3]).lower() for key in wanted}
    columns = {
        key: column
        for key, column in columns.items()
        if [*columns.values()].count(column) == 1 or key == name
    }
    pages = []
    for number in range(random.randint(3, 4)):
        site = Site(random)
        shown = [
            key for key in others if random.random() < ((0.85 if number else 1) if key in wanted else 0.55)
        ]
        catalogue = _catalogue(site, noun, {key: fields[key] for key in (name, *(shown or others[:1]))})
        if random.random() < 0.2:
            page, rows = render_page(site, catalogue.rows, list(catalogue.kinds), name)
        else:
            # Not every site says in its markup what a field is.
            theme = Theme(site, catalogue if random.random() < 0.85 else replace(catalogue, labels={}))
            listing, rows = write_listing(theme)
            page = theme.page(listing)
        gold: list[Row] = [
            {column: unescape(row.get(key, "")) for key, column in columns.items()}
            | {"_entity": f"{number}.{n}"}
            for n, row in enumerate(rows)
        ]
        pages.append((page, gold))
    write_files(folder, list(columns.values()), columns[name], pages, overlap=False)

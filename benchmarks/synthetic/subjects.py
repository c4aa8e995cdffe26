"""Made-up tasks in which several sites list one kind of thing in real words, and share no row."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from babel.dates import format_date
from faker import Faker

from benchmarks.synthetic.catalogue import Catalogue
from benchmarks.synthetic.clutter import FILLERS, lengthened, surrounding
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
_AGES, _PERIODS = ("{0} {1} ago", "{0} {1} ago", "{0}{2} ago", "{0}{2}"), ("hours", "days", "weeks")
_LOCALES = ("en_US", "en_US", "en_US", "en_US", "en_CA", "en_AU", "en_IN")
_FOREIGN = ("de_DE", "fr_FR", "pl_PL", "es_ES", "nl_NL")
_AUTHORS = (
    ("{0} {1}", ", ", ", "), ("{0} {1}", ", ", " and "), ("{2}. {1}", ", ", ", and "),
    ("{1}, {2}.", ", ", ", & "), ("{1} {2}", ", ", ", "), ("{1}, {2}.", "; ", "; "),
)  # fmt: skip
_CODED = ("code", "place", "gloss")
_CODES = ("########", "<number 1 120>", "?20##-#####-??-?##", "##-???-#####", "??#####", "<title>")
"""Now and then a site writes a field of these kinds as no other does."""
_SMALL_WORDS = ("of", "the", "and", "for", "in", "to", "on", "with")
_CHOICE, _TYPED = re.compile(r"\[([^][]*)\]"), re.compile(r"<(\w+)([ \d]*)>")


class Field(NamedTuple):
    kind: str
    names: list[str]
    ways: list[str]


_FORMER = Field("price", ["Was", "List price", "Regular price", "Former price", "RRP"], [])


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

    def __init__(self, random: Random, *, is_foreign: bool = False) -> None:
        self.is_foreign = is_foreign
        self.faker = Faker(random.choice(_FOREIGN if is_foreign else _LOCALES))
        self.faker.seed_instance(random.random())
        self.english = Faker("en_US")
        self.english.seed_instance(random.random())
        super().__init__(random, unspaced=False)
        self.small = self.small if is_foreign else list(_SMALL_WORDS)
        self.citing = random.choice(_AUTHORS)
        self.formats = [random.choice(own) for own in (_DATES, _TIMES, _MONEY, ("{}", "{:,}"), _AGES)]
        self.case: Callable[[str], str] = random.choice((str, str.title))

    def coin(self, syllables: int) -> str:
        return super().coin(syllables) if self.is_foreign else self.english.word()

    def write(self, way: str) -> str:
        way = _CHOICE.sub(lambda found: self.random.choice(found[1].split("/")), way)
        way = self.faker.bothify(way, letters="ABCDEFGHKLMNPRSTUVW")
        way = re.sub(r"{{(\w+)}}", lambda found: self._fake(found[1]), way)
        return _TYPED.sub(lambda found: self._typed(found[1], *map(int, found[2].split())), way)

    def _people(self) -> str:
        form, comma, last_comma = self.citing
        names = ((self.faker.first_name(), self.faker.last_name()) for _ in range(self.random.randint(1, 5)))
        *others, last = (form.format(first, last, first[0]) for first, last in names)
        return last_comma.join(filter(None, (comma.join(others), last)))

    def _fake(self, name: str) -> str:
        if name == "bs_word":
            return self.english.bs().split()[-1].title()
        return str(getattr(self.faker if hasattr(self.faker, name) else self.english, name)())

    def _typed(self, kind: str, least: int = 0, most: int = 0) -> str:
        random, case, (day, time, money, number, age) = self.random, self.case, self.formats
        hour, amount = random.randint(1, 9), least + (most - least) * random.random() ** 2
        writers: dict[str, Callable[[], str]] = {
            "date": lambda: format_date(date(2024, 1, 1) + timedelta(random.randrange(500)), day, "en"),
            "ago": lambda: age.format(random.randint(2, 11), unit := random.choice(_PERIODS), unit[0]),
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
            "people": lambda: self._people(),
            "prose": lambda: " ".join(self.sentence() for _ in range(random.randint(1, 3))),
        }
        return writers[kind]()


def _maker(site: Site, field: Field) -> Callable[[], str]:
    random = site.random
    if field.kind == "category" and (site.is_foreign or random.random() < 0.4):  # in the site's own terms
        way = random.choice(("???", "?", "<title>", "<title>"))
        return partial(random.choice, [site.write(way) for _ in range(random.randint(2, 6))])
    is_unlike = field.kind in _CODED and random.random() < 0.15
    make = partial(site.write, random.choice(_CODES if is_unlike else field.ways))
    return lengthened(make, site.write, random) if field.kind == "title" and random.random() < 0.4 else make


def _site_rows(
    site: Site, noun: str, shown: dict[str, Field], habits: dict[str, str]
) -> tuple[Catalogue, list[Row]]:
    """What the site shows, and the bare values. `habits` has what most sites put around a field."""
    random, name = site.random, next(iter(shown))
    makers = {key: _maker(site, field) for key, field in shown.items()}
    labels = {key: site.proper() if site.is_foreign else random.choice(f.names) for key, f in shown.items()}
    gaps = {key: random.choice((0, 0, 0, 0.1, 0.4)) * (key != name) for key in shown}
    made = (
        {key: make() for key, make in makers.items() if random.random() >= gaps[key]}
        for _ in range(random.choice((6, 10, 12, 20, 30)))
    )
    rows = [row for row in made if len(row) > 1]
    kinds = {key: field.kind for key, field in shown.items()}
    if "price1" in shown and random.random() < 0.75:
        old = random.choice(("old_price", "old_price", "price9"))
        kinds[old], labels[old], share = "price", random.choice(_FORMER.names), random.choice((0.3, 0.9))
        for row in (row for row in rows if "price1" in row and random.random() < share):
            row[old] = re.sub(
                r"\d+", lambda found: str(int(found[0]) + random.randint(1, 9)), row["price1"], count=1
            )
    written = [row | {"_entity": str(number)} for number, row in enumerate(rows)]
    for key, field in shown.items():
        form = habits[key] if key in habits and random.random() < 0.7 else surrounding(field.kind, random)
        share = random.choice((1, 1, 0.3)) * (random.random() < (0.85 if key in habits else 0.17))
        before, after = form.replace("LABEL", labels[key]).split("{}")
        for row in (row for row in written if key in row and key != "price1" and random.random() < share):
            row[key] = site.write(before) + row[key] + site.write(after)
    # Not every site says in its markup what a field is.
    return Catalogue(noun, kinds, makers, written, labels if random.random() < 0.8 else {}), rows


def _page(site: Site, catalogue: Catalogue) -> tuple[str, list[Row]]:
    is_cited = "people" in catalogue.kinds.values()
    if site.random.random() < (0.5 if is_cited else 0.25) and "old_price" not in catalogue.kinds:
        return render_page(site, catalogue.rows, list(catalogue.kinds), catalogue.name)
    theme = Theme(site, catalogue)
    listing, rows = write_listing(theme)
    return theme.page(listing), rows


def write_subject_task(folder: Path, seed: int) -> None:
    """Three or four sites. The first shows every wanted column, and each shows some that aren't wanted."""
    random = Random(f"subject {seed}")
    noun = list(subjects())[seed % len(subjects())]
    fields = {f"{field.kind}{number}": field for number, field in enumerate(subjects()[noun])}
    name, *others = fields
    wanted = [name, *sorted(random.sample(others, random.randint(2, min(4, len(others)))), key=others.index)]
    wanted[1:1] = ["price1"] * ("price1" in fields and "price1" not in wanted)
    keys = {random.choice(fields[key].names[:3]).lower(): [key] for key in reversed(wanted)}
    keys = dict(sorted(keys.items(), key=lambda item: wanted.index(item[1][0])))
    if "price1" in wanted and random.random() < 0.8:
        keys[random.choice(_FORMER.names).lower()] = ["old_price", "price9"]
    habits = {key: surrounding(fields[key].kind, random) for key in wanted if random.random() < 0.15}
    pages = []
    for number in range(random.randint(3, 4)):
        site = Site(random, is_foreign=random.random() < 0.1)
        chances = {key: (0.85 if number else 1) if key in wanted else 0.55 for key in others}
        shown = {
            key: fields[key]
            for key in (name, *([k for k in others if random.random() < chances[k]] or others[:1]))
        }
        for way in random.sample(FILLERS, random.choice((0, 0, 1, 2, 4))):
            shown[f"gloss{len(shown)}x"] = Field("gloss", [site.proper()], [way])
        catalogue, bare = _site_rows(site, noun, shown, habits)
        page, rows = _page(site, catalogue)
        gold: list[Row] = [
            {column: "".join(own.get(key, "") for key in keys[column]) for column in keys}
            | {"_entity": f"{number}.{n}"}
            for n, row in enumerate(rows)
            for own in [bare[int(row["_entity"])]]
        ]
        pages.append((page, gold))
    write_files(folder, list(keys), next(iter(keys)), pages, overlap=False)

"""What a made-up site lists: its fields, wanted or not, and their values."""

from collections.abc import Callable
from dataclasses import dataclass, field

from benchmarks.synthetic.layouts import Row
from benchmarks.synthetic.values import Language, Maker

# The first kind names the record. A kind given twice makes fields that only their place tells apart.
_GENRES = {
    "product": "title price rating count count category code gloss",
    "job": "title place place date date category price prose",
    "member": "person category place email phone phone gloss year",
    "case": "parties docket docket date date owner count category",
    "post": "title date category owner prose count",
    "dish": "title price prose category count",
    "paper": "title people category year count code",
}
_WORDY = ("place", "category", "owner", "gloss", "people")
_PHONES = ("({}) {}", "+9 {} {}", "{}-{}")
_DOCKETS = ("{}-{:04}", "{}-cv-{}", "A{}/{}")
_MONEY = ("${:,.2f}", "£{:.2f}", "{:.2f} €", "{:,.0f} kr", "USD {:,.0f}", "{:.0f}")


@dataclass(frozen=True)
class Catalogue:
    noun: str
    kinds: dict[str, str]
    """By field. The first field names the record."""
    makers: dict[str, Callable[[], str]]
    rows: list[Row]
    """A missing value has no key."""
    labels: dict[str, str] = field(default_factory=dict)
    """What the site calls its fields, if it uses real words."""

    def role(self, name: str) -> str:
        """For a class name."""
        return self.labels[name].lower().replace(" ", "-") if name in self.labels else self.kinds[name]

    @property
    def name(self) -> str:
        return next(iter(self.kinds))

    def other_rows(self, count: int) -> list[Row]:
        return [{name: make() for name, make in self.makers.items()} for _ in range(count)]


def _maker(kind: str, language: Language, money: str) -> Callable[[], str]:
    random, style = language.random, language.random.randrange(60)
    number, host, dearest = random.randint, language.coin(2), random.choice((30, 200, 4000))
    own = {
        "price": lambda: money.format(random.uniform(3, dearest)),
        "rating": lambda: str(number(25, 50) / 10),
        "email": lambda: f"{language.coin(2)}.{language.coin(2)}@{host}.example",
        "phone": lambda: _PHONES[style % 3].format(number(200, 999), number(1000, 9999)),
        "docket": lambda: _DOCKETS[style % 3].format(number(10, 24), number(1, 9999)),
        "parties": lambda: f"{language.phrase(1, 4, titled=True)} v. {language.proper()}",
    }
    if kind in own:
        return own[kind]
    maker = Maker(kind, language)
    return lambda: maker.write(maker.make(), style)


def make_catalogue(language: Language) -> Catalogue:
    random = language.random
    noun, money = random.choice([*_GENRES, "product"]), random.choice(_MONEY)
    naming, usual, *others = _GENRES[noun].split()
    chosen = [naming, usual, *random.sample(others, random.randint(1, min(len(others), 5)))]
    kinds = {f"{kind}{number}": kind for number, kind in enumerate(chosen)}
    makers = {name: _maker(kind, language, money) for name, kind in kinds.items()}
    # A reader could not tell which of two like fields is the missing one, so at most one of them ever is.
    wordy = [name for name, kind in kinds.items() if kind in _WORDY]
    steady = {f"{naming}0", *wordy[:-1], *(f for f, kind in kinds.items() if chosen.count(kind) > 1)}
    gaps = {name: 0 if name in steady else random.choice((0, 0, 0.1, 0.3)) for name in kinds}
    size, on_sale = random.randint(8, 40), random.choice((0, 0.15, 0.4, 0.9)) * (usual == "price")
    rows: dict[str, Row] = {}
    while len(rows) < size:
        row = {name: make() for name, make in makers.items() if random.random() >= gaps[name]}
        if "price1" in row and random.random() < on_sale:
            amount = float("".join(c for c in row["price1"] if c in "0123456789."))
            row["old_price"] = money.format(amount * random.uniform(1.2, 1.8) + 1)
        if len(row) > 1:  # a bare name could as well be an advert
            rows[row[f"{naming}0"]] = row
    return Catalogue(noun, kinds | ({"old_price": "old_price"} if on_sale else {}), makers, [*rows.values()])

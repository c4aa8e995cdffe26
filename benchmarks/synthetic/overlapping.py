"""Overlapping lists whose sources word a column each for itself, some in another language."""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random
from string import digits
from typing import NamedTuple

from benchmarks.synthetic.files import write_files
from benchmarks.synthetic.layouts import LAYOUTS, Row, render_page
from benchmarks.synthetic.quirks import QUIRKS
from benchmarks.synthetic.values import Language, Maker

_SHARED_KINDS = ("category", "code", "count", "date", "owner", "person", "place", "price", "year", "year")
_NAMING_KINDS = ("code", "code", "command", "command", "count", "person", "place", "title")
_LOOKALIKES = {
    "count": ["year", "price", ""],
    "owner": ["place", ""],
    "person": ["place", ""],
    "price": ["count", ""],
    "year": ["count", "count", "year", "date", "price"],
}
"""What a source that lacks a column may have in its place."""
_BETWEEN_ENTRIES = re.compile(r"</li>(?=<li>|</[uo]l><h)|<br>(?=[^<]*<br>)|\n(?=[*\d])")


class Relation(NamedTuple):
    columns: list[str]
    """The first names a thing."""
    size: int
    wording: Callable[[], Callable[[int], Row]]
    """Makes up one source's way of writing each thing."""


def coined_relation(language: Language) -> Relation:
    random = language.random
    kinds = [random.choice(_NAMING_KINDS), *random.sample(_SHARED_KINDS, random.choice((0, 0, 1, 1, 2)))]
    makers = {f"{kind}{number}": Maker(kind, language) for number, kind in enumerate(kinds)}
    name, size = next(iter(makers)), random.choice((15, 25, 40, 60))
    things = [{column: maker.make() for column, maker in makers.items()} for _ in range(size)]
    if kinds[0] in ("title", "person", "place") and random.random() < 0.3:  # some are from abroad
        abroad = Language(random, unspaced=True)
        for thing in random.sample(things, size // 5):
            thing[name] = Maker(kinds[0], abroad).make()
    things = list({str(thing[name]): thing for thing in things}.values())
    least, most = random.choice(((1, 2), (1, 3), (2, 6), (4, 12)))
    meanings = [language.phrase(least, most) for _ in things]
    has_meaning = len(kinds) == 1 or random.random() < 0.7

    def wording() -> Callable[[int], Row]:
        styles = {column: random.randrange(60) for column in makers}
        is_foreign, kept = random.random() < 0.25, random.choice((0, 0.3, 0.6, 0.9, 1))
        own = Language(random, unspaced=random.random() < 0.5) if is_foreign else language
        ending, is_lower = random.choice(("", "", ".")), random.random() < 0.3

        def write(number: int) -> Row:
            row = {c: maker.write(things[number][c], styles[c]) for c, maker in makers.items()}
            words = (word if random.random() < kept else own.word() for word in meanings[number].split())
            meaning = own.phrase(least, most) if is_foreign else " ".join(words).capitalize()
            return row | {"meaning": (meaning.lower() if is_lower else meaning) + ending * (most > 3)}

        return write

    return Relation([*makers, *["meaning"] * has_meaning], len(things), wording)


def _with_remarks(page: str, language: Language) -> str:
    """Some lists have entries that are no records."""
    random, start = language.random, page.index("</h1>")
    for _ in range(random.choice((0, 0, 1, 2, 4))):
        words = random.choice((language.phrase(1, 3), language.phrase(2, 7), language.sentence()))
        words += random.choice(("", "", "", f" ({language.phrase(1, 2)})", f" {random.randint(1, 2020)}"))
        if places := list(_BETWEEN_ENTRIES.finditer(page, start)):
            place = random.choice((places[-1], random.choice(places)))
            remark = {"</li>": f"<li>{words}</li>", "<br>": f"{words}<br>"}.get(place[0], f"{words}\n")
            page = page[: place.end()] + remark + page[place.end() :]
    return page


def write_overlapping_task(
    folder: Path, seed: int, make_relation: Callable[[Language], Relation] = coined_relation, sources: int = 0
) -> None:
    language = Language(random := Random(f"overlapping {seed}"), unspaced=False)
    columns, size, wording = make_relation(language)
    pages = []
    for source in range(sources or random.randint(3, 6)):
        shown = [c for n, c in enumerate(columns) if n < 2 or not source or random.random() < 0.7]
        listed = random.sample(range(size), max(int(size * random.uniform(0.3, 0.95)), min(size, 8)))
        write = wording()
        rows = [
            {column: value for column, value in write(thing).items() if column in shown}
            | {"_entity": str(thing)}
            for thing in (sorted(listed) if random.random() < 0.5 else listed)
        ]
        for column in sorted(set(columns) - set(shown)):
            if kind := random.choice(_LOOKALIKES.get(column.rstrip(digits), [""])):
                maker, style = Maker(kind, language), random.randrange(60)
                shown.append(other := f"other {column}")
                rows = [row | {other: maker.write(maker.make(), style)} for row in rows]
        page, rows = render_page(language, rows, shown, columns[0], LAYOUTS + QUIRKS)
        pages.append(
            (
                _with_remarks(page, language),
                [{c: v for c, v in row.items() if not c.startswith("other ")} for row in rows],
            )
        )
    write_files(folder, columns, columns[0], pages)

"""Made-up tasks in the corpus's format, with layouts and kinds of column that the corpus has few of."""

from pathlib import Path
from random import Random

from benchmarks.synthetic.files import write_files
from benchmarks.synthetic.layouts import render_page
from benchmarks.synthetic.values import KINDS, NAMING_KINDS, Language, Maker


def write_task(folder: Path, seed: int, sources: int = 0, records: int = 0) -> None:
    """The seed picks the number of sources and of records, unless they are given."""
    random = Random(seed)
    language = Language(random, unspaced=random.random() < 0.12)
    kinds = [random.choice(NAMING_KINDS), *random.sample(sorted(KINDS), random.choice((1, 2, 2, 3, 3, 4)))]
    if random.random() < 0.1:
        kinds[1:] = ["owner"]
    makers = {f"{kind}{number}": Maker(kind, language) for number, kind in enumerate(kinds)}
    name = next(iter(makers))
    columns = list(makers)
    if random.random() < 0.25:
        columns[:2] = columns[1::-1]
    size = records or random.choice((8, 12, 20, 30, 45))
    things = [{column: maker.make() for column, maker in makers.items()} for _ in range(size * 3 // 2)]
    things = list({str(thing[name]): thing for thing in things}.values())
    optional = {column: random.choice((0, 0, 0, 0.1, 0.3)) for column in columns if column != name}
    count = sources or random.choice((1, 1, 2, 3, 3, 4, 5))
    pages = []
    for source in range(count):
        shown = [c for c in columns if c == name or not source or random.random() < 0.8]
        styles = {column: random.randrange(60) for column in shown}
        length = max(int(size * random.uniform(0.6, 1.1)), 6)
        listed = random.sample(range(len(things)), min(records or length, len(things)))
        rows = [
            {
                column: makers[column].write(things[thing][column], styles[column])
                for column in shown
                if random.random() >= optional.get(column, 0)
            }
            | {"_entity": str(thing)}
            for thing in listed
        ]
        pages.append(render_page(language, rows, shown, name))
    write_files(folder, columns, name, pages)

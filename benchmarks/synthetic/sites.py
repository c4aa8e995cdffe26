"""Made-up tasks of one page each, filled from a template as shops, job boards and directories are."""

from itertools import groupby
from pathlib import Path
from random import Random

from benchmarks.synthetic.catalogue import make_catalogue
from benchmarks.synthetic.files import write_files
from benchmarks.synthetic.layouts import Row
from benchmarks.synthetic.listings import cards, table
from benchmarks.synthetic.theme import Theme
from benchmarks.synthetic.values import Language


def write_listing(theme: Theme) -> tuple[str, list[Row]]:
    """The list's markup, and the rows in its order."""
    random, language, kinds, rows = theme.random, theme.language, theme.catalogue.kinds, theme.catalogue.rows
    groupable = [f for f, kind in kinds.items() if kind in ("category", "year") and all(f in r for r in rows)]
    grouped = groupable[0] if groupable and theme.chance(0.4) else ""
    rows = sorted(rows, key=lambda row: row.get(grouped, ""))
    fields = [field for field in kinds if field not in (grouped, "old_price")]
    is_table = theme.chance(0.3)
    section = table(theme, fields) if is_table else cards(theme, fields, is_flat=theme.chance(0.18))
    length = random.choice((len(rows), len(rows), len(rows), len(rows) // 3 + 2))
    heading = theme.element("h2", "heading") if grouped or length < len(rows) else ""
    form = random.choice(("{}", theme.element("section div", "group"))).format(heading + "{}")
    parts = []
    for title, own in groupby(enumerate(rows), lambda item: item[1].get(grouped, item[0] // length)):
        titles = [title if grouped else language.phrase(1, 3)] * bool(heading)
        parts.append(form.format(*titles, section([row for _, row in own])))
    if is_table and theme.chance(0.3):  # the same template, under other headers
        theme.labels = {field: language.proper() for field in fields}
        other = section(theme.catalogue.other_rows(random.randint(4, 12)))
        parts.insert(random.choice((0, len(parts))), f"<h2>{language.phrase(1, 3)}</h2>{other}")
    return "".join(parts), rows


def write_site_task(folder: Path, seed: int) -> None:
    """One page of 8 to 40 records, of which 2 to 6 columns are wanted."""
    random = Random(f"site {seed}")
    language = Language(random, unspaced=random.random() < 0.06)
    catalogue = make_catalogue(language)
    theme = Theme(language, catalogue)
    listing, rows = write_listing(theme)
    name, *others = (field for field in catalogue.kinds if sum(field in row for row in rows) >= 3)
    wanted = random.sample(others, min(len(others), random.choice((1, 2, 2, 3, 3, 4, 5))))
    columns = [name, *sorted(wanted, key=others.index)]
    gold = [{c: row.get(c, "") for c in columns} | {"_entity": str(n)} for n, row in enumerate(rows)]
    write_files(folder, columns, name, [(theme.page(listing), gold)])

"""A made-up table, of any size."""

from pathlib import Path
from random import Random

from benchmarks.synthetic.values import Language, Maker
from extraction.formats import write_csv

_KINDS = ("title", "person", "place", "year", "price")


def write_table(folder: Path, rows: int, columns: int = len(_KINDS), sources: int = 1) -> list[str | Path]:
    """Returns the arguments with which `webextract extract` reads it. Several sources list the same rows."""
    language = Language(random := Random(1), unspaced=False)
    makers = [Maker(_KINDS[column % len(_KINDS)], language) for column in range(columns)]
    names = [f"{language.proper()} {_KINDS[column % len(_KINDS)]}" for column in range(columns)]
    values = [[maker.write(maker.make(), 2) for maker in makers] for _ in range(rows)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "seeds.csv").write_bytes(write_csv(names, values[1:4], for_spreadsheet=False))
    pages = [folder / f"{source}.html" for source in range(sources)]
    for page in pages:
        lines = (f"<tr><td>{'</td><td>'.join(row)}</td></tr>\n" for row in random.sample(values, rows))
        head = f"<tr><th>{'</th><th>'.join(names)}</th></tr>"
        page.write_text(f"<h1>{page.stem}</h1><table>{head}{''.join(lines)}</table>", encoding="utf-8")
    return ["--seeds", folder / "seeds.csv", "--output", folder / "table.csv", *pages]

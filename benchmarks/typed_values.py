"""The share of a corpus's dates, times, numbers and amounts of money that are parsed.

    python -m benchmarks.typed_values CORPUS [--sample 200] [--unparsed]

Each column of each page's right answers is typed as a run would type it, under the type that its task states.
"""

import argparse
import csv
import json
import random
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from extraction.loading.reading import read_page
from extraction.types import Snapshot, ValueType
from extraction.values.formats import type_values
from extraction.values.parse import Context
from extraction.values.typed import Typed

TYPES = ("date", "datetime", "time", "number", "money")
# The corpus does not say when its pages were fetched, and "3 days ago" needs some day to count from.
FETCHED_AT = datetime(2031, 6, 15, 12)


class Outcome(NamedTuple):
    place: str
    type: ValueType
    text: str
    typed: Typed | None


def outcomes(corpus: Path) -> Iterator[Outcome]:
    for gold in sorted(corpus.glob("sites/*/gold/*.csv")):
        task = gold.parents[1]
        types = json.loads((task / "task.json").read_bytes())["types"]
        page = read_page(Snapshot("", next(task.glob(f"pages/{gold.stem}.*")).read_bytes()))
        with gold.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        for column, kind in types.items():
            texts = [row[column] for row in rows if row[column] and kind in TYPES]
            typed = type_values(texts, kind, Context(page.language, FETCHED_AT)).values
            yield from (Outcome(f"{task.name}/{gold.stem} {column}", kind, t, typed.get(t)) for t in texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="print so many parsed cells, to be checked")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--unparsed", action="store_true", help="print the cells that are not parsed")
    arguments = parser.parse_args()
    cells = list(outcomes(arguments.corpus))
    parsed = [cell for cell in cells if cell.typed]
    shown = random.Random(arguments.seed).sample(parsed, min(arguments.sample, len(parsed)))
    shown += [cell for cell in cells if arguments.unparsed and not cell.typed]
    for place, _, text, typed in sorted(shown, key=lambda cell: cell.place):
        print(
            place, text, f"{'~' * typed.is_approximate}{typed.form} {typed.unit}" if typed else "", sep=" | "
        )
    print("type      cells parsed share")
    for kind in (*TYPES, "all"):
        if own := [cell for cell in cells if kind in (cell.type, "all")]:
            count = sum(bool(cell.typed) for cell in own)
            print(f"{kind:8} {len(own):6} {count:6} {100 * count / len(own):5.1f}")


if __name__ == "__main__":
    main()

"""Accuracy on made-up tasks stays above a floor. The figures of docs/accuracy.md come from real pages."""

import csv
import json
from collections import Counter, defaultdict
from itertools import count
from statistics import mean

import pytest

from benchmarks.synthetic import write_task
from extraction import Examples, extract

FIRST_SEED = 10_000
"""Far above the seeds of the tasks that the reranker is fitted on."""
SURE = 0.9

# Kind: the number of tasks, their sources, and whether a page is of that kind.
KINDS = {
    "overlapping lists": (12, 3, lambda page: "<table>" not in page and "<section>" not in page),
    "cards": (16, 1, lambda page: "<section>" in page),
    "tables": (16, 1, lambda page: "<table>" in page),
}
# Kind: field F1, row F1, and the share of the sure cells that are right, in per cent. Each is a little
# under the worst figure of five trials in which every weight of the reranker was off by 10 or 20% at random.
FLOORS = {
    "overlapping lists": (83, 65, 86),
    "cards": (97, 93, 98),
    "tables": (92, 88, 93),
}


@pytest.mark.parametrize("kind", KINDS)
def test_three_examples_give_a_table_above_the_floor(kind, tmp_path):
    tasks = [_score(folder) for folder in _tasks(tmp_path, *KINDS[kind])]
    # An engine that is sure of nothing would pass the last floor.
    assert sum(each["sure cells"] for each in tasks) > sum(each["cells"] for each in tasks) / 2
    # Means over tasks, so that one long page cannot decide.
    figures = (
        mean(200 * each["right cells"] / (each["cells"] + each["wanted cells"]) for each in tasks),
        mean(200 * each["right rows"] / (each["rows"] + each["wanted rows"]) for each in tasks),
        mean(100 * each["right sure cells"] / each["sure cells"] for each in tasks if each["sure cells"]),
    )
    report = "{}: field F1 {:.1f}, row F1 {:.1f}, sure cells right {:.1f}".format(kind, *figures)
    print(report)
    assert all(figure >= floor for figure, floor in zip(figures, FLOORS[kind], strict=True)), report


def _tasks(root, number, sources, is_of_kind):
    """The first tasks whose pages are all of one kind."""
    folders, seeds = [], count(FIRST_SEED)
    while len(folders) < number:
        seed = next(seeds)
        write_task(folder := root / str(seed), seed, sources=sources, records=15)
        if all(is_of_kind(page.read_text("utf-8")) for page in folder.glob("pages/*")):
            folders.append(folder)
    return folders


def _score(folder):
    """Counts the merged table's cells and rows, apart from the examples'. Any source's spelling is right."""
    columns = json.loads((folder / "task.json").read_bytes())["columns"]
    gold = [
        list(csv.DictReader(path.read_text("utf-8").splitlines())) for path in sorted(folder.glob("gold/*"))
    ]
    things = defaultdict(set)
    for row in (row for rows in gold for row in rows):
        things[row["_entity"]] |= {(column, row[column]) for column in columns if row[column]}
    # A user picks full rows, and not three neighbours.
    given = sorted(gold[0][::3] + gold[0][1::3], key=lambda row: -sum(bool(row[c]) for c in columns))[:3]
    examples = Examples(tuple(columns), tuple(tuple(row[column] for column in columns) for row in given))
    table = extract(examples, sorted(folder.glob("pages/*")))

    read = [{(column, cell.value) for column, cell in row.cells.items()} for row in table.rows]
    pairs = sorted((-len(cells & things[t]), r, t) for r, cells in enumerate(read) for t in things)
    matches = {}
    for overlap, row, thing in pairs:
        if overlap and row not in matches and thing not in matches.values():
            matches[row] = thing

    counts, skipped = Counter(), {row["_entity"] for row in given}
    for thing in things.keys() - skipped:
        counts.update({"wanted rows": 1, "wanted cells": len(dict(things[thing]))})
    for position, cells in enumerate(read):
        if (thing := matches.get(position)) in skipped:
            continue
        wanted = things.get(thing, set())
        sure = {
            (column, value)
            for column, value in cells
            if table.rows[position].cells[column].confidence >= SURE
        }
        counts.update({"cells": len(cells), "right cells": len(cells & wanted)})
        counts.update({"sure cells": len(sure), "right sure cells": len(sure & wanted)})
        counts.update({"rows": 1, "right rows": int(cells <= wanted and len(cells) == len(dict(wanted)))})
    return counts

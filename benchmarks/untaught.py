"""How well sites are read that hold no example.

    python -m benchmarks.untaught CORPUS [--rerankers FOLDER] [--matchers FOLDER] [--measures NAME ...]

With the folders that benchmarks.fit_reranker and benchmarks.fit_matcher wrote, each task is judged by
weights that were fitted without it.
"""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from benchmarks.corpus import Trial, as_scored, fold_of, judged_by, scorer, task_folders
from benchmarks.matching_samples import Gold
from extraction.corrections import Teach
from extraction.labels.matching import weights
from extraction.labels.matching.proposal import distinct_lists
from extraction.pipeline import extract_pages, warm_up
from extraction.records.outline import Outline
from extraction.saved.cache import RunCache
from extraction.types import Examples, Extraction, SourceResult
from extraction.values.words import words_of

_DRAWS = 3
_SURE, _STANDS = 0.9, 0.5
_WANTED_LIST = 0.75
"""The F1 of the values that a list holds, from which it counts as the wanted one."""

Figures = list[tuple[str, str, float]]
"""Each has its measure, its page and its value."""


class Folds(NamedTuple):
    rerankers: Path | None
    matchers: Path | None

    @contextmanager
    def without(self, trial: Trial) -> Iterator[None]:
        own = self.matchers and weights.read_weights(self.matchers / str(fold_of(trial)))
        with (
            judged_by(trial, self.rerankers),
            patch.object(weights, "fitted", lambda: own) if own else nullcontext(),
        ):
            yield


def examples_from_one_site(trial: Trial) -> Figures:
    """Then one answer for each matched source; and again with a page of another task among the sources."""
    cache = RunCache()
    table = trial.run(cache=cache)
    untaught = [
        n for n, rows in enumerate(trial.task.gold) if all(r["_entity"] not in trial.seeds for r in rows)
    ]
    found = _field_f1(trial, table, "field F1", trial.seeds)
    found += [("untaught F1", *found[number][1:]) for number in untaught]
    found += _sure_cells(trial, table, trial.seeds)
    answers = [_answer(trial, n, source) for n, source in enumerate(table.sources) if source.matching]
    return found + _field_f1(trial, trial.run(cache=cache, corrections=answers), "answered F1", trial.seeds)


def names_only(trial: Trial) -> Figures:
    if trial.draw:
        return []
    table = extract_pages(Examples(tuple(trial.task.columns)), trial.pages)
    cells = [(f"names only: {name}", page, value) for name, page, value in _sure_cells(trial, table, {})]
    return _field_f1(trial, table, "names only F1", {}) + cells


def strangers(trial: Trial) -> Figures:
    """The taught page, with a page of each other task in turn."""
    taught = next(
        n for n, rows in enumerate(trial.task.gold) if any(r["_entity"] in trial.seeds for r in rows)
    )
    found, folders = [], [f for f in task_folders(trial.corpus, ["sites"]) if f != trial.folder]
    pages, examples = trial.pages, trial.examples
    for number, folder in list(enumerate(folders))[trial.draw :: _DRAWS]:
        others = Trial(trial.corpus, folder, 0).pages
        page = others[(number + len(trial.folder.name)) % len(others)]
        table = extract_pages(examples, [pages[taught], page])
        rows = (row for row in table.rows if any(source == 1 for source, _ in row.records))
        stands = any(cell.confidence >= _STANDS for row in rows for cell in row.cells.values())
        found.append(
            ("stranger gives no row", f"{trial.task.name} + {folder.name}.{page.name}", 100.0 * (not stands))
        )
    return found


def main_lists(trial: Trial) -> Figures:
    found = []
    for number, page in enumerate(trial.pages if not trial.draw else ()):
        gold = Gold(page, trial.task, number)
        are_wanted = [
            gold.rows_of(source.lists[n])[1] >= _WANTED_LIST for source, n in distinct_lists(Outline(page))
        ]
        found += [(f"list among first {n}", page.name, 100.0 * any(are_wanted[:n])) for n in (1, 3)]
    return found


def _field_f1(trial: Trial, table: Extraction, measure: str, seeds: Any) -> Figures:
    per_page, _ = trial.score.score(trial.task, seeds, as_scored(table))
    return [(measure, f"{trial.task.name}.{p.name}", f1) for p, f1 in zip(trial.pages, per_page, strict=True)]


def _sure_cells(trial: Trial, table: Extraction, seeds: Any) -> Figures:
    """Of the whole table, as the scorer counts, and of the matched sources' rows alone."""
    found, scored = [], as_scored(table)
    matched = [
        row
        for row, own in zip(scored["rows"], table.rows, strict=True)
        if table.sources[own.records[0][0]].matching
    ]
    for name, rows in (("", scored["rows"]), ("matched ", matched)):
        for _, confidence, is_right in trial.score.score(trial.task, seeds, scored | {"rows": rows})[1].cells:
            found.append((f"{name}cells that are sure", "", 100.0 * (confidence >= _SURE)))
            found += [(f"{name}sure cells right", "", 100.0 * is_right)] * (confidence >= _SURE)
            found += [
                (f"matched cells right at 0.{min(int(confidence * 10), 9)}", "", 100.0 * is_right)
            ] * bool(name)
    return found


def _answer(trial: Trial, number: int, source: SourceResult) -> Teach:
    """For each column the user clicks the candidate that is right in most of the shown records, or none."""
    assert source.matching
    gold, columns = Gold(trial.pages[number], trial.task, number), {}
    rows = [gold.row_in("".join(words_of(text))) for text in source.matching.records]
    for name, column in source.matching.columns.items():
        right = [gold.rows[row].get(name, "") if row is not None else "" for row in rows]
        columns[name] = max(
            (column.values, ("",) * len(rows), *column.alternatives),
            key=lambda own: sum("".join(words_of(a)) == b for a, b in zip(own, right, strict=True)),
        )
    return Teach(
        source.name,
        tuple(tuple(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)),
    )


MEASURES: dict[str, Callable[[Trial], Figures]] = {
    "examples": examples_from_one_site,
    "names": names_only,
    "strangers": strangers,
    "lists": main_lists,
}


def _run(measure: str, folds: Folds, trial: Trial) -> Figures:
    with folds.without(trial):
        return MEASURES[measure](trial)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--measures", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--rerankers", type=Path)
    parser.add_argument("--matchers", type=Path)
    parser.add_argument("--worst", type=int, default=3, help="how many of the worst pages to name")
    args = parser.parse_args()
    scorer(args.corpus)
    warm_up()
    for measure in args.measures:
        folders = task_folders(args.corpus, ["sites", "pages"] if measure == "lists" else ["sites"])
        trials = [Trial(args.corpus, folder, draw) for folder in folders for draw in range(_DRAWS)]
        with threadpool_limits(1), Pool() as pool:
            found = pool.map(partial(_run, measure, Folds(args.rerankers, args.matchers)), trials, 1)
        _show([figure for own in found for figure in own], args.worst)


def _show(figures: Figures, count: int) -> None:
    by_measure: dict[str, dict[str, list[float]]] = {}
    for measure, page, value in figures:
        by_measure.setdefault(measure, {}).setdefault(page, []).append(value)
    for measure, pages in sorted(by_measure.items()):
        values = [value for own in pages.values() for value in own]
        worst = sorted((mean(own), page) for page, own in pages.items() if page and mean(own) < 100)[:count]
        print(
            f"{measure:42} {mean(values):5.1f} of {len(values):<6}",
            *(f"{p} {v:.0f}," for v, p in worst),
            flush=True,
        )


if __name__ == "__main__":
    main()

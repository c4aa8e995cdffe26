"""The scorer's figures, in one process, with parts of the model switched off on request.

    python -m benchmarks.accuracy CORPUS [--folds FOLDER] [--without PART] [--method NAME]

With --folds, each task is judged by a reranker that was fitted without it.
"""

import argparse
import time
from contextlib import nullcontext
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.corpus import KINDS, Trial, as_scored, judged_by, scorer, task_folders, trials_of
from extraction.labels.shared_rows import FromSharedRows
from extraction.pipeline import warm_up
from extraction.rerank import auto
from extraction.training import rounds
from extraction.training.problem import Problem
from extraction.training.profiles import Odds

_FIGURES = ("field_f1", "table_f1", "row_f1", "merged_share", "seconds")
_PARTS: dict[str, tuple[Any, str, Any]] = {
    "agreement": (Problem, "cliques", []),
    "passing": (FromSharedRows, "labels", lambda *_: []),
    "profiles": (Odds, "added_to", lambda _, scores: scores),
    "separators": (rounds, "cut_at", lambda _, prior: prior),
    "reranker": (auto, "under_rules", lambda case, *_: case.round.fields),
}


class Outcome(NamedTuple):
    task: str
    figures: tuple[float, ...]
    cells: list[tuple[str, float, bool]]


def measure(trial: Trial, method: str = "auto", folds: Path | None = None, without: str = "") -> Outcome:
    _ = trial.pages  # read before the clock starts
    with judged_by(trial, folds), patch.object(*_PARTS[without]) if without else nullcontext():
        start = time.process_time()
        result = as_scored(trial.run(method))
        seconds = time.process_time() - start
    per_page, table = trial.score.score(trial.task, trial.seeds, result)
    merged = trial.score.merged_share(trial.task, trial.score.guesses(result["rows"]))
    figures = (mean(per_page), table.cell_f1, table.row_f1, merged, seconds)
    return Outcome(trial.task.name, figures, table.cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="the folder that benchmarks.fit_reranker wrote")
    parser.add_argument("--without", choices=_PARTS, default="")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--tasks", type=Path, help="take the tasks that benchmarks.made_up wrote here")
    parser.add_argument("--draws", type=int, default=5)
    args = parser.parse_args()
    warm_up()
    draws = [(draw, 3) for draw in range(args.draws)]
    for kind in sorted(own.name for own in args.tasks.iterdir()) if args.tasks else args.kinds:
        folders = task_folders(args.tasks or args.corpus, [kind])
        trials = [trial for folder in folders for trial in trials_of(args.corpus, folder, draws)]
        with Pool() as pool:
            run = partial(measure, method=args.method, folds=args.folds, without=args.without)
            outcomes = pool.map(run, trials, args.draws)
        tasks = [outcomes[start : start + args.draws] for start in range(0, len(outcomes), args.draws)]
        for own in tasks:
            print(f"{own[0].task:32}", _means(own))
        figures = scorer(args.corpus).confidence_figures([cell for own in outcomes for cell in own.cells])
        figures["worst_task"] = min(mean(outcome.figures[0] for outcome in own) for own in tasks)
        print(f"{kind.upper():32}", _means(outcomes), *(f"{k} {v:.1f} " for k, v in figures.items()))


def _means(outcomes: list[Outcome]) -> str:
    columns = zip(*(outcome.figures for outcome in outcomes), strict=True)
    return " ".join(f"{name} {mean(values):5.1f} " for name, values in zip(_FIGURES, columns, strict=True))


if __name__ == "__main__":
    main()

"""Fit the reranker, and one more network per fold of the tasks that has never seen that fold.

    python -m benchmarks.fit_reranker CORPUS [--folds FOLDER] [--from-scratch]

It learns from draws of examples that the scorer doesn't use, and from made-up tasks. The reranker's own
verdicts feed the next round, so after a change to its features run this twice, the first time from scratch.
"""

import argparse
import json
import tempfile
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from benchmarks.corpus import FOLDS, Trial, fold_of, task_folders
from benchmarks.network_fitting import fit_network
from benchmarks.samples import Samples, collect, join
from benchmarks.synthetic import write_tasks
from extraction.rerank import network as reranker

_DRAWS = ((5, 3), (6, 3), (7, 3), (8, 5))
_MADE_UP_TASKS = 160
_MADE_UP_WEIGHT = 0.4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="write the folds' networks here, for benchmarks.accuracy")
    parser.add_argument("--from-scratch", action="store_true", help="don't consult the present referee")
    args = parser.parse_args()
    real = [Trial(args.corpus, folder, *draw) for folder in task_folders(args.corpus) for draw in _DRAWS]
    with tempfile.TemporaryDirectory() as scratch, Pool() as pool:
        made_up = [Trial(args.corpus, f, 0) for f in write_tasks(Path(scratch), range(_MADE_UP_TASKS))]
        found = pool.map(partial(collect, has_referee=not args.from_scratch), real + made_up, 1)
    lessons = [(fold_of(trial), own) for trial, own in zip(real, found, strict=False) if own]
    lessons += [
        (-1, own._replace(weights=own.weights * _MADE_UP_WEIGHT)) for own in found[len(real) :] if own
    ]
    _fit(lessons, None, Path(reranker.__file__).with_suffix(".json"))
    for fold in range(FOLDS) if args.folds else ():
        args.folds.mkdir(parents=True, exist_ok=True)
        _fit(lessons, fold, args.folds / f"{fold}.json")


def _fit(lessons: list[tuple[int, Samples]], left_out: int | None, path: Path) -> None:
    network = fit_network(join([own for fold, own in lessons if fold != left_out]))
    *rows, bias = network.hidden.round(3).tolist()
    features = ",\n".join(
        f"{json.dumps(name)}: {row}" for name, row in zip(network.features, rows, strict=True)
    )
    output = network.output.round(4).tolist()
    path.write_text(
        f'{{"features": {{\n{features}}},\n"bias": {bias},\n"output": {output}}}\n', encoding="utf-8"
    )


if __name__ == "__main__":
    main()

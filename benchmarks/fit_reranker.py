"""Fit the reranker from nothing, and write extraction/rerank/weights.json.

    python -m benchmarks.fit_reranker CORPUS [--folds FOLDER]

It learns from draws of examples that the scorer doesn't use, and from made-up tasks. The reranker's own
readings feed a run's next round, so the samples are collected twice: first with a network that knows only the
made-up tasks, which in turn is fitted on the CRF's own readings. With --folds, the same samples give one more
reranker per fold of the tasks, of which no step has seen that fold.
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.corpus import FOLDS, KINDS, Trial, fold_of, task_folders, trials_of
from benchmarks.network_fitting import SEEDS, fit_network
from benchmarks.samples import Samples, collect, join
from benchmarks.synthetic import write_task
from benchmarks.synthetic.overlapping import write_overlapping_task
from benchmarks.synthetic.sites import write_site_task
from extraction.network import write_networks
from extraction.rerank import network

_DRAWS = ((5, 3), (6, 3), (7, 3), (8, 5))
"""The number of each draw, and of its examples."""
_MADE_UP: dict[str, tuple[Callable[[Path, int], None], int]] = {
    "lists": (write_task, 120),
    "overlapping": (write_overlapping_task, 160),
    "single lists": (partial(write_overlapping_task, sources=1), 120),
    "sites": (write_site_task, 140),
}
_WEIGHTS = {"lists": 1.0, "pages": 1.0, "sites": 0.5, "made-up": 0.25}
"""The sites are many and the made-up tasks easy, and neither should drown the rest."""
# Each network's units and weight decay, chosen by held-out log loss. Blanks are few, and soon overfitted.
_VALUES, _BLANKS = (16, 2e-3), (4, 2.5e-2)

Collected = tuple[Trial, list[Samples], list[Samples]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="write the folds' weights here, for benchmarks.accuracy")
    args = parser.parse_args()
    real = [t for folder in task_folders(args.corpus, KINDS) for t in trials_of(args.corpus, folder, _DRAWS)]
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        made_up = []
        for kind, (write, count) in _MADE_UP.items():
            for seed in range(count):
                write(folder := Path(scratch, "made-up", f"made-up-{kind}-{seed}"), seed)
                made_up.append(Trial(args.corpus, folder, 0))
        collect(made_up[0], None)  # compiles the kernels once, for all processes
        collected = _collect(real + made_up, _fit(_collect(made_up, None)))
        _write(collected, Path(network.__file__).with_name("weights.json"))
        for fold in range(FOLDS) if args.folds else ():
            args.folds.mkdir(parents=True, exist_ok=True)
            kept = [own for own in collected if own[0] in made_up or fold_of(own[0]) != fold]
            _write(kept, args.folds / f"{fold}.json")


def _collect(trials: Sequence[Trial], reranker: network.Reranker | None) -> list[Collected]:
    with Pool() as pool:
        found = pool.map(partial(collect, reranker=reranker), trials, len(_DRAWS))
    return [(trial, *own) for trial, own in zip(trials, found, strict=True)]


def _fit(collected: Sequence[Collected]) -> network.Reranker:
    values, blanks = (
        [
            own._replace(weights=own.weights * _WEIGHTS[trial.folder.parent.name])
            for trial, *both in collected
            for own in both[kind]
        ]
        for kind in range(2)
    )
    return network.Reranker(fit_network(join(values), *_VALUES), fit_network(join(blanks), *_BLANKS))


def _write(collected: Sequence[Collected], path: Path) -> None:
    tasks = [(trial.folder.parent.name, trial.folder.name) for trial, *_ in collected]
    origin = {
        "tasks": sorted({f"{kind}/{name}" for kind, name in tasks if kind != "made-up"}),
        "draws and their examples": _DRAWS,
        "made-up tasks, by seeds from 0": {kind: count for kind, (_, count) in _MADE_UP.items()},
        "seeds": SEEDS,
    }
    path.write_text(write_networks(_fit(collected)._asdict(), {"fitted on": origin}), encoding="utf-8")


if __name__ == "__main__":
    main()

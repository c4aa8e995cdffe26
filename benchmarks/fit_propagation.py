"""Fit the models that carry an answer to other records and rank the questions.

    python -m benchmarks.fit_propagation CORPUS --folds FOLDER

It writes extraction/propagation/weights.json. FOLDER is the one that benchmarks.fit_reranker wrote: each task
is read by a reranker that has not seen it, and so errs as it would on a user's pages. For each fold of the
tasks, models that have not seen that fold are added to the folder.
"""

import argparse
from collections.abc import Iterable, Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.answer_samples import Changes, Collected, Questions, collect
from benchmarks.corpus import FOLDS, KINDS, Trial, fold_of, judged_by, task_folders, trials_of
from benchmarks.network_fitting import SEEDS, fit_counts, fit_monotone, fit_network
from benchmarks.samples import Samples, join
from extraction.network import Network, write_networks
from extraction.pipeline import extract_pages, warm_up
from extraction.propagation import network
from extraction.propagation.judging import judge_proposals
from extraction.propagation.outcome import LEAST_TO_REREAD
from extraction.saved.cache import RunCache

_DRAWS = ((5, 3), (6, 3), (7, 3), (9, 1), (10, 2))
"""The number of each draw, and of its examples. Fewer examples leave more mistakes to learn from."""
# The units and weight decays, chosen on held-out tasks. Misjudged records are few, and soon overfitted.
_VALUES, _RECORDS_DECAY, _GAINS_DECAY = (8, 3e-3), 2e-3, 0.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, required=True)
    args = parser.parse_args()
    warm_up()
    trials = [t for own in task_folders(args.corpus, KINDS) for t in trials_of(args.corpus, own, _DRAWS)]
    with threadpool_limits(1), Pool() as pool:
        collected = pool.map(partial(_collect, folds=args.folds), trials, len(_DRAWS))
        write(dict(zip(trials, collected, strict=True)), args.folds)


def _collect(trial: Trial, folds: Path) -> Collected:
    with judged_by(trial, folds):
        return collect(trial, partial(extract_pages, trial.examples, trial.pages, cache=RunCache()))


def write(collected: dict[Trial, Collected], folds: Path) -> None:
    _write(collected, Path(network.__file__).with_name("weights.json"))
    for fold in range(FOLDS):
        kept = {trial: own for trial, own in collected.items() if fold_of(trial) != fold}
        _write(kept, folds / f"propagation-{fold}.json")


def _write(collected: dict[Trial, Collected], path: Path) -> None:
    runs = collected.values()
    values = fit_network(_balanced(own.values for own in runs), *_VALUES)
    records = fit_monotone(_balanced(own.records for own in runs), _RECORDS_DECAY)
    networks = network.Networks(
        values, records, _fit_gains([each for own in runs for each in own.questions], values)
    )
    origin = {
        "tasks": sorted({f"{trial.folder.parent.name}/{trial.folder.name}" for trial in collected}),
        "draws and their examples": _DRAWS,
        "seeds": SEEDS,
    }
    path.write_text(write_networks(networks._asdict(), {"fitted on": origin}), encoding="utf-8")


def _balanced(runs: Iterable[list[Samples]]) -> Samples:
    """So that a few pages with many errors don't drown the rest."""
    joined = map(join, filter(None, runs))
    return join([own._replace(weights=own.weights / (own.weights.sum() + 3) ** 0.5) for own in joined])


def _fit_gains(questions: Sequence[Questions], judge: Network) -> Network:
    """A correction mends its own cell, and those of the changes that `judge` would make."""

    def mended(changes: Changes) -> int:
        chances = judge_proposals(
            dict(zip(changes.samples.names, changes.samples.features.T, strict=True)), judge
        )
        made = np.argsort(-chances, kind="stable")[: (chances >= LEAST_TO_REREAD).sum()]
        return max(int(changes.effects[made][np.unique(changes.cells[made], return_index=True)[1]].sum()), 0)

    counted = []
    for samples, changes in questions:
        counts = samples.right.astype(float)
        counts[samples.right] += list(map(mended, changes))
        counted.append(samples._replace(right=counts))
    return fit_counts(join(counted), _GAINS_DECAY)


if __name__ == "__main__":
    main()

"""Fit column matching from nothing, and write its weights to extraction/labels/matching.

    python -m benchmarks.fit_matcher CORPUS [--folds FOLDER]

It learns from the corpus and from made-up sites. The networks are fitted one after another, each once on all
tasks and once without each fold of them. A task's samples come from the earlier networks that never saw it,
as they would for a user's. With --folds, the folds' weights are written too.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.choice_fitting import Choice, fit_choices, table_of
from benchmarks.corpus import FOLDS, KINDS, Trial, fold_of, task_folders
from benchmarks.matching_samples import Gold, Marked, Setup, Task, gains_of, setups_of
from benchmarks.name_fitting import fit_names
from benchmarks.network_fitting import SEEDS
from benchmarks.synthetic.subjects import subjects, write_subject_task
from extraction.arrays import T
from extraction.labels.matching import weights as shipped
from extraction.labels.matching.encoder import Encoder
from extraction.labels.matching.features import Features, cheap_features, own_features
from extraction.labels.matching.list_shapes import ListShapes
from extraction.labels.matching.rounds import assign_all
from extraction.labels.matching.scoring import Scores, Shortlist, flatten
from extraction.labels.matching.source import analyse, count_overlaps
from extraction.labels.matching.wanted import Known
from extraction.labels.matching.weights import NAMES, NETWORKS, NameModel, Weights
from extraction.network import Network, write_networks
from extraction.records.outline import Outline

_MADE_UP = 132
_WEIGHTS = {"sites": 1.0, "pages": 1.0, "lists": 0.4, "made-up": 0.6}
# Each network's units, weight decay and steps, chosen by held-out figures. Parts have many features and
# few subjects, so they need a strong decay.
_SIZES = {
    "shapes": (8, 2e-2, 500),
    "fields": (12, 5e-3, 700),
    "shortlist": (16, 3e-3, 700),
    "parts": (16, 0.18, 2000),
    "lists": (8, 1e-2, 600),
}
_WORTHLESS_PART, _WORTHLESS_LIST = 0.35, 0.1
"""The F1 at which an empty column, or a refused page, is as good."""
_FIRST_ROUNDS = 0.2
"""The share of the samples that are as in the first round."""
_RIVALS = 40
"""Of a list's hundreds of parts, so many stand for those that are wrong."""

R = TypeVar("R")


class Sample(NamedTuple):
    task: Task
    features: list[str]
    choice: Choice
    stranger: Task | None = None
    """The task that its page comes from, where that may be another."""


Samples = list[Sample]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="write the folds' weights here, for benchmarks.untaught")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        tasks = list(all_tasks(args.corpus, Path(scratch)))
        shapes = fit("shapes", [s for own in _each(partial(shape_samples, args.corpus), tasks) for s in own])
        marked = _each(partial(mark, args.corpus, shapes), tasks)
        *folds, whole = fit_rest(marked, shapes, Encoder())
    write(whole, tasks, Path(shipped.__file__).parent)
    for fold, own in enumerate(folds) if args.folds else ():
        write(own, [task for task in tasks if task.fold != fold], args.folds / str(fold))


def all_tasks(corpus: Path, scratch: Path) -> Iterator[Task]:
    for folder in task_folders(corpus, KINDS):
        trial = Trial(corpus, folder, 0)
        yield Task(folder, tuple(trial.task.columns), fold_of(trial))
    for seed in range(_MADE_UP):
        write_subject_task(folder := scratch / "made-up" / f"made-up-{seed}", seed)
        yield Task(folder, tuple(Trial(corpus, folder, 0).task.columns), seed % len(subjects()) % FOLDS)


def _each(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    with Pool() as pool:
        return pool.map(function, items, 1)


def _golds(corpus: Path, task: Task) -> list[Gold]:
    trial = Trial(corpus, task.folder, 0)
    return [Gold(page, trial.task, number) for number, page in enumerate(trial.pages)]


def shape_samples(corpus: Path, task: Task) -> Samples:
    found = []
    for gold in _golds(corpus, task):
        shapes = ListShapes(Outline(gold.page))
        scores = np.array([gold.rows_of(candidate)[1] for candidate in shapes.lists])
        if scores.any():
            gains = gains_of(scores, 0)
            found.append(Sample(task, [*shapes.features], Choice(table_of(shapes.features), gains, 1)))
    return found


def mark(corpus: Path, shapes: Sequence[Network], task: Task) -> list[Marked]:
    golds = _golds(corpus, task)
    sources = (analyse(Outline(gold.page), shapes[task.fold]) for gold in golds)
    return [Marked(task, own, *gold.mark_parts(own)) for gold, own in zip(golds, sources, strict=True) if own]


# Forked processes find their input here, which saves copying it.
_pending: Samples = []
_setups: list[Setup] = []


def fit(name: str, samples: Samples) -> list[Network]:
    """One without each fold, and last one with all."""
    _pending[:] = samples
    return _each(partial(_fit_without, name), range(FOLDS + 1))


def _fit_without(name: str, fold: int) -> Network:
    kept = [
        choice._replace(weight=choice.weight * _WEIGHTS[task.kind])
        for task, _, choice, stranger in _pending
        if fold not in (task.fold, (stranger or task).fold)
    ]
    return fit_choices(_pending[0].features, kept, *_SIZES[name])


def fit_rest(
    marked: Sequence[Sequence[Marked]], shapes: Sequence[Network], encoder: Encoder
) -> list[Weights]:
    pages = [page for own in marked for page in own]
    names = [fit_names([p for p in pages if p.task.fold != fold], encoder, fold) for fold in range(FOLDS + 1)]
    setups = [
        setup
        for own in marked
        for task in [own[0].task]
        for kind in ["made-up" if task.kind == "made-up" else "sites"]
        for strangers in [[p for p in pages if p.task.kind == kind and p.task != task]]
        for setup in setups_of(own, strangers, encoder, names[task.fold])
    ]
    shortlists: list[Network] = []
    for setup in setups:  # here, since the encoder is not to be used in a forked process
        _ = setup.wanted.expected
    _setups[:] = setups
    for _round in range(2):  # the second time, against the wrong parts that the first networks like best
        shortlists = fit(
            "shortlist",
            [s for own in _each(partial(_samples_of, shortlists), range(len(setups))) for s in own],
        )
    cases = [
        (setup, [Shortlist(page.source, setup.wanted, shortlists[setup.task.fold]) for page in setup.pages])
        for setup in setups
    ]
    fields = fit("fields", [sample for page in pages for sample in _field_samples(page)])
    return fit_last(cases, [*zip(shapes, fields, shortlists, strict=True)], names)


def fit_last(
    cases: Sequence[tuple[Setup, list[Shortlist]]],
    earlier: Sequence[tuple[Network, Network, Network]],
    names: Sequence[NameModel],
) -> list[Weights]:
    """First as in the first round, and then as in any, from what the first networks give."""
    weights: list[Weights] = []
    for _ in range(2):
        items = [
            (setup, page, shortlist, features)
            for setup, own in cases
            for page, shortlist, features in zip(
                setup.pages, own, _features(own, weights[setup.task.fold] if weights else None), strict=True
            )
        ]
        parts = fit("parts", [sample for item in items for sample in _part_samples(*item)])
        lists = fit(
            "lists",
            [
                _list_sample(setup, page, Scores(shortlist, own, parts[setup.task.fold].log_odds(own)))
                for setup, page, shortlist, own in items
            ],
        )
        weights = [Weights(*own, parts[n], lists[n], names[n]) for n, own in enumerate(earlier)]
    return weights


def _features(shortlists: Sequence[Shortlist], weights: Weights | None) -> Iterator[Features]:
    """Against a random few of the other sources, since users bring any number."""
    last = assign_all(shortlists, weights, 1) if weights else []
    known, random = [own.known() for own in last], np.random.default_rng(len(shortlists[0].parts))
    for number, shortlist in enumerate(shortlists):
        if not last or random.random() < _FIRST_ROUNDS:
            yield shortlist.features(Known.join([]), shortlist.first_guess)
            continue
        share = random.choice((0, 0.5, 1, 1))
        peers = [own for other, own in enumerate(known) if other != number and random.random() < share]
        yield shortlist.features(Known.join(peers), last[number].scores.probabilities)


def _field_samples(page: Marked) -> Iterator[Sample]:
    """Each column's part, among others that overlap it. Of the rest, the gold doesn't say what is a value."""
    source, random = page.source, np.random.default_rng(len(page.parts))
    features, filled = own_features(source.profiles), (source.spans[:, :, 1] > 0).sum(axis=1)
    table, scores = table_of(features), page.parts.max(axis=1)
    for part in page.best_parts.values():
        overlaps = count_overlaps(source.spans, part) / filled
        rivals = np.flatnonzero((source.list_of == source.list_of[part]) & (overlaps > 0.2))
        kept = [*dict.fromkeys([part, *random.permutation(rivals)])][: 2 * _RIVALS]
        yield Sample(page.task, [*features], Choice(table[kept], gains_of(scores[kept], 0), 1))


def _list_weights(page: Marked) -> np.ndarray:
    """Parts matter most in the right list, but those of a wrong one must not look right."""
    shares = 0.08 + (page.lists / max(page.lists.max(), 0.1)) ** 4
    return np.asarray(shares / shares.sum())


def _samples_of(networks: Sequence[Network], number: int) -> Samples:
    setup = _setups[number]
    return list(_shortlist_samples(setup, networks[setup.task.fold] if networks else None))


def _shortlist_samples(setup: Setup, network: Network | None) -> Iterator[Sample]:
    for page in (page for page in setup.pages if page.task == setup.task):
        random, marks = np.random.default_rng(len(page.parts)), setup.marks(page)
        own = np.flatnonzero(page.source.list_of == random.choice(len(page.lists), p=_list_weights(page)))
        every, everyone = cheap_features(page.source.profiles.only(own), setup.wanted), np.arange(len(own))
        for column, scores in enumerate(marks[own].T):
            features = flatten(every, everyone, 0 * everyone + column)
            liking = random.gumbel(size=len(own)) + (network.log_odds(features) if network else 0)
            best = np.argsort(-scores, kind="stable")[: _RIVALS // 8]
            kept = [*dict.fromkeys([*best, *np.argsort(-liking)])][:_RIVALS]
            gains = gains_of(scores[kept], _WORTHLESS_PART)
            yield Sample(setup.task, [*features], Choice(table_of(features)[kept], gains, setup.weight))


def _part_samples(
    setup: Setup, page: Marked, shortlist: Shortlist, features: dict[str, np.ndarray]
) -> Iterator[Sample]:
    if page.task != setup.task:
        return
    table, names, shares = table_of(features), [*features], _list_weights(page)
    scores = setup.marks(page)[shortlist.parts, shortlist.columns]
    for group in np.unique(shortlist.groups):
        own = shortlist.groups == group
        weight = setup.weight * shares[shortlist.lists[own][0]]
        yield Sample(setup.task, names, Choice(table[own], gains_of(scores[own], _WORTHLESS_PART), weight))


def _list_sample(setup: Setup, page: Marked, scores: Scores) -> Sample:
    marks, features = setup.marks(page), scores.list_features
    best = [marks[page.source.list_of == number].max(axis=0).sum() for number in range(len(page.lists))]
    worths = page.lists * np.divide(best, max(*best, 1))
    gains = gains_of(worths, _WORTHLESS_LIST)
    # Any fair cut of the right list is far better than a refusal.
    gains[:-1] = np.maximum(
        gains[:-1], 0.1 * (worths > 0.5 * worths.max()) * (worths.max() > _WORTHLESS_LIST)
    )
    return Sample(setup.task, [*features], Choice(table_of(features), gains, setup.weight), page.task)


def write(weights: Weights, tasks: Sequence[Task], folder: Path) -> None:
    *networks, names = weights
    origin = {
        "tasks": [f"{task.kind}/{task.folder.name}" for task in tasks if task.kind != "made-up"],
        "made-up tasks": sum(task.kind == "made-up" for task in tasks),
        "seeds": SEEDS,
    }
    folder.mkdir(parents=True, exist_ok=True)
    text = write_networks(dict(zip(Weights._fields, networks, strict=False)), {"fitted on": origin})
    (folder / NETWORKS).write_text(text, encoding="utf-8")
    np.savez_compressed(folder / NAMES, **{k: v.astype(np.float16) for k, v in names._asdict().items()})


if __name__ == "__main__":
    main()

"""The collective-training study: every method's gain over base, and what noise in the cliques does.

    python -m benchmarks.methods CORPUS [--draws 5] [--examples 3 7] [--plot FILE.svg]

Each draw's records are chosen once and shared by all methods, so the times are those of building the
agreement set, training and decoding. A clique is noisy if the gold labels its members differently.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from multiprocessing import Pool
from pathlib import Path
from statistics import correlation, mean, pstdev
from typing import NamedTuple

from benchmarks.corpus import Trial, as_scored, task_folders
from benchmarks.gold import gold_labels
from benchmarks.plot import gains_plot
from extraction.agreement.cliques import Clique, token_cliques
from extraction.options import Options
from extraction.pipeline import warm_up
from extraction.records.outline import Outline
from extraction.records.survey import survey
from extraction.rerank.auto import train
from extraction.resolve.sources import read_records
from extraction.training.problem import Problem
from extraction.training.rounds import quick_rows
from extraction.types import METHODS, Extraction, SourceResult

PAPER = {
    "clique": 4.2,
    "node": 3.9,
    "pr-em": 3.7,
    "pair": 2.6,
    "full-bp": 2.6,
    "trw1": 2.1,
    "trw1-em": 1.7,
    "collective-inference": 0.3,
}
COMPARED = METHODS[: METHODS.index("factored-crf")]
_VARIANTS = ("node on unigrams", "node on noise-free cliques")


class Study(NamedTuple):
    f1: dict[str, float]
    seconds: dict[str, float]
    cliques: int
    noise: dict[str, float]


def study(trial: Trial) -> Study:
    listings = survey(trial.examples, list(map(Outline, trial.pages)), quick_rows)
    base = Problem(trial.examples, list(listings.values()))
    gold = gold_labels(trial, base)
    unigrams = replace(base, options=Options("node", cliques="unigrams"))

    def is_noisy(clique: Clique) -> bool:
        return (
            len({tuple(gold[record][first : first + clique.length]) for record, first in clique.members}) > 1
        )

    problems = {method: replace(base, options=Options(method)) for method in COMPARED}
    clean = [clique for clique in token_cliques(base.cliques) if not is_noisy(clique)]
    noiseless = replace(base, options=Options("node"), memo=base.memo | {"_segment_cliques": clean})
    problems |= dict(zip(_VARIANTS, (unigrams, noiseless), strict=True))
    f1, seconds = {}, {}
    for name, problem in problems.items():
        start = time.process_time()
        outcome = train(problem)
        seconds[name] = time.process_time() - start
        read, _ = read_records(problem, outcome, {n: set() for n in listings}, {})
        sources = tuple(read.get(number, SourceResult("")) for number in range(len(trial.pages)))
        f1[name] = mean(trial.score.score(trial.task, trial.seeds, as_scored(Extraction((), (), sources)))[0])
    kinds = {"segments": base.cliques, "positions": token_cliques(base.cliques), "unigrams": unigrams.cliques}
    noise = {kind: 100 * sum(map(is_noisy, own)) / max(len(own), 1) for kind, own in kinds.items()}
    return Study(f1, seconds, len(base.cliques), noise)


def report(trials: list[Trial], studies: list[Study]) -> dict[str, tuple[float, float]]:
    """Prints the tables, and returns each method's mean gain and its standard deviation over draws."""
    by_draw, by_task = defaultdict(list), defaultdict(list)
    for trial, one in zip(trials, studies, strict=True):
        by_draw[trial.draw].append(one)
        by_task[trial.folder.name].append(one)
    print(f"\n{trials[0].example_count} examples{'':18} F1   gain  spread  seconds  worst time / clique's")
    gains = {}
    for name in (*COMPARED, *_VARIANTS):
        per_draw = [mean(s.f1[name] - s.f1["base"] for s in own) for own in by_draw.values()]
        gains[name] = mean(per_draw), pstdev(per_draw)
        slowest = max(
            sum(s.seconds[name] for s in own) / sum(s.seconds["clique"] for s in own)
            for own in by_task.values()
        )
        figures = (
            mean(s.f1[name] for s in studies),
            *gains[name],
            mean(s.seconds[name] for s in studies),
            slowest,
        )
        print(f"{name:27}", *(f"{figure:6.1f}" for figure in figures))
    print(f"\n{'task':24} cliques  noise %  base  clique - node  auto - base")
    points = []
    for task, own in by_task.items():
        points.append(
            (mean(s.noise["segments"] for s in own), mean(s.f1["clique"] - s.f1["node"] for s in own))
        )
        base, auto = (mean(s.f1[name] for s in own) for name in ("base", "auto"))
        figures = (mean(s.cliques for s in own), points[-1][0], base, points[-1][1], auto - base)
        print(f"{task:24}", *(f"{figure:9.1f}" for figure in figures))
    print(f"correlation of noise with clique - node: {correlation(*zip(*points, strict=True)):.2f}")
    print(
        "noise %:",
        *(f"{kind} {mean(s.noise[kind] for s in studies):.1f}" for kind in studies[0].noise),
        flush=True,
    )
    return gains


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--examples", type=int, nargs="+", default=[3, 7])
    parser.add_argument("--plot", type=Path, help="draw the gains with the first number of examples")
    args = parser.parse_args()
    warm_up()
    folders = [folder for folder in task_folders(args.corpus) if folder.parent.name == "lists"]
    study(
        Trial(args.corpus, min(folders, key=lambda f: sum(p.stat().st_size for p in f.glob("pages/*"))), 0)
    )  # compiles
    for count in args.examples:
        trials = [Trial(args.corpus, folder, draw, count) for folder in folders for draw in range(args.draws)]
        with Pool() as pool:
            gains = report(trials, pool.map(study, trials, 1))
        if args.plot and count == args.examples[0]:
            args.plot.write_text(
                gains_plot({m: gains[m] for m in COMPARED if m != "base"}, PAPER), encoding="utf-8"
            )


if __name__ == "__main__":
    main()

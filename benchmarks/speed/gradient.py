"""One likelihood and its gradient, against CRFsuite's on the same records and features, and with agreement.

    python -m benchmarks.speed.gradient

CRFsuite gets each token's features and those of the gaps on its two sides, with a weight for every label.
It has no call for one evaluation, so each side is charged the time of some steps of its L-BFGS, over the
evaluations that they took.
"""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import pycrfsuite

from benchmarks.synthetic.values import Language, Maker
from extraction.labels.label import Label
from extraction.loading.reading import read_page
from extraction.records.choose import Chosen
from extraction.records.listing import Listing
from extraction.training.lbfgs import minimize
from extraction.training.objective import Agreement, Objective
from extraction.training.problem import Problem
from extraction.types import Examples, Snapshot
from extraction.values.words import words_of

_SOURCES, _RECORDS, _STEPS, _TURNS = 4, 500, 15, 3
_KINDS = ("title", "person", "date", "title")
_JOINS = (", ", " – ", "; ", " | ")


def labelled_problem(labels: int) -> tuple[Problem, list[Label]]:
    """Sources that list the same things in their own orders, with every token's label."""
    random = Random(labels)
    language = Language(random, unspaced=False)
    makers = [Maker(_KINDS[column % len(_KINDS)], language) for column in range(labels - 1)]
    things = [[maker.write(maker.make(), 0) for maker in makers] for _ in range(_RECORDS * 3 // 2)]
    listings, sequences = [], []
    for source in range(_SOURCES):
        order, rows = random.sample(range(labels - 1), labels - 1), random.sample(things, _RECORDS)
        items = "".join(f"<li>Item: {_JOINS[source].join(row[c] for c in order)}</li>" for row in rows)
        page = read_page(Snapshot(str(source), f"<meta charset=utf-8><ul>{items}</ul>".encode()))
        records = next(candidate for candidate in page.lists if candidate.family == "li").records
        listings.append(Listing(page, [Chosen(parts, 0, 1.0) for parts in records]))
        sequences += [(0, *(c + 1 for c in order for _ in words_of(row[c]))) for row in rows]
    problem = Problem(Examples(tuple(map(str, range(labels - 1))), (tuple(things[0]),)), listings)
    assert list(map(len, sequences)) == list(map(len, problem.entries))
    return problem, [Label(record, (), (), sequence=own) for record, own in enumerate(sequences)]


def own_seconds(problem: Problem, labels: Sequence[Label], agreement: Agreement) -> float:
    objective, calls = Objective(problem.chains, labels, agreement, share=False), []

    def counted(vector: np.ndarray) -> tuple[float, np.ndarray]:
        calls.append(1)
        return objective(vector)

    start = time.process_time()
    minimize(counted, np.zeros(objective.model.size), _STEPS, 0)
    return (time.process_time() - start) / len(calls)


def crfsuite_trainer(problem: Problem, labels: Sequence[Label]) -> pycrfsuite.Trainer:
    chains, trainer = problem.chains, pycrfsuite.Trainer(verbose=False)
    tokens, gaps = chains.tokens.numbers.tolist(), chains.gaps.numbers.tolist()
    for record, label in enumerate(labels):
        sides = (
            (("token", tokens[t]), ("start", gaps[t + record]), ("end", gaps[t + record + 1]))
            for t in range(*chains.layout.offsets[record : record + 2])
        )
        features = [[f"{side} {number}" for side, numbers in own for number in numbers] for own in sides]
        trainer.append(features, list(map(str, label.sequence)))
    dense = {"feature.possible_states": True, "feature.possible_transitions": True}
    trainer.set_params({"c1": 0, "c2": 0.5, "num_memories": 5, "epsilon": 0, "delta": 0, **dense})
    return trainer


def crfsuite_seconds(trainer: pycrfsuite.Trainer) -> float:
    trainer.set("max_iterations", _STEPS)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(str(Path(folder, "model")))
    steps = trainer.logparser.iterations[1:]
    return float(sum(step["time"] for step in steps) / sum(step["linesearch_trials"] for step in steps))


def main() -> None:
    for count in (5, 13):
        problem, labels = labelled_problem(count)
        trainer, agreement = crfsuite_trainer(problem, labels), Agreement(problem.cliques, 0.3)
        turns = [
            (
                crfsuite_seconds(trainer),
                own_seconds(problem, labels, Agreement()),
                own_seconds(problem, labels, agreement),
            )
            for _ in range(_TURNS)
        ]
        other, own, agreeing = map(min, zip(*turns, strict=True))
        print(
            f"{count} labels, {len(problem.chains.prior.token):,} tokens, {len(problem.cliques):,} cliques: "
            f"{1000 * own:.1f} ms against CRFsuite's {1000 * other:.1f}, {other / own:.1f} times as fast; "
            f"{1000 * agreeing:.1f} ms with agreement, {agreeing / own:.1f} times the cost"
        )


if __name__ == "__main__":
    main()

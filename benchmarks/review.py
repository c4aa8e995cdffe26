"""A simulated user answers the review queue from the gold. How many other errors go away?

    python -m benchmarks.review CORPUS [--folds FOLDER] [--draws N]

An error is a wrong, missing or extra cell on a record that neither run was answered on. The answers come
in batches, with a retraining after each. The second figure is for answers on random records.
"""

import argparse
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.corpus import Trial, as_scored, judged_by, task_folders
from extraction.corrections import Correction, Reject, Reread
from extraction.pipeline import extract_pages, warm_up
from extraction.saved.cache import RunCache
from extraction.types import Extraction, Record, RecordRef, RejectedRecord

_ANSWERS = 10


def gold_of(trial: Trial, table: Extraction) -> dict[RecordRef, int]:
    """Each record's gold row. A rejected record has the unclaimed row that it spells out."""
    score, task = trial.score, trial.task
    found: dict[RecordRef, int] = {}
    for rows, source, scored in zip(task.gold, table.sources, as_scored(table)["sources"], strict=True):
        pairs = score.align(
            [task.accepted([row]) for row in rows], score.guesses(scored["records"]), task.key
        )
        found |= {source.records[record].ref: row for record, row in pairs.items()}
        free = set(range(len(rows))) - set(pairs.values())
        everyone: list[Record | RejectedRecord] = [*source.records, *source.rejected]
        for record in (r for r in everyone if r.ref not in found):
            held = [row for row in sorted(free) if all(rows[row][c] in record.text for c in task.columns)]
            if held:
                found[record.ref] = held[0]
                free.remove(held[0])
    return found


def answer(trial: Trial, source: int, record: Record | RejectedRecord, row: int | None) -> list[Correction]:
    if row is None:
        return [Reject(record.ref)]
    gold = trial.task.gold[source][row]
    return [Reread(record.ref, c, gold[c]) for c in trial.task.columns if gold[c] in record.text]


def errors(trial: Trial, table: Extraction, skipped: set[tuple[int, Any]]) -> int:
    """`skipped` holds (source, gold row) and (source, record's text)."""
    total, rows_of, normalise = 0, gold_of(trial, table), trial.score.normalise
    for number, (gold, source) in enumerate(zip(trial.task.gold, table.sources, strict=True)):
        read = {rows_of[r.ref]: r.cells for r in source.records if r.ref in rows_of}
        total += sum(
            len(r.cells) for r in source.records if r.ref not in rows_of and (number, r.text) not in skipped
        )
        for position, row in enumerate(gold):
            if not row["_ignore"] and row["_entity"] not in trial.seeds and (number, position) not in skipped:
                cells = read.get(position, {})
                total += sum(
                    normalise(cells[c].value if c in cells else "") != normalise(row[c])
                    for c in trial.task.columns
                )
    return total


def play(trial: Trial, run: Callable[..., Extraction], batch: int, random: Random | None) -> tuple[int, int]:
    """The errors on the records not answered, before and after."""
    table = first = run()
    corrections = []
    skipped: set[tuple[int, Any]] = set()
    for _ in range(_ANSWERS // batch):
        rows_of = gold_of(trial, table)
        if random:
            everyone = [
                (n, r) for n, s in enumerate(table.sources) for r in s.records if (n, r.text) not in skipped
            ]
            asked: list[tuple[int, Record | RejectedRecord]] = list(random.sample(everyone, batch))
        else:
            queue = [(q, table.sources[q.source]) for q in table.questions[:batch]]
            asked = [
                (q.source, s.rejected[q.record] if q.is_rejected else s.records[q.record]) for q, s in queue
            ]
        for source, record in asked:
            corrections += answer(trial, source, record, rows_of.get(record.ref))
            skipped |= {(source, record.text), (source, rows_of.get(record.ref))}
        table = run(corrections=corrections)
    return errors(trial, first, skipped), errors(trial, table, skipped)


def measure(trial: Trial, folds: Path | None, batch: int) -> tuple[int, ...]:
    with judged_by(trial, folds):
        run = partial(extract_pages, trial.examples, trial.pages, cache=RunCache())
        return play(trial, run, batch, None) + play(trial, run, _ANSWERS, Random(trial.draw))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="the folder that benchmarks.fit_reranker wrote")
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--batch", type=int, default=5, choices=(1, 2, 5, 10))
    args = parser.parse_args()
    warm_up()
    folders = [folder for folder in task_folders(args.corpus) if folder.parent.name == "lists"]
    trials = [Trial(args.corpus, folder, draw) for folder in folders for draw in range(args.draws)]
    with Pool() as pool:
        counts = pool.map(partial(measure, folds=args.folds, batch=args.batch), trials)
    for name in [*(folder.name for folder in folders), "ALL"]:
        own = [c for trial, c in zip(trials, counts, strict=True) if name in (trial.folder.name, "ALL")]
        before, after, before_random, after_random = map(sum, zip(*own, strict=True))
        print(
            f"{name:24} {before:5} errors; removed by the queue {1 - after / max(before, 1):4.0%},", end=" "
        )
        print(f"by random answers {1 - after_random / max(before_random, 1):4.0%}")


if __name__ == "__main__":
    main()

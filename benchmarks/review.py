"""A simulated user answers the review queue from the gold. How many other errors go away?

    python -m benchmarks.review CORPUS [--folds FOLDER] [--alone] [--draws N] [--batch N] [--random]

It gives ten answers on each task of `lists`, or with --alone three on each page of `sites`, read by itself.
An error is a wrong, missing or extra cell on a record that neither run was answered on. The answers come
in batches, with a retraining after each. FOLDER is written by fit_reranker and then by fit_propagation.
"""

import argparse
import re
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from benchmarks.corpus import Trial, as_scored, judged_by, propagated_by, task_folders, trials_of
from extraction.corrections import Correction, Reject, Reread
from extraction.pipeline import extract_pages, warm_up
from extraction.saved.cache import RunCache
from extraction.types import Extraction, Record, RecordRef, RejectedRecord

_ANSWERS = {"lists": 10, "sites": 3}


class Errors(NamedTuple):
    """On the records that were not answered."""

    before: int
    after: int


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
    values, taken, said = {c: gold[c] for c in trial.task.columns if gold[c] in record.text}, set[int](), {}
    for column, value in sorted(values.items(), key=lambda pair: -len(pair[1])):
        places = list(re.finditer(re.escape(value), record.text)) if value else []
        meant = max(places, key=partial(_plausibility, record, column, taken), default=None)
        taken.update(range(*meant.span()) if meant else ())
        said[column] = Reread(record.ref, column, value, places.index(meant) if meant else 0)
    return [said[column] for column in values]


def _plausibility(
    record: Record | RejectedRecord, column: str, taken: set[int], place: re.Match[str]
) -> tuple[bool, ...]:
    """A user marks a value where it was read, or else where it is whole: not "Japan" in "Japanese"."""
    (start, end), text = place.span(), record.text
    offsets = [offset for span in record.spans for offset in range(span.start, span.end + 1)]
    read = record.cells.get(column) if isinstance(record, Record) else None
    is_read = bool(read and read.value == place[0] and offsets[start : start + 1] == [read.span.start])
    is_cut = re.search(r"(\w|\d[.,])$", text[:start]) or re.match(r"\w|[.,]\d", text[end:])
    return taken.isdisjoint(range(start, end)), is_read, not is_cut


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


def play(trial: Trial, run: Callable[..., Extraction], batch: int, random: Random | None) -> Errors:
    table = first = run()
    corrections = []
    skipped: set[tuple[int, Any]] = set()
    answers = _ANSWERS[trial.folder.parent.name]
    for given in range(0, answers, batch):
        rows_of, count = gold_of(trial, table), min(batch, answers - given)
        if random:
            everyone = [
                (n, r) for n, s in enumerate(table.sources) for r in s.records if (n, r.text) not in skipped
            ]
            asked: list[tuple[int, Record | RejectedRecord]] = list(
                random.sample(everyone, min(count, len(everyone)))
            )
        else:
            queue = [(q, table.sources[q.source]) for q in table.questions[:count]]
            asked = [
                (q.source, s.rejected[q.record] if q.is_rejected else s.records[q.record]) for q, s in queue
            ]
        for source, record in asked:
            corrections += answer(trial, source, record, rows_of.get(record.ref))
            skipped |= {(source, record.text), (source, rows_of.get(record.ref))}
        table = run(corrections=corrections)
    return Errors(errors(trial, first, skipped), errors(trial, table, skipped))


def measure(trial: Trial, folds: Path | None, batch: int, *, at_random: bool) -> Errors:
    with judged_by(trial, folds), propagated_by(trial, folds):
        run = partial(extract_pages, trial.examples, trial.pages, cache=RunCache())
        return play(trial, run, batch, Random(trial.draw) if at_random else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, help="judge each task by weights that were fitted without it")
    parser.add_argument("--alone", action="store_true", help="run every page of `sites` as a task of its own")
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--batch", type=int, default=5, choices=(1, 2, 5, 10))
    parser.add_argument("--random", action="store_true", help="answer random records instead of the queue")
    args = parser.parse_args()
    warm_up()
    draws = [(draw, 3) for draw in range(args.draws)]
    folders = task_folders(args.corpus, ["sites" if args.alone else "lists"])
    trials = [trial for folder in folders for trial in trials_of(args.corpus, folder, draws)]
    with Pool() as pool:
        run = partial(measure, folds=args.folds, batch=args.batch, at_random=args.random)
        counts = pool.map(run, trials, args.draws)
    starts = range(0, len(trials), args.draws)
    tasks = {trials[start].task.name: _total(counts[start : start + args.draws]) for start in starts}
    for name, own in (tasks | {"ALL": _total(counts)}).items():
        if any(own):
            removed = 1 - own.after / max(own.before, 1)
            print(f"{name:40} {own.before:5} errors, then {own.after:5}; removed {removed:4.0%}")
    worse = [name for name, own in tasks.items() if own.after > own.before]
    print(f"Tasks left worse over {args.draws} draws: {', '.join(worse) or 'none'}")
    print(f"Single draws left worse: {sum(own.after > own.before for own in counts)} of {len(counts)}")


def _total(counts: list[Errors]) -> Errors:
    return Errors(*map(sum, zip(*counts, strict=True)))


if __name__ == "__main__":
    main()

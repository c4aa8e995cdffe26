"""Methods compared on a table whose right answers are known."""

import time
from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import dataclass

from extraction.checks.answers import AnswerKey
from extraction.pages import Page
from extraction.pipeline import extract_pages, warm_up
from extraction.types import Examples, FailedSource, Progress


@dataclass(frozen=True)
class Evaluation:
    """One method's figures. Precision, recall and F1 count cells, from 0 to 100."""

    method: str
    precision: float
    recall: float
    f1: float
    seconds: float
    converged: bool


def evaluate(
    examples: Examples,
    pages: Sequence[Page | FailedSource],
    columns: Sequence[str],
    answers: Sequence[Sequence[str]],
    methods: Sequence[str],
    *,
    is_complete: bool,
    key: Sequence[str] = (),
    rules: str = "",
    cliques: str = "segments",
    strength: float | None = None,
    match_columns: bool = True,
    teacher_answers: MutableMapping[str, str] | None = None,
    progress: Progress | None = None,
) -> Iterator[Evaluation]:
    """`answers` are rows under `columns`. Unless they are complete, other rows don't count."""
    answer_key = AnswerKey(examples, columns, answers, is_complete=is_complete)
    # A small run of each method first, so that no method's time includes loading the kernels.
    for method in methods:
        warm_up(method)
    for number, method in enumerate(methods, 1):
        if progress:
            progress("train", f"Trying {method} ({number} of {len(methods)})")
        start = time.perf_counter()
        table = extract_pages(
            examples,
            pages,
            method=method,
            key=key,
            rules=rules,
            cliques=cliques,
            strength=strength,
            match_columns=match_columns,
            teacher_answers=teacher_answers,
        )
        seconds = time.perf_counter() - start
        right, found, wanted = answer_key.count(table)
        precision, recall, f1 = (
            100 * right / max(total, 1) for total in (found, wanted, (found + wanted) / 2)
        )
        yield Evaluation(method, precision, recall, f1, seconds, table.training.converged)

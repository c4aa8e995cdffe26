"""Methods compared on a table whose right answers are known."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.pages import Page
from extraction.pipeline import extract_pages, warm_up
from extraction.types import Examples, Extraction, FailedSource, InputError, Progress
from extraction.values.compare import plain_form

Values = tuple[str, ...]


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
    answers: Sequence[Values],
    methods: Sequence[str],
    *,
    is_complete: bool,
    rules: str = "",
    progress: Progress | None = None,
) -> Iterator[Evaluation]:
    """`answers` are rows under `columns`. Unless they are complete, other rows don't count."""
    names = [name.strip().casefold() for name in examples.columns]
    if unknown := [name for name in columns if name.strip().casefold() not in names]:
        raise InputError(f"The answers have a column “{unknown[0]}” that the examples lack.")
    positions = [names.index(name.strip().casefold()) for name in columns]
    shown = [tuple(row[position] for position in positions) for row in examples.rows]
    # A small run of each method first, so that no method's time includes loading the kernels.
    for method in methods:
        warm_up(method)
    for number, method in enumerate(methods, 1):
        if progress:
            progress("train", f"Trying {method} ({number} of {len(methods)})")
        start = time.perf_counter()
        table = extract_pages(examples, pages, method=method, rules=rules)
        seconds = time.perf_counter() - start
        right, found, wanted = _count(_values(table, positions), answers, shown, is_complete=is_complete)
        precision, recall, f1 = (
            100 * right / max(total, 1) for total in (found, wanted, (found + wanted) / 2)
        )
        yield Evaluation(method, precision, recall, f1, seconds, table.training.converged)


def _values(table: Extraction, positions: Sequence[int]) -> list[Values]:
    names = [table.columns[position] for position in positions]
    return [tuple(row.cells[name].value if name in row.cells else "" for name in names) for row in table.rows]


def _count(
    rows: Sequence[Values], answers: Sequence[Values], examples: Sequence[Values], *, is_complete: bool
) -> tuple[int, int, int]:
    """The cells that are right, that were found and that were wanted. The examples' own rows are left out."""
    rows, answers, examples = (
        [tuple(map(plain_form, row)) for row in own] for own in (rows, answers, examples)
    )
    given = _pair(examples, answers)
    answer_of = _pair(rows, answers)
    skipped, unscored = set(_pair(examples, rows).values()), set(given.values())
    right = found = 0
    for number, row in enumerate(rows):
        answer = answer_of.get(number)
        if answer not in unscored and (answer is not None or (is_complete and number not in skipped)):
            found += sum(map(bool, row))
            right += (
                0 if answer is None else sum(a == b != "" for a, b in zip(row, answers[answer], strict=True))
            )
    return right, found, sum(sum(map(bool, row)) for n, row in enumerate(answers) if n not in unscored)


def _pair(ones: Sequence[Values], others: Sequence[Values]) -> dict[int, int]:
    """One to one, by the values that two rows share. A value counts the less, the more rows have it."""
    holders: dict[tuple[int, str], list[int]] = defaultdict(list)
    for number, row in enumerate(others):
        for cell in enumerate(row):
            holders[cell].append(number)
    popularity = Counter(cell for row in ones for cell in enumerate(row))
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for number, row in enumerate(ones):
        for cell in enumerate(row):
            for other in holders[cell] if cell[1] and len(holders[cell]) <= 50 else ():
                weights[number, other] += (1 + (cell[0] == 0)) / max(len(holders[cell]), popularity[cell])
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for one, other in sorted(weights, key=lambda pair: -weights[pair]):
        if weights[one, other] > min(1, len(ones[one]) - 1) and one not in pairs and other not in taken:
            pairs[one] = other
            taken.add(other)
    return pairs

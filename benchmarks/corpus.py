"""A corpus's tasks, run in this process and judged by the corpus's own score.py."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch

from extraction.loading.reading import read_page
from extraction.pages import Page
from extraction.pipeline import extract_pages
from extraction.propagation import network as propagation
from extraction.rerank import network
from extraction.types import Examples, Extraction, Record, Row, Snapshot

KINDS = ("lists", "pages", "sites")
FOLDS = 5


@cache
def scorer(corpus: Path) -> Any:
    sys.path.append(str(corpus))
    wrote, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return import_module("score")
    finally:
        sys.dont_write_bytecode = wrote


def task_folders(corpus: Path, kinds: Sequence[str] = KINDS[:2]) -> list[Path]:
    return [folder for kind in kinds for folder in sorted((corpus / kind).iterdir())]


@dataclass(frozen=True)
class Trial:
    """One task with one draw of examples."""

    corpus: Path
    folder: Path
    draw: int
    example_count: int = 3
    page: int | None = None
    """The one page that is read, where a task's pages share no rows."""

    @property
    def score(self) -> Any:
        return scorer(self.corpus)

    @property
    def task(self) -> Any:
        return _load(self.corpus, self.folder, self.page)[0]

    @property
    def pages(self) -> list[Page]:
        return _load(self.corpus, self.folder, self.page)[1]

    @cached_property
    def seeds(self) -> dict[str, dict[str, str]]:
        return dict(self.task.draw_seeds(self.example_count, self.draw))

    @property
    def examples(self) -> Examples:
        columns = tuple(self.task.columns)
        return Examples(columns, tuple(tuple(row[c] for c in columns) for row in self.seeds.values()))

    def run(self, method: str = "auto", **options: Any) -> Extraction:
        return extract_pages(self.examples, self.pages, method=method, **options)


def trials_of(corpus: Path, folder: Path, draws: Sequence[tuple[int, int]]) -> list[Trial]:
    """For each draw and its number of examples. The pages of `sites` are read one by one."""
    count = len(list((folder / "pages").iterdir()))
    pages = range(count) if folder.parent.name == "sites" else [None]
    return [Trial(corpus, folder, *draw, page) for page in pages for draw in draws]


def fold_of(trial: Trial) -> int:
    return task_folders(trial.corpus, KINDS).index(trial.folder) % FOLDS


def judged_by(trial: Trial, folds: Path | None) -> AbstractContextManager[object]:
    """Within it, the reranker is the one in `folds` that was fitted without the trial's task."""
    return _held_out(network, folds / f"{fold_of(trial)}.json") if folds else nullcontext()


def propagated_by(trial: Trial, folds: Path | None) -> AbstractContextManager[object]:
    """The same for the networks that carry corrections to other records."""
    return _held_out(propagation, folds / f"propagation-{fold_of(trial)}.json") if folds else nullcontext()


def _held_out(module: Any, path: Path) -> AbstractContextManager[object]:
    networks = module.read_weights(path.read_text(encoding="utf-8"))
    return patch.object(module, "fitted", lambda: networks)


@lru_cache(maxsize=4)
def _load(corpus: Path, folder: Path, page: int | None) -> tuple[Any, list[Page]]:
    task = scorer(corpus).Task.read(folder)
    task = task if page is None else task.alone(page)
    return task, [read_page(Snapshot(path.stem, path.read_bytes())) for path in task.pages]


def as_scored(extraction: Extraction) -> dict[str, Any]:
    """The part of the JSON export that the scorer reads."""

    def cells(holder: Row | Record) -> dict[str, Any]:
        return {"cells": {c: {"value": v.value, "confidence": v.confidence} for c, v in holder.cells.items()}}

    return {
        "rows": list(map(cells, extraction.rows)),
        "sources": [{"records": list(map(cells, source.records))} for source in extraction.sources],
    }

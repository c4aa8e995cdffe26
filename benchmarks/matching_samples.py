"""Column matching's training data: tasks' pages, with each list and part marked by the gold."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.labels.matching.encoder import Encoder
from extraction.labels.matching.profiles import Profiles
from extraction.labels.matching.source import Source
from extraction.labels.matching.topics import Topic
from extraction.labels.matching.wanted import Known, Wanted
from extraction.labels.matching.weights import NameModel
from extraction.pages.model import CandidateList, Page
from extraction.values.words import words_of

_WELL_SHOWN = 0.6
_TEACHERS = {"sites": 5, "lists": 2, "pages": 2, "made-up": 1}
_SHARPNESS = 8


class Gold:
    """One page's right rows."""

    def __init__(self, page: Page, task: Any, number: int) -> None:
        self.page, self.columns, self.key = page, task.columns, task.key[0]
        rows = (row for row in task.gold[number] if not row["_ignore"])
        self.rows = [{c: own for c in task.columns if (own := "".join(words_of(row[c])))} for row in rows]

    def row_in(self, letters: str, taken: Container[int] = ()) -> int | None:
        """The row of which a record's letters hold the most."""
        named = (n for n, row in enumerate(self.rows) if row.get(self.key, " ") in letters)
        sizes = {n: sum(len(value) for value in self.rows[n].values() if value in letters) for n in named}
        return max(sizes, key=lambda n: (sizes[n], n not in taken), default=None)

    def rows_of(self, candidate: CandidateList) -> tuple[list[dict[str, str]], float]:
        """The gold row that each record holds, and the F1 of the values that the list holds."""
        found, held, page = [], dict[int, int](), self.page
        if len(candidate.records) > 5 * len(self.rows) + 50:
            return [{}] * len(candidate.records), 0.0
        for parts in candidate.records:
            text = "".join(word for part in parts for word in page.words[part.first : part.last])
            best = self.row_in(text, held)
            found.append({} if best is None else self.rows[best])
            if best is not None:
                held[best] = sum(value in text for value in self.rows[best].values())
        wanted = sum(map(len, self.rows))
        return found, 2 * sum(held.values()) / (wanted + len(found) * wanted / max(len(self.rows), 1) + 1e-9)

    def mark_parts(self, source: Source) -> tuple[Floats, Floats]:
        """The F1 of each part for each column, and that of each list."""
        parts, lists = np.zeros((len(source.spans), len(self.columns))), np.zeros(len(source.lists))
        for number, (candidate, sample) in enumerate(zip(source.lists, source.samples, strict=True)):
            rows, lists[number] = self.rows_of(candidate)
            own = source.list_of == number
            values = np.array(
                [["".join(words_of(v)) for v in row] for row in source.profiles.values[own, : len(sample)]],
                object,
            )
            for column, name in enumerate(self.columns):
                right = np.array([rows[record].get(name, "") for record in sample], object)
                hits = ((values == right) & (right != "")).sum(axis=1)
                parts[own, column] = 2 * hits / ((values != "").sum(axis=1) + (right != "").sum())
        return parts, lists


@dataclass(frozen=True, eq=False)
class Marked:
    """A page, analysed, with the F1 of each part for each of its task's columns, and of each list."""

    task: "Task"
    source: Source
    parts: Floats
    lists: Floats

    @cached_property
    def best_parts(self) -> dict[str, int]:
        """Of the columns that its best list shows well."""
        scores = self.parts * self.lists[self.source.list_of, None]
        best = scores.argmax(axis=0).tolist()
        return {c: best[n] for n, c in enumerate(self.task.columns) if scores[best[n], n] >= _WELL_SHOWN}


class Task(NamedTuple):
    folder: Path
    columns: tuple[str, ...]
    fold: int

    @property
    def kind(self) -> str:
        return self.folder.parent.name


class Setup(NamedTuple):
    """One way to ask for a task's columns, and the pages to match."""

    task: Task
    wanted: Wanted
    pages: list[Marked]
    """Its own, and then a few of other tasks."""
    weight: float

    def marks(self, page: Marked) -> Floats:
        """Shape (parts, wanted columns). All 0 for a page of another task."""
        if page.task != self.task:
            return np.zeros((len(page.parts), len(self.wanted.columns)))
        return page.parts[:, [self.task.columns.index(name) for name in self.wanted.columns]]


def setups_of(
    pages: Sequence[Marked], strangers: Sequence[Marked], encoder: Encoder, names: NameModel
) -> Iterator[Setup]:
    """A few pages teach in turn, with and without the encoder; then examples alone, and names alone."""
    task = pages[0].task
    random = Random(task.folder.name)
    teachers = [page for page in pages if len(page.best_parts) > 1 and len(pages) > 1]
    teachers = sorted(teachers, key=lambda page: -len(page.best_parts))[: _TEACHERS[task.kind]]
    strangers = [page for page in strangers if len({*page.task.columns} & {*task.columns}) < 2]

    def setup(
        teacher: Marked | None, *, is_encoded: bool = True, is_placed: bool = True, weight: float = 1
    ) -> Setup:
        columns, known, topic = task.columns, Known.join([]), Topic()
        if teacher:
            columns, profiles = (
                tuple(teacher.best_parts),
                teacher.source.profiles.only([*teacher.best_parts.values()]),
            )
            topic = teacher.source.topics[teacher.lists.argmax()]
            if not is_placed:
                topic = Topic(tuple(" ".join(row) for row in profiles.values.T[:3]))
                profiles = Profiles.of_values([[v for v in own if v][:3] for own in profiles.values])
            known = Known(profiles, np.arange(len(columns)), np.ones(len(columns)))
        own = [page for page in pages if page is not teacher]
        others = random.sample(strangers, min(len(strangers), 3 if task.kind == "sites" else 1))
        return Setup(
            task, Wanted(columns, known, encoder if is_encoded else None, names, topic), own + others, weight
        )

    for teacher in teachers:
        yield setup(teacher, weight=_TEACHERS[task.kind] / len(teachers))
    scale = _TEACHERS[task.kind] / 4
    if teachers:
        yield setup(random.choice(teachers), is_encoded=False, weight=scale)
        yield setup(
            random.choice(teachers), is_encoded=random.random() < 0.7, is_placed=False, weight=scale / 2
        )
    yield setup(None, weight=1.5 * scale)
    yield setup(None, is_encoded=False, weight=scale / 2)


def gains_of(scores: Floats, none: float) -> Floats:
    """Nearly the best earns nearly as much. Choosing none is as good as an F1 of `none`."""
    scores = np.append(scores, none)
    return np.asarray((scores / scores.max()) ** _SHARPNESS)

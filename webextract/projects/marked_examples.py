"""The examples that the user marks on a page: a first reading by them, and saving them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from extraction.errors import InputError
from extraction.limits import MAX_COLUMNS, MAX_EXAMPLES
from extraction.marking.reading import QuickReading, read_like
from extraction.marking.records import Marks
from extraction.types import Examples, Span
from webextract.projects import corrections
from webextract.projects.editing import UNNAMED, Draft, draft_of, save_project
from webextract.projects.models import Correction, Project
from webextract.projects.runs import frozen_examples
from webextract.projects.stored_page import StoredPage


class Mark(BaseModel):
    value: str
    start: Annotated[int, Field(ge=0)] | None = None
    """None for a mark on another page."""
    end: Annotated[int, Field(ge=0)] | None = None


class MarkedExamples(BaseModel):
    columns: list[str] = Field(max_length=MAX_COLUMNS)
    examples: list[list[Mark | None]] = Field(max_length=MAX_EXAMPLES)
    replaces: bool = False
    """Whether the project's earlier examples go, and the columns that are not marked."""

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        if any(len(example) != len(self.columns) for example in self.examples):
            raise ValueError
        return self

    @classmethod
    def read(cls, text: str) -> "MarkedExamples":
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            limits = f"There can be {MAX_COLUMNS} columns and {MAX_EXAMPLES} examples at most."
            raise InputError(f"The marks cannot be read. {limits}") from None

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return [tuple(" ".join(m.value.split()) if m else "" for m in example) for example in self.examples]

    def marks_on(self, stored: StoredPage) -> list[Marks]:
        """Without those that the page no longer has in their place."""
        return [
            {
                column: span
                for column, mark in enumerate(example)
                if mark and mark.start is not None and mark.end is not None and row[column]
                if stored.page.quote(span := Span(mark.start, min(mark.end, len(stored.page.text))))
                == row[column]
            }
            for example, row in zip(self.examples, self.rows, strict=True)
        ]


def preview(project: Project, stored: StoredPage, marked: MarkedExamples, within: Span) -> QuickReading:
    marks = marked.marks_on(stored)
    typed = [row for row, own in zip(marked.rows, marks, strict=True) if not own]
    if not marked.replaces:
        earlier = frozen_examples(project)
        typed += _in_columns([own["name"] for own in earlier["columns"]], earlier["examples"], marked.columns)
    return read_like(stored.outline, marked.columns, marks, list(filter(any, typed)), within)


def save(project: Project, stored: StoredPage, marked: MarkedExamples) -> Project:
    """The caller holds the project's lock. Raises InputError."""
    # Only of the marked records, so that no other is read.
    repeats = preview(project, stored, marked, Span(0, 0)).repeats
    project = save_project(draft_with(project, marked), project)
    if marked.replaces:
        Project.objects.filter(pk=project.pk).update(proposal=None)
    ids = {name: str(pk) for name, pk in project.columns.values_list("name", "pk")}
    # An example is only text, so the place that was meant is kept as a correction.
    for record, column, value, occurrence in repeats if stored.number is not None else ():
        id_ = ids[marked.columns[column]]
        said = {"values": {id_: value}, "occurrences": {id_: occurrence}}
        reread = Correction(kind=Correction.Kind.REREAD, records=[vars(record)], **said)
        with suppress(corrections.RepeatError):
            corrections.add(project, reread, seen=None)
    return project


def draft_with(project: Project, marked: MarkedExamples) -> Draft:
    if not (rows := list(filter(any, marked.rows))):
        raise InputError("Mark a value first: select it on the page, and choose its column.")
    draft = draft_of(project, name="" if project.name == UNNAMED else project.name)
    filled = [name for name, *values in zip(marked.columns, *rows, strict=True) if any(values)]
    columns = filled if marked.replaces else list(dict.fromkeys([*draft.columns, *filled]))
    earlier = draft.examples.rows if draft.examples and not marked.replaces else ()
    own = _in_columns(marked.columns, rows, columns)
    # An example that has been marked again, with more values, takes the earlier one's place.
    kept = [row for row in _in_columns(draft.columns, earlier, columns) if not any(_has(r, row) for r in own)]
    ids = dict(zip(draft.columns, draft.column_ids, strict=True))
    examples = Examples(tuple(columns), tuple(dict.fromkeys(kept + own)))
    return replace(draft, examples=examples, column_ids=[ids.get(name) for name in columns])


def _in_columns(
    columns: Sequence[str], rows: Sequence[Sequence[str]], wanted: Sequence[str]
) -> list[tuple[str, ...]]:
    return [tuple(dict(zip(columns, row, strict=True)).get(name, "") for name in wanted) for row in rows]


def _has(row: Sequence[str], other: Sequence[str]) -> bool:
    return all(theirs in ("", ours) for ours, theirs in zip(row, other, strict=True))

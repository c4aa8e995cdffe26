"""What the engine is told in place of examples that a site has left behind. The user's own stay as typed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from extraction.corrections import Teach
from extraction.limits import MAX_EXAMPLES
from webextract.projects.models import Project, Run

Cells = Mapping[str, str]
"""By column id."""


@dataclass(frozen=True)
class Renewal:
    """One example, or one row that teaches a source."""

    typed: Cells
    now: Cells | None
    """None where it has gone, and no row stands in for it."""
    is_stand_in: bool = False
    """Whether `now` is another record than the one that was typed."""
    is_further: bool = False
    """For a second stand-in, where several sources have lost one example."""
    source: str = ""
    """The name of the source that it teaches; empty for an example."""

    def applies_to(self, row: Cells) -> bool:
        """Columns may have come or gone since. A row that the user has changed counts as typed."""
        shared = {id_: text for id_, text in self.typed.items() if id_ in row}
        return any(shared.values()) and shared.items() <= row.items()

    def in_columns_of(self, row: Cells) -> "Renewal":
        rest = dict.fromkeys(row, "") if self.is_stand_in else row
        return replace(self, typed=row, now=self.now and {id_: self.now.get(id_, rest[id_]) for id_ in row})


def renewals_of(
    rows: Iterable[Cells], stored: Sequence[Mapping[str, Any]], source: str = ""
) -> list[Renewal]:
    """One for each typed row, then the further stand-ins."""
    known = [Renewal(**each) for each in stored if each["source"] == source]
    firsts, further = [], []
    for row in rows:
        own = [each.in_columns_of(row) for each in known if each.applies_to(row)]
        firsts.append(next((each for each in own if not each.is_further), Renewal(row, row, source=source)))
        further += [each for each in own if each.is_further]
    return firsts + further


def example_renewals(project: Project, stored: Sequence[Mapping[str, Any]]) -> list[Renewal]:
    return renewals_of(project.examples.values_list("cells", flat=True), stored)


def present_rows(renewals: Iterable[Renewal], column_ids: Sequence[int]) -> list[list[str]]:
    rows = [[each.now.get(str(id_), "") for id_ in column_ids] for each in renewals if each.now]
    return rows[:MAX_EXAMPLES]


def renewed_answer(answer: Teach, run: Run) -> Teach:
    names = {str(column["id"]): column["name"] for column in run.columns}
    typed = ({id_: dict(row).get(name, "") for id_, name in names.items()} for row in answer.rows)
    rows = (each.now for each in renewals_of(typed, run.renewals, answer.source) if each.now)
    return replace(answer, rows=tuple(tuple((names[id_], v) for id_, v in row.items() if v) for row in rows))


def to_store(renewals: Iterable[Renewal]) -> list[dict[str, Any]]:
    return [vars(each) for each in renewals if each.now != each.typed and (each.now or not each.is_further)]

"""The example grid, between the form's flat fields and the engine's Examples."""

from dataclasses import dataclass

from django.http import QueryDict

from extraction.types import Examples
from webextract.projects.editing import example_rows
from webextract.projects.models import Project

BLANK_SIZE = 3
_BY_NAME, _BY_EXAMPLES, _BY_ID = 4, 3, 2
"""The votes for a column's identity. Any two outweigh the third."""


@dataclass(frozen=True)
class GridColumn:
    name: str = ""
    id: int | None = None
    needs_no_example: bool = False


@dataclass(frozen=True)
class Grid:
    """The grid as typed, blank rows and columns included."""

    columns: list[GridColumn]
    rows: list[list[str]]

    @classmethod
    def blank(cls) -> "Grid":
        return cls([GridColumn()] * BLANK_SIZE, [[""] * BLANK_SIZE] * BLANK_SIZE)

    @classmethod
    def of_project(cls, project: Project) -> "Grid":
        columns = list(project.columns.all())
        if not columns:
            return cls.blank()
        rows = example_rows(project, columns) or [[""] * len(columns)]
        return cls(
            [
                GridColumn(column.name, column.pk, bool(column.link_of_id) or column.is_section)
                for column in columns
            ],
            rows,
        )

    @classmethod
    def of_form(cls, data: QueryDict) -> "Grid":
        """The form sends each column's `column_name` and `column_id`, and every `cell`, row by row."""
        ids = dict(enumerate(data.getlist("column_id")))
        columns = [
            GridColumn(name, _integer(ids.get(position, "")))
            for position, name in enumerate(data.getlist("column_name"))
        ]
        if not columns:
            return cls.blank()
        cells, width = data.getlist("cell"), len(columns)
        cells += [""] * (-len(cells) % width)
        return cls(columns, [cells[start : start + width] for start in range(0, len(cells), width)])

    @property
    def cells(self) -> list[list[tuple[str, GridColumn]]]:
        return [list(zip(row, self.columns, strict=True)) for row in self.rows]

    def trimmed(self) -> "Grid":
        """Without the rows and columns that were left blank, and with white space folded."""
        rows = [[_fold(cell) for cell in row] for row in self.rows]
        used = [
            position
            for position, column in enumerate(self.columns)
            if _fold(column.name) or any(row[position] for row in rows)
        ]
        return Grid(
            [GridColumn(_fold(self.columns[position].name), self.columns[position].id) for position in used],
            [[row[position] for position in used] for row in rows if any(row)],
        )

    def continuing(self, stored: "Grid") -> list[int | None]:
        """For each column, the id of the stored one that it continues.

        What is pasted or typed over the grid moves names and examples, but not the ids. So all three vote.
        """
        theirs, votes = list(map(stored.values, range(len(stored.columns)))), []
        for at, new in enumerate(self.columns):
            own = self.values(at)
            for old, values in zip(stored.columns, theirs, strict=True):
                count = _BY_NAME * (new.name.casefold() == old.name.casefold()) + _BY_ID * (new.id == old.id)
                # One shared value, such as “yes”, may be chance.
                count += _BY_EXAMPLES * (len(own & values) > max(len(values) / 2, 1))
                votes.append((count, at, old.id))
        ids: list[int | None] = [None] * len(self.columns)
        for count, at, column_id in sorted(votes, key=lambda vote: -vote[0]):
            if count and ids[at] is None and column_id not in ids:
                ids[at] = column_id
        return ids

    def values(self, position: int) -> set[str]:
        return {row[position].casefold() for row in self.rows} - {""}

    def examples(self) -> Examples:
        """Raises InputError."""
        return Examples(tuple(column.name for column in self.columns), tuple(map(tuple, self.rows)))


def _fold(text: str) -> str:
    return " ".join(text.split())


def _integer(text: str) -> int | None:
    try:
        return int(text)
    except ValueError:
        return None

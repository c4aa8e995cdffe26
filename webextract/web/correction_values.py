"""A correction's values, as `corrections/what.html` shows them."""

from collections.abc import Mapping

from webextract.projects.models import Correction, Project


def column_names(project: Project) -> dict[str, str]:
    return {str(column.pk): column.name for column in project.columns.all()}


def named_values(correction: Correction, names: Mapping[str, str]) -> list[tuple[str, str, bool]]:
    """Its values, or those of its first row, under their columns' present names; and whether each lapsed."""
    is_taught = correction.kind == Correction.Kind.TEACH and correction.rows
    values = correction.rows[0] if is_taught else correction.values
    kept = [
        (name, values[id_], id_ in correction.lapsed_columns) for id_, name in names.items() if id_ in values
    ]
    return kept + [("A removed column", text, True) for id_, text in values.items() if id_ not in names]
